package simulate

import (
	"slices"

	"tglint/internal/source"
)

// ReadSets yields all that a unit has read: by itself, and with its producers' values, which may name other files.
func (u *Unit) ReadSets(yield func(*source.ReadSet) bool) {
	if yield(u.ReadSet) {
		u.laterReads(yield)
	}
}

func (u *Unit) laterReads(yield func(*source.ReadSet) bool) {
	var sets []*source.ReadSet
	if u.outcome != nil {
		sets = slices.Clip(u.outcome.reads)
	}
	for _, effect := range u.effects {
		sets = append(sets, effect.reads)
	}
	slices.Values(append(sets, u.viewReads...))(yield)
}

// IsTouched reports whether a test holds for any of the unit's read sets.
func (u *Unit) IsTouched(touches func(*source.ReadSet) bool) bool {
	for set := range u.ReadSets {
		if touches(set) {
			return true
		}
	}
	return false
}

// untouchedIn returns a result, which may be nil, without the units whose later reads give something else in another snapshot.
func (r *Result) untouchedIn(files *source.Snapshot) *Result {
	if r == nil {
		return nil
	}
	kept, change := *r, files.ChangeSince(r.Files)
	kept.Units = slices.Clone(r.Units)
	for i, u := range r.Units {
		for set := range u.laterReads {
			if change.Touches(set) {
				kept.Units[i] = nil
			}
		}
	}
	return &kept
}

// counterpart returns what an earlier result knew of a unit, if its config is the same, or nil.
func (r *Result) counterpart(u *Unit) *Unit {
	if r == nil {
		return nil
	}
	if old := r.Unit(u.Dir); old != nil && old.Unit.Unit == u.Unit.Unit {
		return old
	}
	return nil
}
