package rules

import (
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

var mockMissingOutput = &Rule{
	name:        "mock-missing-output",
	severity:    diag.Warning,
	check:       checkMockMissingOutput,
	everyConfig: true,
	looksAt:     simulate.Mocks,
	page: page{
		finds: "A `dependency` block has mocks, but none for an output that is read.",
		why: "Until the producer is applied, the mocks replace all of its outputs. The read therefore fails, and a tree with no " +
			"state cannot be planned. Each block gets one finding. The rule also checks a catalog unit that no stack uses yet.",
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

func checkMockMissingOutput(p *pass, u *unit) {
	if u.IsStack || !u.IsDeployed() && !p.IsSpare(u) {
		return
	}
	inCatalog := missingInCatalog(p, u)
	for read := range u.Reads {
		d := read.From
		if !d.HasMocks() || d.Mocks.Shape() != eval.Mapping || !read.MustSucceed() || d.Source.IsNeverReal() || d.Cause == simulate.Disabled {
			continue
		}
		// A name that the producer lacks as well is the read's fault.
		mock := d.Mock(read.Path)
		if !read.StopsAt(mock) || read.StopsAt(p.Real(d, read.Path)) || slices.ContainsFunc(inCatalog, func(m missingOutput) bool { return m.Read == read }) {
			continue
		}
		depth := mock.Depth
		missing := strings.Join(read.Path[:depth+1], ".")
		f := diag.Finding{
			Message: fmt.Sprintf("dependency %q has no mock for %q, so a fresh tree cannot be planned", d.Label, missing),
			At:      label{Span: d.MocksSpan, Message: "lacks " + missing},
			Related: []label{{Span: read.Span, Message: "fails while the mocks are in use"}},
			Help:    fmt.Sprintf("add %s to mock_outputs", missing),
			Key:     blockKey(d) + ".outputs." + missing,
			Cause:   "mocks at " + d.MocksSpan.String(),
		}
		if depth > 0 {
			f.At.Span = d.MockSpan(read.Path[0])
		}
		near := diag.Nearest(read.Path[depth], p.PublicNames(mock))
		if near != "" && p.Real(d, append(slices.Clone(read.Path[:depth]), near)).Presence == simulate.Absent {
			f.Help = fmt.Sprintf("rename the mock %q to %q", near, read.Path[depth])
		}
		if d.Allowed.Permit(terragrunt.Apply) && !d.Allowed.Names(terragrunt.Apply) {
			f.Help += ", and list the commands other than apply in mock_outputs_allowed_terraform_commands"
		}
		p.report(f)
	}
}
