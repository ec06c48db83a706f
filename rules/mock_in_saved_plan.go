package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var mockInSavedPlan = &Rule{
	name:     "mock-in-saved-plan",
	severity: diag.Warning,
	optIn:    true,
	check:    checkMockInSavedPlan,
	looksAt:  simulate.Blocks,
	page: page{
		finds: "A mock allowed for `plan` would be stored in a plan that is applied later.",
		why: "Enable this rule if your pipeline saves the plans of a whole tree and applies them afterwards. OpenTofu refuses such " +
			"a plan halfway through the rollout, while Terraform applies the mock. Both apply a mock that went into generated " +
			"code.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkMockInSavedPlan(p *pass, u *unit) {
	for _, read := range mockedReads(p, u, terragrunt.Plan) {
		f := allowedMock(read, fmt.Sprintf("a saved plan can hold the mocks of dependency %q", read.From.Label), "stored in the plan if the producer is unapplied")
		f.Help = "allow the mocks for validate only, or plan each unit again after its producers are applied"
		p.report(f)
	}
}
