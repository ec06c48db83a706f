package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tgconfig"
)

// FailingMock is a mock on which an expression fails, or from which an input is made that its variable refuses.
type FailingMock struct {
	Read
	Failure diag.Label
}

type mockFailure struct {
	diag.Label
	provenance eval.Provenance
}

// mockedTurn is a unit's turn while each block that has mocks gives them. All else stays symbolic.
type mockedTurn struct {
	tgconfig.Symbolic
	unit *Unit
}

func (t mockedTurn) Outputs(block *tgconfig.Dependency) (tgconfig.Answer, bool) {
	i := slices.IndexFunc(t.unit.Dependencies, func(d Dependency) bool { return d.Header == block.Header })
	if i < 0 || !t.unit.Dependencies[i].mocksStandIn() {
		return tgconfig.Answer{}, false
	}
	return tgconfig.Answer{Value: block.Mocks.Flagged(eval.Mock)}, true
}

// mocksStandIn reports whether the block has mocks that give way to real outputs later.
func (d *Dependency) mocksStandIn() bool {
	return d.HasMocks() && d.Mocks.Shape() == eval.Mapping && !d.Source.IsNeverReal() && d.Enabled.Is(true) && !d.InReadConfig()
}

// computesWithMocks reports whether a mock is more than passed on, or is part of an input that is validated.
func (u *Unit) computesWithMocks() bool {
	isValidated := func(use tgconfig.Use) bool {
		if use.Place != tgconfig.InInput || len(use.Path) == 0 || u.Module == nil {
			return false
		}
		variable := u.Module.Variable(use.Input)
		return variable != nil && variable.HasValidation()
	}
	for read := range u.Reads {
		if read.MustSucceed() && read.From.mocksStandIn() && (!read.isPassedOn() || slices.ContainsFunc(read.Uses, isValidated)) {
			return u.Excluded == nil
		}
	}
	return false
}

func (r *Result) evaluateOnMocks(u *Unit) (failures []mockFailure) {
	evaluation := r.Loader.Evaluate(u.Dir, mockedTurn{unit: u})
	u.outcome.note(evaluation)
	for _, p := range evaluation.Failures {
		failsAnyway := slices.ContainsFunc(u.outcome.failures[SecondApply], func(other eval.Problem) bool { return other.Span == p.Span })
		if p.Provenance.Has(eval.Mock) && !failsAnyway {
			failures = append(failures, mockFailure{diag.Label{Span: p.Span, Message: "fails on the mock"}, p.Provenance})
		}
	}
	if m := evaluation.Unit.Module; m != nil && u.HasCertainModule() {
		for _, mismatch := range m.Rejected {
			if mismatch.IsByValidation() && mismatch.Provenance.Has(eval.Mock) && !u.refusesAnyway(mismatch.Variable.Name) {
				failures = append(failures, mockFailure{diag.Label{Span: mismatch.Validation, Message: conditionNotMet}, mismatch.Provenance})
			}
		}
	}
	return failures
}

const conditionNotMet = "not met"

// refusesAnyway reports whether a variable refuses its input with the real outputs too.
func (u *Unit) refusesAnyway(variable string) bool {
	for _, mismatch := range u.outcome.modules[SecondApply].Rejected {
		if mismatch.Variable.Name == variable {
			return true
		}
	}
	return false
}

// collectFailingMocks blames each failure on the first mock that it depends on, unless another hazard accounts for it.
func (u *Unit) collectFailingMocks() {
	for _, failure := range u.outcome.onMocks {
		var reads []Read
		for read := range u.Reads {
			isCause := slices.ContainsFunc(failure.provenance.Taints, func(t eval.Taint) bool { return t.Origin.Span == read.Span })
			if isCause && len(read.Path) > 0 && read.From.mocksStandIn() {
				reads = append(reads, read)
			}
		}
		if len(reads) == 0 || slices.ContainsFunc(reads, u.hasMockHazard) {
			continue
		}
		if failure.Message != conditionNotMet || reads[0].From.mocksReachVariables() {
			u.FailingMocks = append(u.FailingMocks, FailingMock{reads[0], failure.Label})
		}
	}
}

func (u *Unit) hasMockHazard(read Read) bool {
	return read.From.Mock(read.Path).Presence != Present ||
		slices.ContainsFunc(u.MockTypeMismatchs, func(m MockTypeMismatch) bool { return m.Name() == read.Name() }) ||
		slices.ContainsFunc(u.FailingMocks, func(m FailingMock) bool { return m.Name() == read.Name() })
}
