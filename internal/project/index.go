package project

import (
	"sync"

	"tglint/internal/source"
)

// Index finds what units offer under a name, such as the files that they write. It records both sides.
// Several goroutines may look things up at once.
type Index[V any] struct {
	kind string
	mu   sync.Mutex
	// added holds what is not in byName yet, since most trees never ask.
	added  []offer[V]
	byName map[string][]V
}

type offer[V any] struct {
	name  string
	value V
}

// NewIndex takes a kind that no other index has.
func NewIndex[V any](kind string) *Index[V] { return &Index[V]{kind: kind, byName: map[string][]V{}} }

// Add enters what a unit offers.
func (x *Index[V]) Add(u *Unit, name string, value V) {
	if u.record != nil {
		u.record.Offers = append(u.record.Offers, source.KeyOf(x.kind, name))
	}
	x.added = append(x.added, offer[V]{name, value})
}

// Find returns all that is offered under a name, in the order in which it was added.
func (x *Index[V]) Find(asker *Unit, name string) []V {
	if asker.record != nil {
		asker.Need(source.KeyOf(x.kind, name))
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, o := range x.added {
		x.byName[o.name] = append(x.byName[o.name], o.value)
	}
	x.added = nil
	return x.byName[name]
}
