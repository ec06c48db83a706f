package source

import (
	"io/fs"
	"os"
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
	Name    string
	Kind    Kind
	Symlink bool
	// target is set where the entry lives under another path: a symlink or a mount.
	target string
}

type listing struct {
	// target is the directory on disk.
	target  string
	entries []Entry
	err     error
}

func (l *listing) find(name string) (int, bool) {
	return slices.BinarySearchFunc(l.entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

func (l *listing) put(entry Entry) {
	if i, found := l.find(entry.Name); found {
		l.entries[i] = entry
	} else {
		l.entries = slices.Insert(l.entries, i, entry)
	}
}

// Kind says what is at path.
func (f *Snapshot) Kind(path string) Kind {
	_, kind := f.resolve(path)
	return kind
}

// Has says what a directory holds under a name. It is Kind without building a path.
func (f *Snapshot) Has(dir, name string) Kind {
	if strings.ContainsAny(name, `/\`) || name == "." || name == ".." || name == "" {
		return f.Kind(filepath.Join(dir, name))
	}
	l := f.list(dir)
	if i, found := l.find(name); found {
		return l.entries[i].Kind
	}
	return Missing
}

// Target returns the file on disk behind a path, through symlinks and mounts.
func (f *Snapshot) Target(path string) string {
	target, _ := f.resolve(path)
	return target
}

// List returns the entries of a directory, sorted by name.
func (f *Snapshot) List(dir string) ([]Entry, error) {
	l := f.list(dir)
	return l.entries, l.err
}

func (f *Snapshot) resolve(path string) (string, Kind) {
	parent, name := split(path)
	if name == "" {
		return path, Dir
	}
	l := f.list(parent)
	entry := Entry{}
	if i, found := l.find(name); found {
		entry = l.entries[i]
	} else if l.err != nil && isDirOnDisk(path) {
		entry.Kind = Dir // A parent that cannot be listed can still be passed through.
	}
	switch {
	case entry.target != "":
		return entry.target, entry.Kind
	case l.target == parent:
		return path, entry.Kind
	}
	return filepath.Join(l.target, name), entry.Kind
}

func isDirOnDisk(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// split is filepath.Dir and Base for a path that is already clean.
func split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = dir[:len(dir)-1]
	}
	return dir, name
}

// Parent returns the directory above a clean path, and false at the top.
func Parent(path string) (string, bool) {
	dir, name := split(path)
	return dir, name != "" && dir != ""
}

// maxPathBytes is beyond what any system opens. It bounds the recursion on parents.
const maxPathBytes = 8192

func (f *Snapshot) list(dir string) *listing {
	return f.listings.Get(dir, func() *listing {
		if len(dir) > maxPathBytes || dir == "" {
			return &listing{target: dir, err: fs.ErrNotExist}
		}
		target, kind := f.resolve(dir)
		l := &listing{target: target, err: fs.ErrNotExist}
		if kind == Dir {
			l.entries, l.err = f.readDir(target)
		}
		for path := range f.overlay {
			if rest, ok := strings.CutPrefix(path, target+string(filepath.Separator)); ok {
				l.add(rest, File)
			}
		}
		return l
	})
}

// add makes sure of the first element of a relative path that leads to something of a kind.
func (l *listing) add(relative string, kind Kind) {
	name, _, deeper := strings.Cut(relative, string(filepath.Separator))
	if deeper {
		kind = Dir
	}
	if _, found := l.find(name); !found {
		l.put(Entry{Name: name, Kind: kind})
	}
	l.err = nil
}

func (f *Snapshot) readDir(dir string) ([]Entry, error) {
	if f.stamps != nil {
		if info, err := os.Stat(dir); err == nil {
			f.remember(dir, stampOf(info))
		}
	}
	found, err := os.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, e := range found {
		entries[i] = Entry{Name: e.Name(), Kind: kindOf(e.Type())}
		if e.Type()&fs.ModeSymlink != 0 {
			entries[i] = followLink(dir, e.Name())
		}
	}
	return entries, cause(err)
}

func followLink(dir, name string) Entry {
	entry := Entry{Name: name, Kind: Irregular, Symlink: true}
	path := filepath.Join(dir, name)
	info, err := os.Stat(path)
	switch {
	case err == nil && kindOf(info.Mode()) != Irregular:
		entry.Kind, entry.target = kindOf(info.Mode()), Canonical(path)
	case os.IsNotExist(err):
		entry.Kind = Missing
	}
	return entry
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return File
	case mode.IsDir():
		return Dir
	}
	return Irregular
}
