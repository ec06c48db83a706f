package testtree

import (
	"io"
	"path/filepath"
	"strings"

	"tglint/internal/source"
)

// FoldingDisk finds a name in any case, as the disks of macOS do.
type FoldingDisk struct{ disk source.Disk }

func (d FoldingDisk) stored(path string) string {
	dir, more := source.Parent(path)
	if !more {
		return path
	}
	dir = d.stored(dir)
	entries, _ := d.disk.List(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, filepath.Base(path)) {
			return filepath.Join(dir, entry.Name)
		}
	}
	return path
}

// Stat implements source.Backend.
func (d FoldingDisk) Stat(path string) source.Entry { return d.disk.Stat(d.stored(path)) }

// List implements source.Backend.
func (d FoldingDisk) List(dir string) ([]source.Entry, error) { return d.disk.List(d.stored(dir)) }

// Open implements source.Backend.
func (d FoldingDisk) Open(path string) (io.ReadCloser, int64, error) {
	return d.disk.Open(d.stored(path))
}
