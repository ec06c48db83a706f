package source

import "maps"

// ChangeIndex finds which of many changes bear on some work, without holding each against it. It joins the changes
// in halves, and leaves a half out if its union does not touch the work. It is not safe for concurrent use.
type ChangeIndex struct {
	union *Change
	// first is the position of the first change, and halves is nil if there is no other.
	first  int
	halves []*ChangeIndex
}

// NewChangeIndex indexes some changes by their position.
func NewChangeIndex(changes []*Change) *ChangeIndex { return indexFrom(0, changes) }

func indexFrom(first int, changes []*Change) *ChangeIndex {
	switch len(changes) {
	case 0:
		return &ChangeIndex{union: newChange()}
	case 1:
		return &ChangeIndex{union: changes[0], first: first}
	}
	middle := len(changes) / 2
	index := &ChangeIndex{newChange(), first, []*ChangeIndex{indexFrom(first, changes[:middle]), indexFrom(first+middle, changes[middle:])}}
	for _, half := range index.halves {
		index.union.add(half.union)
	}
	return index
}

func (c *Change) add(other *Change) {
	maps.Copy(c.edited, other.edited)
	for dir, names := range other.reshaped {
		if c.reshaped[dir] == nil {
			c.reshaped[dir] = map[string]bool{}
		}
		maps.Copy(c.reshaped[dir], names)
	}
}

// Find lists, in order, the positions of the changes that touch some work. isTouched asks that of one change.
func (x *ChangeIndex) Find(isTouched func(*Change) bool) []int {
	switch {
	case !isTouched(x.union):
		return nil
	case x.halves == nil:
		return []int{x.first}
	}
	return append(x.halves[0].Find(isTouched), x.halves[1].Find(isTouched)...)
}
