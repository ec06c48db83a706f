// Package source is how the analysis sees the disk. It caches directory
// listings, overlays unsaved buffers and generated stack units, and keeps reads
// inside the repository.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"tglint/internal/limit"
)

// Reasons for refusing to read a file.
var (
	ErrOutside   = errors.New("it is outside the repository")
	ErrIrregular = errors.New("it is not a regular file")
	ErrTooLarge  = fmt.Errorf("it is larger than the limit of %d MiB", limit.DataBytes>>20)
)

// Snapshot reads one tree. Reads may run concurrently; the methods that change it may not.
type Snapshot struct {
	// OnRead, if set, sees each file that is read. It may be called concurrently.
	OnRead func(target string, content []byte)

	root     Root
	allowed  []string
	overlay  map[string][]byte
	listings Cache[string, *listing]

	stampsMu sync.Mutex
	stamps   map[string]stamp // nil unless watching
}

// New returns a view of the tree at root that may also read the allowed directories.
func New(root Root, allowed []string) *Snapshot {
	f := &Snapshot{root: root, overlay: map[string][]byte{}}
	for _, dir := range append([]string{root.Dir}, allowed...) {
		f.allowed = append(f.allowed, Canonical(dir))
	}
	return f
}

// Root returns the top of the tree.
func (f *Snapshot) Root() Root { return f.root }

// Read returns the content of a regular file.
func (f *Snapshot) Read(path string) ([]byte, error) {
	target, kind := f.resolve(path)
	content, err := f.read(target, kind)
	if err == nil && f.OnRead != nil {
		f.OnRead(target, content)
	}
	return content, err
}

// Open returns a regular file of any size as a stream.
func (f *Snapshot) Open(path string) (io.ReadCloser, error) {
	target, kind := f.resolve(path)
	if content, ok := f.overlay[target]; ok {
		return io.NopCloser(bytes.NewReader(content)), nil
	}
	if err := f.checkReadable(target, kind); err != nil {
		return nil, err
	}
	file, _, err := f.openDisk(target)
	return file, cause(err)
}

func (f *Snapshot) read(target string, kind Kind) ([]byte, error) {
	if content, ok := f.overlay[target]; ok {
		return content, nil
	}
	if err := f.checkReadable(target, kind); err != nil {
		return nil, err
	}
	content, err := f.readDisk(target)
	return content, cause(err)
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

func (f *Snapshot) openDisk(path string) (stream io.ReadCloser, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		f.remember(path, stamp{}) // A checkout removes a file and writes it anew.
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	f.remember(path, stampOf(info))
	return file, info.Size(), nil
}

func (f *Snapshot) readDisk(path string) ([]byte, error) {
	file, size, err := f.openDisk(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if size > limit.DataBytes {
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, limit.DataBytes))
	return content.Bytes(), err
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
	for _, dir := range f.allowed {
		if Within(target, dir) {
			return true
		}
	}
	// Without a repository the root is a guess, and must not cut a tree in two.
	extension := filepath.Ext(strings.TrimSuffix(target, ".json"))
	return !f.root.IsRepository && (extension == ".hcl" || extension == ".tf" || extension == ".tofu")
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(dir, string(filepath.Separator)))
}

// Join resolves a path, as written in a config, against a directory.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Relative returns path as seen from dir, with forward slashes.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Canonical resolves the symlinks in as much of an absolute path as exists.
func Canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Canonical(parent), filepath.Base(path))
}
