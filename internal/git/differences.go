package git

import (
	"cmp"
	"fmt"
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

// Differences is how a work tree differs from a commit. Each list is sorted.
type Differences struct {
	// Changed lists the paths at which the work tree is not as the commit has it. A folder that only one of
	// them has stands for all that it holds. What git ignores differs only if it is staged.
	Changed []string
	// LeftOut is what the index has otherwise than the commit, and the checkout does not show.
	LeftOut Omissions
}

// Compare holds a tree from AsCheckedOut against the work tree. It takes what git ignores from files.
func Compare(tree *Tree, files Files) (Differences, error) {
	var d Differences
	err := d.addCheckout(tree, tree.dir, files)
	for _, paths := range [][]string{d.Changed, d.LeftOut.Files, d.LeftOut.Submodules} {
		slices.Sort(paths)
	}
	return d, cmp.Or(tree.Err(), err)
}

// comparison is about one checkout: the top one, or a submodule.
type comparison struct {
	*Differences
	tree       *Tree
	repository *Repository
	files      Files
	// staged spares reading the files that git has seen as they are. It was written at stagedAt.
	staged   map[string]*index.Entry
	stagedAt time.Time
	// holdsStaged has the folders above each entry, and holdsSkipped those above an entry that a sparse checkout leaves out.
	holdsStaged, holdsSkipped map[string]bool
	// submodules lists those that are checked out, which are compared in turn.
	submodules []string
}

func (d *Differences) addCheckout(tree *Tree, dir string, files Files) (err error) {
	top := tree.folder(dir)
	if top == nil || top.repository == nil {
		return nil
	}
	c := &comparison{Differences: d, tree: tree, repository: top.repository, files: files, holdsStaged: map[string]bool{}, holdsSkipped: map[string]bool{}}
	if info, err := os.Stat(c.repository.indexFile()); err == nil {
		c.stagedAt = info.ModTime()
	}
	if c.staged, err = c.repository.readIndex(c.repository.indexFile(), tree); err != nil {
		return fmt.Errorf("the index: %w", err)
	}
	for path, entry := range c.staged {
		markFoldersAbove(path, c.holdsStaged)
		if entry.SkipWorktree {
			markFoldersAbove(path, c.holdsSkipped)
		}
		c.compareLeftOut(path, entry)
	}
	c.compare(dir)
	for _, submodule := range c.submodules {
		err = cmp.Or(err, d.addCheckout(tree, submodule, files))
	}
	return err
}

func markFoldersAbove(path string, marks map[string]bool) {
	for dir, more := source.Parent(path); more && !marks[dir]; dir, more = source.Parent(dir) {
		marks[dir] = true
	}
}

// compareLeftOut takes the index's word for an entry that the work tree does not show.
func (c *comparison) compareLeftOut(path string, entry *index.Entry) {
	isSparse := entry.SkipWorktree && c.repository.settings.isOn("core.sparsecheckout")
	if !isSparse && entry.Mode != filemode.Submodule || c.tree.has(path, entry.Hash) {
		return
	}
	switch kind := (source.Disk{}).Stat(path).Kind; {
	case isSparse && kind == source.Missing:
		c.LeftOut.Files = append(c.LeftOut.Files, path)
	case entry.Mode == filemode.Submodule && kind == source.Dir && !isCheckout(path):
		c.LeftOut.Submodules = append(c.LeftOut.Submodules, path)
	}
}

func (c *comparison) compare(dir string) {
	f := c.tree.folder(dir)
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
			if c.isNew(path, found.IsDir()) {
				c.Changed = append(c.Changed, path)
			}
		case entry.Mode == filemode.Submodule && found.IsDir() && isCheckout(path):
			c.submodules = append(c.submodules, path)
		case entry.Mode == filemode.Submodule && found.IsDir() && !c.holdsStaged[path]:
			// It is not checked out, so compareLeftOut tells whether it has moved.
		case entry.Mode == filemode.Dir && found.IsDir():
			c.compare(path)
		case !c.isSame(path, found, entry):
			c.Changed = append(c.Changed, path)
		}
	}
	for name, entry := range f.entries {
		switch path := filepath.Join(dir, name); {
		case isThere[name] || c.staged[path] != nil && c.staged[path].SkipWorktree:
		case c.holdsSkipped[path] && entry.Mode == filemode.Dir:
			c.compare(path)
		default:
			c.Changed = append(c.Changed, path)
		}
	}
}

// isNew reports whether `git status` would list a path that the commit lacks, or anything below it.
func (c *comparison) isNew(path string, isDir bool) bool {
	switch {
	case source.IsPassedOver(filepath.Base(path)):
		return false
	case c.staged[path] != nil || c.holdsStaged[path]:
		return true
	case isIgnored(c.files, path, isDir):
		return false
	case !isDir || isCheckout(path):
		return true
	}
	below, _ := os.ReadDir(path)
	return slices.ContainsFunc(below, func(e fs.DirEntry) bool { return c.isNew(filepath.Join(path, e.Name()), e.IsDir()) })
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
	if hash, err := hashOf(path, info); err != nil || hash == entry.Hash {
		return err == nil
	}
	conversion := c.repository.conversionOf(path)
	if !conversion.isOn || !info.Mode().IsRegular() {
		return false
	}
	content, err := source.ReadFile(path)
	return err == nil && plumbing.ComputeHash(plumbing.BlobObject, conversion.staged(content)) == entry.Hash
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
