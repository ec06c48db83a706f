package rules

import (
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var mockReachesLookup = &Rule{
	name:     "mock-reaches-lookup",
	severity: diag.Warning,
	check:    checkMockReachesLookup,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "A mock reaches a data source or a provider that asks the cloud about it at plan.",
		why: "Mocks are there so that a tree with no state can be planned. But a data source that looks up one object by a mock " +
			"finds nothing and fails that plan, however real the mock looks. The same holds for a provider that gets a mock as " +
			"its role, subscription or credentials, or that has to reach a mocked host, as for `kubernetes_manifest`.\n\n" +
			"Nothing is reported if the data source waits for the apply, returns a list or only renders text, or if the mock " +
			"equals the real output. With `--base`, the finding is an info if the base has applied the producer.",
		bad: `
# app/main.tf
variable "vpc_id" {}

data "aws_vpc" "this" {
  id = var.vpc_id
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "vpc-00000000" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/main.tf
variable "vpc_id" {}

resource "aws_security_group" "this" {
  vpc_id = var.vpc_id
}

# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "vpc-00000000" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkMockReachesLookup(p *pass, u *unit) {
	var reported []string
	for read := range u.Reads {
		requests := u.MockedRequests(read)
		if len(requests) == 0 || slices.Contains(reported, read.Name()) {
			continue
		}
		reported = append(reported, read.Name())
		d, first, name := read.From, requests[0], p.ShownName(u, read.Name())
		f := diag.Finding{
			Message: fmt.Sprintf("%s looks up the mock of %s, so the plan fails while the producer is unapplied", first.Asker, name),
			At:      label{Span: d.MocksSpan, Message: "a plan gets this"},
			Related: chain(read.Uses, "holds the mock"),
			Help:    "pass what the data source gives as another output, or apply the producer before this unit is planned",
			Key:     name,
		}
		if len(read.Path) > 0 {
			f.At.Span = d.MockSpan(read.Path[0])
		}
		if first.Setting != "" {
			f.Message = fmt.Sprintf("%s gets the mock of %s as its %s, so the plan fails while the producer is unapplied", first.Asker, name, first.Setting)
			f.Help = "give the provider a value that works without the producer, or apply the producer before this unit is planned"
		}
		for _, request := range requests[:min(len(requests), maxSteps)] {
			asks := label{Span: request.Span, Message: "asks about it at plan"}
			if request.For != "" {
				asks.Message += ", for " + request.For
			}
			f.Related = append(f.Related, asks)
		}
		unless(&f, u.Module.Assumption)
		if review := p.options.Review; review != nil && !review.PlansOnMock(read) {
			onlyWithNoState(&f, "the base has applied the producer")
		}
		p.report(f)
	}
}
