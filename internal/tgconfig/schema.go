package tgconfig

import (
	"fmt"
	"path/filepath"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

func words(text string) []string { return strings.Fields(text) }

// checkSchema reports the first violation only: a file written against another schema has dozens.
func (d *document) checkSchema() {
	violation := checkBlock(terragrunt.Config, d.body)
	if violation != nil && filepath.Base(d.path) != terragrunt.StackFile { // There the body is only an autoinclude.
		violation.Cause = "out of place in " + d.path
	}
	seen := map[[2]string]*parser.Block{}
	for _, block := range d.body.Blocks {
		// Without a violation so far, the type of the block is known.
		schema := terragrunt.Config.Block(block.Type)
		if violation == nil {
			violation = checkBlock(schema, block)
		}
		key := [2]string{block.Type, block.Label()}
		first := seen[key]
		seen[key] = block
		switch {
		case first == nil:
		case block.Type == "dependency":
			d.faults = append(d.faults, Fault{
				Kind: DuplicateLabel, Span: block.Header, Subject: block.Label(),
				Related: []diag.Label{{Span: first.Header, Message: "the block that it hides"}},
			})
		case violation == nil && block.Type == "generate":
			violation = malformed(block.Header, "generate "+block.Label(), "two generate blocks are named %q, and Terragrunt refuses that", block.Label())
			violation.Related = []diag.Label{{Span: first.Header, Message: "the first one"}}
		case violation == nil && schema.Single:
			violation = malformed(block.Header, block.Type, "Terragrunt allows one %s block in a file", block.Type)
			violation.Related = []diag.Label{{Span: first.Header, Message: "the first one"}}
		}
	}
	if violation != nil {
		d.faults = append(d.faults, *violation)
	}
}

func malformed(at diag.Span, subject, format string, args ...any) *Fault {
	return &Fault{Kind: Malformed, Span: at, Subject: subject, Detail: fmt.Sprintf(format, args...)}
}

func withArticle(blockType string) string {
	if strings.ContainsAny(blockType[:1], "aeiou") {
		return "an " + blockType
	}
	return "a " + blockType
}

// checkBlock returns the first violation in a block, or nil. It does not look into the blocks at the top of a file.
func checkBlock(schema *terragrunt.Block, block *parser.Block) *Fault {
	if schema.AnyArgument {
		return nil
	}
	if schema.Label == terragrunt.RequiredLabel && len(block.Labels) != 1 {
		return malformed(block.Header, block.Type, "%s block needs one label", withArticle(block.Type))
	}
	for _, a := range block.Attributes {
		if schema.Argument(a.Name) == nil {
			return malformed(a.NameRange, a.Name, "Terragrunt accepts no argument %q %s%s", a.Name, whereIn(block), diag.Suggest(a.Name, schema.ArgumentNames()))
		}
	}
	for _, inner := range block.Blocks {
		nested := schema.Block(inner.Type)
		switch {
		case nested == nil && schema.Argument(inner.Type) != nil:
			return malformed(inner.Header, inner.Type, "%s is an argument, not a block: write `%s = {`", inner.Type, inner.Type)
		case nested == nil:
			return malformed(inner.Header, inner.Type, "Terragrunt accepts no block %q %s%s", inner.Type, whereIn(block), diag.Suggest(inner.Type, schema.BlockNames()))
		case block.Type == "":
			continue
		}
		if violation := checkBlock(nested, inner); violation != nil {
			return violation
		}
	}
	for _, a := range schema.Arguments {
		if a.Required && block.Attribute(a.Name) == nil {
			return malformed(block.Header, a.Name, "the argument %q is required %s", a.Name, whereIn(block))
		}
	}
	return nil
}

func whereIn(block *parser.Block) string {
	if block.Type == "" {
		return "at the top of a config"
	}
	return "in " + withArticle(block.Type) + " block"
}
