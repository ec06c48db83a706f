package rules

import (
	"cmp"
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
)

var mockAllowedOnApply = &Rule{
	name:     "mock-allowed-on-apply",
	severity: diag.Warning,
	check:    checkMockAllowedOnApply,
	looksAt:  simulate.Blocks,
	page: page{
		finds: "A unit would deploy a mock if it were applied before its dependency.",
		why: "If `mock_outputs_allowed_terraform_commands` is absent or empty, every command may use the mocks. `run --all apply` " +
			"still gets the real values. But if you apply the unit by itself or under a filter, before its producer, the mock is " +
			"deployed. Note that a block which replaces an included one drops that block's list, while a deep merge joins the two " +
			"lists.\n\n" +
			"tglint evaluates such an apply, and warns if the mock reaches a resource, an output, the backend or a hook. It " +
			"reports nothing if the apply fails, or if the mock equals the real output.\n\n" +
			"The finding is an info if the module does not use the mock or cannot be read, or if the mock only decides a `count` or a `for_each`. It is an " +
			"info if a provider would refuse the mock, as it does a made-up `vpc_id` or server, and if your pipelines only ever " +
			"apply all units in order. A list that names `apply` is taken to be meant, so it gets an info and no fix.",
		bad: `
# app/main.tf
variable "vpc_id" {
  type = string
}

resource "aws_ssm_parameter" "vpc" {
  name  = "/app/vpc"
  type  = "String"
  value = var.vpc_id
}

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
		use := p.EarlyApply(d)
		if use.Kind == tfeval.MockNeverApplied {
			continue
		}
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
		f.Related = append(f.Related, label{Span: use.Span, Message: "gets the mock"})
		if doubt := whyMockMayNotBeDeployed(p, u, use); doubt != "" {
			f.Severity, f.Notes = diag.Info, append(f.Notes, doubt)
		}
		p.report(f)
	}
}

// whyMockMayNotBeDeployed returns "" if an apply is likely to deploy the mock.
func whyMockMayNotBeDeployed(p *pass, u *unit, use tfeval.MockUse) string {
	switch use.Kind {
	case tfeval.MockRefused:
		return fmt.Sprintf("such an apply is likely to fail, since %s needs a real %s", use.Block, cmp.Or(use.Argument, "value"))
	case tfeval.MockUnused:
		return "the module has no use for the mock yet"
	case tfeval.MockPicksInstances:
		return "the mock only decides which instances " + use.Block + " has"
	case tfeval.MockUnfollowed:
		return "tglint cannot tell what " + cmp.Or(use.Block, "the module") + " does with the mock"
	}
	if pipeline := wholeTreePipeline(p, u); pipeline != "" {
		return p.Relative(pipeline) + " applies all units in order, which gives this one real outputs"
	}
	return ""
}
