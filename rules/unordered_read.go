package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unorderedRead = &Rule{
	name:     "unordered-read",
	severity: diag.Error,
	check:    checkUnorderedRead,
	page: page{
		finds: "A command, a produced file or a dependency in a read config reads a unit that no edge puts first.",
		why: "Only `dependency` and `dependencies` blocks in the unit's own merged config order anything. Without one, the " +
			"read races its producer. A `dependency` block in a file loaded by `read_terragrunt_config` is worse: its empty " +
			"answer is cached for the run, and reaches units that did declare the edge. The rule also fires for an unguarded " +
			"read of a produced file during discovery, which comes before every edge.",
		bad: `
# app/terragrunt.hcl
inputs = {
  vpc_id = jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc")).id.value
}
`,
		good: `
# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}

inputs = {
  vpc_id = jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc")).id.value
}
`,
	},
}

func checkUnorderedRead(p *pass) {
	for h := range p.hidden(simulate.Racing) {
		if h.Kind == simulate.RemoteStateEdge || h.Command != nil && h.Command.Discarded && len(h.Spoils) == 0 {
			continue
		}
		f := hazard(h, fmt.Sprintf("reads %s, and no edge puts it first", h.Producer.Name))
		if f.Help, f.SuggestedFix = addEdge(h); h.Kind == simulate.ReadConfigEdge {
			message, labels := borrowedConsequence(h)
			f.Message, f.Related = message, append(f.Related, labels...)
		} else {
			f = withConsequence(f, h)
		}
		p.report(h.Consumer, f)
	}
	for h := range p.hidden(simulate.TooEarly) {
		if h.Kind == simulate.FileEdge {
			f := withConsequence(hazard(h, fmt.Sprintf("evaluated in %s, before any edge takes effect", h.Position)), h)
			f.Help = dependencyHelp(h) + ", or move the read into inputs behind an edge"
			p.report(h.Consumer, f)
		}
	}
}
