package simulate

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// An early apply is one of a unit alone, while one of its producers has no state and the others have.

// EarlyApply says what an early apply does with the mocks of one of the unit's blocks.
func (v View) EarlyApply(d *Dependency) tfeval.MockUse {
	stopsApply := func(other Dependency) bool {
		isUnapplied := d.Producer != nil && other.Producer == d.Producer && d.Merge == "" && other.Source == RealOutputs
		isFetched := !other.InReadConfig() && other.IsCertain() && other.Enabled.Is(true)
		return other.IsUnresolved || isFetched && (other.Source == FetchFails || isUnapplied && other.refusesMocks())
	}
	if v.shared.result.hasFatalFault(v.unit) || slices.ContainsFunc(v.unit.Dependencies, stopsApply) {
		return tfeval.MockUse{Kind: tfeval.MockNeverApplied}
	}
	if use, isEvaluated := v.unit.outcome.earlyApplies[d.Header]; isEvaluated {
		return use
	}
	return tfeval.MockUse{Kind: tfeval.MockUnfollowed}
}

// IsMockedWithRealValue reports whether a read gets the very same from the mocks as from the applied producer.
func (v View) IsMockedWithRealValue(read Read) bool {
	return v.shared.result.isMockedWithRealValue(read)
}

func isRealValue(mock, actual eval.Value) bool {
	return actual.IsWhollyKnown() && eval.Compare(actual, mock) == eval.Same
}

// maxEarlyApplies keeps a unit with very many blocks from being evaluated as many times.
const maxEarlyApplies = 16

// applyEarly evaluates a unit once for each block whose mocks an apply may read.
func (r *Result) applyEarly(u *Unit) (uses map[diag.Span]tfeval.MockUse) {
	for read := range u.Reads {
		d := read.From
		_, isDone := uses[d.Header]
		mayBeMocked := d.HasMocks() && d.Allowed.Permit(terragrunt.Apply) && !d.Enabled.Is(false) && len(read.Uses) > 0
		if isDone || !mayBeMocked || len(uses) == maxEarlyApplies {
			continue
		}
		if uses == nil {
			uses = map[diag.Span]tfeval.MockUse{}
		}
		mocks := flagMadeUpParts(d.Mocks, r.storedFor(d, r.Second.After).Outputs)
		e := r.Loader.Evaluate(u.Dir, oneMockedBlock{header: d.Header, mocks: mocks})
		u.outcome.note(e)
		// Mocks that are merged with a state need not be complete.
		if d.Merge == "" && failsOnMocks(e) {
			uses[d.Header] = tfeval.MockUse{Kind: tfeval.MockNeverApplied}
		} else {
			uses[d.Header] = r.useOfMocks(u, d, e)
		}
	}
	return uses
}

// oneMockedBlock implements tgconfig.Producers with the mocks of one block. All else stays symbolic.
type oneMockedBlock struct {
	tgconfig.Symbolic
	header diag.Span
	mocks  eval.Value
}

func (m oneMockedBlock) Outputs(block *tgconfig.Dependency) (tgconfig.Answer, bool) {
	return tgconfig.Answer{Value: m.mocks}, block.Header == m.header
}

// flagMadeUpParts marks as a mock each part that the real outputs may differ in.
func flagMadeUpParts(mock, actual eval.Value) eval.Value {
	if isRealValue(mock, actual) {
		return mock
	}
	if mock.Shape() != eval.Mapping || !mock.IsKnown() || !actual.IsKnown() {
		return mock.Flagged(eval.Mock)
	}
	parts, hasRealPart := mock.Attributes(), false
	for name, part := range parts {
		actualPart, isThere := actual.Attribute(name)
		if isThere && isRealValue(part, actualPart) {
			hasRealPart = true
		} else {
			parts[name] = part.Flagged(eval.Mock)
		}
	}
	if !hasRealPart {
		return mock.Flagged(eval.Mock)
	}
	return eval.Object(parts)
}

// failsOnMocks reports whether Terragrunt or Terraform stops before anything is applied.
func failsOnMocks(e *tgconfig.Evaluation) bool {
	m := e.Unit.Module
	if len(e.Failures) > 0 || m == nil || m.Assumption != "" {
		return len(e.Failures) > 0
	}
	isRefused := func(input tfeval.RejectedInput) bool {
		return input.Provenance.Has(eval.Mock) && !input.Variable.TakesAsText(input.TypeMismatch)
	}
	return slices.ContainsFunc(m.Rejected, isRefused) ||
		slices.ContainsFunc(m.Failures, func(f tfeval.Failure) bool { return f.Provenance.Has(eval.Mock) && f.Assumption == "" })
}

func (r *Result) useOfMocks(u *Unit, d *Dependency, e *tgconfig.Evaluation) tfeval.MockUse {
	if e.Plan == nil {
		return tfeval.MockUse{Kind: tfeval.MockUnfollowed}
	}
	found := e.Plan.MockUse(func(v eval.Value) bool { return holdsMock(v, d.Mocks) })
	for read := range u.Reads {
		if read.From != d || r.isMockedWithRealValue(read) {
			continue
		}
		for _, use := range read.Uses {
			found = found.Or(useInSetting(u, use, e.Plan))
		}
	}
	return found
}

// useInSetting judges the settings from which a mock cannot be followed into the module.
func useInSetting(u *Unit, use tgconfig.Use, plan *tfeval.Plan) tfeval.MockUse {
	_, isOverridden := u.OverrideOf(use)
	switch {
	case use.IsGenerated():
		return plan.MockUseInGenerated(use.Span)
	case use.Place == tgconfig.InSetting:
		return tfeval.MockUse{Kind: tfeval.MockDeployed}
	case isOverridden || u.Drops(use) || u.HasCertainModule() && plan.KnowsVariables():
		return tfeval.MockUse{}
	}
	return tfeval.MockUse{Kind: tfeval.MockUnfollowed}
}
