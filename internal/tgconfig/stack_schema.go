package tgconfig

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// checkStackSchema reports what is wrong with the text of a stack file, and of the files that it includes.
func (c *config) checkStackSchema() {
	for _, l := range c.layers {
		switch {
		case l.doc.body == nil:
		case l.include != nil:
			c.checkStackBody(l.doc.body, "in a file that a stack includes", terragrunt.IncludedStack)
		default:
			c.checkStackBody(l.doc.body, "at the top of a stack file", terragrunt.Stack)
		}
	}
}

func (r *run) checkStackBody(body *parser.Block, where string, schema *terragrunt.Block) {
	for _, a := range body.Attributes {
		r.violation(a.NameRange, a.Name, "", "Terragrunt accepts no argument %q %s", a.Name, where)
	}
	for _, block := range body.Blocks {
		switch {
		case schema.Block(block.Type) == nil:
			r.violation(block.Header, block.Type, "", "Terragrunt accepts no block %q %s%s", block.Type, where, diag.Suggest(block.Type, schema.BlockNames()))
		case block.Type == "unit" || block.Type == "stack":
			r.checkMemberBlock(schema.Block(block.Type), block)
		case block.Type == "locals" && block != body.Block("locals"):
			r.violation(block.Header, block.Type, "", "Terragrunt allows one locals block in a file")
		}
	}
}

// violation reports what the schema does not allow. An assumption makes it a warning.
func (r *run) violation(at diag.Span, subject, assumption, format string, args ...any) {
	r.fault(Fault{Kind: Malformed, Span: at, Subject: subject, Detail: fmt.Sprintf(format, args...), Assumption: assumption})
}

func (r *run) checkMemberBlock(schema *terragrunt.Block, block *parser.Block) {
	verb, assumption, arguments := "refuses", "", schema.ArgumentNames()
	if r.Unit.Version.Has(terragrunt.MemberBlocksIgnoreUnknown) {
		// The unit that `enabled` was to leave out is checked like any other, so that one passes.
		verb, assumption, arguments = "ignores", "it is meant to have no effect: the run goes on without it, and says nothing", append(words("enabled"), arguments...)
	}
	if len(block.Labels) != 1 {
		r.violation(block.Header, block.Type, "", "a %s block needs one label", block.Type)
	}
	for _, a := range schema.Arguments {
		if a.Required && block.Attribute(a.Name) == nil {
			r.violation(block.Header, a.Name, "", "the argument %q is required in a %s block", a.Name, block.Type)
		}
	}
	for _, a := range block.Attributes {
		if !slices.Contains(arguments, a.Name) {
			r.violation(a.NameRange, a.Name, assumption, "Terragrunt %s the argument %q in a %s block%s", verb, a.Name, block.Type, diag.Suggest(a.Name, schema.ArgumentNames()))
		}
	}
	for _, inner := range block.Blocks {
		if schema.Block(inner.Type) == nil {
			r.violation(inner.Header, inner.Type, assumption, "Terragrunt %s the block %q in a %s block%s", verb, inner.Type, block.Type, diag.Suggest(inner.Type, schema.BlockNames()))
		}
	}
	switch auto := block.Block("autoinclude"); {
	case auto == nil:
	case !r.Unit.Version.Has(terragrunt.StackDependencies):
		r.lacksAutoInclude(auto)
	case block.Type == "stack":
		r.checkStackBody(auto, "in the autoinclude of a stack block", terragrunt.IncludedStack)
	default:
		r.checkUnitAutoInclude(auto)
	}
}

func (r *run) lacksAutoInclude(auto *parser.Block) {
	outcome := "refuses autoinclude"
	if r.Unit.Version.Has(terragrunt.MemberBlocksIgnoreUnknown) {
		outcome = "ignores autoinclude"
	}
	r.needsNewerRelease(auto.Header, "autoinclude", outcome)
}

// needsNewerRelease reports a feature of stacks under a release that has it as an experiment at most.
func (r *run) needsNewerRelease(at diag.Span, subject, outcome string) {
	version := r.Unit.Version
	r.fault(Fault{
		Kind: Invalid, Span: at, Subject: subject, Assumption: version.StackExperimentAssumption(),
		Detail: fmt.Sprintf("Terragrunt %s %s, which came with %s", version, outcome, terragrunt.StackDependencies),
	})
}

func (r *run) checkUnitAutoInclude(auto *parser.Block) {
	if locals := auto.Block("locals"); locals != nil {
		r.violation(locals.Header, "locals", "", "an autoinclude may hold no locals: move them to the top of the stack file")
	}
	body := &parser.Block{Header: auto.Header, Range: auto.Range, Attributes: auto.Attributes, Blocks: auto.Blocks}
	generated := &document{path: auto.Header.Filename, body: body}
	generated.checkSchema()
	for _, fault := range generated.faults {
		r.fault(fault)
	}
	r.checkDirectives(auto)
}

// checkDirectives finds the stack's variables in a directive that reads a dependency, and so is copied as it stands.
func (r *run) checkDirectives(block *parser.Block) {
	for _, inner := range block.Blocks {
		r.checkDirectives(inner)
	}
	for _, a := range block.Attributes {
		var copied diag.Span
		_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor gives no diagnostics.
			if part, isExpr := node.(hclsyntax.Expression); isExpr && isDirective(part) && !copied.Overlaps(part.Range()) && mentions(part, "dependency") {
				copied = part.Range()
				r.checkCopiedDirective(part)
			}
			return nil
		})
	}
}

func (r *run) checkCopiedDirective(directive hclsyntax.Expression) {
	for _, reference := range directive.Variables() {
		if root := reference.RootName(); slices.Contains(stackVariables, root) {
			r.violation(reference.SourceRange(), root+" in directive", "this part of the template is never used",
				"a template directive that reads a dependency is copied into the unit as it stands, and the stack's `%s` is not known there", root)
			return
		}
	}
}
