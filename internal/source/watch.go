package source

import (
	"io/fs"
	"os"
	"slices"
	"time"
)

type stamp struct {
	modified time.Time
	size     int64
	isDir    bool
}

// clockTick is longer than a step of the clock that file systems stamp changes with.
const clockTick = 20 * time.Millisecond

// stampOf gives a file that has only just changed no time: a second change within the tick would not show.
func stampOf(info fs.FileInfo) stamp {
	if time.Since(info.ModTime()).Abs() < clockTick {
		return stamp{isDir: info.IsDir()}
	}
	return stamp{info.ModTime(), info.Size(), info.IsDir()}
}

// Watch makes the Snapshot remember what it reads, for Changes.
func (f *Snapshot) Watch() { f.stamps = map[string]stamp{} }

// remember keeps the earliest stamp, so a second read cannot hide a change from the first reader.
func (f *Snapshot) remember(path string, now stamp) {
	if f.stamps == nil || now.isDir && !f.mayRead(path) {
		return
	}
	f.stampsMu.Lock()
	defer f.stampsMu.Unlock()
	if _, known := f.stamps[path]; !known {
		f.stamps[path] = now
	}
}

// Changes returns the files that changed on disk since they were read, and
// whether any directory gained or lost an entry.
func (f *Snapshot) Changes() (files []string, reshaped bool) {
	for path, old := range f.stamps {
		info, err := os.Stat(path)
		if err != nil {
			return nil, true
		}
		switch f.stamps[path] = stampOf(info); {
		case f.stamps[path] == old && !old.modified.IsZero():
		case old.isDir:
			reshaped = reshaped || f.entriesChanged(path)
		default:
			files = append(files, path)
		}
	}
	return files, reshaped
}

// Editors save through temporary files, which touches a directory without changing it.
func (f *Snapshot) entriesChanged(dir string) bool {
	now, err := f.readDir(dir)
	return err != nil || !slices.Equal(now, f.list(dir).entries)
}
