package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unusedDependency = &Rule{
	name:     "unused-dependency",
	severity: diag.Info,
	optIn:    true,
	check:    checkUnusedDependency,
	looksAt:  simulate.Syntax,
	page: page{
		finds: "A `dependency` block without `skip_outputs` is never read.",
		why: "It still orders the units, but it also fetches outputs on every command, and fails while there are none. A block " +
			"in a shared file is fine if any unit reads it.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}
`,
		good: `
# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}
`,
	},
}

func checkUnusedDependency(p *pass) {
	for u, d := range p.UnusedDependencies {
		p.report(u, diag.Finding{
			Message: fmt.Sprintf("nothing reads dependency %q", d.Label),
			At:      label{Span: d.Header, Message: "its outputs are fetched all the same"},
			Help:    "to order the units only, use a dependencies block or set skip_outputs = true",
			Key:     blockKey(d),
		})
	}
}
