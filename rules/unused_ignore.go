package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/ignore"
	"tglint/internal/simulate"
)

var unusedIgnore = &Rule{
	name:         "unused-ignore",
	severity:     diag.Warning,
	looksAt:      simulate.Everything,
	checkIgnores: checkUnusedIgnore,
	page: page{
		finds: "An ignore comment hides nothing, or names no rule that exists.",
		why:   "A stale comment would hide the next real finding on its line. A comment for a rule that is turned off is left alone.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id # tglint-ignore: unknown-output -- not released yet
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkUnusedIgnore(p *pass, comment ignore.Idle) {
	f := diag.Finding{At: label{Span: comment.Span}, Key: comment.Rule}
	switch {
	case comment.Rule == "":
		f.Message, f.Help = "this comment names no rule", "write # "+ignore.Marker+" RULE -- reason"
	case comment.Mistake != nil:
		f.Message, f.Help = comment.Mistake.Error(), "put the reason after --"
	default:
		f.Message = fmt.Sprintf("there is no %s finding here to ignore", comment.Rule)
		f.Help = "remove the comment, or move it onto or above the line of the finding"
	}
	p.report(f)
}
