package eval

import (
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/partial"
)

// Value is a cty value, never marked, and what is known about where it came from.
// It holds only pointers, so that it fits in registers. Compare tells whether two are the same, and == does not.
type Value struct {
	// raw is an empty one of the same kind if collection is set.
	raw        *cty.Value
	collection *collection
	// x is nil for a plain constant.
	x *extra
}

type extra struct {
	// own holds for the value and each part; all adds what the parts bring.
	own, all Provenance
	// The steps in via have yet to be added to the parts.
	parts parts
	via   *trail
	// some holds the known keys of an unknown object, and rest the provenance of the other keys.
	some *collection
	rest Provenance
	// partialText is an unknown string with a partial.Unknown for each unknown stretch.
	partialText string
	probe       Probe
	set         *measuredSet
	// afterApply is set only by an evaluator that IsPlanning.
	afterApply *afterApply
	// id says what an unknown stands for.
	id Identity
	// decoded is what jsondecode gives for unknown text, or nil.
	decoded *Value
	file    *sourceFile
	// trace is nil unless the evaluator is tracing.
	trace *trace
	shape Shape
	holds Holds
	// isIdentifier is set for a string that an apply surely gives.
	isIdentifier bool
}

// Probe gives meaning to selections from a value that is not known yet, such as a unit's outputs.
type Probe interface {
	// Select returns from[keys[0]][keys[1]]…, written at a span.
	Select(ev *Evaluator, from Value, keys []cty.Value, at diag.Span) Value
}

// Of wraps a constant.
func Of(raw cty.Value) Value { return Value{raw: &raw} }

// String wraps a string, which is unknown if it holds a partial.Unknown.
func String(text string) Value {
	if !partial.IsKnown(text) {
		return Of(cty.UnknownVal(cty.String)).withExtra(&extra{partialText: text})
	}
	return Of(cty.StringVal(text))
}

// Bool wraps a bool.
func Bool(b bool) Value {
	if b {
		return Value{raw: &cty.True}
	}
	return Value{raw: &cty.False}
}

// Null is the untyped null.
var Null = Of(cty.NullVal(cty.DynamicPseudoType))

var wholeUnknown = Of(cty.DynamicVal)

// Unknown is a value of which only the provenance is known.
func Unknown(provenance Provenance) Value { return wholeUnknown.With(provenance) }

func unknownOf(shape Shape, provenance Provenance) Value {
	return wholeUnknown.withExtra(&extra{own: provenance, all: provenance, shape: shape})
}

// Identifier is the id or the ARN of a resource: a string that is not known yet, but surely there.
var Identifier = Of(cty.UnknownVal(cty.String).RefineNotNull()).withExtra(&extra{isIdentifier: true})

// IsIdentifier reports whether the value is an Identifier, which parses as neither a list nor a map.
func (v Value) IsIdentifier() bool { return v.x != nil && v.x.isIdentifier }

// Probed is an unknown value whose selections go to a probe.
func Probed(probe Probe, provenance Provenance) Value {
	return wholeUnknown.withExtra(&extra{own: provenance, all: provenance, probe: probe})
}

// Encoded is unknown JSON text. Selections from what it decodes to go to a probe.
func Encoded(probe Probe) Value {
	return Of(cty.UnknownVal(cty.String)).withExtra(&extra{partialText: partial.Unknown, probe: probe})
}

// AsJSON returns the value as JSON text. If parts of it are unknown, so is the text, but jsondecode gives the value back.
func (v Value) AsJSON() Value {
	text := String(partialJSON(v)).With(v.Provenance())
	if text.IsKnown() {
		return text
	}
	text = text.Identified(v.Identity())
	text.x.decoded = &v
	return text
}

// IsJSONText reports whether the value is unknown text from AsJSON.
func (v Value) IsJSONText() bool { return v.x != nil && v.x.decoded != nil }

// shallow is Raw, but gives an empty one of the same kind for a collection that the evaluator has built.
func (v Value) shallow() cty.Value {
	if v.raw == nil {
		return cty.NilVal
	}
	return *v.raw
}

func (v Value) withExtra(x *extra) Value { return Value{v.raw, v.collection, x} }

// withRaw keeps all that is known about the value for another.
func (v Value) withRaw(raw cty.Value) Value { return Value{&raw, nil, v.x} }

func (v Value) edit() *extra {
	if v.x == nil {
		return &extra{}
	}
	return new(*v.x)
}

// Provenance returns what the value or any part of it depends on.
func (v Value) Provenance() Provenance {
	if v.x == nil {
		return Provenance{}
	}
	return v.x.all
}

// OwnProvenance returns what the value as a whole depends on.
func (v Value) OwnProvenance() Provenance {
	if v.x == nil {
		return Provenance{}
	}
	return v.x.own
}

// With makes the whole value depend on a provenance too.
func (v Value) With(provenance Provenance) Value {
	if provenance.empty() {
		return v
	}
	x := v.edit()
	x.own, x.all = x.own.Join(provenance), x.all.Join(provenance)
	return v.withExtra(x)
}

// Flagged sets flags on the whole value.
func (v Value) Flagged(flags Flags) Value { return v.With(Provenance{Flags: flags}) }

// Through notes a step on the trail of every mark.
func (v Value) Through(step Step) Value {
	if len(v.Provenance().Taints()) == 0 {
		return v
	}
	return v.through(new(step))
}

func (v Value) through(step *Step) Value {
	x := v.edit()
	x.own, x.all, x.rest = x.own.through(step), x.all.through(step), x.rest.through(step)
	if x.parts != nil {
		x.via = &trail{step, x.via}
	}
	return v.withExtra(x)
}

// Probe returns the probe behind the value, or nil.
func (v Value) Probe() Probe {
	if v.x == nil || v.Is(cty.String) {
		return nil
	}
	return v.x.probe
}

// Plain returns a set as a tuple and a map as an object, as they are after a trip through JSON.
func (v Value) Plain() Value {
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.IsSet() && v.shallow().Length().IsKnown():
		return v.withRaw(cty.TupleVal(v.shallow().AsValueSlice()))
	case v.IsMap():
		return v.relabelled(cty.EmptyObjectVal)
	}
	return v
}
