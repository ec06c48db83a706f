// Package source is how the analysis sees files. A Snapshot is one unchanging view of
// a tree, a Reader records what a piece of work takes from it, and a Memo keeps the
// result until a Change touches that record.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/limit"
)

// Reasons for refusing to read a file.
var (
	ErrOutside   = errors.New("it is outside the repository")
	ErrIrregular = errors.New("it is not a regular file")
	ErrTooLarge  = fmt.Errorf("it is larger than the limit of %d MiB", limit.DataBytes>>20)
)

// Snapshot is one view of a tree. It reads lazily, and gives the same answer for as
// long as it lives. It is safe for concurrent use.
type Snapshot struct {
	root    Root
	allowed []string
	store   *store
	// cacheDir holds what has been fetched, or is "".
	cacheDir string
	// env is nil unless WithEnv has set it.
	env func(name string) (string, bool)
	// revisions only ever gains trees, by the directory that shows each.
	revisions *Cache[string, *store]
	overlay
	mounts   *mounts
	listings *Cache[string, *listing]
	// questions is nil unless they are kept.
	questions *Cache[question, bool]
}

// New returns a view of the tree at root that may also read the allowed directories.
func New(backend Backend, root Root, allowed []string) *Snapshot {
	f := &Snapshot{root: root, store: newStore(backend), revisions: &Cache[string, *store]{}, mounts: noMounts, listings: &Cache[string, *listing]{}}
	if f.store.watches {
		f.questions = &Cache[question, bool]{}
	}
	for _, dir := range append([]string{root.Dir}, allowed...) {
		f.allowed = append(f.allowed, Canonical(dir))
	}
	return f
}

// WithCache returns a snapshot that may also read the user's cache of fetched sources, which need not exist yet.
func (f *Snapshot) WithCache(dir string) *Snapshot {
	next := *f
	if next.cacheDir = dir; dir != "" {
		next.allowed = append(slices.Clip(f.allowed), dir)
	}
	return &next
}

// CacheDir returns what WithCache was given.
func (f *Snapshot) CacheDir() string { return f.cacheDir }

// watches reports whether a change to a directory matters. Above the cache, all that does is that the way to it comes to be.
func (f *Snapshot) watches(dir string, stored *storedDir) bool {
	if f.mayRead(dir) {
		return true
	}
	if !Within(f.cacheDir, dir) {
		return false
	}
	name, _, _ := strings.Cut(Relative(dir, f.cacheDir), "/")
	return find(stored.entries, name) != f.store.backend.Stat(filepath.Join(dir, name))
}

// relisted returns a copy that shares what has been read, but works out its listings anew.
func (f *Snapshot) relisted() *Snapshot {
	next := *f
	next.listings = &Cache[string, *listing]{}
	return &next
}

// Refreshed returns a snapshot of a watched disk as it is now, or the same one if nothing
// that has been read has changed. Two calls must not run at once.
func (f *Snapshot) Refreshed() *Snapshot {
	if !f.store.watches {
		return f
	}
	fresh := f.store.refreshed(f.watches)
	if fresh == f.store {
		return f
	}
	next := f.relisted()
	next.store = fresh
	return next
}

// Root returns the top of the tree.
func (f *Snapshot) Root() Root { return f.root }

// Read returns the content of a regular file, which the caller must not change.
func (f *Snapshot) Read(path string) ([]byte, error) {
	f.noteQuestion(path, whatIsInFile)
	return f.read(f.resolve(path))
}

func (f *Snapshot) read(target string, kind Kind) ([]byte, error) {
	if content, ok := f.buffers[target]; ok {
		return content, nil
	}
	if err := f.checkReadable(target, kind); err != nil {
		return nil, err
	}
	file := f.storeOf(target).file(target)
	return file.content, file.err
}

// Open returns a regular file of any size as a stream. Unlike Read it keeps
// nothing, so what is worked out from the stream belongs in a Memo.
func (f *Snapshot) Open(path string) (io.ReadCloser, error) {
	f.noteQuestion(path, whatIsInFile)
	return f.open(f.resolve(path))
}

func (f *Snapshot) open(target string, kind Kind) (io.ReadCloser, error) {
	if content, ok := f.buffers[target]; ok {
		return io.NopCloser(bytes.NewReader(content)), nil
	}
	if err := f.checkReadable(target, kind); err != nil {
		return nil, err
	}
	return f.storeOf(target).open(target)
}

func (f *Snapshot) checkReadable(target string, kind Kind) error {
	switch {
	case !f.mayRead(target):
		return ErrOutside
	case kind == Missing:
		if err := f.list(filepath.Dir(target)).err; errors.Is(err, fs.ErrPermission) {
			return err
		}
		return fs.ErrNotExist
	case kind != File:
		return ErrIrregular
	}
	return nil
}

// cause drops the absolute path from an error, since messages name files their own way.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// MayRead reports whether path lies where tglint is allowed to look.
func (f *Snapshot) MayRead(path string) bool { return f.mayRead(f.Target(path)) }

// MayEnter reports whether tglint may look for configs and modules in a directory.
func (f *Snapshot) MayEnter(dir string) bool { return !f.root.IsRepository || f.MayRead(dir) }

func (f *Snapshot) mayRead(target string) bool {
	if InRevision(target) {
		return true
	}
	for _, dir := range f.allowed {
		if Within(target, dir) {
			return true
		}
	}
	// Without a repository the root is a guess, and must not cut a tree in two.
	extension := filepath.Ext(strings.TrimSuffix(target, ".json"))
	return !f.root.IsRepository && (extension == ".hcl" || extension == ".tf" || extension == ".tofu")
}
