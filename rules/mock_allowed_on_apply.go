package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var mockAllowedOnApply = &Rule{
	name:     "mock-allowed-on-apply",
	severity: diag.Warning,
	check:    checkMockAllowedOnApply,
	looksAt:  simulate.Blocks,
	page: page{
		finds: "A mock that is read may be used by `apply`.",
		why: "An absent or empty `mock_outputs_allowed_terraform_commands` allows every command. `run --all apply` gets real " +
			"values, but applying the unit alone or under a filter, before its producer, deploys the mock. A block that " +
			"replaces an included one drops its list, and a deep merge joins the two lists. A list that names `apply` is taken " +
			"to be meant, so it is an info and has no fix.",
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

func checkMockAllowedOnApply(p *pass, u *unit) {
	const listName = "mock_outputs_allowed_terraform_commands"
	for _, read := range mockedReads(p, u, terragrunt.Apply) {
		d := read.From
		f := allowedMock(read, fmt.Sprintf("dependency %q lets apply use its mocks", d.Label), "deployed if the unit is applied before its producer")
		f.Help = "list the commands other than apply in " + listName
		block, isOnPurpose := d.MocksHeader(), d.Allowed.Names(terragrunt.Apply)
		switch misplaced := d.MockSpan(listName); {
		case isOnPurpose:
			f.Severity, f.At.Message = diag.Info, "this names apply"
			f.Help = `if that is not meant, take "apply" off the list`
		case d.Allowed.Set:
			f.At.Message, block = "an empty list allows every command", d.Allowed.Header()
		case misplaced != d.MocksSpan:
			f.Related = f.Labels()
			f.At, f.Help = label{Span: misplaced, Message: "inside mock_outputs this is one more mock, and limits nothing"}, "move the list out of mock_outputs"
		case d.Replaces != nil:
			f.Related = append(f.Related, label{Span: *d.Replaces, Message: "this list is lost, since the unit's block replaces the whole included block"})
		}
		if !read.IsDeliberate && !isOnPurpose {
			f.SuggestedFix = &diag.SuggestedFix{Kind: diag.LimitMocks, Span: block}
		}
		p.report(f)
	}
}
