package source

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"tglint/internal/limit"
)

// store keeps the first answer that a backend gave to each question.
type store struct {
	backend Backend
	watches bool
	dirs    Cache[string, *storedDir]
	files   Cache[string, *storedFile]
	// streamed holds the files that were opened and not kept.
	streamed Cache[string, stamp]
	digests  Cache[string, uint64]
}

type storedDir struct {
	stamp   stamp
	entries []Entry
	err     error
}

type storedFile struct {
	stamp   stamp
	content []byte
	err     error
}

func newStore(backend Backend) *store {
	disk, _ := backend.(Disk)
	return &store{backend: backend, watches: disk.Watch}
}

func (s *store) stamp(path string) stamp {
	if !s.watches {
		return stamp{}
	}
	return stampOf(path)
}

func (s *store) dir(path string) *storedDir {
	return s.dirs.Get(path, func() *storedDir { return s.fetchDir(path) })
}

func (s *store) fetchDir(path string) *storedDir {
	d := &storedDir{stamp: s.stamp(path)}
	d.entries, d.err = s.backend.List(path)
	return d
}

func (s *store) file(path string) *storedFile {
	return s.files.Get(path, func() *storedFile { return s.fetchFile(path) })
}

func (s *store) fetchFile(path string) *storedFile {
	f := &storedFile{stamp: s.stamp(path)}
	f.content, f.err = readAll(s.backend, path)
	return f
}

func (s *store) open(path string) (io.ReadCloser, error) {
	if f, kept := s.files.Peek(path); kept && f.err == nil {
		return io.NopCloser(bytes.NewReader(f.content)), nil
	}
	s.streamed.Get(path, func() stamp { return s.stamp(path) })
	stream, _, err := s.backend.Open(path)
	return stream, err
}

func readAll(backend Backend, path string) ([]byte, error) {
	stream, size, err := backend.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	if size > limit.DataBytes {
		return nil, ErrTooLarge
	}
	// The content is kept, so it gets no room to spare but the byte that shows whether it has grown.
	content := make([]byte, size+1)
	n, err := io.ReadAtLeast(stream, content, max(1, int(size)))
	if n < len(content) && err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return content[:n:n], nil
	} else if err != nil {
		return nil, cause(err)
	}
	rest, err := io.ReadAll(io.LimitReader(stream, limit.DataBytes-size))
	return slices.Clip(append(content, rest...)), cause(err)
}

func (d *storedDir) equals(other *storedDir) bool {
	return errors.Is(d.err, other.err) && slices.Equal(d.entries, other.entries)
}

func (f *storedFile) equals(other *storedFile) bool {
	return errors.Is(f.err, other.err) && bytes.Equal(f.content, other.content)
}

// refreshed returns a store without what has changed on disk, or the same one if nothing has.
// Editors save through temporary files, so a new stamp alone is no change.
func (s *store) refreshed(watchesDir func(string, *storedDir) bool) *store {
	stale := map[string]bool{}
	for path, old := range s.dirs.All() {
		if watchesDir(path, old) && !old.stamp.matches(stampOf(path)) {
			if now := s.fetchDir(path); now.equals(old) {
				old.stamp = now.stamp
			} else {
				stale[path] = true
			}
		}
	}
	for path, old := range s.files.All() {
		if !old.stamp.matches(stampOf(path)) {
			if now := s.fetchFile(path); now.equals(old) {
				old.stamp = now.stamp
			} else {
				stale[path] = true
			}
		}
	}
	for path, old := range s.streamed.All() {
		if !old.matches(stampOf(path)) {
			stale[path] = true
		}
	}
	if len(stale) == 0 {
		return s
	}
	next := newStore(s.backend)
	next.dirs.copyFrom(&s.dirs, func(path string, _ *storedDir) bool { return !stale[path] })
	next.files.copyFrom(&s.files, func(path string, _ *storedFile) bool { return !stale[path] })
	next.streamed.copyFrom(&s.streamed, func(path string, _ stamp) bool { return !stale[path] })
	return next
}
