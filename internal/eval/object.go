package eval

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// Object builds an object and keeps the provenance of each attribute apart.
func Object(attributes map[string]Value) Value {
	b := NewObjectBuilder(len(attributes))
	for name, v := range attributes {
		b.Set(name, v)
	}
	return b.Object()
}

// ObjectBuilder gathers the attributes of one object. For the few that most have, it costs far less than a map.
type ObjectBuilder struct {
	keys   []string
	values []Value
	// positions is nil while a search through the keys is short.
	positions map[string]int
}

const maxSearchedKeys = 16

// NewObjectBuilder makes room for some attributes.
func NewObjectBuilder(room int) ObjectBuilder {
	return ObjectBuilder{keys: make([]string, 0, room), values: make([]Value, 0, room)}
}

// position returns -1 for a key that is not set.
func (b *ObjectBuilder) position(key string) int {
	if b.positions == nil {
		return slices.Index(b.keys, key)
	}
	if i, isSet := b.positions[key]; isSet {
		return i
	}
	return -1
}

// Get returns an attribute that has been set.
func (b *ObjectBuilder) Get(name string) (Value, bool) {
	if i := b.position(normalized(name)); i >= 0 {
		return b.values[i], true
	}
	return Value{}, false
}

// Set adds an attribute, or replaces it.
func (b *ObjectBuilder) Set(name string, v Value) {
	key := normalized(name)
	if i := b.position(key); i >= 0 {
		b.values[i] = v
		return
	}
	b.keys, b.values = append(b.keys, key), append(b.values, v)
	if b.positions == nil && len(b.keys) > maxSearchedKeys {
		b.positions = make(map[string]int, cap(b.keys))
	}
	for i := len(b.positions); b.positions != nil && i < len(b.keys); i++ {
		b.positions[b.keys[i]] = i
	}
}

// Object returns the result, after which the builder must not be used.
func (b *ObjectBuilder) Object() Value {
	c := &collection{keys: b.keys, items: b.values}
	sort.Sort((*byKey)(c))
	return built(&cty.EmptyObjectVal, c)
}

// byKey sorts the keys of a collection together with its items.
type byKey collection

func (c *byKey) Len() int           { return len(c.keys) }
func (c *byKey) Less(i, j int) bool { return c.keys[i] < c.keys[j] }
func (c *byKey) Swap(i, j int) {
	c.keys[i], c.keys[j] = c.keys[j], c.keys[i]
	c.items[i], c.items[j] = c.items[j], c.items[i]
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
	x.some, x.rest, x.all, x.shape = v.collection, rest, x.all.Join(rest), Mapping
	return wholeUnknown.withExtra(x)
}
