package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var inputDropped = &Rule{
	name:        "input-dropped",
	severity:    diag.Warning,
	checkChange: checkInputDropped,
	looksAt:     simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "With `--base`: an input that reached the module no longer does, and another value takes its place.",
		why: "Terraform ignores an input that the module does not declare, so a renamed variable silently takes its default. The " +
			"same happens if an input is deleted or misspelt, if a unit's own map replaces an included one in a shallow merge, or " +
			"if `try` no longer finds a value of a stack.\n\n" +
			"There is no finding if the value stays the same, or if nothing uses it. To take a default on purpose, set the input " +
			"to that value.",
		base: `
# app/main.tf
variable "retention" {
  default = 7
}

resource "aws_cloudwatch_log_group" "app" {
  retention_in_days = var.retention
}

# app/terragrunt.hcl
inputs = { retention = 90 }
`,
		bad: `
# app/main.tf
variable "days_to_keep" {
  default = 7
}

resource "aws_cloudwatch_log_group" "app" {
  retention_in_days = var.days_to_keep
}
`,
		good: `
# app/main.tf
variable "days_to_keep" {
  default = 7
}

resource "aws_cloudwatch_log_group" "app" {
  retention_in_days = var.days_to_keep
}

# app/terragrunt.hcl
inputs = { days_to_keep = 90 }
`,
	},
}

func checkInputDropped(p *pass, _ *simulate.Review, u *unit) {
	harms := p.options.Harms(u)
	if harms == nil || u.Excluded != nil {
		return
	}
	for _, d := range harms.DroppedInputs {
		f := droppedInputFinding(d)
		f.Sensitive = eval.ProvenanceOf(d.Before, d.After).Has(eval.Secret)
		f.Notes = append(f.Notes, valueNotes(d)...)
		unless(&f, d.Assumption)
		p.report(f)
	}
}

func droppedInputFinding(d diff.DroppedInput) diag.Finding {
	f := diag.Finding{Key: d.Name, At: label{Span: d.At}, Related: []label{{Span: d.Source, Message: "takes its place"}}}
	switch d.Kind {
	case diff.Undeclared:
		f.Message, f.At.Message = fmt.Sprintf("the module no longer declares %q, so another value takes the place of the input", d.Name), "no longer reaches the module"
		if f.Help = "set the variable that replaces it, or delete the input"; d.Replacement != "" {
			f.Message = fmt.Sprintf("the module no longer declares %q, and the default of %q takes its place", d.Name, d.Replacement)
			f.Help = fmt.Sprintf("set %q instead", d.Replacement)
		}
	case diff.Unset:
		f.Message, f.At.Message = fmt.Sprintf("the input %q is no longer set, so its default takes its place", d.Name), "no longer sets it"
		if f.Help = "set it again, to the default's value if that is meant"; d.Replacement != "" {
			f.At.Message, f.Help = "the module does not declare this", fmt.Sprintf("rename %q to %q", d.Replacement, d.Name)
		}
	case diff.Shadowed, diff.ShadowedInMerge:
		f.Message = fmt.Sprintf("the input %q loses %s, since the new value replaces the inherited one as a whole", d.Name, diag.List(d.Keys, 5))
		f.At.Message, f.Related[0].Message = "replaces the whole map", "no longer arrives"
		if f.Help = "repeat the keys here, or merge the two maps themselves with merge()"; d.Kind == diff.Shadowed {
			f.Help = "merge the two maps with merge(), or give the include `merge_strategy = \"deep\"`"
		}
	case diff.Misspelt:
		f.Message = fmt.Sprintf("the input %q is no longer set here, so the value of another file takes its place", d.Name)
		f.At.Message, f.Help = "the module does not declare this", fmt.Sprintf("rename %q to %q", d.Replacement, d.Name)
	case diff.FallsBack:
		f.Message, f.At.Message = fmt.Sprintf("the input %q gets no value from the stack, so a fallback takes its place", d.Name), "places the unit"
		if f.Help = fallbackHelp(d); d.Replacement != "" {
			f.At.Message = fmt.Sprintf("is passed as %q", d.Replacement)
		}
	}
	return f
}

func fallbackHelp(d diff.DroppedInput) string {
	switch {
	case d.WantedKey != "" && d.Replacement != "":
		return fmt.Sprintf("in values, rename %q to %q", d.Replacement, d.WantedKey)
	case d.WantedKey != "":
		return fmt.Sprintf("pass %q in values", d.WantedKey)
	}
	return "compare the keys in values with those that the unit reads"
}

func valueNotes(d diff.DroppedInput) []string {
	if len(d.Keys) > 0 {
		return nil
	}
	return []string{fmt.Sprintf("it was %s, and is now %s", d.Before.Brief(60), d.After.Brief(60))}
}
