package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var inputTypeMismatch = &Rule{
	name:     "input-type-mismatch",
	severity: diag.Warning,
	check:    checkInputTypeMismatch,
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
	for r := range p.reads {
		if r.link.Supply != simulate.RealOutputs || r.Maybe || len(r.Uses) == 0 {
			continue
		}
		value, producer := eval.Unknown(eval.Provenance{}), label{}
		if actual := p.Real(r.link, r.Path); actual.Presence == simulate.Present {
			value, producer = actual.Value, label{Span: actual.Output.Span, Message: actual.Value.Describe()}
		}
		bad, found := findMisfit(r, value)
		if !found {
			continue
		}
		input := label{Span: bad.use.Span, Message: "passed here"}
		f := diag.Finding{
			Message: fmt.Sprintf("%s is %s, but variable %q needs %s", r.Name(), value.Describe(), bad.use.Name, bad.wanted),
			At:      input,
			Related: []label{producer, {Span: bad.variable.Span, Message: "needs " + bad.wanted}},
			Help:    "convert the value in inputs, or change the variable's type",
			Key:     "inputs." + bad.use.Name,
		}
		if !bad.variable.Typed {
			f.Message = fmt.Sprintf("variable %q has no type, so %s arrives as one string of JSON", bad.use.Name, bad.given)
			f.At, f.Related = label{Span: bad.variable.Span, Message: "needs a type"}, []label{producer, input}
			f.Help = "give the variable a type; `type = any` is enough"
		}
		p.report(r.node, f)
	}
}
