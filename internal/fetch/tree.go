package fetch

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/source"
)

// tree is a directory that is being filled with a download's files. Nothing gets out of it, and nothing in it is executable.
type tree struct {
	dir    string
	limits Limits
	bytes  int64
	files  int
	// links are made last, so that no file is written through one.
	links []link
	// leftOut says why each submodule that is missing could not be had.
	leftOut []error
}

type link struct{ path, target string }

const maxLinkBytes = 4096

func (f *Fetcher) newTree() (*tree, error) {
	dir, err := f.tempDir()
	return &tree{dir: source.Canonical(dir), limits: f.Limits}, err
}

func (t *tree) discard() { _ = os.RemoveAll(t.dir) }

func (l Limits) tooLarge() error {
	return fmt.Errorf("it is larger than the limit of %d MiB", l.Bytes>>20)
}

// place counts an entry, and returns its path, or "" if it is left out.
func (t *tree) place(name string) (string, error) {
	if t.files++; t.files > t.limits.Files {
		return "", fmt.Errorf("it has more files than the limit of %d", t.limits.Files)
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("it holds the path %q, which leads out of it", name)
	}
	// With a .git, the tree would be a repository whose settings its author chose.
	if slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(name)), "/"), ".git") {
		return "", nil
	}
	path := filepath.Join(t.dir, name)
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// add takes an archive's entry, unless it is a device or the like.
func (t *tree) add(name string, mode fs.FileMode, content io.Reader) error {
	switch mode.Type() {
	case 0:
		return t.addFile(name, content)
	case fs.ModeDir:
		return t.addDir(name)
	case fs.ModeSymlink:
		return t.addLink(name, content)
	}
	return nil
}

func (t *tree) addDir(name string) error {
	path, err := t.place(name)
	if path == "" || err != nil {
		return err
	}
	return os.MkdirAll(path, 0o700)
}

func (t *tree) addFile(name string, content io.Reader) error {
	path, err := t.place(name)
	if path == "" || err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	n, err := io.Copy(file, io.LimitReader(content, t.limits.Bytes-t.bytes+1))
	if closing := file.Close(); err == nil {
		err = closing
	}
	if t.bytes += n; t.bytes > t.limits.Bytes {
		return t.limits.tooLarge()
	}
	return err
}

func (t *tree) addLink(name string, target io.Reader) error {
	path, err := t.place(name)
	if path == "" || err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(target, maxLinkBytes))
	t.links = append(t.links, link{path, string(text)})
	return err
}

// finish makes the symlinks that lead to something in the tree. Modules do share files that way.
func (t *tree) finish() error {
	root, err := os.OpenRoot(t.dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var made []string
	for _, l := range t.links {
		if name := source.Relative(t.dir, l.path); root.Symlink(l.target, name) == nil {
			made = append(made, name)
		}
	}
	// One link can change where another leads, so they are judged once all are there. A root follows none that leaves it.
	for _, name := range made {
		if _, err := root.Stat(name); err != nil {
			if err := root.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}
