package rules

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var mockAlwaysApplied = &Rule{
	name:     "mock-always-applied",
	severity: diag.Error,
	check:    checkMockAlwaysApplied,
	page: page{
		finds: "A mock reaches every apply.",
		why: "The real output never arrives, so the mock is what gets deployed. That happens with `skip_outputs`, with " +
			"`enabled = false`, with a producer that is excluded or has no outputs, and where a merge strategy fills in an " +
			"output that the producer lacks. A read behind the same condition that disables the block is fine. " +
			"The finding is a warning while the module lacks the variable, and an info for a null mock behind a condition.",
		bad: `
# app/terragrunt.hcl
dependency "vpc" {
  config_path  = "../vpc"
  skip_outputs = true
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

func checkMockAlwaysApplied(p *pass) {
	var reads []outputRead
	for r := range p.reads {
		if _, always := p.alwaysMocked(r); always && !r.Maybe && len(r.Uses) > 0 && r.link.Certain() && r.node.Excluded == nil {
			reads = append(reads, r)
		}
	}
	// One read speaks for a block, so the worst goes first.
	slices.SortStableFunc(reads, func(a, b outputRead) int {
		first, _ := harmOfMock(a)
		second, _ := harmOfMock(b)
		return cmp.Compare(second, first)
	})
	reported := map[*link]bool{}
	for _, r := range reads {
		cause, _ := p.alwaysMocked(r)
		l, mock := r.link, r.link.Mock(r.Path)
		if mock.Presence != simulate.Present || reported[l] || r.node.IsFetched(mock.Value) {
			continue
		}
		at := label{Span: l.MockSpan(firstKey(r.Path)), Message: "deployed on every apply"}
		f := diag.Finding{
			Message: fmt.Sprintf("%s holds the mock %s on every apply of %s", setting(r.Uses), r.node.Show(mock.Value, r.Uses), r.node.Name),
			At:      cause,
			Related: append([]label{{Span: l.MocksSpan, Message: "the mocks"}, at, {Span: r.Span, Message: "read here"}}, chain(r.Uses, "never gets a real value")...),
			Help:    alwaysMockedHelp[l.Cause],
			Key:     "dependency." + l.Label,
		}
		if reported[l] = l.Supply == simulate.OnlyMocks; !reported[l] {
			f.Key = r.Name()
		}
		f.Severity, f.Notes = harmOfMock(r)
		// The line to change is the consumer's.
		if l.Cause == simulate.ProducerExcluded || l.Cause == simulate.NoCause {
			f.At, f.Related = at, append([]label{cause}, f.Related...)
		}
		p.report(r.node, f)
	}
}

func harmOfMock(r outputRead) (ceiling diag.Severity, notes []string) {
	switch l := r.link; {
	case l.Cause == simulate.Disabled && !l.Enabled.Literal && l.Mock(r.Path).Value.Raw.IsNull():
		return diag.Info, []string{"a null mock may be meant as the value while the dependency is off"}
	case !slices.ContainsFunc(r.Uses, func(use config.Use) bool { return !isDropped(r.node, use) }):
		return diag.Warning, []string{"the module has no such variable, so Terraform drops the mock"}
	}
	return diag.Error, nil
}

var alwaysMockedHelp = map[simulate.Cause]string{
	simulate.NoCause:          "declare the output in the producer's module, or pass the value as a plain input",
	simulate.Disabled:         "put the read behind the same condition as enabled",
	simulate.Skipped:          "remove skip_outputs, or pass the value as a plain input",
	simulate.ProducerExcluded: "exclude this unit too, or limit the mocks to validate and plan",
	simulate.ProducerSilent:   "check config_path, or declare the output in the producer's module",
}
