package eval

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// collection holds the parts of an object, a map, a tuple or a list that the evaluator has built. A cty object takes
// three Go maps, and most objects are only taken apart again. So the cty value is built when something asks for it.
type collection struct {
	// keys is sorted. It is nil in a tuple or a list.
	keys []string
	// items have no provenance, which the value that holds them keeps.
	items []Value

	build sync.Once
	raw   cty.Value
}

// Tuple builds a tuple and keeps the provenance of each element apart.
func Tuple(elements []Value) Value { return tupleOf(slices.Clone(elements)) }

// tupleOf is Tuple for a slice that it may keep.
func tupleOf(elements []Value) Value { return built(&cty.EmptyTupleVal, &collection{items: elements}) }

// built takes a new collection, and moves the provenance of its items to the value that holds them.
func built(empty *cty.Value, c *collection) Value {
	var parts partsBuilder
	for i := range c.items {
		if x := c.items[i].x; x != nil {
			parts.add(c.key(i), x, len(c.items)-i)
			c.items[i].x = nil
		}
	}
	return Value{empty, c, parts.extra()}
}

func (c *collection) key(i int) string {
	if c.keys == nil {
		return indexKey(i)
	}
	return c.keys[i]
}

// Raw returns the value as cty has it.
func (v Value) Raw() cty.Value {
	c := v.collection
	if c == nil || len(c.items) == 0 {
		return v.shallow()
	}
	c.build.Do(func() { c.raw = c.toCty(v.shallow().Type()) })
	return c.raw
}

func (c *collection) toCty(kind cty.Type) cty.Value {
	if ShapeOf(kind) == Sequence {
		elements := make([]cty.Value, len(c.items))
		for i, item := range c.items {
			elements[i] = item.Raw()
		}
		if kind.IsListType() {
			return cty.ListVal(elements)
		}
		return cty.TupleVal(elements)
	}
	attributes := make(map[string]cty.Value, len(c.items))
	for i, item := range c.items {
		attributes[c.keys[i]] = item.Raw()
	}
	if kind.IsMapType() {
		return cty.MapVal(attributes)
	}
	return cty.ObjectVal(attributes)
}

// find takes a normalized key.
func (c *collection) find(key string) (Value, bool) {
	if i := search(c.keys, key); i >= 0 {
		return c.items[i], true
	}
	return Value{}, false
}

// search returns -1 for a key that is not among some sorted ones. Few are quicker to test for equality than for order.
func search(sorted []string, key string) int {
	if len(sorted) <= maxSearchedKeys {
		return slices.Index(sorted, key)
	}
	if i, isThere := slices.BinarySearch(sorted, key); isThere {
		return i
	}
	return -1
}

// contents returns the parts of a known collection, whether the evaluator or cty has built it.
func (v Value) contents() *collection {
	if v.collection != nil {
		return v.collection
	}
	c := &collection{items: make([]Value, 0, v.shallow().LengthInt())}
	isMapping := ShapeOf(v.shallow().Type()) == Mapping
	for sorted := v.shallow().ElementIterator(); sorted.Next(); {
		key, item := sorted.Element()
		if c.items = append(c.items, Of(item)); isMapping {
			c.keys = append(c.keys, key.AsString())
		}
	}
	return c
}

// relabelled returns the same parts as another kind of collection, of which it takes an empty one.
func (v Value) relabelled(empty cty.Value) Value {
	c := v.contents()
	return Value{&empty, &collection{keys: c.keys, items: c.items}, v.x}
}
