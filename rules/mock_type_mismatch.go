package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var mockTypeMismatch = &Rule{
	name:     "mock-type-mismatch",
	severity: diag.Warning,
	check:    checkMockTypeMismatch,
	looksAt:  simulate.OutputValues | simulate.OwnModule,
	page: page{
		finds: "A mock has another shape than the real output, or fails in the expression or the variable that it feeds.",
		why: "A plan on a fresh tree then fails, with a message that does not mention the mock. Validation blocks count for the " +
			"commands that evaluate them, and `validate` is none of those.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { subnets = "mock" }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
		good: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { subnets = ["mock"] }
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  subnets = dependency.vpc.outputs.subnets
}
`,
	},
}

func checkMockTypeMismatch(p *pass, u *unit) {
	for _, mismatch := range u.MockTypeMismatchs {
		p.report(mockTypeMismatchFinding(mismatch))
	}
	for _, failing := range u.FailingMocks {
		p.report(failingMockFinding(failing))
	}
}

func mockTypeMismatchFinding(mismatch simulate.MockTypeMismatch) diag.Finding {
	d, name := mismatch.From, strings.Join(mismatch.Path, ".")
	mocks, read := label{Span: d.MocksSpan, Message: "the mocks"}, label{Span: mismatch.Span, Message: "read here"}
	f := diag.Finding{At: label{Span: d.MockSpan(mismatch.Path[0]), Message: "used while the producer is unapplied"}, Key: mismatch.Name()}
	switch {
	case mismatch.Actual != nil:
		actual := mismatch.Actual.Value.Describe()
		f.Message = fmt.Sprintf("the mock for %q is %s, but the real output is %s", name, mismatch.Mock.Describe(), actual)
		f.Related, f.Help = []label{mocks, {Span: mismatch.Actual.Output.Span, Message: actual}, read}, "make the mock "+actual
	case mismatch.Variable != nil && mismatch.Variable.IsByValidation():
		variable := mismatch.Variable.Variable
		f.Message = fmt.Sprintf("the mock for %q fails the validation of variable %q", name, variable.Name)
		f.Related, f.Help = []label{mocks, read, refusalLabel(variable, mismatch.Variable.TypeMismatch)}, "use a mock that meets the condition"
	case mismatch.Variable != nil:
		variable, wanted := mismatch.Variable.Variable, mismatch.Variable.Wanted
		f.Message = fmt.Sprintf("the mock for %q is %s, which does not fit variable %q", name, mismatch.Mock.Describe(), variable.Name)
		f.Related, f.Help = []label{mocks, read, {Span: variable.Span, Message: "needs " + wanted}}, "make the mock "+wanted
	default:
		f.Message = fmt.Sprintf("the mocks of dependency %q are %s, and must be a map of outputs", d.Label, d.Mocks.Describe())
		f.Related, f.Help, f.Key = []label{read}, fmt.Sprintf("write mock_outputs = { %s = … }", mismatch.Path[0]), blockKey(d)
	}
	return f
}

func failingMockFinding(failing simulate.FailingMock) diag.Finding {
	d := failing.From
	return diag.Finding{
		Message: fmt.Sprintf("the mock for %q fails where it is used, so a fresh tree cannot be planned", strings.Join(failing.Path, ".")),
		At:      label{Span: d.MockSpan(failing.Path[0]), Message: "used while the producer is unapplied"},
		Related: []label{{Span: d.MocksSpan, Message: "the mocks"}, {Span: failing.Span, Message: "read here"}, failing.Failure},
		Help:    "give the mock the length and the form of the real output",
		Key:     failing.Name(),
	}
}
