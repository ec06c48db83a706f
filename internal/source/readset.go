package source

import (
	"slices"
	"unique"
)

// ReadSet is all that a piece of work took from a snapshot and from the environment.
// It never changes once the work is done.
type ReadSet struct {
	// contents are the files that were read or looked for, behind symlinks and mounts.
	contents  []string
	probes    []probe
	listings  []listed
	variables []string
	// opaque are the files and folders whose content counts, although no value is computed from it.
	opaque []string
	// included are the read sets of the results that the work shares with others.
	included []*ReadSet
	private  bool
}

// probe is a look at what a directory holds under a name, whether or not it holds anything.
// A tree has very many, for few names.
type probe struct {
	dir    *listing
	sought unique.Handle[sought]
}

type sought struct {
	name string
	// above counts the parents that were asked for the same name.
	above int
}

func newProbe(dir *listing, name string, above int) probe {
	return probe{dir, unique.Make(sought{name, above})}
}

// listed is a look at all the names in a directory that a filter accepts.
type listed struct {
	dir *listing
	filter
}

type filter struct {
	accepts func(name string) bool
	// storable is nil if nothing can be told of the names that it accepts.
	storable *storableFilter
}

// storableFilter holds all the names that a filter accepts, or else the extensions that those may have.
type storableFilter struct{ names, extensions []string }

// Files lists, in order, the files that were read or looked for.
func (s *ReadSet) Files() []string {
	return s.collect(func(set *ReadSet) []string { return set.contents })
}

// Variables lists, in order, the environment variables that were asked for, set or not.
func (s *ReadSet) Variables() []string {
	return s.collect(func(set *ReadSet) []string { return set.variables })
}

// Opaque lists, in order, the files and folders that were given to NoteOpaque.
func (s *ReadSet) Opaque() []string {
	return s.collect(func(set *ReadSet) []string { return set.opaque })
}

func (s *ReadSet) collect(part func(*ReadSet) []string) []string {
	all, seen := make([]string, 0, 32), make(map[*ReadSet]bool, 32)
	for todo := append(make([]*ReadSet, 0, 32), s); len(todo) > 0; {
		set := todo[len(todo)-1]
		todo, all = todo[:len(todo)-1], append(all, part(set)...)
		// Only a set that includes others can multiply the work.
		if len(set.included) > 0 && !seen[set] {
			seen[set], todo = true, append(todo, set.included...)
		}
	}
	slices.Sort(all)
	return slices.Clone(slices.Compact(all))
}

func (s *ReadSet) holdsAnything() bool {
	return s.private || len(s.contents)+len(s.probes)+len(s.listings)+len(s.variables)+len(s.included) > 0
}

// IsPrivate reports whether the work, or any that it includes, depended on who asked for it.
func (s *ReadSet) IsPrivate() bool { return s.private }

// recentEntries is how far back a repeat is looked for. One that gets through does no harm.
const recentEntries = 16

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list[max(0, len(list)-recentEntries):], item) {
		return list
	}
	return append(list, item)
}
