package eval

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/partial"
)

// Value is a cty value, never marked, and what is known about where it came from.
type Value struct {
	Raw cty.Value
	x   *extra // nil for a plain constant
}

type extra struct {
	// own holds for the value and each part; all adds what the parts bring.
	own, all Provenance
	// parts is keyed by attribute name or index. The steps in via have yet to be added to them.
	parts map[string]*extra
	via   *trail
	// some holds the known keys of an unknown object, and rest the provenance of the other keys.
	some cty.Value
	rest Provenance
	// partialText is an unknown string with a partial.Unknown for each unknown stretch.
	partialText string
	shape       Shape
	probe       Probe
	set         *measuredSet
	// isIdentifier is set for a string that an apply surely gives.
	isIdentifier bool
	// afterApply is set only by an evaluator that IsPlanning.
	afterApply *afterApply
	// id says what an unknown stands for.
	id Identity
	// decoded is what jsondecode gives for unknown text, or nil.
	decoded *Value
	holds   Holds
	file    *sourceFile
	// trace is nil unless the evaluator is tracing.
	trace *trace
}

// Probe gives meaning to selections from a value that is not known yet, such as a unit's outputs.
type Probe interface {
	// Select returns from[keys[0]][keys[1]]…, written at a span.
	Select(ev *Evaluator, from Value, keys []cty.Value, at diag.Span) Value
}

// Of wraps a constant.
func Of(raw cty.Value) Value { return Value{Raw: raw} }

// String wraps a string, which is unknown if it holds a partial.Unknown.
func String(text string) Value {
	if !partial.IsKnown(text) {
		return Value{cty.UnknownVal(cty.String), &extra{partialText: text}}
	}
	return Of(cty.StringVal(text))
}

// Bool wraps a bool.
func Bool(b bool) Value { return Of(cty.BoolVal(b)) }

// Null is the untyped null.
var Null = Of(cty.NullVal(cty.DynamicPseudoType))

// Unknown is a value of which only the provenance is known.
func Unknown(provenance Provenance) Value { return Of(cty.DynamicVal).With(provenance) }

func unknownOf(shape Shape, provenance Provenance) Value {
	return Value{cty.DynamicVal, &extra{own: provenance, all: provenance, shape: shape}}
}

// Identifier is the id or the ARN of a resource: a string that is not known yet, but surely there.
var Identifier = Value{cty.UnknownVal(cty.String).RefineNotNull(), &extra{isIdentifier: true}}

// IsIdentifier reports whether the value is an Identifier, which parses as neither a list nor a map.
func (v Value) IsIdentifier() bool { return v.x != nil && v.x.isIdentifier }

// Probed is an unknown value whose selections go to a probe.
func Probed(probe Probe, provenance Provenance) Value {
	return Value{cty.DynamicVal, &extra{own: provenance, all: provenance, probe: probe}}
}

// Encoded is unknown JSON text. Selections from what it decodes to go to a probe.
func Encoded(probe Probe) Value {
	return Value{cty.UnknownVal(cty.String), &extra{partialText: partial.Unknown, probe: probe}}
}

// AsJSON returns the value as JSON text. If parts of it are unknown, so is the text, but jsondecode gives the value back.
func (v Value) AsJSON() Value {
	text := String(partialJSON(v)).With(v.Provenance())
	if text.Raw.IsKnown() {
		return text
	}
	text = text.Identified(v.Identity())
	text.x.decoded = &v
	return text
}

// IsJSONText reports whether the value is unknown text from AsJSON.
func (v Value) IsJSONText() bool { return v.x != nil && v.x.decoded != nil }

// Object builds an object and keeps the provenance of each attribute apart.
func Object(attributes map[string]Value) Value {
	raw := make(map[string]cty.Value, len(attributes))
	marked := make([]string, 0, 8)
	for name, v := range attributes {
		raw[name] = v.Raw
		if v.x != nil {
			marked = append(marked, name)
		}
	}
	object := Of(cty.ObjectVal(raw))
	if len(marked) > 0 {
		slices.Sort(marked)
		var all union
		object.x = &extra{parts: make(map[string]*extra, len(marked))}
		for _, name := range marked {
			object.x.parts[normalized(name)] = attributes[name].x
			all.add(attributes[name].x.all)
		}
		object.x.all = all.provenance
	}
	return object
}

// normalized is cty.NormalizeString, which takes long even for ASCII.
func normalized(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return cty.NormalizeString(name)
		}
	}
	return name
}

// OpenObject builds an unknown object that has at least the given attributes.
func OpenObject(attributes map[string]Value, rest Provenance) Value {
	return Object(attributes).Opened(rest)
}

// Opened turns what Object has built into an unknown object that has at least its attributes.
func (v Value) Opened(rest Provenance) Value {
	x := v.edit()
	x.some, x.rest, x.all, x.shape = v.Raw, rest, x.all.Join(rest), Mapping
	return Value{cty.DynamicVal, x}
}

// Tuple builds a tuple and keeps the provenance of each element apart.
func Tuple(elements []Value) Value {
	raw := make([]cty.Value, len(elements))
	var x *extra
	var all union
	for i, v := range elements {
		raw[i] = v.Raw
		if v.x != nil {
			if x == nil {
				x = &extra{parts: map[string]*extra{}}
			}
			x.parts[strconv.Itoa(i)] = v.x
			all.add(v.x.all)
			x.all = all.provenance
		}
	}
	return Value{cty.TupleVal(raw), x}
}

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
	return Value{v.Raw, x}
}

// Flagged sets flags on the whole value.
func (v Value) Flagged(flags Flags) Value { return v.With(Provenance{Flags: flags}) }

// Through notes a step on the trail of every mark.
func (v Value) Through(step Step) Value {
	if len(v.Provenance().Taints) == 0 {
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
	return Value{v.Raw, x}
}

// Probe returns the probe behind the value, or nil.
func (v Value) Probe() Probe {
	if v.x == nil || v.Raw.Type() == cty.String {
		return nil
	}
	return v.x.probe
}

// Plain returns a set as a tuple and a map as an object, as they are after a trip through JSON.
func (v Value) Plain() Value {
	switch t := v.Raw.Type(); {
	case !v.Raw.IsKnown() || v.Raw.IsNull():
	case t.IsSetType() && v.Raw.Length().IsKnown():
		v.Raw = cty.TupleVal(v.Raw.AsValueSlice())
	case t.IsMapType():
		v.Raw = cty.ObjectVal(v.Raw.AsValueMap())
	}
	return v
}
