package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var mockAlwaysApplied = &Rule{
	name:     "mock-always-applied",
	severity: diag.Error,
	check:    checkMockAlwaysApplied,
	looksAt:  simulate.Blocks | simulate.ProducerModules | simulate.Reads,
	page: page{
		finds: "A mock reaches every apply.",
		why: "The real output never arrives, so the mock is what gets deployed. That happens with `skip_outputs`, with " +
			"`enabled = false`, with a producer that is excluded, filtered out or has no outputs, and where a merge strategy fills in an " +
			"output that the producer lacks. A read behind the same condition that disables the block is fine. " +
			"The finding is a warning while the module lacks the variable, or where it rests on a feature flag's default or a filter file. It is " +
			"an info for an empty or null mock of something optional, and where only blocks that are switched off use the value.",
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

func checkMockAlwaysApplied(p *pass, u *unit) {
	for _, mock := range u.DeployedMocks {
		p.report(deployedMockFinding(u, mock))
	}
}

func deployedMockFinding(u *unit, mock simulate.DeployedMock) diag.Finding {
	d := mock.From
	written := label{Span: d.MockSpan(firstKey(mock.Path)), Message: "deployed on every apply"}
	if mock.IsDropped {
		written.Message = "passed on every apply"
	}
	way := append([]label{{Span: d.MocksSpan, Message: "the mocks"}, written, {Span: mock.Span, Message: "read here"}}, chain(mock.Uses, "never gets a real value")...)
	f := diag.Finding{
		Severity: mock.Severity(),
		Message:  fmt.Sprintf("%s holds the mock %s on every apply of %s", setting(mock.Uses), u.Show(mock.Mock, mock.Uses), u.Name),
		Help:     alwaysMockedHelp[d.Cause],
		Key:      blockKey(d),
	}
	// The line to change is the consumer's.
	switch d.Cause {
	case simulate.NoCause:
		merge := label{Span: d.MergeSpan, Message: "the producer has no " + mock.Missing + ", so the merge takes the mock"}
		f.At, f.Related, f.Key = written, append([]label{merge}, way...), mock.Name()
	case simulate.ProducerExcluded:
		f.At, f.Related = written, append([]label{cause(d)}, way...)
	default:
		f.At, f.Related = cause(d), way
	}
	switch {
	case mock.IsDeliberate:
		f.Notes = []string{deliberateMock}
	case mock.IsIdle:
		f.Notes = []string{"the module uses the variable only in blocks that are switched off"}
	case mock.IsDropped:
		f.Notes = []string{"the module has no such variable, so Terraform drops the mock"}
	}
	if d.IsFilteredOut() {
		f.Help = "let the run include the producer, or limit the mocks to validate and plan"
	}
	unless(&f, d.Assumption())
	return f
}

var alwaysMockedHelp = map[simulate.Cause]string{
	simulate.NoCause:           "declare the output in the producer's module, or pass the value as a plain input",
	simulate.Disabled:          "put the read behind the same condition as enabled",
	simulate.Skipped:           "remove skip_outputs, or pass the value as a plain input",
	simulate.ProducerExcluded:  "exclude this unit too, or limit the mocks to validate and plan",
	simulate.NoOutputsDeclared: "check config_path, or declare the output in the producer's module",
}
