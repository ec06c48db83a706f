package fetch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tglint/internal/modsource"
	"tglint/internal/source"
)

const (
	scratchName = ".tmp"
	// keepUnused is how long a tree that was replaced, or what a killed run left, may still be in use.
	keepUnused = 24 * time.Hour
)

func (f *Fetcher) makeScratch() (dir string, err error) {
	if f.Cache.Dir == "" {
		return "", errors.New("there is no cache directory; set XDG_CACHE_HOME to an absolute path")
	}
	parent := filepath.Join(f.Cache.Dir, scratchName)
	// Modules may be private, so the cache is too.
	if err = os.MkdirAll(parent, 0o700); err == nil {
		dir, err = os.MkdirTemp(parent, "")
	}
	if err != nil {
		return "", fmt.Errorf("cannot write to the cache: %w", err)
	}
	f.usedScratch = dir
	f.sweep(parent, "")
	return dir, nil
}

// tempDir returns a new directory that lasts no longer than the run.
func (f *Fetcher) tempDir() (string, error) {
	scratch, err := f.scratch()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(scratch, "")
}

// Close removes all unfinished work.
func (f *Fetcher) Close() {
	f.client.CloseIdleConnections()
	if f.usedScratch != "" {
		_ = os.RemoveAll(f.usedScratch) // A later run sweeps up what is left.
	}
}

// sweep discards the old directories in dir, but for one.
func (f *Fetcher) sweep(dir, keep string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.IsDir() || entry.Name() == keep || time.Since(info.ModTime()) < keepUnused {
			continue
		}
		f.discard(filepath.Join(dir, entry.Name()))
	}
}

// discard moves a directory to where Close removes it. So it is never seen half gone.
func (f *Fetcher) discard(dir string) {
	if bin, err := os.MkdirTemp(f.usedScratch, ""); err == nil {
		_ = os.Rename(dir, filepath.Join(bin, "old"))
	}
}

// held returns what the cache has of a source. It is the zero record if there is nothing, or if files have been deleted.
func (f *Fetcher) held(a modsource.Address) modsource.Record {
	if record := f.recordOf(a); isIntact(f.Cache.EntryDir(a), record) {
		return record
	}
	return modsource.Record{}
}

func (f *Fetcher) recordOf(a modsource.Address) modsource.Record {
	data, _ := os.ReadFile(filepath.Join(f.Cache.EntryDir(a), modsource.RecordFile))
	if record, ok := modsource.ParseRecord(data); ok && f.Cache.Dir != "" {
		return record
	}
	return modsource.Record{}
}

func isIntact(entryDir string, record modsource.Record) bool {
	return record.Entries > 0 && countEntries(filepath.Join(entryDir, record.Tree)) >= record.Entries
}

func countEntries(dir string) int {
	return modsource.CountEntries(source.New(source.Disk{}, source.Root{Dir: dir}, nil).NewReader(), dir)
}

// install moves a finished tree into place, and only then names it in the record.
func (f *Fetcher) install(a modsource.Address, record modsource.Record, t *tree) (modsource.Record, error) {
	dir := f.Cache.EntryDir(a)
	if err := errors.Join(t.finish(), os.MkdirAll(dir, 0o700)); err != nil {
		return record, err
	}
	record.Source, record.Entries, record.LacksSubmodule = f.withoutSecrets(a.String()), countEntries(t.dir), len(t.leftOut) > 0
	// One commit has more entries once a missing submodule has come.
	record.Tree = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, record.Resolved, " ", record.Entries)))
	target := filepath.Join(dir, record.Tree)
	err := os.Rename(t.dir, target)
	// If the tree is there, another run has put the same files in it, of which some may since have been deleted.
	if err != nil && !isIntact(dir, record) {
		f.discard(target)
		if err := os.Rename(t.dir, target); err != nil && !isIntact(dir, record) {
			return record, err
		}
	}
	for _, inUse := range []string{record.Tree, f.recordOf(a).Tree} {
		_ = os.Chtimes(filepath.Join(dir, inUse), time.Now(), time.Now()) // Only sweep looks at this.
	}
	f.sweep(dir, record.Tree)
	return record, f.writeRecord(a, record)
}

func (f *Fetcher) writeRecord(a modsource.Address, record modsource.Record) error {
	if f.recordOf(a) == record {
		return nil
	}
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	dir, err := f.tempDir()
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, modsource.RecordFile)
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(f.Cache.EntryDir(a), modsource.RecordFile))
}
