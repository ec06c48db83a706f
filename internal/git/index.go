package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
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

func (r *Repository) indexFile() string { return filepath.Join(r.gitDir, "index") }

// readIndex returns the entries by absolute path. To git, an index that is not there is empty.
// A sparse index has one entry for a whole folder. That is kept only where base, which may be nil, has the same folder.
func (r *Repository) readIndex(path string, base *Tree) (map[string]*index.Entry, error) {
	entries, link, err := decodeIndex(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if link != nil {
		entries, err = r.joinSplitIndex(entries, link)
	}
	if err != nil {
		return nil, err
	}
	staged := make(map[string]*index.Entry, len(entries))
	for i := 0; i < len(entries); i++ {
		entry, path := entries[i], filepath.Join(r.Dir, entries[i].Name)
		if entry.Mode != filemode.Dir || base != nil && base.has(path, entry.Hash) && (source.Disk{}).Stat(path).Kind == source.Missing {
			staged[path] = entry
			continue
		}
		f, err := r.folder(entry.Hash, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		for name, below := range f.entries {
			entries = append(entries, &index.Entry{Name: filepath.Join(entry.Name, name), Mode: below.Mode, Hash: below.Hash, SkipWorktree: true})
		}
	}
	return staged, nil
}

// decodeIndex returns the entries of one file. If it is a split index, link holds its extension of that name.
func decodeIndex(path string) (entries []*index.Entry, link []byte, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	// The decoder adds no buffer to a buffered reader, so these two show where it has stopped.
	unread := bytes.NewReader(content)
	buffered := bufio.NewReader(unread)
	var decoded index.Index
	err = index.NewDecoder(buffered).Decode(&decoded)
	switch {
	case errors.Is(err, index.ErrInvalidChecksum) && bytes.HasSuffix(content, plumbing.ZeroHash[:]):
		return decoded.Entries, nil, nil // index.skipHash writes no checksum.
	case !errors.Is(err, index.ErrUnknownExtension):
		return decoded.Entries, nil, err
	}
	// It has read all entries, and then the name and the size of the extension, of four bytes each.
	stop := len(content) - unread.Len() - buffered.Buffered()
	switch name := string(content[stop-8 : stop-4]); name {
	case "sdir":
		return decoded.Entries, nil, nil
	case "link":
		return decoded.Entries, content[stop:], nil
	default:
		return nil, nil, fmt.Errorf("it has the extension %q, which tglint does not know", name)
	}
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
