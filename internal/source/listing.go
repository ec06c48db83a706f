package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Kind is what a path names, after symlinks.
type Kind uint8

// The kinds. Irregular covers FIFOs, devices and symlink loops.
const (
	Missing Kind = iota
	File
	Dir
	Irregular
)

// Entry is one name in a directory.
type Entry struct {
	Name string
	Kind Kind
	// Link is the text of a symlink. A Backend leaves it to the Snapshot to find the kind of one.
	Link string
	// target is set where the entry lives under another path: a symlink or a mount.
	target string
}

// listing is a directory as a snapshot shows it.
type listing struct {
	// path is what the directory was asked for by, and target where it lies behind symlinks and mounts.
	path, target string
	parent       *listing
	entries      []Entry
	err          error
	// hops holds, for each symlink, the further links that it passes and the path at which it ends.
	hops map[string][]string
}

func search(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

func find(entries []Entry, name string) Entry {
	if i, found := search(entries, name); found {
		return entries[i]
	}
	return Entry{}
}

// replaced returns entries with some names described anew. An entry with no name is left out.
func replaced(entries []Entry, names map[string]bool, describe func(name string) Entry) []Entry {
	if len(names) == 0 {
		return entries
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return names[e.Name] })
	for name := range names {
		if entry := describe(name); entry.Name != "" {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// Kind says what is at path.
func (f *Snapshot) Kind(path string) Kind {
	f.noteQuestion(path, whatIsThere)
	_, kind := f.resolve(path)
	return kind
}

// Has says what a directory holds under a name. It is Kind without building a path.
func (f *Snapshot) Has(dir, name string) Kind {
	if !isPlainName(name) {
		return f.Kind(filepath.Join(dir, name))
	}
	if f.questions != nil {
		f.noteQuestion(filepath.Join(dir, name), whatIsThere)
	}
	return find(f.list(dir).entries, name).Kind
}

func isPlainName(name string) bool {
	return !strings.ContainsAny(name, `/\`) && name != "." && name != ".." && name != ""
}

// Target returns the file behind a path, through symlinks and mounts.
func (f *Snapshot) Target(path string) string {
	f.noteQuestion(path, whatIsThere)
	target, _ := f.resolve(path)
	return target
}

// List returns the entries of a directory, sorted by name.
func (f *Snapshot) List(dir string) ([]Entry, error) {
	f.noteQuestion(dir, whatIsInDir)
	l := f.list(dir)
	return l.entries, l.err
}

// IsEmptyDir reports whether a directory holds nothing, or is not there.
func (f *Snapshot) IsEmptyDir(dir string) bool {
	entries, _ := f.List(dir)
	return len(entries) == 0
}

func (f *Snapshot) resolve(path string) (string, Kind) {
	parent, name := split(path)
	if name == "" {
		return path, Dir
	}
	return f.resolveIn(f.list(parent), name, path)
}

func (f *Snapshot) resolveIn(l *listing, name, path string) (string, Kind) {
	if l.path == revisionsDir {
		if _, found := f.revisionStore(path); found {
			return path, Dir
		}
	}
	entry := find(l.entries, name)
	if entry.target != "" {
		return entry.target, entry.Kind
	}
	if l.target != l.path {
		path = filepath.Join(l.target, name)
	}
	// A parent that cannot be listed can still be passed through.
	if errors.Is(l.err, fs.ErrPermission) && f.lstat(path).Kind == Dir {
		return path, Dir
	}
	return path, entry.Kind
}

// maxPathBytes is beyond what any system opens. It bounds the recursion on parents.
const maxPathBytes = 8192

func (f *Snapshot) list(dir string) *listing {
	return f.listings.Get(dir, func() *listing {
		l := &listing{path: dir, target: dir, err: fs.ErrNotExist}
		if len(dir) > maxPathBytes || dir == "" {
			return l
		}
		kind := Dir
		if parent, name := split(dir); name != "" {
			l.parent = f.list(parent)
			l.target, kind = f.resolveIn(l.parent, name, dir)
		}
		if kind == Dir {
			l.entries, l.err = f.readDir(l.target)
		}
		f.followLinks(l)
		f.mounts.addTo(l)
		return l
	})
}

func (f *Snapshot) followLinks(l *listing) {
	for i, entry := range l.entries {
		if entry.Link == "" {
			continue
		}
		if l.hops == nil {
			l.entries, l.hops = slices.Clone(l.entries), map[string][]string{}
		}
		end, kind, hops := f.follow(l.target, entry.Link)
		l.entries[i].Kind, l.hops[entry.Name] = kind, append(hops, end)
		if kind == File || kind == Dir {
			l.entries[i].target = end
		}
	}
}

// maxHops is where Linux takes a chain of symlinks for a loop.
const maxHops = 40

// follow resolves the text of a symlink in dir. The backend cannot, since a link may lead to a buffer or into another backend.
func (f *Snapshot) follow(dir, link string) (end string, kind Kind, hops []string) {
	var names []string
	enter := func(dir, link string) {
		if volume := filepath.VolumeName(link); filepath.IsAbs(link) {
			dir, link = volume+string(filepath.Separator), link[len(volume):]
		}
		end, kind, names = dir, Dir, append(strings.Split(filepath.ToSlash(link), "/"), names...)
	}
	for enter(dir, link); len(names) > 0; {
		name := names[0]
		if names = names[1:]; kind != Dir {
			end, kind = filepath.Join(end, name), Missing
			continue
		}
		if end = filepath.Join(end, name); !isPlainName(name) {
			continue
		}
		entry := f.lstat(end)
		if kind = entry.Kind; entry.Link == "" {
			continue
		}
		if hops = append(hops, end); len(hops) > maxHops {
			return end, Irregular, hops
		}
		enter(filepath.Dir(end), entry.Link)
	}
	return end, kind, hops
}
