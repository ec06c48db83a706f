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
		finds: "A unit reads another through a command, a file or `read_terragrunt_config`, and does not depend on it.",
		why: "Terragrunt orders units only by the `dependency` and `dependencies` blocks in a unit's own config and its includes. " +
			"Without one, the read races the unit that it reads. A `dependency` block in a file that `read_terragrunt_config` " +
			"loads is worse. Its empty answer is cached for the whole run, and reaches units that did declare the dependency.\n\n" +
			"The rule also follows `local-exec`, `data \"external\"`, `data \"local_file\"` and functions such as `file` in the " +
			"module. These run when the unit is applied, so a dependency fixes them. No dependency helps if the config reads " +
			"another unit's file, with no fallback, while Terragrunt builds the graph.\n\n" +
			"A read in a hook is an info if it cannot fail the hook, and its output is thrown away or only logged.",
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
		f := hiddenReadFinding(h, fmt.Sprintf("reads %s, and no dependency puts it first", h.Producer.Name))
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
			f := withConsequence(hiddenReadFinding(h, fmt.Sprintf("evaluated in %s, before any dependency takes effect", h.Position)), h)
			f.Help = dependencyHelp(h) + ", or move the read into inputs and list the producer in dependencies"
			p.report(f)
		}
	}
}
