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
		finds: "A mock cannot have the shape of the real output, or of the variable that it feeds.",
		why:   "A plan on a fresh tree then fails inside Terraform, with a message that does not mention the mock.",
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

func checkMockTypeMismatch(p *pass) {
	for u := range p.units {
		for _, misfit := range u.MockMisfits {
			p.report(u, mockMisfitFinding(misfit))
		}
	}
}

func mockMisfitFinding(misfit simulate.MockMisfit) diag.Finding {
	d, name := misfit.From, strings.Join(misfit.Path, ".")
	mocks, read := label{Span: d.MocksSpan, Message: "the mocks"}, label{Span: misfit.Span, Message: "read here"}
	f := diag.Finding{At: label{Span: d.MockSpan(misfit.Path[0]), Message: "used while the producer is unapplied"}, Key: misfit.Name()}
	switch {
	case misfit.Actual != nil:
		actual := misfit.Actual.Value.Describe()
		f.Message = fmt.Sprintf("the mock for %q is %s, but the real output is %s", name, misfit.Mock.Describe(), actual)
		f.Related, f.Help = []label{mocks, {Span: misfit.Actual.Output.Span, Message: actual}, read}, "make the mock "+actual
	case misfit.Variable != nil:
		variable, wanted := misfit.Variable.Variable, misfit.Variable.Wanted
		f.Message = fmt.Sprintf("the mock for %q is %s, which does not fit variable %q", name, misfit.Mock.Describe(), variable.Name)
		f.Related, f.Help = []label{mocks, read, {Span: variable.Span, Message: "needs " + wanted}}, "make the mock "+wanted
	default:
		f.Message = fmt.Sprintf("the mocks of dependency %q are %s, and must be a map of outputs", d.Label, d.Mocks.Describe())
		f.Related, f.Help, f.Key = []label{read}, fmt.Sprintf("write mock_outputs = { %s = … }", misfit.Path[0]), blockKey(d)
	}
	return f
}
