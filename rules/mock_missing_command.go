package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var mockMissingCommand = &Rule{
	name:     "mock-missing-command",
	severity: diag.Warning,
	optIn:    true,
	check:    checkMockMissingCommand,
	looksAt:  simulate.Blocks,
	page: page{
		finds: "The list of commands that may use mocks lacks one that is run on a tree with no state.",
		why: "Such a command fails because it gets no outputs. Examples are a second `run --all destroy`, and `show` after a first " +
			"plan. The rule expects `validate`, `plan`, `show` and `destroy`, unless its `commands` option names others.",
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

func checkMockMissingCommand(p *pass, u *unit) {
	expected := p.options.MockCommands
	if expected == nil {
		expected = []string{"validate", "plan", "show", "destroy"}
	}
	for _, d := range u.Dependencies {
		if missing := commandsWithoutMocks(&d, expected); len(missing) > 0 {
			p.report(diag.Finding{
				Message: fmt.Sprintf("dependency %q has no mocks for %s", d.Label, strings.Join(missing, ", ")),
				At:      label{Span: d.Allowed.Span, Message: "other commands fail while the producer has no state"},
				Help:    fmt.Sprintf(`add "%s" to the list`, strings.Join(missing, `", "`)),
				Key:     blockKey(&d),
			})
		}
	}
}

// commandsWithoutMocks returns those of some commands that fail on the block while its producer has no state.
func commandsWithoutMocks(d *simulate.Dependency, commands []string) []string {
	if !d.HasMocks() || d.Enabled.Is(false) || !d.Referenced && d.SkipOutputs.Is(true) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(commands), func(name string) bool { return !d.Allowed.Forbid(terragrunt.CommandNamed(name)) })
}
