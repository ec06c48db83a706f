package simulate

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// ChangePrediction is a unit on the state that the base leaves. First and Second are the applies of the change.
type ChangePrediction struct {
	*Prediction
	// Applied is nil for a unit that the base lacks, or that cannot be read there.
	Applied, Planned *tgconfig.Evaluation
	PlanFails        bool
	// Applies counts the runs until nothing moves in the unit.
	Applies int

	old       *Unit
	baseFiles *source.Snapshot
}

// Predict shows the values of a unit of the head at each step of the change.
func (r *Review) Predict(u *Unit) *ChangePrediction {
	base := r.Base.TraceSettled()
	applied := r.BaseState(base.Run)
	first := r.Head.TraceFrom(applied, r.Head.Scenario)
	second := r.Head.TraceFrom(first.After, r.Head.Scenario)
	p := &ChangePrediction{
		Prediction: &Prediction{Result: r.Head, Unit: u, First: first.Evaluate(u), Second: second.Evaluate(u), firstRun: first, secondRun: second},
		Planned:    r.Head.TraceFrom(applied, Scenario{Command: terragrunt.Plan}).Evaluate(u),
		baseFiles:  r.Base.Files,
		Applies:    r.appliesToSettle(u, map[*Unit]bool{}),
	}
	if old := r.Before(u); old != nil && !old.IsStack && !old.Partial {
		p.old, p.Applied = old, base.Evaluate(old)
	}
	p.TooEarly, p.review = r.TooEarly(u), r
	p.PlanFails = len(p.Planned.Failures) > 0 || p.stopsInModule()
	for _, read := range r.UnappliedReads(u) {
		if read.Outcome == PlanFails && read.Assumption == "" {
			p.PlanFails = true
			if read.StopsApply {
				p.First, p.Second, p.isStopped = p.Planned, p.Planned, true
			}
		}
	}
	p.isChange = true
	return p
}

// Before returns an input as it is applied, if that is known, and as it is planned.
func (p *ChangePrediction) Before(input Input) (applied *eval.Value, planned eval.Value) {
	at := func(u *Unit, e *tgconfig.Evaluation) eval.Value {
		step := &Prediction{Result: p.Result, Unit: u, isChange: true}
		v := step.input(e, input.trueName)
		step.override(&v, &Input{Name: input.trueName}, e)
		return p.shown(input.trueName, v)
	}
	if p.Applied != nil {
		applied = new(at(p.old, p.Applied))
	}
	return applied, at(p.Unit, p.Planned)
}

// Dropped lists the inputs that only the base sets.
func (p *ChangePrediction) Dropped() (names []string) {
	if p.Applied == nil || !p.Second.Inputs.IsKnown() {
		return nil
	}
	for _, name := range p.Applied.Inputs.Keys() {
		if !slices.Contains(p.Second.Inputs.Keys(), name) {
			names = append(names, p.Applied.InputName(p.baseFiles, name))
		}
	}
	return names
}

// IsSame reports whether two values are known, equal, and as trustworthy as each other.
func IsSame(a, b eval.Value) bool {
	return a.IsWhollyKnown() && a.Raw().RawEquals(b.Raw()) && OriginOf(a) == OriginOf(b)
}

// Alters reports whether the change gives an input another value than the applied one.
func (p *ChangePrediction) Alters(input Input) bool {
	applied, _ := p.Before(input)
	return applied != nil && !IsSame(*applied, input.Second)
}
