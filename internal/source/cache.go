package source

import (
	"iter"
	"maps"
	"sync"
	"sync/atomic"
)

// Cache memoizes by key, and builds each value once however many goroutines ask.
// It suits values that follow from the key alone; those that depend on files belong in a Memo.
// A build must not ask for its own key. The zero value is ready to use.
type Cache[K comparable, V any] struct {
	mu    sync.RWMutex
	slots map[K]*slot[V]
}

type slot[V any] struct {
	mu    sync.Mutex
	built atomic.Bool
	value V
}

// Get returns the value for key, building it on first use.
func (c *Cache[K, V]) Get(key K, build func() V) V {
	s := c.slot(key)
	if s.built.Load() {
		return s.value
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.built.Load() {
		s.value = build()
		s.built.Store(true)
	}
	return s.value
}

func (c *Cache[K, V]) slot(key K) *slot[V] {
	c.mu.RLock()
	s := c.slots[key]
	c.mu.RUnlock()
	if s != nil {
		return s
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slots == nil {
		c.slots = map[K]*slot[V]{}
	}
	if c.slots[key] == nil {
		c.slots[key] = &slot[V]{}
	}
	return c.slots[key]
}

// Peek returns the value for key if there is one.
func (c *Cache[K, V]) Peek(key K) (value V, ok bool) {
	c.mu.RLock()
	s := c.slots[key]
	c.mu.RUnlock()
	if s == nil || !s.built.Load() {
		return value, false
	}
	return s.value, true
}

// Put stores a value unless key has one.
func (c *Cache[K, V]) Put(key K, value V) { c.Get(key, func() V { return value }) }

// All yields the values that are built, in no order.
func (c *Cache[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, s := range c.copyOfSlots() {
			if s.built.Load() && !yield(key, s.value) {
				return
			}
		}
	}
}

func (c *Cache[K, V]) copyOfSlots() map[K]*slot[V] {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return maps.Clone(c.slots)
}

// copyFrom fills a new cache with the values of another that keep accepts.
func (c *Cache[K, V]) copyFrom(other *Cache[K, V], keep func(K, V) bool) {
	c.slots = other.copyOfSlots()
	maps.DeleteFunc(c.slots, func(key K, s *slot[V]) bool { return !s.built.Load() || !keep(key, s.value) })
}

// Trim drops values, no matter which, until at most n are left. It bounds a cache whose keys are contents.
func (c *Cache[K, V]) Trim(n int) {
	c.mu.RLock()
	fits := len(c.slots) <= n
	if c.mu.RUnlock(); fits {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.slots {
		if len(c.slots) <= n {
			return
		}
		delete(c.slots, key)
	}
}
