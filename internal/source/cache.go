package source

import (
	"maps"
	"slices"
	"sync"
)

// Cache memoizes by key, and builds each value once however many goroutines ask.
// A build must not ask for its own key. The zero value is ready to use.
type Cache[K comparable, V any] struct {
	mu    sync.RWMutex
	slots map[K]*slot[V]
}

type slot[V any] struct {
	mu    sync.Mutex
	built bool
	value V
}

// Get returns the value for key, building it on first use.
func (c *Cache[K, V]) Get(key K, build func() V) V {
	s := c.slot(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.built {
		s.value = build()
		s.built = true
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
	if s == nil {
		return value, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.value, s.built
}

// Put stores a value unless key has one.
func (c *Cache[K, V]) Put(key K, value V) { c.Get(key, func() V { return value }) }

// Keys lists the keys, in no order.
func (c *Cache[K, V]) Keys() []K {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Collect(maps.Keys(c.slots))
}

// Len counts the keys.
func (c *Cache[K, V]) Len() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.slots)
}

// Delete forgets one key.
func (c *Cache[K, V]) Delete(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.slots, key)
}

// DeleteFunc forgets the values that stale accepts. No build may be running.
func (c *Cache[K, V]) DeleteFunc(stale func(K, V) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, s := range c.slots {
		if !s.built || stale(key, s.value) {
			delete(c.slots, key)
		}
	}
}

// Clear forgets everything.
func (c *Cache[K, V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slots = nil
}
