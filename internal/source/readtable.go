package source

import "slices"

// ReadTable holds read sets in a form that can be stored. It may take a set for touched that is not, but never the reverse.
type ReadTable []KeyedReads

// KeyedReads is one set of a table. Those that it includes come before it.
type KeyedReads struct {
	Keys     []Key
	Included []int32
}

// Touched says of each set whether a change bears on it.
func (t ReadTable) Touched(change Keys) []bool {
	touched := make([]bool, len(t))
	for i, set := range t {
		touched[i] = slices.ContainsFunc(set.Included, func(other int32) bool { return touched[other] }) ||
			slices.ContainsFunc(set.Keys, func(key Key) bool { return change[key] })
	}
	return touched
}

// TableWriter builds a table, and keeps shared what the sets share. Its methods return positions in Table.
type TableWriter struct {
	Table ReadTable

	earlier  ReadTable
	copies   map[int32]int32
	shared   map[*ReadSet]int32
	listings map[*listing]int32
	paths    map[string]int32
}

// NewTableWriter returns a writer that can also copy from an earlier table.
func NewTableWriter(earlier ReadTable) *TableWriter {
	return &TableWriter{earlier: earlier, copies: map[int32]int32{}, shared: map[*ReadSet]int32{}, listings: map[*listing]int32{}, paths: map[string]int32{}}
}

// Add stores the union of some sets. It also counts as touched if one of some paths, or a directory above it, comes or goes.
func (w *TableWriter) Add(sets []*ReadSet, paths []string) int32 {
	var union KeyedReads
	for _, set := range sets {
		w.fill(&union, set)
	}
	for _, path := range paths {
		w.fillPath(&union, path)
	}
	return w.store(union)
}

// Copy takes over a set of the earlier table.
func (w *TableWriter) Copy(position int32) int32 {
	return once(w, w.copies, position, func(set *KeyedReads) {
		set.Keys = w.earlier[position].Keys
		for _, included := range w.earlier[position].Included {
			set.Included = append(set.Included, w.Copy(included))
		}
	})
}

// Join stores the union of two sets.
func (w *TableWriter) Join(a, b int32) int32 {
	first, second := w.Table[a], w.Table[b]
	return w.store(KeyedReads{slices.Concat(first.Keys, second.Keys), slices.Concat(first.Included, second.Included)})
}

func once[K comparable](w *TableWriter, known map[K]int32, key K, fill func(*KeyedReads)) int32 {
	position, isKnown := known[key]
	if !isKnown {
		var set KeyedReads
		fill(&set)
		position = w.store(set)
		known[key] = position
	}
	return position
}

func (w *TableWriter) store(set KeyedReads) int32 {
	slices.Sort(set.Keys)
	slices.Sort(set.Included)
	w.Table = append(w.Table, KeyedReads{slices.Compact(set.Keys), slices.Compact(set.Included)})
	return int32(len(w.Table) - 1)
}

// fill mirrors Change.Touches.
func (w *TableWriter) fill(into *KeyedReads, set *ReadSet) {
	for _, path := range set.contents {
		into.Keys = append(into.Keys, contentKey(path))
		w.fillPath(into, path)
	}
	for _, p := range set.probes {
		for l := p.dir; l != nil && p.above >= 0; l, p.above = l.parent, p.above-1 {
			w.fillEntry(into, l, p.name)
		}
		into.Included = append(into.Included, w.wayTo(p.dir))
	}
	for _, l := range set.listings {
		w.fillListing(into, l)
	}
	for _, included := range set.included {
		into.Included = append(into.Included, once(w, w.shared, included, func(shared *KeyedReads) { w.fill(shared, included) }))
	}
}

func (w *TableWriter) fillListing(into *KeyedReads, l listed) {
	into.Included = append(into.Included, w.wayTo(l.dir))
	if l.names != nil {
		for _, name := range l.names {
			w.fillEntry(into, l.dir, name)
		}
		return
	}
	// A function cannot be stored, so any new name counts.
	into.Keys = append(into.Keys, newNameKey(l.dir.path), newNameKey(l.dir.target))
	for _, entry := range l.dir.entries {
		if l.accepts(entry.Name) {
			w.fillEntry(into, l.dir, entry.Name)
		}
	}
}

func (w *TableWriter) fillEntry(into *KeyedReads, l *listing, name string) {
	if into.Keys = append(into.Keys, entryKey(child(l.path, name))); l.target != l.path {
		into.Keys = append(into.Keys, entryKey(child(l.target, name)))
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
	return once(w, w.listings, l, func(set *KeyedReads) {
		_, name := split(l.path)
		w.fillEntry(set, l.parent, name)
		set.Included = append(set.Included, w.wayTo(l.parent), w.plainWayTo(l.target))
	})
}

func (w *TableWriter) plainWayTo(dir string) int32 {
	return once(w, w.paths, dir, func(set *KeyedReads) { w.fillPath(set, dir) })
}

func (w *TableWriter) fillPath(into *KeyedReads, path string) {
	if dir, more := Parent(path); more {
		into.Keys, into.Included = append(into.Keys, entryKey(path)), append(into.Included, w.plainWayTo(dir))
	}
}
