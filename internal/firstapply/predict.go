package firstapply

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/unit"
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
	switch flow := v.Flow(); {
	case flow.Has(eval.Failed):
		return ErrorOrigin
	case flow.Has(eval.Fallback):
		return FallbackOrigin
	case flow.Has(eval.Mock):
		return MockOrigin
	case v.Raw.IsWhollyKnown() && flow.Has(eval.Real):
		return RealOrigin
	case v.Raw.IsWhollyKnown():
		return StaticOrigin
	case flow.Has(eval.Real) && !slices.ContainsFunc(flow.Marks, func(m eval.Mark) bool { return m.Origin.Undecided }):
		return RealOrigin
	}
	return UnknownOrigin
}

// Prediction is a unit on two runs of `run --all apply`, taking the worse side of any race.
type Prediction struct {
	Node          *Node
	First, Second *unit.Evaluation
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
	p := &Prediction{Node: n, tree: t, First: t.loader.Evaluate(n.Dir, apply{t, n, true})}
	p.Stuck = slices.ContainsFunc(n.Hidden, func(h *HiddenRead) bool {
		return h.Verdict == Recursive || h.Verdict == TooEarly && h.Effect.Failure != nil && h.Effect.Failure.Early
	})
	if p.Second = p.First; !p.Stuck {
		p.Second = t.loader.Evaluate(n.Dir, apply{t, n, false})
	}
	return p
}

// Inputs lists the inputs by name. One that an apply does not pass is null there.
func (p *Prediction) Inputs() []Input {
	names := slices.Concat(p.First.Inputs.Keys(), p.Second.Inputs.Keys())
	slices.Sort(names)
	var inputs []Input
	for _, name := range slices.Compact(names) {
		input := Input{Name: name, Span: p.Second.InputSpan(name), First: p.input(p.First, name), Second: p.input(p.Second, name)}
		if _, passed := p.First.Inputs.Attribute(name); passed {
			input.Span = p.First.InputSpan(name)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

func (p *Prediction) input(e *unit.Evaluation, name string) eval.Value {
	v, passed := e.Inputs.Attribute(name)
	if !passed && e.Inputs.Raw.IsKnown() {
		v = eval.Null.With(e.Inputs.OwnFlow().Control())
	} else if !passed {
		v = eval.Unknown(e.Inputs.Flow())
	}
	return masked(p.Node.Unit, name, v)
}

// apply is the scenario of one whole run.
type apply struct {
	tree  *Tree
	node  *Node
	first bool
}

var (
	realValue = eval.Unknown(eval.Flow{Flags: eval.Real})
	// fatal is a failure that no guard can catch.
	fatal = unit.Answer{Value: eval.Unknown(eval.Flow{Flags: eval.Failed}), Fatal: true}
)

// hidden finds the analysis of a read, which a second evaluation knows only by its place.
func (a apply) hidden(trace *unit.Traced, same func(*HiddenRead) bool) (worst *HiddenRead) {
	for _, h := range a.node.Hidden {
		if h.Span == trace.Span && h.Early == trace.Early && same(h) && (worst == nil || h.Verdict > worst.Verdict) {
			worst = h
		}
	}
	return worst
}

func (a apply) Command(c *unit.Command) (unit.Answer, bool) {
	h := a.hidden(&c.Traced, func(h *HiddenRead) bool { return h.Command != nil && h.Command.CacheKey == c.CacheKey })
	if h == nil || !h.Call.ReadsState && h.Verdict != Recursive {
		return unit.Answer{}, false
	}
	// A failure is not cached, so the command runs again when the unit's turn comes.
	retried := c.Fails && h.Order == Ordered && (h.Effect.Failure == nil || !h.Effect.Failure.Early)
	switch {
	case h.Verdict == Recursive:
		return fatal, true
	case c.UnknownFlag != "" || h.looksBesideState() || a.first && h.Verdict >= TooEarly && !retried:
		return emptyAnswer(c), true
	}
	return unit.Answer{Value: eval.String(eval.Hole).Flagged(eval.Real)}, !a.first || h.Order == Ordered
}

func (a apply) File(f *unit.FileRead) (unit.Answer, bool) {
	h := a.hidden(&f.Traced, func(h *HiddenRead) bool { return h.File != nil && h.File.Path == f.Path })
	if h == nil {
		// A branch that the first evaluation did not take.
		p, produced := a.tree.producerFor(f)
		if !produced || p.by == a.node {
			return unit.Answer{}, false
		}
		h = &HiddenRead{Order: a.tree.Order(a.node, p.by)}
	}
	return unit.Answer{Value: realValue, Fails: a.first && (h.Verdict >= TooEarly || h.Order == Unordered)}, !a.first || h.Order != MaybeOrdered
}

func (a apply) Outputs(d *unit.Dependency) (unit.Answer, bool) {
	scratch := &Node{Subject: a.node.Subject}
	link, _ := a.tree.newLink(scratch, d, false)
	if len(scratch.Lost) > 0 {
		return fatal, true
	}
	if link.Supply == RealOutputs && a.first && a.comesEmpty(&link) {
		link.Supply, _ = link.withoutReal(ProducerSilent, FetchFails)
	}
	switch link.Supply {
	case RealOutputs:
		return unit.Answer{Value: a.tree.Outputs(&link)}, true
	case OnlyMocks:
		return unit.Answer{Value: link.Mocks.Flagged(eval.Mock)}, true
	case NoOutputs:
		return unit.Answer{Fails: true}, true
	case FetchFails:
		return fatal, true
	}
	return unit.Answer{}, false
}

// comesEmpty reports whether the first run asks for a producer's outputs before it is applied.
func (a apply) comesEmpty(link *Link) bool {
	stopped := slices.ContainsFunc(a.node.Hidden, func(h *HiddenRead) bool { return h.Stopper != nil && h.Link.Header == link.Header })
	if stopped {
		link.Dependency = &unit.Dependency{Mocks: eval.Null}
	}
	return stopped || link.Producer != nil && (a.tree.poisoned[link.Producer] != nil || a.tree.Order(a.node, link.Producer) == Unordered)
}

// Outputs returns what a link gives once its producer is applied.
func (t *Tree) Outputs(link *Link) eval.Value {
	actual := t.outputsOf(link.Producer, link.stack)
	if !link.HasMocks() || !link.Allowed.Permit("apply") || link.Merge == "" {
		return actual
	}
	return fill(actual, link.Mocks.Flagged(eval.Mock), link.Merge == "deep_map_only")
}

func (t *Tree) outputsOf(producer *Node, stack string) eval.Value {
	outputs := map[string]eval.Value{}
	switch {
	case stack != "" && !t.loader.Stacks().Open[stack] && t.loader.Stacks().Files[stack] != nil:
		for _, member := range t.loader.Stacks().Members[stack] {
			if outputs[member.Name] = t.outputsOf(t.Node(member.Dir), ""); member.IsStack {
				outputs[member.Name] = t.outputsOf(nil, member.Dir)
			}
		}
	case producer == nil || producer.Module == nil || producer.Module.Gap != nil:
		return realValue
	default:
		for _, output := range producer.Module.Outputs {
			if !output.Value.Raw.IsNull() {
				outputs[output.Name] = output.Value
			}
		}
	}
	return eval.Object(outputs).Flagged(eval.Real)
}

// fill adds the mocks for which the real outputs have no key.
func fill(actual, mocks eval.Value, deep bool) eval.Value {
	if !actual.Raw.IsKnown() || actual.Shape() != eval.Mapping || mocks.Shape() != eval.Mapping {
		return actual
	}
	merged := actual.Attributes()
	for name, mock := range mocks.Attributes() {
		if have, exists := merged[name]; !exists {
			merged[name] = mock
		} else if deep {
			merged[name] = fill(have, mock, true)
		}
	}
	return eval.Object(merged).Flagged(eval.Real)
}

// Sources lists the reads of other units, and the things unknown here, that an input hangs on.
func (i Input) Sources() []diag.Label { return SourcesOf(i.First, i.Second) }

// SourcesOf lists the origins of some values, each once.
func SourcesOf(values ...eval.Value) []diag.Label {
	var labels []diag.Label
	for _, mark := range eval.FlowOf(values...).Marks {
		if label := (diag.Label{Span: mark.Origin.Span, Message: mark.Origin.Text}); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Output predicts a selection from a dependency's outputs.
func (p *Prediction) Output(link *Link, path []string) (first, second eval.Value) {
	on := func(isFirst bool) eval.Value {
		answer, ok := apply{p.tree, p.Node, isFirst}.Outputs(link.Dependency)
		if !ok {
			return eval.Unknown(eval.Flow{})
		}
		switch found := walk(answer.Value, path, 0); {
		case answer.Fails || found.Presence == Absent:
			return fatal.Value
		case found.Presence == Present:
			return found.Value
		}
		return eval.Unknown(answer.Value.OwnFlow())
	}
	return on(true), on(false)
}
