package rules

import (
	"fmt"

	"tglint/internal/diag"
)

var unusedDependency = &Rule{
	name:     "unused-dependency",
	severity: diag.Info,
	optIn:    true,
	check:    checkUnusedDependency,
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
	read := map[diag.Span]bool{}
	for n, l := range p.everywhere().links {
		if l.Referenced || n.Partial {
			read[l.Header] = true
		}
	}
	for n, l := range p.links {
		if !l.Referenced {
			n.KeepChecking()
		}
		if !read[l.Header] && l.SkipOutputs.Is(false) && l.Enabled.Is(true) {
			p.report(n, diag.Finding{
				Message: fmt.Sprintf("nothing reads dependency %q", l.Label),
				At:      label{Span: l.Header, Message: "its outputs are fetched all the same"},
				Help:    "to order the units only, use a dependencies block or set skip_outputs = true",
				Key:     "dependency." + l.Label,
			})
		}
	}
}
