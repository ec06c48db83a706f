package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// SetOverlay makes a file read as content, or as on disk again if content is nil.
// It reports whether the file came or went, in which case the caller must Reset.
func (f *FS) SetOverlay(path string, content []byte) (reshaped bool) {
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
func (f *FS) Overlay(path string) []byte { return f.overlay[f.Target(path)] }

// Reset forgets every listing and mount.
func (f *FS) Reset() {
	f.listings.Clear()
	clear(f.stamps)
}

// Mount shows the directory from at the path to, as `stack generate` would copy it.
func (f *FS) Mount(to, from string) {
	target := f.Target(from)
	parent, name := split(to)
	f.makeDir(parent)
	f.list(parent).put(Entry{Name: name, Kind: Dir, target: target})
	f.forgetBelow(to)
}

func (f *FS) makeDir(dir string) {
	if f.Kind(dir) == Dir {
		return
	}
	parent, name := split(dir)
	f.makeDir(parent)
	f.list(parent).put(Entry{Name: name, Kind: Dir})
	f.list(dir).err = nil
}

func (f *FS) forgetBelow(dir string) {
	if l, ok := f.listings.Peek(dir); ok {
		f.listings.Delete(dir)
		for _, entry := range l.entries {
			f.forgetBelow(filepath.Join(dir, entry.Name))
		}
	}
}

type stamp struct {
	modified time.Time
	size     int64
	isDir    bool
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.ModTime(), info.Size(), info.IsDir()} }

// Watch makes the FS remember what it reads, for Changes.
func (f *FS) Watch() { f.stamps = map[string]stamp{} }

// remember keeps the earliest stamp, so a second read cannot hide a change from the first reader.
func (f *FS) remember(path string, info fs.FileInfo) {
	if f.stamps == nil || info.IsDir() && !f.mayRead(path) {
		return
	}
	f.stampsMu.Lock()
	defer f.stampsMu.Unlock()
	if _, known := f.stamps[path]; !known {
		f.stamps[path] = stampOf(info)
	}
}

// Changes returns the files that changed on disk since they were read, and
// whether any directory gained or lost an entry.
func (f *FS) Changes() (files []string, reshaped bool) {
	for path, old := range f.stamps {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, true
		case stampOf(info) == old:
			continue
		case old.isDir:
			reshaped = reshaped || f.entriesChanged(path)
		default:
			files = append(files, path)
		}
		f.stamps[path] = stampOf(info)
	}
	return files, reshaped
}

// Editors save through temporary files, which touches a directory without changing it.
func (f *FS) entriesChanged(dir string) bool {
	now, err := f.readDir(dir)
	return err != nil || !slices.Equal(now, f.list(dir).entries)
}
