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
	looksAt:  simulate.OutputValues,
	page: page{
		finds: "An output that is read with no fallback is null for the producer's inputs.",
		why: "Terraform leaves a null output out of the state, so the consumer does not get null. It fails because the attribute " +
			"is missing, even inside `coalesce`.",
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

func checkNullOutput(p *pass, u *unit) {
	for _, read := range nullOutputs(p, u) {
		output, producer := read.Actual.Output, read.Actual.Producer.Name
		f := diag.Finding{
			Message: fmt.Sprintf("output %q of %s is null, so it is missing from the state", output.Name, producer),
			At:      label{Span: read.Span, Message: "fails on every apply"},
			Related: []label{{Span: output.Span, Message: "null for the inputs of " + producer}},
			Help:    fmt.Sprintf("write try(%s, null)", read.Name()),
			Key:     read.Name(),
		}
		unless(&f, read.Assumption)
		p.report(f)
	}
}

func nullOutputs(p *pass, u *unit) (found []missingOutput) {
	for read := range u.Reads {
		d, actual := read.From, p.Real(read.From, read.Path)
		if actual.Presence != simulate.NullOutput || !read.StopsAt(actual) || read.Guard != nil || read.Implicit || u.Excluded != nil {
			continue
		}
		_, isSure := u.Reaches(read)
		allAreNull := d.Source == simulate.FetchFails && d.Cause == simulate.NoOutputsDeclared
		if isSure && (d.Source == simulate.RealOutputs || allAreNull) && d.IsCertain() && p.MergedMock(read, actual) == simulate.Absent {
			found = append(found, missingOutput{Read: read, Actual: actual, Assumption: d.Assumption(actual.Output.Value)})
		}
	}
	return found
}
