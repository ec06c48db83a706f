package source

import (
	"maps"
	"path/filepath"
	"slices"
)

// Absent is a set of files and folders whose content a snapshot lacks. It tells which of them some work has looked for.
// It is not safe for concurrent use.
type Absent struct {
	paths map[string]bool
	// below holds them by each missing folder above them, and names by the folder that they lie in.
	below, names map[string][]string
	sought       map[string]bool
	seen         map[*ReadSet]bool
}

// NewAbsent returns a set of which nothing has been looked for yet.
func (f *Snapshot) NewAbsent(paths []string) *Absent {
	a := &Absent{paths: map[string]bool{}, below: map[string][]string{}, names: map[string][]string{}, sought: map[string]bool{}, seen: map[*ReadSet]bool{}}
	for _, path := range paths {
		parent, name := split(path)
		a.paths[path], a.names[parent] = true, append(a.names[parent], name)
		for dir, more := Parent(path); more && f.Kind(dir) == Missing; dir, more = Parent(dir) {
			a.below[dir] = append(a.below[dir], path)
		}
	}
	return a
}

// NoteReads takes in all that a piece of work has looked for.
func (a *Absent) NoteReads(s *ReadSet) {
	if a.seen[s] {
		return
	}
	a.seen[s] = true
	for _, path := range s.contents {
		a.NotePath(path)
	}
	for _, p := range s.probes {
		for l, sought := p.dir, p.sought.Value(); l != nil && sought.above >= 0; l, sought.above = l.parent, sought.above-1 {
			a.NotePath(filepath.Join(l.target, sought.name))
			if end := l.hops[sought.name]; len(end) > 0 {
				a.NotePath(end[len(end)-1])
			}
		}
	}
	for _, l := range s.listings {
		a.NotePath(l.dir.target)
		for _, name := range a.names[l.dir.target] {
			if l.accepts(name) {
				a.NotePath(filepath.Join(l.dir.target, name))
			}
		}
	}
	for _, included := range s.included {
		a.NoteReads(included)
	}
}

// NotePath takes in a look for one file or folder.
func (a *Absent) NotePath(path string) {
	for _, below := range a.below[path] {
		a.sought[below] = true
	}
	for more := true; more; path, more = Parent(path) {
		if a.paths[path] {
			a.sought[path] = true
		}
	}
}

// Sought lists, in order, those that have been looked for.
func (a *Absent) Sought() []string { return slices.Sorted(maps.Keys(a.sought)) }
