package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

var duplicateDependency = &Rule{
	name:        "duplicate-dependency",
	severity:    diag.Error,
	check:       checkDuplicateDependency,
	everyConfig: true,
	looksAt:     simulate.Syntax,
	page: page{
		finds: "Two `dependency` blocks in one file share a label.",
		why:   "Terragrunt reports nothing. One block hides the other, so a read may get the outputs of the wrong unit.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

dependency "vpc" {
  config_path = "../vpc"
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}
`,
	},
}

func checkDuplicateDependency(p *pass, u *unit) {
	for _, fault := range faults(u, tgconfig.DuplicateLabel) {
		p.report(diag.Finding{
			Message: fmt.Sprintf("two dependency blocks are named %q", fault.Subject),
			At:      label{Span: fault.Span, Message: "the second of that name"},
			Related: slices.Clone(fault.Related),
			Help:    "rename one of them, or remove it",
			Key:     "dependency." + fault.Subject,
		})
	}
}
