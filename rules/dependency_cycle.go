package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var dependencyCycle = &Rule{
	name:     "dependency-cycle",
	severity: diag.Error,
	check:    checkDependencyCycle,
	looksAt:  simulate.Graph,
	page: page{
		finds: "Units wait for each other.",
		why: "`run --all` refuses to start, and does not say which units are at fault. Both `dependency` and `dependencies` blocks " +
			"count, even with `skip_outputs`. A disabled block does not count.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

# vpc/terragrunt.hcl
dependencies {
  paths = ["../app"]
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

# vpc/terragrunt.hcl
inputs = {}
`,
	},
}

func checkDependencyCycle(p *pass, _ *unit) {
	for _, legs := range p.Cycles() {
		var names []string
		f := diag.Finding{Help: "remove one of these dependencies, or move what the units share into a unit of its own"}
		for i, leg := range legs {
			if i == 0 || leg.From != legs[i-1].From {
				names, f.Units = append(names, leg.From.Name), append(f.Units, leg.From.Dir)
			}
			f.Related = append(f.Related, label{Span: *leg.Span, Message: leg.From.Name + " waits for " + leg.To.Name})
		}
		if f.Message = diag.List(names, 6) + " wait for each other"; len(names) == 1 {
			f.Message, f.Help = names[0]+" waits for itself", "keep the unit from including the block that points at it, or disable the block there"
		}
		f.At, f.Key = f.Related[0], "cycle"
		p.report(f)
	}
}
