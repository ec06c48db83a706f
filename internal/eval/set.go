package eval

import "github.com/zclconf/go-cty/cty"

// measuredSet is what a walk over a set of strings gives. cty sorts a set for each walk, and walks it even for its length.
type measuredSet struct {
	elements []cty.Value
	size     size
}

// SharedSet returns a set of known strings whose length and size cost nothing more, however many units ask.
func SharedSet(elements []cty.Value) Value {
	raw := cty.SetVal(elements)
	sorted := raw.AsValueSlice()
	return Value{raw, &extra{set: &measuredSet{sorted, measure(cty.ListVal(sorted))}}}
}

// measured returns nil unless the value is still a SharedSet.
func (v Value) measured() *measuredSet {
	if v.x == nil || !v.Raw.Type().IsSetType() || !v.Raw.IsKnown() || v.Raw.IsNull() {
		return nil
	}
	return v.x.set
}

// addUnmeasured is add, but for the shared sets within some objects, which were found small enough before.
func (s *size) addUnmeasured(v Value, depth int) {
	raw, _ := v.mapping()
	switch set := v.measured(); {
	case set != nil && set.size.excess == "":
		s.count(depth)
	case v.x == nil || len(v.x.parts) == 0 || !raw.Type().IsObjectType() || !raw.IsKnown() || raw.IsNull():
		s.add(raw, depth)
	case s.count(depth):
		for name := range raw.Type().AttributeTypes() {
			if part := (Value{raw.GetAttr(name), v.x.parts[name]}); part.IsOpen() {
				s.add(part.Raw, depth+1)
			} else {
				s.addUnmeasured(part, depth+1)
			}
		}
	}
}
