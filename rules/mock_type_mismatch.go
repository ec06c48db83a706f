package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var mockTypeMismatch = &Rule{
	name:     "mock-type-mismatch",
	severity: diag.Warning,
	check:    checkMockTypeMismatch,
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
	for r := range p.reads {
		l := r.link
		if !l.HasMocks() || len(r.Path) == 0 || r.Maybe {
			continue
		}
		f := diag.Finding{At: label{Span: l.MockSpan(r.Path[0])}, Key: r.Name()}
		mock, actual := l.Mock(r.Path), p.Real(l, r.Path)
		name, read := strings.Join(r.Path, "."), label{Span: r.Span, Message: "read here"}
		switch {
		case l.Mocks.Shape() != eval.Mapping:
			f.Message = fmt.Sprintf("the mocks of dependency %q are %s, and must be a map of outputs", l.Label, l.Mocks.Describe())
			f.Related, f.Help, f.Key = []label{read}, fmt.Sprintf("write mock_outputs = { %s = … }", r.Path[0]), "dependency."+l.Label
		case mock.Presence != simulate.Present:
			continue
		case actual.Presence == simulate.Present && shapesDiffer(mock.Value, actual.Value):
			f.Message = fmt.Sprintf("the mock for %q is %s, but the real output is %s", name, mock.Value.Describe(), actual.Value.Describe())
			f.Related = []label{{Span: l.MocksSpan, Message: "the mocks"}, {Span: actual.Output.Span, Message: actual.Value.Describe()}, read}
			f.Help = "make the mock " + actual.Value.Describe()
		default:
			bad, found := findMisfit(r, mock.Value)
			// Where the real output fits no better, the variable or the input is at fault.
			if _, alsoReal := findMisfit(r, actual.Value); !found || actual.Presence == simulate.Present && alsoReal {
				continue
			}
			f.Message = fmt.Sprintf("the mock for %q is %s, which does not fit variable %q", name, mock.Value.Describe(), bad.variable.Name)
			f.Related = []label{{Span: l.MocksSpan, Message: "the mocks"}, read, {Span: bad.variable.Span, Message: "needs " + bad.wanted}}
			f.Help = "make the mock " + bad.wanted
		}
		f.At.Message = "used while the producer is unapplied"
		p.report(r.node, f)
	}
}
