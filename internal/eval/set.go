package eval

import "github.com/zclconf/go-cty/cty"

// measuredSet is what a walk over a set of strings gives. cty sorts a set for each walk, and walks it even for its length.
type measuredSet struct {
	elements []Value
	size     size
}

// SharedSet returns a set of known strings whose length and size cost nothing more, however many units ask.
func SharedSet(elements []cty.Value) Value {
	set := Of(cty.SetVal(elements))
	sorted := set.contents().items
	return set.withExtra(&extra{set: &measuredSet{sorted, measure(Tuple(sorted))}})
}

// measured returns nil unless the value is still a SharedSet.
func (v Value) measured() *measuredSet {
	if v.x == nil || v.x.set == nil || !v.IsSet() || !v.IsKnown() || v.IsNull() {
		return nil
	}
	return v.x.set
}

// addUnmeasured is add, but for the shared sets within some objects, which were found small enough before.
func (s *size) addUnmeasured(v Value, depth int) {
	if v.x == nil {
		s.add(v, depth)
		return
	}
	known, isMapping := v.mapping()
	switch set := v.measured(); {
	case set != nil && set.size.excess == "":
		s.count(depth)
	case len(v.x.parts) == 0 || !isMapping || !known.IsObject():
		s.add(known, depth)
	case s.count(depth):
		c := known.contents()
		for i, key := range c.keys {
			if part := c.items[i].withExtra(v.x.parts.find(key)); part.IsOpen() {
				s.add(part, depth+1)
			} else {
				s.addUnmeasured(part, depth+1)
			}
		}
	}
}
