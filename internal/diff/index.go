package diff

import (
	"iter"
)

// index finds items by their addresses, so that thousands of moved blocks are not each held against all the others.
// It is a tree of steps. The zero value is empty.
type index[T any] struct {
	items []T
	// children holds the next steps by their block, in the order in which they were added.
	children map[step][]*index[T]
	blocks   []step
	byStep   map[step]*index[T]
}

func (x *index[T]) add(address pattern, item T) {
	for _, s := range address {
		if x.byStep[s] == nil {
			x.addChild(s)
		}
		x = x.byStep[s]
	}
	x.items = append(x.items, item)
}

func (x *index[T]) addChild(s step) {
	if x.byStep == nil {
		x.byStep, x.children = map[step]*index[T]{}, map[step][]*index[T]{}
	}
	if x.children[s.block()] == nil {
		x.blocks = append(x.blocks, s.block())
	}
	x.byStep[s] = &index[T]{}
	x.children[s.block()] = append(x.children[s.block()], x.byStep[s])
}

// overlapping yields the items whose address contains one, or lies within it.
func (x *index[T]) overlapping(address pattern) iter.Seq[T] {
	return func(yield func(T) bool) { x.walk(address, yield) }
}

// has reports whether one of the overlapping items passes a test.
func (x *index[T]) has(address pattern, test func(T) bool) bool {
	return !x.walk(address, func(item T) bool { return !test(item) })
}

func (x *index[T]) walk(address pattern, yield func(T) bool) (goesOn bool) {
	for _, item := range x.items {
		if !yield(item) {
			return false
		}
	}
	for _, child := range x.next(address) {
		if child != nil && !child.walk(address[min(1, len(address)):], yield) {
			return false
		}
	}
	return true
}

// next returns the children that match the first step of an address, or all if it has none. Some may be nil.
func (x *index[T]) next(address pattern) (children []*index[T]) {
	switch {
	case len(address) == 0:
		for _, block := range x.blocks {
			children = append(children, x.children[block]...)
		}
		return children
	case address[0].anyKey:
		return x.children[address[0].block()]
	}
	return []*index[T]{x.byStep[address[0]], x.byStep[address[0].block()]}
}
