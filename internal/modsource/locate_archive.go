package modsource

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/archive"
	"tglint/internal/diag"
	"tglint/internal/source"
)

// The bounds on an archive on disk, which is unpacked in memory.
const (
	maxUnpackedBytes   = 128 << 20
	maxUnpackedEntries = 200_000
)

type archiveKey struct{ path, format string }

// onDisk reads a local source: a directory, or an archive as in ../modules.tar.gz//vpc.
func (l Locator) onDisk(q Query) Place {
	path := source.Join(q.Dir, q.URL)
	if q.Format() == "" || l.Files.Kind(path) != source.File {
		return below(path, q.Subdir)
	}
	files := l.Clones.archives.Get(l.Files, archiveKey{path, q.Format()}, func() *unpacked { return unpack(l.Files, path, q.Format()) })
	if files == nil {
		return Place{}
	}
	name := source.Relative(l.Files.Root().Dir, path)
	if q.Secret {
		name = diag.Masked
	}
	root := l.Files.Revision(name, files.digest, func(dir string) source.Backend { return unpackedAt{files, dir} })
	return Place{Root: root, Dir: expand(l.Files, root, q.Subdir)}
}

// unpacked is the content of an archive, by paths that start at its top.
type unpacked struct {
	digest   string
	dirs     map[string]map[string]source.Entry
	contents map[string][]byte

	bytes   int64
	entries int
}

// unpack returns nil for an archive that is damaged or too large, or that may not be read.
func unpack(files *source.Reader, path, format string) *unpacked {
	packed, err := files.Read(path)
	if err != nil {
		return nil
	}
	u := &unpacked{digest: fmt.Sprintf("%x", sha256.Sum256(packed)), dirs: map[string]map[string]source.Entry{}, contents: map[string][]byte{}}
	if archive.Walk(io.NewSectionReader(bytes.NewReader(packed), 0, int64(len(packed))), format, 2*maxUnpackedBytes, u.add) != nil {
		return nil
	}
	return u
}

func (u *unpacked) add(name string, mode fs.FileMode, stream io.Reader) error {
	if !filepath.IsLocal(name) {
		return errors.New("a path leads out of it")
	}
	content, err := io.ReadAll(io.LimitReader(stream, maxUnpackedBytes-u.bytes+1))
	u.bytes += int64(len(content) + len(name))
	if u.bytes > maxUnpackedBytes || u.entries+strings.Count(name, "/") > maxUnpackedEntries {
		return errors.New("it is too large")
	}
	path := filepath.Clean(name)
	switch mode.Type() {
	case 0:
		u.contents[path] = content
		u.list(path, source.Entry{Kind: source.File})
	case fs.ModeDir:
		u.list(path, source.Entry{Kind: source.Dir})
	case fs.ModeSymlink:
		target := string(content)
		if !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(path), target)) {
			u.list(path, source.Entry{Kind: source.Irregular, Link: target})
		}
	}
	return err
}

// list enters a path in its directory, and that in those above it, which an archive need not name.
func (u *unpacked) list(path string, entry source.Entry) {
	for ; path != "."; path, entry = filepath.Dir(path), (source.Entry{Kind: source.Dir}) {
		dir := filepath.Dir(path)
		entry.Name = filepath.Base(path)
		if u.dirs[dir][entry.Name] == entry {
			return
		}
		if u.dirs[dir] == nil {
			u.dirs[dir] = map[string]source.Entry{}
		}
		u.dirs[dir][entry.Name] = entry
		u.entries++
	}
}

// unpackedAt is the source.Backend that shows an archive at a directory.
type unpackedAt struct {
	*unpacked
	top string
}

func (u unpackedAt) inside(path string) string {
	return filepath.Join(".", strings.TrimPrefix(path, u.top))
}

func (u unpackedAt) Stat(path string) source.Entry {
	if path == u.top {
		return source.Entry{Name: filepath.Base(path), Kind: source.Dir}
	}
	return u.dirs[u.inside(filepath.Dir(path))][filepath.Base(path)]
}

func (u unpackedAt) List(dir string) ([]source.Entry, error) {
	if u.Stat(dir).Kind != source.Dir {
		return nil, fs.ErrNotExist
	}
	byName := func(a, b source.Entry) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(u.dirs[u.inside(dir)]), byName), nil
}

func (u unpackedAt) Open(path string) (io.ReadCloser, int64, error) {
	content, found := u.contents[u.inside(path)]
	if !found {
		return nil, 0, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
}
