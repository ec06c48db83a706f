package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var nullOutput = &Rule{
	name:     "null-output",
	severity: diag.Error,
	check:    checkNullOutput,
	page: page{
		finds: "An output that is read with no guard is null for the producer's inputs.",
		why: "Terraform leaves a null output out of the state, so the consumer does not get null: it fails for want of the " +
			"attribute, even inside `coalesce`.",
		bad: `
# vpc/nat.tf
variable "nat" {
  type    = bool
  default = false
}

output "nat_ip" {
  value = var.nat ? "192.0.2.1" : null
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  nat_ip = dependency.vpc.outputs.nat_ip
}
`,
		good: `
# vpc/nat.tf
variable "nat" {
  type    = bool
  default = false
}

output "nat_ip" {
  value = var.nat ? "192.0.2.1" : null
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path = "../vpc"
}

inputs = {
  nat_ip = try(dependency.vpc.outputs.nat_ip, null)
}
`,
	},
}

func checkNullOutput(p *pass) {
	for r := range p.reads {
		l := r.link
		allNull := l.Supply == simulate.FetchFails && l.Cause == simulate.ProducerSilent
		if l.Supply != simulate.RealOutputs && !allNull || !r.mustSucceed() || !l.Certain() || r.node.Excluded != nil {
			continue
		}
		actual := p.Real(l, r.Path)
		if actual.Presence != simulate.NullOutput || !r.lacks(actual) || l.MergeFills(actual, r.Path) != simulate.Absent {
			continue
		}
		p.report(r.node, diag.Finding{
			Message: fmt.Sprintf("output %q of %s is null, so it is missing from the state", actual.Output.Name, actual.Producer.Name),
			At:      label{Span: r.Span, Message: "fails on every apply"},
			Related: []label{{Span: actual.Output.Span, Message: "null for the inputs of " + actual.Producer.Name}},
			Help:    fmt.Sprintf("write try(%s, null)", r.Name()),
			Key:     r.Name(),
		})
	}
}
