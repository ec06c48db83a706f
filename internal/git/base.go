package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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

// OpenBase returns HEAD of the checkout at dir, or the merge base of the range that pre-commit names in the environment.
func OpenBase(dir string, env func(name string) (string, bool)) (*Base, error) {
	variable := func(name string) string {
		value, _ := env(name)
		return value
	}
	r, err := Open(dir)
	if err != nil {
		return nil, err
	}
	commit, err := r.Head()
	if from := variable("PRE_COMMIT_FROM_REF"); from != "" {
		commit, err = r.MergeBase(from, cmp.Or(variable("PRE_COMMIT_TO_REF"), "HEAD"))
	}
	if err != nil {
		return nil, err
	}
	base := &Base{}
	if base.Tree, err = r.Tree(commit, dir); err != nil {
		return nil, err
	}
	// `git commit -a` and `git commit FILE` hand a hook an index of their own.
	staged, err := r.readIndex(source.Join(dir, cmp.Or(variable("GIT_INDEX_FILE"), filepath.Join(r.gitDir, "index"))))
	if err != nil {
		return nil, fmt.Errorf("the index: %w", err)
	}
	base.findDeleted(dir, staged)
	slices.Sort(base.Deleted)
	return base, base.Err()
}

// readIndex returns the entries by absolute path. To git, an index that is not there is empty.
func (r *Repository) readIndex(path string) (map[string]*index.Entry, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var staged index.Index
	if err := index.NewDecoder(file).Decode(&staged); errors.Is(err, index.ErrUnknownExtension) {
		return nil, errors.New("it is split or sparse, or has another extension that tglint does not know")
	} else if err != nil {
		return nil, err
	}
	entries := make(map[string]*index.Entry, len(staged.Entries))
	for _, entry := range staged.Entries {
		entries[filepath.Join(r.Dir, entry.Name)] = entry
	}
	return entries, nil
}

func (b *Base) findDeleted(dir string, staged map[string]*index.Entry) {
	f := b.folder(dir)
	if f == nil {
		return
	}
	onDisk := map[string]source.Kind{}
	entries, _ := source.Disk{}.List(dir)
	for _, entry := range entries {
		onDisk[entry.Name] = entry.Kind
	}
	for name, entry := range f.entries {
		path := filepath.Join(dir, name)
		isGone := onDisk[name] == source.Missing || onDisk[name] == source.Dir && entry.Mode != filemode.Submodule
		if entry.Mode == filemode.Dir {
			b.findDeleted(path, staged)
		} else if staged[path] == nil || isGone && !staged[path].SkipWorktree {
			b.Deleted = append(b.Deleted, path)
		}
	}
}
