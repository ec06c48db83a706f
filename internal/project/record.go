package project

import (
	"slices"

	"tglint/internal/source"
)

// Record is what has been looked up for a unit, and what others can look it up by. A unit's findings depend only on
// its own files, its role, and the units that offer a key which it needs, so the cache loads just those.
type Record struct{ Needs, Offers []source.Key }

// UnitKey is offered by the unit in a directory.
func UnitKey(dir string) source.Key { return source.KeyOf("unit", dir) }

// ReaderKey is offered by each unit that reads a file.
func ReaderKey(file string) source.Key { return source.KeyOf("reader of", file) }

var (
	// UnitListKey is needed where it matters which units there are. No unit offers it.
	UnitListKey = source.KeyOf("list of units", "")
	// EveryUnitKey is offered by all.
	EveryUnitKey = source.KeyOf("every unit", "")
)

// Need records that something was looked up for the unit.
func (u *Unit) Need(keys ...source.Key) {
	if u.record != nil {
		u.record.Needs = append(u.record.Needs, keys...)
	}
}

// NeedsOf returns what some work looks up for the unit.
func (u *Unit) NeedsOf(work func()) []source.Key {
	if u.record == nil {
		work()
		return nil
	}
	before := len(u.record.Needs)
	work()
	return sortedOnce(u.record.Needs[before:])
}

// Record is complete once the rules have run. It is empty unless the options ask for it.
func (u *Unit) Record() Record {
	if u.record == nil {
		return Record{}
	}
	offers := append(slices.Clone(u.record.Offers), UnitKey(u.Dir), EveryUnitKey)
	for _, file := range u.Sources {
		offers = append(offers, ReaderKey(file))
	}
	return Record{Needs: sortedOnce(u.record.Needs), Offers: sortedOnce(offers)}
}

func sortedOnce(keys []source.Key) []source.Key {
	keys = slices.Clone(keys)
	slices.Sort(keys)
	return slices.Compact(keys)
}

// PathsToUnits lists where a unit expects others, in any evaluation that was recorded.
func (u *Unit) PathsToUnits() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(u.Neighbours(), u.followed...))))
}
