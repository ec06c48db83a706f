package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func write(t *testing.T, dir, name string, age time.Duration) File {
	t.Helper()
	file, err := Open(dir, name)
	if err == nil {
		err = file.Write(Draft{Units: slices.Values([]*Unit{}), Rest: func() *Index { return &Index{Salt: name} }})
	}
	if err == nil {
		err = os.Chtimes(file.path, time.Time{}, time.Now().Add(-age))
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheIndexesUnusedLongestMakeRoom(t *testing.T) {
	dir := t.TempDir()
	used, unused := write(t, dir, "used", 3*time.Hour), write(t, dir, "unused", 2*time.Hour)
	used.Read()
	for i := range maxIndexes - 1 {
		write(t, dir, fmt.Sprint(i), time.Hour)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != maxIndexes || unused.Read() != nil || used.Read() == nil {
		t.Errorf("%d indexes are left, or the wrong ones", len(entries))
	}

	if err := os.Truncate(write(t, dir, "large", 0).path, maxBytes); err != nil {
		t.Fatal(err)
	}
	time.Sleep(20 * time.Millisecond) // A step of the clock that stamps files.
	latest := write(t, dir, "latest", 0)
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) != 1 || latest.Read().Salt != "latest" {
		t.Errorf("past the bound on bytes, %d indexes are left", len(left))
	}
}
