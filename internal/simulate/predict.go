package simulate

import (
	"slices"

	"tglint/internal/config"
	"tglint/internal/diag"
	"tglint/internal/eval"
)

// Origin says how far a value can be trusted. The origins are in rising order of trouble.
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
	case v.Raw.IsWhollyKnown() && provenance.Has(eval.Real):
		return RealOrigin
	case v.Raw.IsWhollyKnown():
		return StaticOrigin
	case provenance.Has(eval.Real) && !slices.ContainsFunc(provenance.Taints, func(m eval.Taint) bool { return m.Origin.Undecided }):
		return RealOrigin
	}
	return UnknownOrigin
}

// Prediction is a unit on two runs of `run --all apply`, taking the worse side of any race.
type Prediction struct {
	Node          *Node
	First, Second *config.Evaluation
	// Stuck is set if discovery fails, so that no run gets further than the first.
	Stuck bool

	tree *Tree
}

// Input is one input on both applies.
type Input struct {
	Name          string
	Span          diag.Span
	First, Second eval.Value
}

// Predict evaluates a unit for its first and its second apply.
func (t *Tree) Predict(n *Node) *Prediction {
	p := &Prediction{Node: n, tree: t, First: t.loader.Evaluate(n.Dir, t.newApply(n, true))}
	p.Stuck = slices.ContainsFunc(n.Hidden, func(h *HiddenRead) bool {
		return h.Verdict == Recursive || h.Verdict == TooEarly && h.Effect.FailsEarly()
	})
	if p.Second = p.First; !p.Stuck {
		p.Second = t.loader.Evaluate(n.Dir, t.newApply(n, false))
	}
	return p
}

// Inputs lists the inputs by name. One that an apply does not pass is null there.
func (p *Prediction) Inputs() []Input {
	names := slices.Concat(p.First.Inputs.Keys(), p.Second.Inputs.Keys())
	slices.Sort(names)
	var inputs []Input
	hidden := 0
	for _, name := range slices.Compact(names) {
		input := Input{Name: name, Span: p.Second.InputSpan(name), First: p.input(p.First, name), Second: p.input(p.Second, name)}
		if _, passed := p.First.Inputs.Attribute(name); passed {
			input.Span = p.First.InputSpan(name)
		}
		if p.First.InputName(p.tree.fs, name) != name || p.Second.InputName(p.tree.fs, name) != name {
			hidden++
			input.Name = eval.MaskedKey(hidden)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

func (p *Prediction) input(e *config.Evaluation, name string) eval.Value {
	v, passed := e.Inputs.Attribute(name)
	if !passed && e.Inputs.Raw.IsKnown() {
		v = eval.Null.With(e.Inputs.OwnProvenance().Control())
	} else if !passed {
		v = eval.Unknown(e.Inputs.Provenance())
	}
	return masked(p.Node.Unit, name, v)
}

// Sources lists the reads of other units, and the things unknown here, that an input hangs on.
func (i Input) Sources() []diag.Label { return SourcesOf(i.First, i.Second) }

// SourcesOf lists the origins of some values, each once.
func SourcesOf(values ...eval.Value) []diag.Label {
	var labels []diag.Label
	for _, taint := range eval.ProvenanceOf(values...).Taints {
		if label := (diag.Label{Span: taint.Origin.Span, Message: taint.Origin.Text}); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Output predicts a selection from a dependency's outputs.
func (p *Prediction) Output(link *Link, path []string) (first, second eval.Value) {
	on := func(isFirst bool) eval.Value {
		answer, ok := p.tree.newApply(p.Node, isFirst).Outputs(link.Dependency)
		if !ok {
			return eval.Unknown(eval.Provenance{})
		}
		switch found := walk(answer.Value, path, 0); {
		case answer.Fails || found.Presence == Absent:
			return fatal.Value
		case found.Presence == Present:
			return found.Value
		}
		return eval.Unknown(answer.Value.OwnProvenance())
	}
	return on(true), on(false)
}
