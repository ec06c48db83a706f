package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// MockFailure is an expression or a validation that fails only while mocks are in use.
type MockFailure struct {
	diag.Label
	Provenance eval.Provenance
	// IsInModule is set if Terraform fails, not Terragrunt. Calls are then the module blocks that lead there.
	IsInModule bool
	Calls      []diag.Label
}

// mockedOutputs implements tgconfig.Producers with the mocks of each block that has any. All else stays symbolic.
type mockedOutputs struct {
	tgconfig.Symbolic
	unit *Unit
}

func (t mockedOutputs) Outputs(block *tgconfig.Dependency) (tgconfig.Answer, bool) {
	i := slices.IndexFunc(t.unit.Dependencies, func(d Dependency) bool { return d.Header == block.Header })
	if i < 0 || !t.unit.Dependencies[i].MocksStandIn() {
		return tgconfig.Answer{}, false
	}
	return tgconfig.Answer{Value: block.Mocks.Flagged(eval.Mock)}, true
}

// MocksStandIn reports whether the block has mocks that give way to real outputs later.
func (d *Dependency) MocksStandIn() bool {
	return d.HasMocks() && d.Mocks.Shape() == eval.Mapping && !d.Source.IsNeverReal() && d.Enabled.Is(true) && !d.InReadConfig()
}

// computesWithMocks reports whether the config or the module does more with a mock than pass it on, or validates it.
func (u *Unit) computesWithMocks() bool {
	isValidated := func(use tgconfig.Use) bool {
		if use.Place != tgconfig.InInput || len(use.Path) == 0 || u.Module == nil {
			return false
		}
		variable := u.Module.Variable(use.Input)
		return variable != nil && variable.HasValidation()
	}
	for read := range u.Reads {
		if read.MustSucceed() && read.From.MocksStandIn() && (!u.onlyPassesOn(read) || slices.ContainsFunc(read.Uses, isValidated)) {
			return u.Excluded == nil
		}
	}
	return false
}

// tryMocks evaluates a unit with its mocks, if its first evaluation shows that one may fail or reach a request.
func (r *Result) tryMocks(u *Unit) {
	mayFail, askedAbout := u.computesWithMocks(), r.readsAskedAbout(u)
	if !mayFail && len(askedAbout) == 0 {
		return
	}
	evaluate := r.Loader.EvaluateWithoutPlan
	if len(askedAbout) > 0 {
		evaluate = r.Loader.Evaluate
	}
	evaluation := evaluate(u.Dir, mockedOutputs{unit: u})
	u.outcome.note(evaluation)
	if mayFail {
		u.outcome.onMocks = u.failuresOnMocks(evaluation)
	}
	if evaluation.Plan != nil {
		u.outcome.mockedRequests = u.findMockedRequests(evaluation.Plan, askedAbout)
	}
}

func (u *Unit) failuresOnMocks(evaluation *tgconfig.Evaluation) (failures []MockFailure) {
	for _, p := range evaluation.Failures {
		failsAnyway := slices.ContainsFunc(u.outcome.failures[SecondApply], func(other eval.Problem) bool { return other.Span == p.Span })
		if p.Provenance.Has(eval.Mock) && !failsAnyway {
			failures = append(failures, MockFailure{Label: diag.Label{Span: p.Span, Message: "fails on the mock"}, Provenance: p.Provenance})
		}
	}
	if m := evaluation.Unit.Module; m != nil && u.HasCertainModule() {
		failures = append(failures, u.moduleFailuresOnMocks(m)...)
	}
	return failures
}

func (u *Unit) moduleFailuresOnMocks(m *tfeval.RootModule) (failures []MockFailure) {
	for _, rejected := range m.Rejected {
		if rejected.IsByValidation() && rejected.Provenance.Has(eval.Mock) && !u.refusesAnyway(rejected.Variable.Name) {
			failures = append(failures, MockFailure{diag.Label{Span: rejected.Validation, Message: "not met"}, rejected.Provenance, true, nil})
		}
	}
	for _, f := range m.Failures {
		failsAnyway := slices.ContainsFunc(u.outcome.modules[SecondApply].Failures, f.IsAtSamePlace)
		// A file that a mock names is for the apply of the producer to write.
		isByValue := f.Kind == tfeval.FailingExpression || f.Kind == tfeval.FailingCondition
		if f.Provenance.Has(eval.Mock) && isByValue && !failsAnyway {
			failures = append(failures, MockFailure{diag.Label{Span: f.Span, Message: f.Message}, f.Provenance, true, f.Calls})
		}
	}
	return failures
}

// refusesAnyway reports whether a variable refuses its input with the real outputs too.
func (u *Unit) refusesAnyway(variable string) bool {
	for _, mismatch := range u.outcome.modules[SecondApply].Rejected {
		if mismatch.Variable.Name == variable {
			return true
		}
	}
	return false
}

// FailuresOnMocks lists what fails while the unit's blocks give their mocks.
func (u *Unit) FailuresOnMocks() []MockFailure { return u.outcome.onMocks }
