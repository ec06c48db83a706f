package source

import "slices"

// ReadTable holds read sets in a form that can be stored. It may take a set for touched that is not, but never the reverse.
// The sets lie end to end, each after those that it includes.
type ReadTable struct {
	Keys     []Key
	Included []int32
	// KeyEnds and IncludedEnds say where each set ends in those two.
	KeyEnds, IncludedEnds []int32
}

// keyedReads is one set of a table.
type keyedReads struct {
	keys     []Key
	included []int32
}

func (t *ReadTable) set(position int32) keyedReads {
	return keyedReads{stretch(t.Keys, t.KeyEnds, position), stretch(t.Included, t.IncludedEnds, position)}
}

func stretch[T any](all []T, ends []int32, position int32) []T {
	if position == 0 {
		return all[:ends[0]]
	}
	return all[ends[position-1]:ends[position]]
}

func (t *ReadTable) add(set keyedReads) int32 {
	slices.Sort(set.keys)
	slices.Sort(set.included)
	t.Keys, t.Included = appendDoubling(t.Keys, slices.Compact(set.keys)), appendDoubling(t.Included, slices.Compact(set.included))
	t.KeyEnds, t.IncludedEnds = append(t.KeyEnds, int32(len(t.Keys))), append(t.IncludedEnds, int32(len(t.Included)))
	return int32(len(t.KeyEnds) - 1)
}

// appendDoubling leaves less garbage than append, which grows a long list by a quarter.
func appendDoubling[T any](list, more []T) []T {
	if len(list)+len(more) > cap(list) {
		list = slices.Grow(list, len(list)+len(more))
	}
	return append(list, more...)
}

// Touched says of each set whether a change bears on it.
func (t *ReadTable) Touched(change Keys) []bool {
	touched := make([]bool, len(t.KeyEnds))
	for i := range touched {
		set := t.set(int32(i))
		touched[i] = slices.ContainsFunc(set.included, func(other int32) bool { return touched[other] }) ||
			slices.ContainsFunc(set.keys, func(key Key) bool { return change[key] })
	}
	return touched
}

// TableWriter builds a table, and keeps shared what the sets share. Its methods return positions in Table.
type TableWriter struct {
	Table ReadTable

	earlier  ReadTable
	copies   map[int32]int32
	shared   map[*ReadSet]int32
	searches map[upward]int32
	listings map[*listing]int32
	paths    map[string]int32
	// union is the room that each Add uses again.
	union keyedReads
}

// NewTableWriter returns a writer that can also copy from an earlier table.
func NewTableWriter(earlier ReadTable) *TableWriter {
	return &TableWriter{
		earlier: earlier, copies: map[int32]int32{}, shared: map[*ReadSet]int32{},
		searches: map[upward]int32{}, listings: map[*listing]int32{}, paths: map[string]int32{},
	}
}

// Add stores the union of some sets. It also counts as touched if one of some paths, or a directory above it, comes or goes.
func (w *TableWriter) Add(sets []*ReadSet, paths []string) int32 {
	union := &w.union
	union.keys, union.included = union.keys[:0], union.included[:0]
	for _, set := range sets {
		w.fill(union, set)
	}
	for _, path := range paths {
		w.fillPath(union, path)
	}
	return w.Table.add(*union)
}

// Copy takes over a set of the earlier table.
func (w *TableWriter) Copy(position int32) int32 {
	return once(w, w.copies, position, func(set *keyedReads) {
		old := w.earlier.set(position)
		set.keys = slices.Clone(old.keys)
		for _, included := range old.included {
			set.included = append(set.included, w.Copy(included))
		}
	})
}

// Join stores the union of two sets.
func (w *TableWriter) Join(a, b int32) int32 {
	first, second := w.Table.set(a), w.Table.set(b)
	return w.Table.add(keyedReads{slices.Concat(first.keys, second.keys), slices.Concat(first.included, second.included)})
}

func once[K comparable](w *TableWriter, known map[K]int32, key K, fill func(*keyedReads)) int32 {
	position, isKnown := known[key]
	if !isKnown {
		var set keyedReads
		fill(&set)
		position = w.Table.add(set)
		known[key] = position
	}
	return position
}

// fill mirrors Change.Touches.
func (w *TableWriter) fill(into *keyedReads, set *ReadSet) {
	for _, path := range set.contents {
		into.keys = append(into.keys, contentKey(path))
		w.fillPath(into, path)
	}
	for _, p := range set.probes {
		w.fillUpward(into, upward{p.dir, p.sought.Value()})
		into.included = append(into.included, w.wayTo(p.dir))
	}
	for _, l := range set.listings {
		w.fillListing(into, l)
	}
	for _, included := range set.included {
		into.included = append(into.included, once(w, w.shared, included, func(shared *keyedReads) { w.fill(shared, included) }))
	}
}

// upward is a search from a directory. The units that lie side by side share all of it but the first step.
type upward struct {
	dir *listing
	sought
}

func (w *TableWriter) fillUpward(into *keyedReads, from upward) {
	if w.fillEntry(into, from.dir, from.name); from.above > 0 && from.dir.parent != nil {
		rest := upward{from.dir.parent, sought{from.name, from.above - 1}}
		into.included = append(into.included, once(w, w.searches, rest, func(set *keyedReads) { w.fillUpward(set, rest) }))
	}
}

func (w *TableWriter) fillListing(into *keyedReads, l listed) {
	into.included = append(into.included, w.wayTo(l.dir))
	// A function cannot be stored, so any new name that it may accept counts.
	switch {
	case l.storable == nil:
		into.keys = append(into.keys, newNameKey(l.dir.path), newNameKey(l.dir.target))
	case l.storable.extensions != nil:
		for _, extension := range l.storable.extensions {
			into.keys = append(into.keys, newExtensionKey(l.dir.path, extension), newExtensionKey(l.dir.target, extension))
		}
	default:
		for _, name := range l.storable.names {
			w.fillEntry(into, l.dir, name)
		}
		return
	}
	for _, entry := range l.dir.entries {
		if l.accepts(entry.Name) {
			w.fillEntry(into, l.dir, entry.Name)
		}
	}
}

func (w *TableWriter) fillEntry(into *keyedReads, l *listing, name string) {
	if into.keys = append(into.keys, entryKeyIn(l.path, name)); l.target != l.path {
		into.keys = append(into.keys, entryKeyIn(l.target, name))
	}
	for _, hop := range l.hops[name] {
		w.fillPath(into, hop)
	}
}

// wayTo is the set of all that leads to a directory, symlinks included.
func (w *TableWriter) wayTo(l *listing) int32 {
	if l.parent == nil || l.err == nil && l.target == l.path && l.parent.target == l.parent.path && l.parent.hops == nil {
		return w.plainWayTo(l.path)
	}
	return once(w, w.listings, l, func(set *keyedReads) {
		_, name := split(l.path)
		w.fillEntry(set, l.parent, name)
		set.included = append(set.included, w.wayTo(l.parent), w.plainWayTo(l.target))
	})
}

func (w *TableWriter) plainWayTo(dir string) int32 {
	return once(w, w.paths, dir, func(set *keyedReads) { w.fillPath(set, dir) })
}

func (w *TableWriter) fillPath(into *keyedReads, path string) {
	if dir, more := Parent(path); more {
		into.keys, into.included = append(into.keys, entryKey(path)), append(into.included, w.plainWayTo(dir))
	}
}
