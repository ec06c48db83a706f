package eval

import (
	"slices"
	"strconv"

	"tglint/internal/diag"
)

// TraceStep is a place that makes a value, or passes it on.
type TraceStep struct {
	// Name is a reference, an attribute or a key as it is written, a function as `merge()`, or a word such as `condition`.
	// It holds no computed text, and may be "".
	Name string
	Span diag.Span
	// IsReference is set where Name is a reference, such as local.env.
	IsReference bool
	// Operands are what the step computes the value from.
	Operands []Value
	// wholeFile is set where the value is the text of a file. It is the cause that stands for all of its lines.
	wholeFile *causes
}

// trace is the history of a value, the latest event first. Each node holds one of a step, an override and a selection.
type trace struct {
	previous   *trace
	step       *TraceStep
	overridden *Value
	// whole is the history of the collection from which the value was selected by a key.
	whole *trace
	key   string
}

func (v Value) isTraced() bool { return v.x != nil && (v.x.all.causes != nil || v.x.trace != nil) }

func (v Value) history() *trace {
	if v.x == nil {
		return nil
	}
	return v.x.trace
}

func (v Value) withHistory(history *trace) Value {
	if history == nil {
		return v
	}
	x := v.edit()
	x.trace = history
	return v.withExtra(x)
}

func (v Value) withEvent(event trace) Value {
	event.previous = v.history()
	return v.withHistory(&event)
}

func (v Value) withStep(step TraceStep) Value {
	return v.With(Provenance{causes: &causes{span: step.Span}}).withEvent(trace{step: &step})
}

// AssignedTo notes that a traced value is given a name at some place. Any other value is returned as it is.
func (v Value) AssignedTo(name string, at diag.Span) Value {
	if !v.isTraced() || at.Filename == "" {
		return v
	}
	if v.x.trace == nil {
		// The value was cut out of text, such as the argument "-var=size=3".
		v = v.withStep(TraceStep{Span: v.x.all.causes.first()})
	}
	// Only the first line of a long attribute is the place of its name.
	if at.End.Line > at.Start.Line {
		at.End = at.Start
	}
	return v.withStep(TraceStep{Name: name, Span: at})
}

// Overriding notes that the value takes the place of a traced one.
func (v Value) Overriding(weaker Value) Value {
	if !weaker.isTraced() {
		return v
	}
	return v.withEvent(trace{overridden: new(weaker)})
}

// TracedAs gives a value the trace of the one that it was converted from.
func (v Value) TracedAs(original Value) Value { return v.withHistory(original.history()) }

// deepMergeOf gives the result of a deep merge the place of its upper layer, and what either layer has overridden.
// Its parts have their own histories.
func (v Value) deepMergeOf(below, above Value) Value {
	if !above.isTraced() {
		return v
	}
	v = v.withEvent(trace{step: &TraceStep{Span: above.SetAt()}})
	if v.Shape() == Mapping {
		for _, weaker := range slices.Concat(above.Overridden(), below.Overridden()) {
			v = v.Overriding(weaker)
		}
	}
	return v
}

// Trace returns the way that a value has come. The first step sets it. The list is empty unless the value is traced.
func (v Value) Trace() (steps []TraceStep) {
	seen := map[*trace]bool{nil: true}
	var visit func(*trace)
	visit = func(t *trace) {
		if seen[t] {
			return
		}
		seen[t] = true
		visit(t.previous)
		visit(t.whole)
		if t.step != nil && (len(steps) == 0 || t.step.Name != "") {
			steps = append(steps, *t.step)
		}
	}
	visit(v.history())
	if len(steps) == 0 && v.Provenance().causes != nil {
		return []TraceStep{{Span: v.x.all.causes.first()}}
	}
	return steps
}

// SetAt returns the place that sets a traced value, or the zero span.
func (v Value) SetAt() diag.Span {
	if steps := v.Trace(); len(steps) > 0 {
		return steps[0].Span
	}
	return diag.Span{}
}

// maxOverridden bounds the list where merges of merges repeat their layers.
const maxOverridden = 32

// Overridden lists the values whose place a traced value has taken, alone or as part of a collection.
func (v Value) Overridden() []Value {
	own := v.SetAt()
	isOwn := func(weaker Value) bool { return weaker.SetAt() == own && weaker.Raw().RawEquals(v.Raw()) }
	return slices.DeleteFunc(overrideSearch{}.in(v.history()), isOwn)
}

// overrideSearch holds the result for each history that has been searched.
type overrideSearch map[*trace][]Value

func (search overrideSearch) in(t *trace) []Value {
	if found, isDone := search[t]; isDone || t == nil {
		return found
	}
	found := slices.Clone(search.in(t.previous))
	add := func(weaker Value, history *trace) {
		for _, v := range append([]Value{weaker}, search.in(history)...) {
			at := v.SetAt()
			isListed := slices.ContainsFunc(found, func(other Value) bool { return other.SetAt() == at })
			if !isListed && len(found) < maxOverridden {
				found = append(found, v)
			}
		}
	}
	if t.overridden != nil {
		add(*t.overridden, t.overridden.history())
	}
	for _, whole := range search.in(t.whole) {
		if part, isThere := whole.Part(t.key); isThere {
			add(part, Value{x: whole.x.parts.find(t.key)}.history())
		}
	}
	search[t] = found
	return found
}

// Part returns a known attribute by its name, or a known element by its index.
func (v Value) Part(key string) (Value, bool) {
	elements, isSequence := v.Elements()
	if !isSequence {
		return v.Attribute(key)
	}
	i, err := strconv.Atoi(key)
	if err != nil || i < 0 || i >= len(elements) {
		return Value{}, false
	}
	return elements[i], true
}

// UnknownPart stands for a part of an unknown value. It has the trace of the whole.
func (v Value) UnknownPart() Value { return Unknown(v.Provenance()).TracedAs(v) }
