package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

var staleOutput = &Rule{
	name:        "stale-output",
	severity:    diag.Error,
	checkChange: checkStaleOutput,
	looksAt:     simulate.Blocks | simulate.ProducerModules | simulate.Reads | simulate.HiddenReads,
	page: page{
		finds: "With `--base`: the change alters a value that a consumer gets one apply late.",
		why: "A `run_cmd` that runs while the graph is built sees the state from before the change, and so does any read without a " +
			"dependency. The plan shows no change for the consumer, and the apply succeeds but leaves it with the old value. Each " +
			"such read in a chain costs one more apply.\n\n" +
			"tglint follows values through inputs, locals, child modules and the arguments of resources. It assumes that an " +
			"attribute which a provider computes stays the same. The finding is a warning if only the code behind the value is " +
			"known to differ, or if the read depends on an unknown condition.",
		base: `
# app/terragrunt.hcl
dependencies {
  paths = ["../db"]
}

locals {
  host = run_cmd("terragrunt", "output", "-raw", "host", "--working-dir", "../db")
}

inputs = {
  db = local.host
}

# db/main.tf
output "host" { value = "old.internal" }

# db/terragrunt.hcl
`,
		bad: `
# db/main.tf
output "host" { value = "new.internal" }
`,
		good: `
# app/terragrunt.hcl
dependency "db" {
  config_path = "../db"
}

inputs = {
  db = dependency.db.outputs.host
}

# db/main.tf
output "host" { value = "new.internal" }
`,
	},
}

func checkStaleOutput(p *pass, review *simulate.Review, u *unit) {
	if !review.Reaches(u) {
		return
	}
	for _, stale := range review.StaleReads(u) {
		producer, h := stale.Producer.Name, stale.Hidden
		path := strings.Split(stale.Output, ".")
		what := "what " + producer + " writes"
		if stale.Output != "" {
			what = fmt.Sprintf("output %s of %s", p.shownPath(u, path), producer)
		} else if h == nil || h.File == nil && h.Command == nil {
			what = "the outputs of " + producer
		}
		f := diag.Finding{
			Message: fmt.Sprintf("this change alters %s, but %s keeps the old value until apply number %d", what, u.Name, stale.Applies),
			At:      label{Span: stale.Site.Span, Message: "read before " + producer + " is applied"},
			Help:    fmt.Sprintf("apply %s first, or run the apply %d times", producer, stale.Applies),
			Key:     stale.Site.Text,
		}
		if output, isDeclared := stale.Producer.Module.Output(path[0]); isDeclared {
			f.Related = []label{{Span: output.Span, Message: "gets a new value"}}
		}
		f.Related = append(f.Related, chain(stale.Site.Uses, "still the old value after the first apply")...)
		switch {
		case h == nil:
		case h.Order == project.Unordered && (h.Command == nil || !h.InDiscovery):
			help, suggestion := addEdge(h)
			f.Help, f.SuggestedFix, f.Key = help+"; or "+f.Help, suggestion, readKey(h)
		case h.Command != nil:
			f.Help, f.SuggestedFix, f.Key = dependencyHelp(h)+"; or "+f.Help, useDependency(h), readKey(h)
		}
		if stale.Site.Maybe {
			unless(&f, "a condition that cannot be decided here keeps the value from being used")
		}
		unless(&f, stale.Assumption)
		p.report(f)
	}
}
