package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

var runCmdTooEarly = &Rule{
	name:     "run-cmd-too-early",
	severity: diag.Error,
	check:    checkRunCmdTooEarly,
	looksAt:  simulate.Blocks | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "A `run_cmd` that reads another unit runs while Terragrunt builds the graph.",
		why: "`run --all` evaluates `locals`, `dependency` blocks, `terraform.source` and exposed includes for every unit before " +
			"it applies any. A command there sees no outputs, even if the unit declares a dependency. The first apply gets null, " +
			"and each later apply is one change behind. Terragrunt caches the result for the whole run, so an identical command " +
			"in `inputs` gets it too.\n\n" +
			"The finding is an info if nothing uses the result, or if it is only the fallback for a dependency's output.",
		bad: `
# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}

locals {
  vpc = jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc"))
}

inputs = {
  vpc_id = try(local.vpc.id.value, null)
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

func checkRunCmdTooEarly(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.TooEarly) {
		if h.Kind != project.RunCmdEdge || h.IsDiscarded() {
			continue
		}
		c, producer := h.Command, h.Producer.Name
		f := withConsequence(hiddenReadFinding(h, fmt.Sprintf("runs before %s is applied, %s and is cached", producer, emptyResult(c))), h)
		f.Help, f.SuggestedFix = dependencyHelp(h), useDependency(h)
		switch {
		case c.UnknownFlag != "":
			f.At.Message = fmt.Sprintf("Terragrunt %s takes %s for the program's name, so this always fails", h.Consumer.Version, c.UnknownFlag)
			p.report(f)
			continue
		case h.LagsBehind() && !h.IsResultIgnored():
			f.Message = fmt.Sprintf("%s of %s lags one apply behind each change to %s", setting(h.Uses), h.Consumer.Name, producer)
			f.At.Message = fmt.Sprintf("runs before %s is applied, and is cached once it succeeds", producer)
			f.Related[len(f.Related)-1].Message = "right on the first apply, stale after a change"
		case c.Fails || c.CacheKey == "":
			f.At.Message = fmt.Sprintf("runs before %s is applied, and %s", producer, emptyResult(c))
		}
		note := fmt.Sprintf("Terragrunt evaluates %s for every unit before it applies any", h.Position)
		if h.Order == project.Ordered {
			note += "; the dependency on " + producer + " does not delay that"
		}
		f.Notes = append(f.Notes, note)
		p.report(f)
	}
}
