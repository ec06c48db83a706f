package lint_test

import (
	"fmt"
	"testing"

	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
	"tglint/internal/testtree"
)

// firstInput writes what a unit's first input holds with no state, and once all is applied.
func firstInput(t *testing.T, dir, unit string, scenario simulate.Scenario) string {
	t.Helper()
	session, result := testtree.Lint(t, dir, lint.Options{})
	e, err := session.Explain(t.Context(), result, unit, scenario)
	testtree.Must(t, err)
	show := func(state simulate.Apply, text string) string {
		if e.Fails(state) {
			return "fails"
		}
		return text
	}
	input := e.Inputs()[0]
	return show(simulate.FirstApply, report.Outcome(input.First, 40)) + ", " + show(simulate.SecondApply, report.Outcome(input.Second, 40))
}

func TestExplainFollowsTheScenario(t *testing.T) {
	const realValue = `real: "REAL-id"`
	plan, destroy, alone := simulate.Scenario{Command: terragrunt.Plan}, simulate.Scenario{Command: terragrunt.Destroy}, simulate.Scenario{Alone: true}
	for _, c := range []struct {
		mocks    string
		scenario simulate.Scenario
		want     string
	}{
		{`mock_outputs = { id = "m" }`, simulate.Scenario{}, realValue},
		{`mock_outputs = { id = "m" }`, alone, `mock: "m"`},
		{`mock_outputs = { id = get_terraform_command() }`, destroy, `mock: "destroy"`},
		{"mock_outputs = { id = \"m\" }\nmock_outputs_allowed_terraform_commands = [\"plan\"]", plan, `mock: "m"`},
		{"mock_outputs = { id = \"m\" }\nmock_outputs_allowed_terraform_commands = [\"plan\"]", destroy, "fails"},
		{"mock_outputs = { id = \"m\" }\nmock_outputs_allowed_terraform_commands = [\"plan\"]", alone, "fails"},
		{`mock_outputs = { other = "m" }`, plan, "fails"},
		{``, plan, "fails"},
	} {
		dir := testtree.New(t, testtree.VPC, testtree.Files{
			"app/terragrunt.hcl": "dependency \"vpc\" {\nconfig_path = \"../vpc\"\n" + c.mocks + "\n}\ninputs = { v = dependency.vpc.outputs.id }\n",
		})
		testtree.Equal(t, c.scenario.String()+": "+firstInput(t, dir, "app", c.scenario), c.scenario.String()+": "+c.want+", "+realValue)
	}
}

func TestAMockIsFollowedThroughAnyNumberOfUnits(t *testing.T) {
	const passOn, units = "variable \"v\" { type = string }\noutput \"id\" { value = var.v }\n", 30
	const read = "inputs = { v = dependency.p.outputs.id }\n"
	files := testtree.Files{"u0/main.tf": passOn, "u0/terragrunt.hcl": "dependency \"p\" {\n  config_path = \"../vpc\"\n  enabled = false\n  mock_outputs = { id = \"m\" }\n}\n" + read}
	for i := range units {
		files[fmt.Sprintf("u%d/main.tf", i+1)] = passOn
		files[fmt.Sprintf("u%d/terragrunt.hcl", i+1)] = fmt.Sprintf("dependency \"p\" { config_path = \"../u%d\" }\n", i) + read
	}
	testtree.Equal(t, firstInput(t, testtree.New(t, testtree.VPC, files), fmt.Sprint("u", units), simulate.Scenario{}), `mock: "m", mock: "m"`)
}
