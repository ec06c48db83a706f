package source

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
)

// ChangeSince returns how a snapshot differs from another of the same tree, in all that has been read from that one.
func (f *Snapshot) ChangeSince(old *Snapshot) *Change {
	c := comparison{Change: newChange(), old: old, now: f}
	if f.store != old.store {
		c.compareStores(old.store, f.store)
	}
	eachDifference(old.buffers, f.buffers, bytes.Equal, c.compareOverlaid)
	eachDifference(old.trees, f.trees, func(a, b *store) bool { return a == b }, c.compareOverlaid)
	if f.mounts != old.mounts {
		eachDifference(old.mounts.from, f.mounts.from, func(a, b string) bool { return a == b }, c.reshapeWithParents)
	}
	return c.Change
}

type comparison struct {
	*Change
	old, now *Snapshot
}

func eachDifference[V any](old, now map[string]V, equal func(a, b V) bool, visit func(path string)) {
	for path, was := range old {
		if is, stays := now[path]; !stays || !equal(was, is) {
			visit(path)
		}
	}
	for path := range now {
		if _, known := old[path]; !known {
			visit(path)
		}
	}
}

func (c comparison) compareOverlaid(path string) {
	was, is := c.old.lstat(path), c.now.lstat(path)
	switch {
	case was != is || is.Kind == Dir:
		c.reshapeWithParents(path)
	case is.Kind == File:
		before, errBefore := c.old.read(path, File)
		after, errAfter := c.now.read(path, File)
		if errBefore != nil || errAfter != nil || !bytes.Equal(before, after) {
			c.edited[path] = true
		}
	}
}

func (c comparison) reshapeWithParents(path string) {
	c.reshape(path)
	for dir, more := Parent(path); more && c.old.Kind(dir) != c.now.Kind(dir); dir, more = Parent(dir) {
		c.reshape(dir)
	}
}

func (c comparison) compareStores(old, now *store) {
	for dir, was := range old.dirs.All() {
		if is := now.dir(dir); is != was {
			c.compareDirs(dir, was, is)
		}
	}
	for path, was := range old.files.All() {
		if is := now.file(path); is != was && !is.equals(was) {
			c.edited[path] = true
		}
	}
	for path, was := range old.streamed.All() {
		if !was.matches(now.streamed.Get(path, func() stamp { return now.stamp(path) })) {
			c.edited[path] = true
		}
	}
}

func (c comparison) compareDirs(dir string, was, is *storedDir) {
	if !errors.Is(was.err, is.err) {
		c.reshape(dir)
	}
	for _, entry := range slices.Concat(was.entries, is.entries) {
		if find(was.entries, entry.Name) != find(is.entries, entry.Name) {
			c.reshape(filepath.Join(dir, entry.Name))
		}
	}
}
