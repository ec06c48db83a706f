package eval

import (
	"slices"
	"strings"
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

// entry is one attribute of an object.
type entry struct {
	key   string
	value Value
}

// Object builds an object and keeps the provenance of each attribute apart.
func Object(attributes map[string]Value) Value {
	entries := make([]entry, 0, usualEntries)
	for name, v := range attributes {
		entries = append(entries, entry{normalized(name), v})
	}
	return objectOf(entries)
}

// usualEntries is room enough for most objects.
const usualEntries = 16

// objectOf takes normalized keys in any order. Of two entries with one key, the later wins.
func objectOf(entries []entry) Value {
	c := &collection{keys: make([]string, 0, len(entries)), items: make([]Value, 0, len(entries))}
	var parts partsBuilder
	order := orderByKey(entries, make([]int, 0, usualEntries))
	for n, i := range order {
		if n+1 < len(order) && entries[order[n+1]].key == entries[i].key {
			continue
		}
		c.keys, c.items = append(c.keys, entries[i].key), append(c.items, entries[i].value.withExtra(nil))
		parts.add(entries[i].key, entries[i].value.x, len(order)-n)
	}
	return Value{cty.EmptyObjectVal, c, parts.extra()}
}

// orderByKey appends the positions of the entries, sorted by key and then by position.
func orderByKey(entries []entry, order []int) []int {
	for i := range entries {
		order = append(order, i)
	}
	slices.SortFunc(order, func(a, b int) int {
		if byKey := strings.Compare(entries[a].key, entries[b].key); byKey != 0 {
			return byKey
		}
		return a - b
	})
	return order
}

// Tuple builds a tuple and keeps the provenance of each element apart.
func Tuple(elements []Value) Value {
	c := &collection{items: make([]Value, len(elements))}
	var parts partsBuilder
	for i, v := range elements {
		if c.items[i] = v.withExtra(nil); v.x != nil {
			parts.add(indexKey(i), v.x, len(elements)-i)
		}
	}
	return Value{cty.EmptyTupleVal, c, parts.extra()}
}

// Raw returns the value as cty has it.
func (v Value) Raw() cty.Value {
	c := v.collection
	if c == nil || len(c.items) == 0 {
		return v.raw
	}
	c.build.Do(func() { c.raw = c.toCty(v.raw.Type()) })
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
	if i, isThere := slices.BinarySearch(c.keys, key); isThere {
		return c.items[i], true
	}
	return Value{}, false
}

// contents returns the parts of a known collection, whether the evaluator or cty has built it.
func (v Value) contents() *collection {
	if v.collection != nil {
		return v.collection
	}
	c := &collection{items: make([]Value, 0, v.raw.LengthInt())}
	isMapping := ShapeOf(v.raw.Type()) == Mapping
	for sorted := v.raw.ElementIterator(); sorted.Next(); {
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
	return Value{empty, &collection{keys: c.keys, items: c.items}, v.x}
}
