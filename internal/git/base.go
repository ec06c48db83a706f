package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"tglint/internal/source"
)

// Base is what a commit, or a range of them, starts from.
type Base struct {
	// Tree lies where the work tree does.
	*Tree
	// Deleted lists the files and submodules that are gone from the index or from the work tree, in order.
	Deleted []string
}

// OpenBase returns HEAD of the checkout that a snapshot shows, or the merge base of the range that pre-commit names in its environment.
func OpenBase(files *source.Snapshot) (*Base, error) {
	dir := files.Root().Dir
	r, err := OpenCheckout(dir, files.Getenv)
	if err != nil {
		return nil, err
	}
	commit, err := r.Head()
	if from := files.Getenv("PRE_COMMIT_FROM_REF"); from != "" {
		commit, err = r.MergeBase(from, cmp.Or(files.Getenv("PRE_COMMIT_TO_REF"), "HEAD"))
	}
	if err != nil {
		return nil, err
	}
	base := &Base{}
	if base.Tree, err = r.AsCheckedOut(commit); err != nil {
		return nil, err
	}
	// `git commit -a` and `git commit FILE` hand a hook an index of their own.
	staged, err := r.readIndex(source.Join(dir, cmp.Or(files.Getenv("GIT_INDEX_FILE"), r.indexFile())), base.Tree)
	if err != nil {
		return nil, fmt.Errorf("the index: %w", err)
	}
	base.findUnstaged(dir, staged, treeHashes(dir, staged))
	base.findMissing(files, staged)
	base.Deleted = slices.Compact(slices.Sorted(slices.Values(base.Deleted)))
	return base, base.Err()
}

// findUnstaged adds the files that the index lacks. It passes over each folder that the index has as it was.
func (b *Base) findUnstaged(dir string, staged map[string]*index.Entry, stagedTrees map[string]plumbing.Hash) {
	f := b.folder(dir)
	if f == nil {
		return
	}
	for name, entry := range f.entries {
		switch path := filepath.Join(dir, name); {
		case entry.Mode != filemode.Dir && staged[path] == nil:
			b.Deleted = append(b.Deleted, path)
		case entry.Mode == filemode.Dir && staged[path] == nil && stagedTrees[path] != entry.Hash:
			b.findUnstaged(path, staged, stagedTrees)
		}
	}
}

// findMissing adds the files that the index still has, and the work tree does not.
func (b *Base) findMissing(files *source.Snapshot, staged map[string]*index.Entry) {
	for path, entry := range staged {
		kind := files.OnDisk(path).Kind
		if entry.SkipWorktree || kind != source.Missing && kind != source.Dir {
			continue
		}
		_, was := b.entry(path)
		if was.Mode != filemode.Empty && was.Mode != filemode.Dir && (kind == source.Missing || was.Mode != filemode.Submodule) {
			b.Deleted = append(b.Deleted, path)
		}
	}
}
