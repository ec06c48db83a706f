package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var inputTypeMismatch = &Rule{
	name:     "input-type-mismatch",
	severity: diag.Warning,
	check:    checkInputTypeMismatch,
	looksAt:  simulate.OutputValues | simulate.OwnModule,
	page: page{
		finds: "An output cannot fit its variable, or a collection goes to an untyped variable.",
		why: "Inputs travel as text, and Terraform parses that text only for a variable whose type is a collection or `any`. " +
			"With no type, or `string`, a list arrives as one string of JSON, and `length` counts its characters. A module " +
			"that passes the variable to `jsondecode` is left alone.",
		bad: `
# app/main.tf
variable "subnets" {}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
		good: `
# app/main.tf
variable "subnets" {
  type = list(string)
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
	},
}

func checkInputTypeMismatch(p *pass) {
	for u := range p.units {
		for _, misfit := range u.InputMisfits {
			actual, variable := misfit.Actual.Value.Describe(), misfit.Variable
			input, output := label{Span: misfit.Use.Span, Message: "passed here"}, label{}
			if misfit.Actual.Output != nil {
				output = label{Span: misfit.Actual.Output.Span, Message: actual}
			}
			name := variable.Name
			if misfit.Use.Name == diag.Masked {
				name = diag.Masked
			}
			f := diag.Finding{
				Message: fmt.Sprintf("%s is %s, but variable %q needs %s", misfit.Name(), actual, name, misfit.Wanted),
				At:      input,
				Related: []label{output, {Span: variable.Span, Message: "needs " + misfit.Wanted}},
				Help:    "convert the value in inputs, or change the variable's type",
				Key:     "inputs." + misfit.Use.Name,
			}
			if !variable.Typed {
				f.Message = fmt.Sprintf("variable %q has no type, so %s arrives as one string of JSON", name, misfit.Given)
				f.At, f.Related = label{Span: variable.Span, Message: "needs a type"}, []label{output, input}
				f.Help = "give the variable a type; `type = any` is enough"
			}
			p.report(u, f)
		}
	}
}
