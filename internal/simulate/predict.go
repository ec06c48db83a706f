package simulate

import (
	"cmp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/redact"
	"tglint/internal/tfeval"
	"tglint/internal/tgconfig"
)

// Origin says how far a value can be trusted.
type Origin uint8

// The origins.
const (
	StaticOrigin Origin = iota
	RealOrigin
	UnknownOrigin
	MockOrigin
	FallbackOrigin
	ErrorOrigin
)

func (o Origin) String() string {
	return [...]string{"static", "real", "unknown", "mock", "fallback", "error"}[o]
}

// OriginOf returns the worst origin anywhere in a value.
func OriginOf(v eval.Value) Origin {
	switch provenance := v.Provenance(); {
	case provenance.Has(eval.Failed):
		return ErrorOrigin
	case provenance.Has(eval.Fallback):
		return FallbackOrigin
	case provenance.Has(eval.Mock):
		return MockOrigin
	case v.IsWhollyKnown() && provenance.Has(eval.Real):
		return RealOrigin
	case v.IsWhollyKnown():
		return StaticOrigin
	case provenance.Has(eval.Real) && !slices.ContainsFunc(provenance.Taints(), func(m eval.Taint) bool { return m.Origin.Undecided }):
		return RealOrigin
	}
	return UnknownOrigin
}

// Prediction is a unit on a tree with no state, and on an applied one. It takes the worse side of any race.
type Prediction struct {
	*Result
	Unit          *Unit
	First, Second *tgconfig.Evaluation
	// TooEarly is what the module needs before the same apply creates it.
	TooEarly []tfeval.TooEarly
	// isChange is set if the tree is applied as its base is, and isStopped if no apply then gets past a read.
	isChange, isStopped bool
	// review is nil unless isChange is set.
	review *Review
	// firstRun and secondRun are the runs behind First and Second.
	firstRun, secondRun TracedRun
}

// Input is one input on both applies.
type Input struct {
	Name          string
	Span          diag.Span
	First, Second eval.Value
	// Winner is what outranks the input, or nil. First and Second are then its values.
	Winner *tfeval.Assignment
	// IsIgnored is set if the module declares no such variable.
	IsIgnored bool
	// SetAt is the place that sets the value which the input has, whether or not it wins. Span is that of its key.
	SetAt diag.Span
	// passed is what the input itself depends on.
	passed eval.Provenance
	// trueName is never masked.
	trueName string
}

// Predict shows the values behind a unit's outcome.
func (r *Result) Predict(u *Unit) *Prediction {
	p := &Prediction{Result: r, Unit: u, TooEarly: u.TooEarly(), firstRun: r.TraceFrom(NoState, r.Scenario), secondRun: r.TraceSettled()}
	evaluations := r.onEachApply(u, func(run *Run) *tgconfig.Evaluation {
		if run == r.First {
			return p.firstRun.Evaluate(u)
		}
		return p.secondRun.Evaluate(u)
	})
	p.First, p.Second = evaluations[FirstApply], evaluations[SecondApply]
	return p
}

// Fails reports whether Terragrunt surely stops on the unit.
func (p *Prediction) Fails(apply Apply) bool {
	if p.stopsInModule() || slices.ContainsFunc(p.Unit.LateWrites, func(w tgconfig.LateWrite) bool { return w.StopsRun && !w.MayBeSupplied }) {
		return true
	}
	if !p.isChange {
		return p.Result.Fails(p.Unit, apply) || apply == FirstApply && p.Unit.FailsOnLookup()
	}
	return p.isStopped || !p.isStuck(p.Unit) && p.Result.Fails(p.Unit, SecondApply)
}

// IsAppliedInBase reports whether the prediction is of a change, whose base has created what a lookup finds.
func (p *Prediction) IsAppliedInBase(h *HiddenRead) bool {
	return p.review != nil && p.review.HasApplied(h)
}

// IsStuck reports whether discovery fails, so that no run gets further than the first.
func (p *Prediction) IsStuck() bool { return !p.isChange && p.isStuck(p.Unit) }

// Inputs lists the inputs by name. One that an apply does not pass is null there.
func (p *Prediction) Inputs() []Input {
	names := slices.Concat(p.First.Inputs.Keys(), p.Second.Inputs.Keys())
	slices.Sort(names)
	var inputs []Input
	hidden := 0
	for _, name := range slices.Compact(names) {
		input := Input{Name: name, trueName: name, Span: p.Second.InputSpan(name), First: p.input(p.First, name), Second: p.input(p.Second, name)}
		if _, passed := p.First.Inputs.Attribute(name); passed {
			input.Span = p.First.InputSpan(name)
		}
		input.passed = eval.ProvenanceOf(input.First, input.Second)
		input.IsIgnored, input.SetAt = p.ignores(name), cmp.Or(input.Second.SetAt(), input.First.SetAt(), input.Span)
		input.Second = p.afterLateWrites(name, input.Second)
		p.override(&input.First, &input, p.First)
		p.override(&input.Second, &input, p.Second)
		if p.First.InputName(p.Files, name) != name || p.Second.InputName(p.Files, name) != name {
			hidden++
			input.Name = eval.MaskedKey(hidden)
			if input.Winner != nil {
				input.Winner.By = strings.ReplaceAll(input.Winner.By, name, diag.Masked)
			}
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// afterLateWrites takes the value that the checkout gives an input. A second apply reads what the first has written instead.
func (p *Prediction) afterLateWrites(name string, v eval.Value) eval.Value {
	if slices.ContainsFunc(p.Unit.LateWrites, func(w tgconfig.LateWrite) bool { return !w.StopsRun && slices.Contains(w.Inputs, name) }) {
		return realValue
	}
	return v
}

// override puts what outranks an input in the place of one of its values.
func (p *Prediction) override(v *eval.Value, input *Input, e *tgconfig.Evaluation) {
	if e.Unit.Module == nil || OriginOf(*v) == ErrorOrigin {
		return
	}
	if winner, isOverridden := e.Unit.Module.Overridden[input.Name]; isOverridden {
		*v, input.Winner = p.shown(input.Name, winner.Value.Overriding(*v)), &winner
	}
}

func (p *Prediction) input(e *tgconfig.Evaluation, name string) eval.Value {
	v, passed := e.Inputs.Attribute(name)
	if !passed && e.Inputs.IsKnown() {
		v = eval.Null.With(e.Inputs.OwnProvenance().Control())
	} else if !passed {
		v = eval.Unknown(e.Inputs.Provenance())
	}
	return p.shown(name, v)
}

// shown masks what goes to a sensitive variable, and each literal credential.
func (p *Prediction) shown(name string, v eval.Value) eval.Value {
	return withoutCredentials(name, Masked(p.Unit.Module, name, v))
}

func withoutCredentials(name string, v eval.Value) eval.Value {
	return v.Bounded().WithSecrets(func(key, text string) bool { return redact.IsCredential(cmp.Or(key, name), text) })
}

// Local predicts a local of the unit's config, or of a file that it includes.
func (p *Prediction) Local(file, name string) (first, second eval.Value, isThere bool) {
	first, isInFirst := p.First.Local(file, name)
	second, isInSecond := p.Second.Local(file, name)
	if !isInFirst || !isInSecond {
		return first, second, false
	}
	return withoutCredentials(name, first), withoutCredentials(name, second), true
}

// ComesFromOtherUnit reports whether a read of another unit reaches the input.
func (i Input) ComesFromOtherUnit() bool {
	return slices.ContainsFunc(i.passed.Taints(), func(t eval.Taint) bool { return !t.Origin.Undecided })
}

// IsStatic reports whether the input is known, and the same whatever is applied.
func (i Input) IsStatic() bool {
	return OriginOf(i.First) == StaticOrigin && OriginOf(i.Second) == StaticOrigin && !i.ComesFromOtherUnit() && i.Winner == nil
}

// Sources lists the reads of other units, and the things unknown here, that an input depends on.
func (i Input) Sources() []diag.Label { return SourcesOf(eval.Unknown(i.passed)) }

// SourcesOf lists the origins of some values, each once.
func SourcesOf(values ...eval.Value) []diag.Label {
	var labels []diag.Label
	for _, taint := range eval.ProvenanceOf(values...).Taints() {
		if label := (diag.Label{Span: taint.Origin.Span, Message: taint.Origin.Text}); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Output predicts a selection from a dependency's outputs.
func (p *Prediction) Output(d *Dependency, path []string) (first, second eval.Value) {
	on := func(run *Run) eval.Value {
		answer, ok := producers{run, p.Unit}.Outputs(d.Dependency)
		if !ok {
			return eval.Unknown(eval.Provenance{})
		}
		switch found := walk(answer.Value, path, 0); {
		case answer.Fails || found.Presence == Absent:
			return fatal.Value
		case found.Presence == Present:
			return withoutCredentials(strings.Join(path, "."), found.Value)
		}
		return eval.Unknown(answer.Value.OwnProvenance())
	}
	return on(p.firstRun.Run), on(p.secondRun.Run)
}
