package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var unknownInput = &Rule{
	name:     "unknown-input",
	severity: diag.Warning,
	check:    checkUnknownInput,
	looksAt:  simulate.Variables,
	page: page{
		finds: "An output is passed to an input that the unit's module does not declare.",
		why: "Terragrunt passes inputs through the environment, and Terraform ignores those that it does not know. A misspelt " +
			"name leaves the variable at its default, without a word. An input in a shared file is fine if the module of any " +
			"unit declares it.",
		bad: `
# app/main.tf
variable "vpc_id" {
  type = string
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpcid = dependency.vpc.outputs.id
}
`,
		good: `
# app/main.tf
variable "vpc_id" {
  type = string
}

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

func checkUnknownInput(p *pass) {
	for u := range p.units {
		for _, dropped := range u.DroppedInputs {
			name := dropped.Use.Name
			f := diag.Finding{
				Message: fmt.Sprintf("the module of %s has no variable %q, so the output passed to it is dropped", u.Name, name),
				At:      label{Span: dropped.Use.Span, Message: "ignored by Terraform"},
				Related: []label{{Span: dropped.Span, Message: "the output"}},
				Help:    "declare the variable, or remove the input",
				Key:     "inputs." + name,
			}
			if near := diag.Nearest(name, u.Module.VariableNames()); near != "" && name != diag.Masked {
				f.Help = fmt.Sprintf("did you mean %q?", near)
			}
			p.report(u, f)
		}
	}
}
