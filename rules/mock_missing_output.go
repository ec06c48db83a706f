package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
)

var mockMissingOutput = &Rule{
	name:     "mock-missing-output",
	severity: diag.Warning,
	check:    checkMockMissingOutput,
	page: page{
		finds: "A block has mocks, but not for an output that is read.",
		why: "While the producer is unapplied the mocks replace all of its outputs, so the read fails and a fresh tree cannot " +
			"be planned.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path                             = "../vpc"
  mock_outputs                            = { vpc_id = "mock" }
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
  mock_outputs_allowed_terraform_commands = ["validate", "plan"]
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
`,
	},
}

func checkMockMissingOutput(p *pass) {
	for r := range p.reads {
		l := r.link
		if l.Mocks.Shape() != eval.Mapping || !r.mustSucceed() || l.Cause == simulate.Disabled || l.Supply >= simulate.OnlyMocks {
			continue
		}
		mock := l.Mock(r.Path)
		// A name that the producer lacks as well is the read's fault.
		if !r.lacks(mock) || r.lacks(p.Real(l, r.Path)) {
			continue
		}
		missing := strings.Join(r.Path[:mock.Depth+1], ".")
		at := l.MocksSpan
		if mock.Depth > 0 {
			at = l.MockSpan(r.Path[0])
		}
		f := diag.Finding{
			Message: fmt.Sprintf("dependency %q has no mock for %q, so a fresh tree cannot be planned", l.Label, missing),
			At:      label{Span: at, Message: "lacks " + missing},
			Related: []label{{Span: r.Span, Message: "fails while the mocks are in use"}},
			Help:    fmt.Sprintf("add %s to mock_outputs", missing),
			Key:     "dependency." + l.Label + ".outputs." + missing,
		}
		if near := diag.Nearest(r.Path[mock.Depth], p.PublicNames(mock)); near != "" && p.Real(l, append(slices.Clone(r.Path[:mock.Depth]), near)).Presence == simulate.Absent {
			f.Help = fmt.Sprintf("rename the mock %q to %q", near, r.Path[mock.Depth])
		}
		p.report(r.node, f)
	}
}
