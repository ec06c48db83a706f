package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var overriddenInput = &Rule{
	name:     "overridden-input",
	severity: diag.Warning,
	check:    checkOverriddenInput,
	looksAt:  simulate.Reads | simulate.Assignments,
	page: page{
		finds: "An input that holds another unit's output loses to a variable file, `-var` or `env_vars`.",
		why: "Inputs travel as `TF_VAR_` variables, which rank lowest. Whatever else sets the variable wins without a word, so " +
			"the output is read and never arrives. `tglint explain` shows the value that does.",
		bad: `
# app/main.tf
variable "vpc_id" {
  type = string
}

# app/terraform.tfvars
vpc_id = "vpc-0123"

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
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

func checkOverriddenInput(p *pass, u *unit) {
	for read := range u.Reads {
		if read.Implicit || read.From.Source.IsNeverReal() || u.Excluded != nil {
			continue
		}
		for _, use := range read.Uses {
			winner, isOverridden := u.OverrideOf(use)
			// The environment differs from run to run, and a winner that reads another unit may hold the output itself.
			isFixed := winner.Span.Filename != "" && winner.IsFixed
			if !isOverridden || !isFixed || !u.MayDeclare(use.Input) {
				continue
			}
			f := diag.Finding{
				Message: fmt.Sprintf("input %q loses to %s, so %s never arrives", use.Name, winner.By, read.Name()),
				At:      label{Span: use.Span, Message: "overridden"},
				Related: []label{{Span: read.Span, Message: "the output"}, {Span: winner.Span, Message: "wins"}},
				Help:    fmt.Sprintf("remove the variable from %s, or else the input", winner.By),
				Key:     "inputs." + use.Name,
			}
			// A unit may well pin, in a file of its own, what an include wires up for all.
			if use.Span.Filename != u.Config && winner.Span.Filename == u.Config {
				f.Severity = diag.Info
			}
			p.report(f)
		}
	}
}
