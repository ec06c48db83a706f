package testtree

import (
	"io"
	"os"
	"path/filepath"
	"sort"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"tglint/internal/source"
)

// Commit stages and commits all that a repository holds to the branch main, without git. It returns the hash.
func Commit(t testing.TB, dir string) string {
	t.Helper()
	const branch = plumbing.ReferenceName("refs/heads/main")
	c := &committer{t: t, root: dir, storage: filesystem.NewStorage(osfs.New(filepath.Join(dir, ".git")), cache.NewObjectLRUDefault())}
	author := object.Signature{Name: "test", Email: "test@example.com"}
	commit := &object.Commit{Author: author, Committer: author, Message: "test\n", TreeHash: c.tree(dir)}
	if parent, err := c.storage.Reference(branch); err == nil {
		commit.ParentHashes = []plumbing.Hash{parent.Hash()}
	}
	hash := c.store(commit.Encode)
	Must(t, c.storage.SetIndex(&index.Index{Version: 2, Entries: c.staged}))
	Must(t, c.storage.SetReference(plumbing.NewHashReference(branch, hash)))
	Must(t, c.storage.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, branch)))
	return hash.String()
}

type committer struct {
	t       testing.TB
	root    string
	storage *filesystem.Storage
	staged  []*index.Entry
}

func (c *committer) store(encode func(plumbing.EncodedObject) error) plumbing.Hash {
	encoded := c.storage.NewEncodedObject()
	Must(c.t, encode(encoded))
	hash, err := c.storage.SetEncodedObject(encoded)
	Must(c.t, err)
	return hash
}

func (c *committer) tree(dir string) plumbing.Hash {
	entries, err := os.ReadDir(dir)
	Must(c.t, err)
	tree := &object.Tree{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch link, _ := os.Readlink(path); {
		case entry.Name() == ".git":
		case entry.IsDir():
			tree.Entries = append(tree.Entries, object.TreeEntry{Name: entry.Name(), Mode: filemode.Dir, Hash: c.tree(path)})
		case link != "":
			tree.Entries = append(tree.Entries, c.stage(path, filemode.Symlink, link))
		default:
			tree.Entries = append(tree.Entries, c.stage(path, filemode.Regular, Read(c.t, path)))
		}
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	return c.store(tree.Encode)
}

func (c *committer) stage(path string, mode filemode.FileMode, content string) object.TreeEntry {
	hash := c.store(func(blob plumbing.EncodedObject) error {
		blob.SetType(plumbing.BlobObject)
		writer, err := blob.Writer()
		if err == nil {
			_, err = io.WriteString(writer, content)
		}
		return err
	})
	c.staged = append(c.staged, &index.Entry{Name: source.Relative(c.root, path), Mode: mode, Hash: hash})
	return object.TreeEntry{Name: filepath.Base(path), Mode: mode, Hash: hash}
}
