package source

import (
	"maps"
	"path/filepath"
)

// mounts are the directories that a snapshot shows at a second path.
type mounts struct {
	from map[string]string
	ways ways
}

var noMounts = &mounts{}

// WithMounts returns a snapshot that also shows, at each key, the directory that is its value, as `stack generate` would copy it.
func (f *Snapshot) WithMounts(added map[string]string) *Snapshot {
	if len(added) == 0 {
		return f
	}
	next := f.relisted()
	next.mounts = &mounts{from: map[string]string{}, ways: ways{}}
	maps.Copy(next.mounts.from, f.mounts.from)
	for to, from := range added {
		next.mounts.from[to] = f.Target(from)
	}
	for to := range next.mounts.from {
		next.mounts.ways.add(to)
	}
	return next
}

// WithoutMounts takes back all that WithMounts has added.
func (f *Snapshot) WithoutMounts() *Snapshot {
	if f.mounts == noMounts {
		return f
	}
	next := f.relisted()
	next.mounts = noMounts
	return next
}

func (m *mounts) addTo(l *listing) {
	names, before := m.ways[l.path], l.entries
	if len(names) == 0 {
		return
	}
	l.entries = replaced(before, names, func(name string) Entry {
		from := m.from[filepath.Join(l.path, name)]
		if entry := find(before, name); from == "" && entry.Kind == Dir {
			return entry
		}
		return Entry{Name: name, Kind: Dir, target: from}
	})
	l.err = nil
}
