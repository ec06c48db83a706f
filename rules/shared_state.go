package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var sharedState = &Rule{
	name:     "shared-state",
	severity: diag.Error,
	check:    checkSharedState,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "Two deployed units have one state address.",
		why: "Each apply takes the other unit's resources for its own leftovers and destroys them, and replaces its outputs. " +
			"The `local`, `s3`, `gcs`, `azurerm`, `http`, `consul`, `pg`, `kubernetes`, `oss`, `cos`, `oci` and `remote` backends " +
			"and the `cloud` block are compared by what picks their state, with the workspace that a hook or `TF_WORKSPACE` selects. Where both addresses hold the same variable or " +
			"account number, units that name different roles, profiles or accounts are left alone. For the others it is an error " +
			"if edges join them, and a warning if not.",
		bad: `
# app/main.tf
resource "terraform_data" "app" {}

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}
`,
		good: `
# app/main.tf
resource "terraform_data" "app" {}

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "app.tfstate" }
}

# vpc/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "vpc.tfstate" }
}
`,
	},
}

func checkSharedState(p *pass) {
	for _, shared := range p.SharedStates() {
		first := shared.Units[0]
		var others []string
		for _, u := range shared.Units[1:] {
			others = append(others, u.Name)
		}
		for _, u := range shared.Units {
			f := diag.Finding{
				Message: fmt.Sprintf("%s has the same state as %s, so applying one destroys what another made", first.Name, diag.List(others, 2)),
				At:      label{Span: first.State.Span, Message: "gives each the same address"},
				Related: []label{{Span: u.State.Span, Message: "the same address"}},
				Help:    "put path_relative_to_include() into the address, after moving each unit's resources to its new state",
				Key:     p.Relative(first.Dir),
			}
			if u == first {
				f.Related[0].Span = shared.Units[1].State.Span
			}
			if f.Related[0].Span.Filename != f.At.Span.Filename {
				f.Help = "give each of these files an address of its own, after moving each unit's resources to its new state"
			}
			unless(&f, shared.Assumption)
			p.report(u, f)
		}
	}
}
