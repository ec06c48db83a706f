package tfeval

import (
	"github.com/zclconf/go-cty/cty"

	"tglint/internal/eval"
)

// changesNothing reports whether the variable would have the same value if the name were spelt right.
func (e *evaluation) changesNothing(m Misspelling) bool {
	input, _ := e.Inputs.Attribute(m.Input)
	input = e.ev.Bounded(input, m.Variable.Span)
	if !input.IsWhollyKnown() || input.Provenance().Has(eval.Changeable) {
		return false
	}
	seen := func(given eval.Value) eval.Value {
		return m.Variable.Value(e.ev, fromText(e.ev, m.Variable, given), true)
	}
	if m.Attribute == "" {
		return !m.Variable.IsRequired() && eval.Compare(seen(input), m.Variable.Value(e.ev, eval.Null, false)) == eval.Same
	}
	asWritten, corrected := seen(input), seen(eval.Of(withAttributeRenamed(input.Raw(), m.Attribute, m.Meant)))
	return asWritten.IsWhollyKnown() && eval.Compare(asWritten, corrected) == eval.Same
}

// withAttributeRenamed returns lists and sets as tuples, and maps as objects, since their elements may no longer have one type.
func withAttributeRenamed(v cty.Value, from, to string) cty.Value {
	if v.IsNull() || !v.CanIterateElements() {
		return v
	}
	if eval.ShapeOf(v.Type()) == eval.Sequence {
		elements := v.AsValueSlice()
		for i := range elements {
			elements[i] = withAttributeRenamed(elements[i], from, to)
		}
		return cty.TupleVal(elements)
	}
	attributes := map[string]cty.Value{}
	for name, attribute := range v.AsValueMap() {
		if name == from {
			name = to
		}
		attributes[name] = withAttributeRenamed(attribute, from, to)
	}
	return cty.ObjectVal(attributes)
}
