package source

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
)

// overlay is what a snapshot shows in place of its backend.
type overlay struct {
	buffers map[string][]byte
	// trees holds the other backends, by the path at and below which each one answers.
	trees map[string]*store
	ways  ways
}

// ways lists, for each directory, the names in it that lead to some paths.
type ways map[string]map[string]bool

func (w ways) add(path string) {
	for dir, name := split(path); name != "" && !w[dir][name]; dir, name = split(dir) {
		if w[dir] == nil {
			w[dir] = map[string]bool{}
		}
		w[dir][name] = true
	}
}

// WithBuffer returns a snapshot in which a file has unsaved content, or has none again if content is nil.
func (f *Snapshot) WithBuffer(path string, content []byte) *Snapshot {
	return f.WithBuffers(map[string][]byte{path: content})
}

// WithBuffers is WithBuffer for several files at once.
func (f *Snapshot) WithBuffers(contents map[string][]byte) *Snapshot {
	next := f.relisted()
	next.buffers = make(map[string][]byte, len(f.buffers)+len(contents))
	maps.Copy(next.buffers, f.buffers)
	keepsListings := true
	for path, content := range contents {
		target, kind := f.resolve(path)
		if next.buffers[target] = content; content == nil {
			delete(next.buffers, target)
		}
		keepsListings = keepsListings && kind == File && content != nil
	}
	if next.findWays(); keepsListings {
		next.listings = f.listings
	}
	return next
}

// WithTree returns a snapshot that asks another backend for what is at and below each
// of some paths. Where that has nothing, nothing is there. Buffers at those paths go.
func (f *Snapshot) WithTree(backend Backend, paths ...string) *Snapshot {
	next, tree := f.relisted(), newStore(backend)
	next.trees, next.buffers = map[string]*store{}, maps.Clone(f.buffers)
	maps.Copy(next.trees, f.trees)
	for _, path := range paths {
		next.trees[path] = tree
	}
	maps.DeleteFunc(next.buffers, func(path string, _ []byte) bool { return next.storeOf(path) == tree })
	next.findWays()
	return next
}

func (o *overlay) findWays() {
	o.ways = ways{}
	for path := range o.buffers {
		o.ways.add(path)
	}
	for path := range o.trees {
		o.ways.add(path)
	}
}

func (f *Snapshot) storeOf(path string) *store {
	if revision, found := f.revisionStore(path); found {
		return revision
	}
	for more := len(f.trees) > 0; more; path, more = Parent(path) {
		if tree := f.trees[path]; tree != nil {
			return tree
		}
	}
	return f.store
}

// OnDisk describes a path as the backend has it, with no buffer, and does not follow it.
func (f *Snapshot) OnDisk(path string) Entry {
	dir, name := split(path)
	return find(f.store.dir(dir).entries, name)
}

// lstat describes a path that passes through no symlink or mount, and does not follow it.
func (f *Snapshot) lstat(path string) Entry {
	dir, name := split(path)
	if _, buffered := f.buffers[path]; buffered {
		return Entry{Name: name, Kind: File}
	}
	var entry Entry
	if s := f.storeOf(path); f.trees[path] != nil || errors.Is(s.dir(dir).err, fs.ErrPermission) {
		entry = s.backend.Stat(path)
	} else {
		entry = find(s.dir(dir).entries, name)
	}
	for below := range f.ways[path] {
		if entry.Kind != Missing {
			break
		}
		if f.lstat(filepath.Join(path, below)).Kind != Missing {
			entry = Entry{Name: name, Kind: Dir}
		}
	}
	return entry
}

func (f *Snapshot) readDir(dir string) ([]Entry, error) {
	stored := f.storeOf(dir).dir(dir)
	entries := replaced(stored.entries, f.ways[dir], func(name string) Entry { return f.lstat(filepath.Join(dir, name)) })
	if len(entries) > 0 && errors.Is(stored.err, fs.ErrNotExist) {
		return entries, nil
	}
	return entries, stored.err
}
