package source

import (
	"io"
	"io/fs"
	"os"
	"time"
)

// Backend is where files come from: the disk, or a git tree. It is asked only for
// absolute paths that pass through no symlink, and from many goroutines.
type Backend interface {
	// Stat describes a path without following it. The kind is Missing if nothing is there.
	Stat(path string) Entry
	// List returns the entries of a directory, sorted by name.
	List(dir string) ([]Entry, error)
	Open(path string) (content io.ReadCloser, size int64, err error)
}

// Disk is the Backend of the file system.
type Disk struct {
	// Watch notes when each file was last changed, which Snapshot.Refreshed needs.
	Watch bool
}

// Stat implements Backend.
func (Disk) Stat(path string) Entry {
	info, err := os.Lstat(path)
	if err != nil {
		return Entry{}
	}
	dir, name := split(path)
	return diskEntry(dir, name, info.Mode())
}

// List implements Backend.
func (Disk) List(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, e := range found {
		entries[i] = diskEntry(dir, e.Name(), e.Type())
	}
	return entries, cause(err)
}

func diskEntry(dir, name string, mode fs.FileMode) Entry {
	entry := Entry{Name: name, Kind: Irregular}
	switch {
	case mode.IsRegular():
		entry.Kind = File
	case mode.IsDir():
		entry.Kind = Dir
	case mode&fs.ModeSymlink != 0:
		entry.Link, _ = os.Readlink(Join(dir, name))
	}
	return entry
}

// Open implements Backend.
func (Disk) Open(path string) (io.ReadCloser, int64, error) {
	file, err := openToRead(path)
	if err != nil {
		return nil, 0, cause(err)
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, cause(err)
	}
	return file, info.Size(), nil
}

// stamp tells one state of a file on disk from the next. The zero stamp matches none.
type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

// clockTick is longer than a step of the clock that file systems stamp changes with.
const clockTick = 20 * time.Millisecond

// stampOf gives no stamp to a file that has only just changed: a second change within the tick would not show.
func stampOf(path string) stamp {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return stamp{size: -1}
	case time.Since(info.ModTime()).Abs() < clockTick:
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

func (s stamp) matches(other stamp) bool { return s == other && s != stamp{} }
