package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var missingInput = &Rule{
	name:     "missing-input",
	severity: diag.Warning,
	check:    checkMissingInput,
	looksAt:  simulate.OwnModule | simulate.Assignments,
	page: page{
		finds: "A variable with no default gets no value.",
		why: "Terraform then asks for one, or fails where nobody can answer. Inputs, variable files, `extra_arguments` and " +
			"`TF_VAR_` in the environment or the settings all count, and so does a `TF_VAR_` or `-var` that a pipeline, a script " +
			"or a README above the unit names. Nothing is reported where something that cannot be read may set the variable. " +
			"A secret gets an info, since it is likely kept out of the tree on purpose.",
		bad: `
# app/main.tf
variable "name" {
  type = string
}

variable "region" {
  type = string
}

# app/terragrunt.hcl
inputs = {
  name = "app"
}
`,
		good: `
# app/main.tf
variable "name" {
  type = string
}

variable "region" {
  type = string
}

# app/terragrunt.hcl
inputs = {
  name   = "app"
  region = "eu-west-1"
}
`,
	},
}

func checkMissingInput(p *pass) {
	for u, missing := range p.MissingInputs {
		f := diag.Finding{
			Message: fmt.Sprintf("variable %q is required, and nothing sets it for %s", missing.Name, u.Name),
			At:      label{Span: missing.Span, Message: "has no default"},
			Related: []label{{Span: diag.StartOf(u.Config), Message: "this config has no input " + missing.Name}},
			Help:    fmt.Sprintf("add it to inputs or give it a default; if a pipeline supplies it, put TF_VAR_%s into env in .tglint.hcl", missing.Name),
			Key:     "var." + missing.Name,
		}
		if missing.IsSecret {
			f.Severity = diag.Info
		}
		p.report(u, f)
	}
}
