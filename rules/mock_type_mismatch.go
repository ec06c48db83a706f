package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var mockTypeMismatch = &Rule{
	name:     "mock-type-mismatch",
	severity: diag.Warning,
	check:    checkMockTypeMismatch,
	looksAt:  simulate.OutputValues | simulate.OwnModule,
	page: page{
		finds: "A mock has another shape than the real output, or fails in the config or the module that it feeds.",
		why: "The plan of a tree with no state then fails, with a message that does not mention the mock. A variable's " +
			"`validation` block counts only for the commands that evaluate it, and `validate` does not.",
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
	var reported []string
	for read := range u.Reads {
		if !read.From.HasMocks() || len(read.Path) == 0 || read.Maybe {
			continue
		}
		if mismatch := mockMismatchOf(u, read, read.From.Mock(read.Path), p.Real(read.From, read.Path)); mismatch != nil {
			p.report(mockTypeMismatchFinding(*mismatch))
			reported = append(reported, read.Name())
		}
	}
	for _, failing := range failingMocks(u, reported) {
		p.report(failingMockFinding(failing))
	}
}

func mockTypeMismatchFinding(mismatch mockMismatch) diag.Finding {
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

func failingMockFinding(failing failingMock) diag.Finding {
	d := failing.From
	return diag.Finding{
		Message: fmt.Sprintf("the mock for %q fails where it is used, so a fresh tree cannot be planned", strings.Join(failing.Path, ".")),
		At:      label{Span: d.MockSpan(failing.Path[0]), Message: "used while the producer is unapplied"},
		Related: slices.Concat([]label{{Span: d.MocksSpan, Message: "the mocks"}, {Span: failing.Span, Message: "read here"}}, failing.Failure.Calls, []label{failing.Failure.Label}),
		Help:    "give the mock the length and the form of the real output",
		Key:     failing.Name(),
	}
}

// mockMismatch is a mock of the wrong shape.
type mockMismatch struct {
	simulate.Read
	Mock eval.Value
	// Actual is the real output, if the mock differs from that. Else Variable says what the mock does not fit.
	// With neither, the mocks as a whole are no map.
	Actual   *simulate.Lookup
	Variable *simulate.TypeMismatch
}

func mockMismatchOf(u *unit, read simulate.Read, mock, actual simulate.Lookup) *mockMismatch {
	d := read.From
	mismatch := mockMismatch{Read: read, Mock: mock.Value}
	switch {
	case d.Mocks.Shape() != eval.Mapping:
	case mock.Presence != simulate.Present || !d.MocksReachVariables():
		return nil
	case actual.Presence == simulate.Present && shapesDiffer(mock.Value, actual.Value):
		mismatch.Actual = new(actual)
	default:
		// Where the real output fits no better, the variable or the input is at fault.
		if mismatch.Variable = u.FindTypeMismatch(read, mock.Value); mismatch.Variable == nil || actual.Presence == simulate.Present && u.FindTypeMismatch(read, actual.Value) != nil {
			return nil
		}
	}
	return &mismatch
}

func shapesDiffer(a, b eval.Value) bool {
	return a.Shape().IsKnown() && b.Shape().IsKnown() && a.Shape() != b.Shape()
}

// failingMock is a mock on which an expression or a condition fails, in the config or in the module.
type failingMock struct {
	simulate.Read
	Failure simulate.MockFailure
}

// failingMocks blames each failure on the first mock that it depends on, unless another finding accounts for it.
func failingMocks(u *unit, reported []string) (found []failingMock) {
	isReported := func(read simulate.Read) bool {
		return read.From.Mock(read.Path).Presence != simulate.Present || slices.Contains(reported, read.Name())
	}
	for _, failure := range u.FailuresOnMocks() {
		var reads []simulate.Read
		for read := range u.Reads {
			isCause := slices.ContainsFunc(failure.Provenance.Taints(), func(t eval.Taint) bool { return t.Origin.Span == read.Span })
			if isCause && len(read.Path) > 0 && read.From.MocksStandIn() {
				reads = append(reads, read)
			}
		}
		if len(reads) == 0 || slices.ContainsFunc(reads, isReported) {
			continue
		}
		if !failure.IsInModule || reads[0].From.MocksReachVariables() {
			found, reported = append(found, failingMock{reads[0], failure}), append(reported, reads[0].Name())
		}
	}
	return found
}
