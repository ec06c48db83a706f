package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
)

var mockMissingCommand = &Rule{
	name:     "mock-missing-command",
	severity: diag.Warning,
	optIn:    true,
	check:    checkMockMissingCommand,
	page: page{
		finds: "The list of commands that may use mocks lacks one that is run on a tree with no state.",
		why: "Such a command fails for want of outputs: a second `run --all destroy`, say, or `show` after a first plan. The " +
			"rule expects `validate`, `plan`, `show` and `destroy`, unless its `commands` option names others.",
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
  mock_outputs_allowed_terraform_commands = ["validate", "plan", "show", "destroy"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkMockMissingCommand(p *pass) {
	expected := p.options.MockCommands
	if expected == nil {
		expected = []string{"validate", "plan", "show", "destroy"}
	}
	for n, l := range p.links {
		missing := slices.DeleteFunc(slices.Clone(expected), func(command string) bool { return !l.Allowed.Forbid(terragrunt.CommandNamed(command)) })
		if l.HasMocks() && len(missing) > 0 && !l.Enabled.Is(false) && (l.Referenced || !l.SkipOutputs.Is(true)) {
			p.report(n, diag.Finding{
				Message: fmt.Sprintf("dependency %q has no mocks for %s", l.Label, strings.Join(missing, ", ")),
				At:      label{Span: l.Allowed.Span, Message: "other commands fail while the producer has no state"},
				Help:    fmt.Sprintf(`add "%s" to the list`, strings.Join(missing, `", "`)),
				Key:     "dependency." + l.Label,
			})
		}
	}
}
