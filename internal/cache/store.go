package cache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"
)

// The bounds on the directory of indexes. Those that have gone unused longest make room.
const (
	maxBytes   = 64 << 20
	maxIndexes = 64
)

// File is the place of one index. Whatever goes wrong with it only leaves the run without one.
type File struct{ path string }

// Open returns the file, in a directory of indexes, that this build of tglint has for some name.
func Open(dir, name string) (File, error) {
	build, err := ownBuild()
	if err != nil {
		return File{}, err
	}
	// It is made before the tree is read, which may list the directories above it.
	return File{filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(build+name))))}, os.MkdirAll(dir, 0o700)
}

// ownBuild tells this program from any other, also from one that is built from the same commit with local edits.
func ownBuild() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	build, _ := debug.ReadBuildInfo()
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano(), build), nil
}

// Read returns nil unless the file holds a whole index.
func (f File) Read() *Index {
	if info, err := os.Lstat(f.path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil
	}
	content, err := os.ReadFile(f.path)
	if err != nil || len(content) < sha256.Size {
		return nil
	}
	body, sum := content[:len(content)-sha256.Size], content[len(content)-sha256.Size:]
	if sha256.Sum256(body) != [sha256.Size]byte(sum) {
		return nil
	}
	index, err := decode(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	_ = os.Chtimes(f.path, time.Time{}, time.Now())
	return index
}

// Write replaces the index in one step, so that a run beside this one reads the old or the new.
func (f File) Write(index Draft) error {
	temp, err := os.CreateTemp(filepath.Dir(f.path), "new-*")
	if err != nil {
		return err
	}
	if err = errors.Join(writeWithSum(temp, index), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), f.path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	prune(filepath.Dir(f.path))
	return err
}

func writeWithSum(file *os.File, index Draft) error {
	hash := sha256.New()
	if err := index.encode(io.MultiWriter(file, hash)); err != nil {
		return err
	}
	if _, err := file.Write(hash.Sum(nil)); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if size > maxBytes {
		return errors.New("the index is too large to keep")
	}
	return err
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for i, file := range files {
		if size += file.Size(); i >= maxIndexes || size > maxBytes {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
