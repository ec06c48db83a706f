package cache

import (
	"slices"

	"tglint/internal/project"
	"tglint/internal/source"
)

// Plan says which units of an index a run must load. It only ever grows.
//
// A unit is affected if its findings may not be those of the indexed tree. It is wanted if it is
// affected or selected, or if a wanted unit needs it.
type Plan struct {
	index            *Index
	byDir            map[string][]*Unit
	offering, needy  lookup
	affected, wanted map[*Unit]bool
	// changed and asked hold the keys that have been followed to the units that need them, and to those that offer them.
	changed, asked source.Keys
	wantsAll       bool
}

// NewPlan returns a plan that wants only the stack files, which every run evaluates.
func NewPlan(index *Index) *Plan {
	p := &Plan{
		index: index, byDir: make(map[string][]*Unit, len(index.Units)), affected: map[*Unit]bool{}, wanted: map[*Unit]bool{}, changed: source.Keys{}, asked: source.Keys{},
		offering: newLookup(index.Units, func(u *Unit) []source.Key { return u.Offers }),
		needy:    newLookup(index.Units, func(u *Unit) []source.Key { return u.Needs }),
	}
	for _, u := range index.Units {
		if p.byDir[u.Dir] = append(p.byDir[u.Dir], u); u.IsStack {
			p.want(u)
		}
	}
	return p
}

// Indexed returns what the index has of the unit, or the stack file, in a directory. It may be nil.
func (p *Plan) Indexed(dir string, isStack bool) *Unit {
	for _, u := range p.byDir[dir] {
		if u.IsStack == isStack {
			return u
		}
	}
	return nil
}

// Touch takes in that some files differ. An edit to a stack file can move any unit, so it gives up on the index.
func (p *Plan) Touch(change source.Keys) {
	if len(change) == 0 {
		return
	}
	touched := p.index.Reads.Touched(change)
	for _, u := range p.index.Units {
		if touched[u.Reads] {
			p.wantsAll = p.wantsAll || u.IsStack
			p.affect(u)
		}
	}
}

// TouchTree gives up on the index if a change bears on what was read for no one unit.
func (p *Plan) TouchTree(change source.Keys) {
	p.wantsAll = p.wantsAll || len(change) > 0 && p.index.Reads.Touched(change)[p.index.TreeReads]
}

// Affect takes in that a unit is not what the index says, for another cause than its read set.
func (p *Plan) Affect(dir string) {
	for _, u := range p.byDir[dir] {
		p.affect(u)
	}
}

// AffectOffering is Affect for the units that offer a key.
func (p *Plan) AffectOffering(key source.Key) {
	for u := range p.offering.of(key) {
		p.affect(u)
	}
}

// IsAffected takes nil for a unit that the index lacks.
func (p *Plan) IsAffected(u *Unit) bool { return u == nil || p.affected[u] }

func (p *Plan) affect(u *Unit) {
	if !p.affected[u] {
		p.affected[u] = true
		p.want(u)
		p.Change(u.Offers...)
	}
}

// Change takes in that what offers some keys is not as it was.
func (p *Plan) Change(keys ...source.Key) {
	for _, key := range keys {
		if !p.changed[key] {
			p.changed[key] = true
			for u := range p.needy.of(key) {
				p.affect(u)
			}
		}
	}
}

// Need wants the units that offer some keys.
func (p *Plan) Need(keys ...source.Key) {
	for _, key := range keys {
		if !p.asked[key] {
			p.asked[key] = true
			for u := range p.offering.of(key) {
				p.want(u)
			}
		}
	}
}

// Select wants the units that a test accepts.
func (p *Plan) Select(accepts func(dir string) bool) {
	for _, u := range p.index.Units {
		if accepts(u.Dir) {
			p.want(u)
		}
	}
}

// Fill wants what a project has missed.
func (p *Plan) Fill(gaps project.Gaps) {
	for _, dir := range gaps.Recast {
		p.Affect(dir)
	}
	for _, dir := range gaps.Units {
		p.Need(project.UnitKey(dir))
	}
	for _, file := range gaps.ReadersOf {
		p.Need(project.ReaderKey(file))
	}
}

func (p *Plan) want(u *Unit) {
	if !p.wanted[u] {
		p.wanted[u] = true
		p.Need(u.Needs...)
	}
}

// WantAll gives up on the index.
func (p *Plan) WantAll() { p.wantsAll = true }

// LeftOut lists the units that need not be loaded.
func (p *Plan) LeftOut() []*Unit {
	if p.wantsAll {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.index.Units), func(u *Unit) bool { return p.wanted[u] })
}

// lookup finds units by key. Each entry holds a key above the position of a unit, since sorting those is quicker than filling a map.
type lookup struct {
	units   []*Unit
	entries []uint64
}

func newLookup(units []*Unit, keysOf func(*Unit) []source.Key) lookup {
	count := 0
	for _, u := range units {
		count += len(keysOf(u))
	}
	l := lookup{units, make([]uint64, 0, count)}
	for i, u := range units {
		for _, key := range keysOf(u) {
			l.entries = append(l.entries, uint64(key)<<32|uint64(i))
		}
	}
	slices.Sort(l.entries)
	return l
}

func (l lookup) of(key source.Key) func(yield func(*Unit) bool) {
	return func(yield func(*Unit) bool) {
		first, _ := slices.BinarySearch(l.entries, uint64(key)<<32)
		for _, entry := range l.entries[first:] {
			if source.Key(entry>>32) != key || !yield(l.units[uint32(entry)]) {
				return
			}
		}
	}
}
