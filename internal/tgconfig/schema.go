package tgconfig

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/parser"
)

// schema lists what any release accepts in a block.
type schema struct {
	required, optional, blocks []string
	// labelled blocks need a label; single ones may stand once in a file.
	labelled, single bool
}

func words(text string) []string { return strings.Fields(text) }

// retired attributes are refused from terragrunt.SkipRemoved on.
var retired = words("skip retryable_errors retry_max_attempts retry_sleep_interval_sec")

var schemas = map[string]schema{
	"": {
		optional: append(words(`inputs remote_state generate download_dir prevent_destroy terraform_binary terraform_version_constraint
			terragrunt_version_constraint iam_role iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token`), retired...),
		blocks: words("catalog engine terraform remote_state dependencies dependency feature exclude errors generate locals include"),
	},
	"include":      {required: words("path"), optional: words("expose merge_strategy")},
	"dependencies": {required: words("paths"), single: true},
	"dependency": {
		required: words("config_path"), blocks: words("expansion"), labelled: true,
		optional: words(`enabled skip_outputs mock_outputs mock_outputs_allowed_terraform_commands
			mock_outputs_merge_with_state mock_outputs_merge_strategy_with_state`),
	},
	"terraform": {
		optional: words("source version update_source_with_cas mutable include_in_copy exclude_from_copy copy_terraform_lock_file"),
		blocks:   words("extra_arguments before_hook after_hook error_hook"), single: true,
	},
	"generate": {
		required: words("path if_exists contents"), labelled: true,
		optional: words("if_disabled comment_prefix disable_signature disable hcl_fmt mutable"),
	},
	"remote_state": {required: words("backend config"), optional: words("generate encryption disable_init disable_dependency_optimization"), single: true},
	"feature":      {required: words("default"), labelled: true},
	"exclude":      {optional: words("if actions exclude_dependencies no_run"), single: true},
	"errors":       {blocks: words("retry ignore"), single: true},
	"engine":       {optional: words("source version type meta"), single: true},
	"catalog":      {optional: words("urls default_template no_shell no_hooks"), single: true},
}

var hookSchema = schema{required: words("commands execute"), optional: words("if run_on_error suppress_stdout working_dir"), labelled: true}

// innerSchemas are those of the blocks that stand in other blocks.
var innerSchemas = map[string]schema{
	"before_hook":     hookSchema,
	"after_hook":      hookSchema,
	"error_hook":      {required: words("commands execute on_errors"), optional: words("suppress_stdout working_dir"), labelled: true},
	"extra_arguments": {required: words("commands"), optional: words("arguments env_vars required_var_files optional_var_files"), labelled: true},
	"retry":           {required: words("retryable_errors max_attempts sleep_interval_sec"), labelled: true},
	"ignore":          {required: words("ignorable_errors"), optional: words("message signals"), labelled: true},
}

// checkSchema reports the first breach only: a file written against another schema has dozens.
func (d *document) checkSchema() {
	breach := schemas[""].check(d.body)
	seen := map[[2]string]*parser.Block{}
	for _, block := range d.body.Blocks {
		s, known := schemas[block.Type]
		if known && breach == nil {
			breach = s.check(block)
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
		case breach == nil && block.Type == "generate":
			breach = malformed(block.Header, "generate "+block.Label(), "two generate blocks are named %q, and Terragrunt refuses that", block.Label())
			breach.Related = []diag.Label{{Span: first.Header, Message: "the first one"}}
		case breach == nil && (s.single || block.Type == "locals"):
			breach = malformed(block.Header, block.Type, "Terragrunt allows one %s block in a file", block.Type)
			breach.Related = []diag.Label{{Span: first.Header, Message: "the first one"}}
		}
	}
	if breach != nil {
		d.faults = append(d.faults, *breach)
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

func (s schema) check(block *parser.Block) *Fault {
	where := "at the top of a config"
	if block.Type != "" {
		where = "in " + withArticle(block.Type) + " block"
	}
	if s.labelled && len(block.Labels) != 1 {
		return malformed(block.Header, block.Type, "%s block needs one label", withArticle(block.Type))
	}
	for _, a := range block.Attributes {
		if !slices.Contains(s.required, a.Name) && !slices.Contains(s.optional, a.Name) {
			return malformed(a.NameRange, a.Name, "Terragrunt accepts no argument %q %s%s", a.Name, where, diag.Suggest(a.Name, slices.Concat(s.required, s.optional)))
		}
	}
	for _, inner := range block.Blocks {
		if slices.Contains(s.optional, inner.Type) && !slices.Contains(s.blocks, inner.Type) {
			return malformed(inner.Header, inner.Type, "%s is an argument, not a block: write `%s = {`", inner.Type, inner.Type)
		}
		if !slices.Contains(s.blocks, inner.Type) {
			return malformed(inner.Header, inner.Type, "Terragrunt accepts no block %q %s%s", inner.Type, where, diag.Suggest(inner.Type, s.blocks))
		}
		if nested, isKnown := innerSchemas[inner.Type]; isKnown {
			if breach := nested.check(inner); breach != nil {
				return breach
			}
		}
	}
	for _, name := range s.required {
		if block.Attribute(name) == nil {
			return malformed(block.Header, name, "the argument %q is required %s", name, where)
		}
	}
	return nil
}
