// Package githead finds the files that have been deleted since the last commit, without running git.
package githead

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"tglint/internal/source"
)

// Deleted lists the files that HEAD holds and the work tree at root lacks.
func Deleted(root string) ([]string, error) {
	gitDir := pointedAt(root, ".git", "gitdir:")
	files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), nil)
	if common := pointedAt(gitDir, "commondir", ""); common != filepath.Join(gitDir, "commondir") {
		files = dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(common))
	}
	w := walker{store: filesystem.NewStorage(files, cache.NewObjectLRUDefault())}
	head, err := storer.ResolveReference(w.store, plumbing.HEAD)
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return nil, nil // Nothing is committed yet.
	} else if err != nil {
		return nil, err
	}
	commit, err := w.read(head.Hash())
	if err != nil {
		return nil, err
	}
	tree, _, _ := strings.Cut(strings.TrimPrefix(string(commit), "tree "), "\n")
	err = w.walk(root, plumbing.NewHash(tree))
	return w.deleted, err
}

// pointedAt follows a file that holds a path, as in linked work trees and submodules.
func pointedAt(dir, name, prefix string) string {
	content, err := source.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return filepath.Join(dir, name)
	}
	return source.Join(dir, strings.TrimSpace(strings.TrimPrefix(string(content), prefix)))
}

type walker struct {
	store   *filesystem.Storage
	deleted []string
}

func (w *walker) read(hash plumbing.Hash) ([]byte, error) {
	object, err := w.store.EncodedObject(plumbing.AnyObject, hash)
	if err != nil {
		return nil, err
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(reader)
	return content, errors.Join(err, reader.Close())
}

// walk reads a tree object, whose entries are "MODE NAME\x00HASH".
func (w *walker) walk(dir string, hash plumbing.Hash) error {
	tree, err := w.read(hash)
	present := map[string]bool{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	for err == nil && len(tree) > 0 {
		head, rest, _ := bytes.Cut(tree, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		var child plumbing.Hash
		if copy(child[:], rest) < len(child) {
			return fmt.Errorf("tree %s is cut short", hash)
		}
		if tree = rest[len(child):]; mode == "40000" {
			err = w.walk(filepath.Join(dir, name), child)
		} else if !present[name] {
			w.deleted = append(w.deleted, filepath.Join(dir, name))
		}
	}
	return err
}
