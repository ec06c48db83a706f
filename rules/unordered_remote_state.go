package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/project"
	"tglint/internal/simulate"
)

var unorderedRemoteState = &Rule{
	name:     "unordered-remote-state",
	severity: diag.Warning,
	check:    checkUnorderedRemoteState,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "A `terraform_remote_state` reads the state of a unit that this unit does not depend on.",
		why: "Terragrunt does not look into modules when it builds the graph, so the first apply fails and the second works. " +
			"tglint finds the unit that owns the state by comparing the settings of the `local`, `s3`, `gcs` and `azurerm` " +
			"backends. If part of a bucket's name is unknown, it takes the nearest unit with that key.",
		bad: `
# app/main.tf
data "terraform_remote_state" "vpc" {
  backend = "s3"
  config  = { bucket = "state", key = "vpc.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}

# app/terragrunt.hcl
inputs = {}
`,
		good: `
# app/main.tf
data "terraform_remote_state" "vpc" {
  backend = "s3"
  config  = { bucket = "state", key = "vpc.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}

# app/terragrunt.hcl
dependencies {
  paths = ["../vpc"]
}
`,
	},
}

func checkUnorderedRemoteState(p *pass, u *unit) {
	for _, h := range hiddenReads(u, simulate.Racing) {
		if h.Kind != project.RemoteStateEdge {
			continue
		}
		f := diag.Finding{
			Message: fmt.Sprintf("%s reads the state of %s, and no dependency puts it first", h.Consumer.Name, h.Producer.Name),
			At:      label{Span: h.Span, Message: "fails while that state does not exist"},
			Related: route(h),
			Key:     "terraform_remote_state." + h.Text,
		}
		f.Help, f.SuggestedFix = addEdge(h)
		p.report(f)
	}
}
