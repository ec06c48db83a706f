package source

import (
	"os"
	"path/filepath"
)

// SetOverlay makes a file read as content, or as on disk again if content is nil.
// It reports whether the file came or went, in which case the caller must Reset.
func (f *Snapshot) SetOverlay(path string, content []byte) (reshaped bool) {
	target, kind := f.resolve(path)
	if content != nil {
		f.overlay[target] = content
		return kind != File
	}
	_, had := f.overlay[target]
	delete(f.overlay, target)
	_, err := os.Stat(target)
	return had && err != nil
}

// Overlay returns what SetOverlay last set for a file, or nil.
func (f *Snapshot) Overlay(path string) []byte { return f.overlay[f.Target(path)] }

// Reset forgets every listing and mount.
func (f *Snapshot) Reset() {
	f.listings.Clear()
	clear(f.stamps)
}

// Mount shows the directory from at the path to, as `stack generate` would copy it.
func (f *Snapshot) Mount(to, from string) {
	target := f.Target(from)
	parent, name := split(to)
	f.makeDir(parent)
	f.list(parent).put(Entry{Name: name, Kind: Dir, target: target})
	f.forgetBelow(to)
}

func (f *Snapshot) makeDir(dir string) {
	if f.Kind(dir) == Dir {
		return
	}
	parent, name := split(dir)
	f.makeDir(parent)
	f.list(parent).put(Entry{Name: name, Kind: Dir})
	f.list(dir).err = nil
}

func (f *Snapshot) forgetBelow(dir string) {
	if l, ok := f.listings.Peek(dir); ok {
		f.listings.Delete(dir)
		for _, entry := range l.entries {
			f.forgetBelow(filepath.Join(dir, entry.Name))
		}
	}
}
