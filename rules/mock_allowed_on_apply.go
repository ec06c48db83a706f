package rules

import (
	"fmt"

	"tglint/internal/diag"
)

var mockAllowedOnApply = &Rule{
	name:     "mock-allowed-on-apply",
	severity: diag.Warning,
	check:    checkMockAllowedOnApply,
	page: page{
		finds: "A mock that is read may be used by `apply`.",
		why: "An absent or empty `mock_outputs_allowed_terraform_commands` allows every command. `run --all apply` gets real " +
			"values, but applying the unit alone or under a filter, before its producer, deploys the mock. A block that " +
			"replaces an included one drops its list, and a deep merge joins the two lists.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { id = "mock" }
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
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkMockAllowedOnApply(p *pass) {
	for r := range p.mockedReads("apply") {
		l := r.link
		f := mockFinding(r, fmt.Sprintf("dependency %q lets apply use its mocks", l.Label), "deployed if the unit is applied before its producer")
		f.Help = "list the commands other than apply in mock_outputs_allowed_terraform_commands"
		f.SuggestedFix = &diag.SuggestedFix{Kind: diag.LimitMocks, Span: l.MocksHeader}
		const listName = "mock_outputs_allowed_terraform_commands"
		switch misplaced := l.MockSpan(listName); {
		case len(l.Allowed.Commands) > 0:
			f.Help, f.SuggestedFix.Span = `take "apply" off the list`, l.Allowed.Header
		case l.Allowed.Set:
			f.At.Message, f.SuggestedFix.Span = "an empty list allows every command", l.Allowed.Header
		case misplaced != l.MocksSpan:
			f.Related = f.Labels()
			f.At, f.Help = label{Span: misplaced, Message: "inside mock_outputs this is one more mock, and limits nothing"}, "move the list out of mock_outputs"
		case l.Replaces != nil:
			f.Related = append(f.Related, label{Span: *l.Replaces, Message: "this list is lost, since the unit's block replaces the whole included block"})
		}
		p.report(r.node, f)
	}
}
