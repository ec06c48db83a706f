package rules

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

var mockAlwaysApplied = &Rule{
	name:     "mock-always-applied",
	severity: diag.Error,
	check:    checkMockAlwaysApplied,
	looksAt:  simulate.Blocks | simulate.ProducerModules | simulate.Reads,
	page: page{
		finds: "A mock reaches every apply.",
		why: "The real output never arrives, so the mock is what gets deployed. That happens with `skip_outputs`, with `enabled = " +
			"false`, and with a producer that is excluded, is filtered out or has no outputs. It also happens if a merge strategy " +
			"fills in an output that the producer lacks. A read is fine if it stands behind the same condition that disables the " +
			"block.\n\n" +
			"The finding is a warning if the module lacks the variable, or if it depends on the default of a feature flag or on a " +
			"filter file. It is an info for an empty or null mock of something optional, for a mock that equals the real output, " +
			"and if the module declares the variable but does not use it.",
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
	var mocks []deployedMock
	for read := range u.Reads {
		if !read.From.HasMocks() || len(read.Uses) == 0 || u.Excluded != nil {
			continue
		}
		actual, mock := p.Real(read.From, read.Path), read.From.Mock(read.Path)
		if isAlwaysMocked(p, read, actual) && mock.Presence == simulate.Present && !overridesAll(u, read) && !isFetched(u, mock.Value) {
			mocks = append(mocks, newDeployedMock(p, u, read, actual, mock.Value))
		}
	}
	for _, mock := range keepWorstDeployedMocks(mocks) {
		p.report(deployedMockFinding(u, mock))
	}
}

func deployedMockFinding(u *unit, mock deployedMock) diag.Finding {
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
	case mock.IsReal:
		f.Notes = []string{"the real output has the same value, so nothing is wrong yet"}
	case mock.IsIdle:
		f.Notes = []string{"the module does not use the variable, or only in blocks that are switched off"}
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

// deployedMock is a read that can get nothing but a mock.
type deployedMock struct {
	mockedRead
	// Missing is the key that the merge strategy fills in, or "" where the block has nothing but mocks.
	Missing string
	// IsDropped is set if the module has no variable for it, and IsIdle if only what is switched off uses that.
	IsDropped, IsIdle bool
	// IsReal is set if the producer would give the very same.
	IsReal bool
}

// isFetched reports whether a value comes from a hidden read, and so is no stand-in.
func isFetched(u *unit, v eval.Value) bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *hiddenRead) bool { return simulate.DependsOn(v.Provenance(), h.Span) })
}

func newDeployedMock(p *pass, u *unit, read simulate.Read, actual simulate.Lookup, mock eval.Value) deployedMock {
	isOptional := read.From.IsOptional() || read.From.Source == simulate.RealOutputs && actual.Presence == simulate.NullOutput
	deployed := deployedMock{mockedRead: mockedRead{read, mock, isOptional && isEmpty(mock)}}
	if read.From.Source == simulate.RealOutputs {
		deployed.Missing = read.Path[actual.Depth]
	}
	all := func(holds func(tgconfig.Use) bool) bool {
		return !slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool { return !holds(use) })
	}
	deployed.IsDropped, deployed.IsReal = all(u.Drops), p.IsMockedWithRealValue(read)
	deployed.IsIdle = !deployed.IsDropped && all(u.LeavesUnused)
	return deployed
}

// Severity is how bad the mock is at most.
func (m deployedMock) Severity() diag.Severity {
	switch {
	// A whole block in an input such as depends_on was never meant to reach a variable.
	case m.IsDeliberate || m.IsIdle || m.IsReal || m.IsDropped && m.Implicit:
		return diag.Info
	case m.IsDropped || m.From.Assumption() != "":
		return diag.Warning
	}
	return diag.Error
}

// keepWorstDeployedMocks lets one read speak for a block that has nothing but mocks.
func keepWorstDeployedMocks(mocks []deployedMock) []deployedMock {
	slices.SortStableFunc(mocks, func(a, b deployedMock) int { return cmp.Compare(b.Severity(), a.Severity()) })
	hasSpoken := map[*simulate.Dependency]bool{}
	return slices.DeleteFunc(mocks, func(m deployedMock) bool {
		isRepeat := hasSpoken[m.From]
		hasSpoken[m.From] = m.From.Source == simulate.OnlyMocks
		return isRepeat
	})
}

// overridesAll reports whether the configuration outranks every input that a read goes to.
func overridesAll(u *unit, read simulate.Read) bool {
	return !slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool {
		winner, isOverridden := u.OverrideOf(use)
		return !isOverridden || winner.Span.Filename == ""
	})
}
