package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

var unorderedRead = &Rule{
	name:     "unordered-read",
	severity: diag.Error,
	check:    checkUnorderedRead,
	looksAt:  simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "A command, a produced file or a dependency in a read config reads a unit that no edge puts first.",
		why: "Only `dependency` and `dependencies` blocks in the unit's own merged config order anything. Without one, the " +
			"read races its producer. A `dependency` block in a file loaded by `read_terragrunt_config` is worse: its empty " +
			"answer is cached for the run, and reaches units that did declare the edge. The rule also fires for an unguarded " +
			"read of a produced file during discovery, which comes before every edge. In the module, it follows " +
			"`local-exec`, `data \"external\"`, `data \"local_file\"` and functions such as `file`; these run at the unit's turn, " +
			"so an edge makes them right. A read in a hook is an info if it cannot fail the hook, and its output is thrown away " +
			"or only logged.",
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

func checkUnorderedRead(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.Racing) {
		if h.Kind == project.RemoteStateEdge || h.Kind == project.LookupEdge || h.IsDiscarded() {
			continue
		}
		f := hazard(h, fmt.Sprintf("reads %s, and no dependency puts it first", h.Producer.Name))
		if f.Help, f.SuggestedFix = addEdge(h); h.Kind == project.ReadConfigEdge {
			message, labels := readConfigConsequence(h)
			f.Message, f.Related = message, append(f.Related, labels...)
		} else if h.IsFileReadOfModule() {
			f.Message = fmt.Sprintf("the module of %s reads a file that is not there until %s is applied", h.Consumer.Name, h.Producer.Name)
			f.Related = append(f.Related, label{Span: h.Uses[0].Span, Message: "gives the path"})
		} else {
			f = withConsequence(f, h)
		}
		p.report(f)
	}
	for _, h := range hiddenReads(u, simulate.TooEarly) {
		if h.Kind == project.FileEdge {
			f := withConsequence(hazard(h, fmt.Sprintf("evaluated in %s, before any dependency takes effect", h.Position)), h)
			f.Help = dependencyHelp(h) + ", or move the read into inputs and list the producer in dependencies"
			p.report(f)
		}
	}
}
