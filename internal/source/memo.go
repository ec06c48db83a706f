package source

// Memo keeps values that were worked out from a snapshot, each with its read set.
// Whoever is given a value includes that set in its own. The zero value is ready to use.
type Memo[K comparable, V any] struct {
	cache Cache[K, memoized[V]]
}

type memoized[V any] struct {
	value V
	reads *ReadSet
}

// Get returns the value for key. On first use it calls build, which must read through r alone.
func (m *Memo[K, V]) Get(r *Reader, key K, build func() V) V {
	kept := m.cache.Get(key, func() (built memoized[V]) {
		built.reads = r.Record(func() { built.value = build() })
		return built
	})
	r.Include(kept.reads)
	return kept.value
}

// Peek returns the value for key if there is one.
func (m *Memo[K, V]) Peek(r *Reader, key K) (V, bool) {
	kept, ok := m.cache.Peek(key)
	if ok {
		r.Include(kept.reads)
	}
	return kept.value, ok
}

// Put stores a value unless key has one.
func (m *Memo[K, V]) Put(key K, value V, reads *ReadSet) { m.cache.Put(key, memoized[V]{value, reads}) }

// Keys lists the keys, in no order.
func (m *Memo[K, V]) Keys() (keys []K) {
	for key := range m.cache.All() {
		keys = append(keys, key)
	}
	return keys
}

// Inherit fills a new memo with the values of an earlier one that a change does not touch.
func (m *Memo[K, V]) Inherit(earlier *Memo[K, V], change *Change) {
	m.cache.copyFrom(&earlier.cache, func(_ K, kept memoized[V]) bool { return !change.Touches(kept.reads) })
}
