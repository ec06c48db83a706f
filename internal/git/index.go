package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sort"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tglint/internal/source"
)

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

// treeHashes returns what each folder below top would be, if the index were committed. That is quicker than to read the trees.
func treeHashes(top string, staged map[string]*index.Entry) map[string]plumbing.Hash {
	trees := map[string]*object.Tree{top: {}}
	var add func(path string, entry object.TreeEntry)
	add = func(path string, entry object.TreeEntry) {
		dir, more := source.Parent(path)
		if trees[dir] == nil {
			if trees[dir] = (&object.Tree{}); more {
				add(dir, object.TreeEntry{Mode: filemode.Dir})
			}
		}
		entry.Name = filepath.Base(path)
		trees[dir].Entries = append(trees[dir].Entries, entry)
	}
	for path, entry := range staged {
		add(path, object.TreeEntry{Mode: entry.Mode, Hash: entry.Hash})
	}
	hashes := make(map[string]plumbing.Hash, len(trees))
	var hash func(dir string) plumbing.Hash
	hash = func(dir string) plumbing.Hash {
		tree, encoded := trees[dir], &plumbing.MemoryObject{}
		for i, entry := range tree.Entries {
			if below := filepath.Join(dir, entry.Name); entry.Mode == filemode.Dir && trees[below] != nil && below != dir {
				tree.Entries[i].Hash = hash(below)
			}
		}
		if sort.Sort(object.TreeEntrySorter(tree.Entries)); tree.Encode(encoded) == nil {
			hashes[dir] = encoded.Hash()
		}
		return hashes[dir]
	}
	hash(top)
	return hashes
}
