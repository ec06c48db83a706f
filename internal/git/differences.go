package git

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tglint/internal/source"
)

// comparison holds a commit against the work tree.
type comparison struct {
	*Tree
	// staged spares reading the files that git has seen as they are. It was written at stagedAt.
	staged    map[string]*index.Entry
	stagedAt  time.Time
	isIgnored func(path string) bool
	differing []string
}

// Differences lists, in order, the paths at which the work tree is not as a tree of this repository has it.
// A folder that only one of them has stands for all that it holds. What git ignores differs only if it is staged.
func (r *Repository) Differences(tree *Tree, isIgnored func(path string) bool) []string {
	c := &comparison{Tree: tree, isIgnored: isIgnored}
	path := r.indexFile()
	if info, err := os.Stat(path); err == nil {
		c.staged, _ = r.readIndex(path, tree) // Without it, every file is read.
		c.stagedAt = info.ModTime()
	}
	c.compare(tree.dir)
	slices.Sort(c.differing)
	return c.differing
}

func (c *comparison) compare(dir string) {
	f := c.folder(dir)
	if f == nil {
		return
	}
	onDisk, _ := os.ReadDir(dir)
	isThere := make(map[string]bool, len(onDisk))
	for _, found := range onDisk {
		path := filepath.Join(dir, found.Name())
		isThere[found.Name()] = true
		switch entry, wasThere := f.entries[found.Name()]; {
		case !wasThere:
			if !source.IsPassedOver(found.Name()) && (c.staged[path] != nil || !c.isIgnored(path)) {
				c.differing = append(c.differing, path)
			}
		case entry.Mode == filemode.Submodule && found.IsDir():
			if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
				c.compare(path)
			}
		case entry.Mode == filemode.Dir && found.IsDir():
			c.compare(path)
		case !c.isSame(path, found, entry):
			c.differing = append(c.differing, path)
		}
	}
	for name := range f.entries {
		if path := filepath.Join(dir, name); !isThere[name] && !c.isLeftOut(path) {
			c.differing = append(c.differing, path)
		}
	}
}

// isLeftOut reports whether a sparse checkout keeps a file or a folder from the work tree.
func (c *comparison) isLeftOut(path string) bool {
	if entry := c.staged[path]; entry != nil {
		return entry.SkipWorktree
	}
	f := c.folder(path)
	if f == nil {
		return false
	}
	for name := range f.entries {
		if !c.isLeftOut(filepath.Join(path, name)) {
			return false
		}
	}
	return true
}

func (c *comparison) isSame(path string, found fs.DirEntry, entry object.TreeEntry) bool {
	info, err := found.Info()
	if err != nil || found.IsDir() || !entry.Mode.IsFile() {
		return false
	}
	staged := c.staged[path]
	if staged != nil && int64(staged.Size) == info.Size() && staged.ModifiedAt.Equal(info.ModTime()) && info.ModTime().Before(c.stagedAt) {
		return staged.Hash == entry.Hash
	}
	hash, err := hashOf(path, info)
	return err == nil && hash == entry.Hash
}

func hashOf(path string, info fs.FileInfo) (plumbing.Hash, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(target)), err
	}
	if !info.Mode().IsRegular() {
		return plumbing.ZeroHash, fs.ErrInvalid
	}
	file, err := os.Open(path)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer func() { _ = file.Close() }()
	hasher := plumbing.NewHasher(plumbing.BlobObject, info.Size())
	_, err = io.Copy(hasher, file)
	return hasher.Sum(), err
}
