// Package git reads the revisions, the index and the settings of a checkout, without running git.
// It answers every question about a checkout: what it ignores, what it leaves out, and how it differs from a commit.
package git

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"tglint/internal/limit"
	"tglint/internal/source"
)

// Repository is a checkout of any kind: a clone, a linked work tree or a submodule.
type Repository struct {
	layout
	settings config
	// mu guards objects, since go-git's storage is not safe for concurrent use.
	mu      sync.Mutex
	objects objects
}

// Open opens the checkout whose top is dir, or the bare repository there. It does not read the user's settings.
func Open(dir string) (*Repository, error) {
	return OpenCheckout(dir, func(string) string { return "" })
}

// OpenCheckout is Open with the user's settings, which the environment leads to.
func OpenCheckout(dir string, getenv func(name string) string) (*Repository, error) {
	r := &Repository{layout: findLayout(dir, readFromDisk, getenv)}
	if !isCheckout(dir) {
		r.gitDir, r.commonDir = dir, dir
	}
	if (source.Disk{}).Stat(source.Canonical(r.commonDir)).Kind != source.Dir {
		return nil, fmt.Errorf("%s is no git directory", source.Relative(dir, r.commonDir))
	}
	var err error
	if r.settings, err = r.readConfig(); err != nil {
		return nil, fmt.Errorf("git's config cannot be read: %w", err)
	}
	if err := checkFormat(r.settings); err != nil {
		return nil, err
	}
	r.objects.Storage = newStorage(dotgit.NewRepositoryFilesystem(osfs.New(r.gitDir), osfs.New(r.commonDir)))
	for _, alternate := range alternatesOf(r.File("objects")) {
		r.objects.alternates = append(r.objects.alternates, newStorage(osfs.New(filepath.Dir(alternate))))
	}
	return r, nil
}

func isCheckout(dir string) bool {
	return source.Disk{}.Stat(filepath.Join(dir, ".git")).Kind != source.Missing
}

func newStorage(gitDir billy.Filesystem) *filesystem.Storage {
	options := filesystem.Options{LargeObjectThreshold: limit.DataBytes}
	return filesystem.NewStorageWithOptions(withRenamedPacks(gitDir), cache.NewObjectLRUDefault(), options)
}

// checkFormat refuses what go-git would take for a repository without commits.
func checkFormat(settings config) error {
	if format := settings.get("extensions.objectformat"); format != "" && format != "sha1" {
		return fmt.Errorf("the repository's object format is %s", format)
	}
	if format := settings.get("extensions.refstorage"); format != "" && format != "files" {
		return fmt.Errorf("the repository's ref format is %s", format)
	}
	return nil
}

// alternatesOf lists the object directories that one borrows from, however indirectly.
// go-git follows none that lies outside the repository.
func alternatesOf(objectDir string) []string {
	dirs := []string{source.Canonical(objectDir)}
	for i := 0; i < len(dirs); i++ {
		content, _ := source.ReadFile(filepath.Join(dirs[i], "info", "alternates"))
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			if dir := source.Canonical(source.Join(dirs[i], line)); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs[1:]
}

// objects is a repository's storage, with the objects that it borrows.
type objects struct {
	*filesystem.Storage
	alternates []*filesystem.Storage
}

func (o objects) EncodedObject(kind plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	found, err := o.Storage.EncodedObject(kind, hash)
	// After a fetch, git may repack in the background.
	if errors.Is(err, dotgit.ErrPackfileNotFound) {
		o.Reindex()
		found, err = o.Storage.EncodedObject(kind, hash)
	}
	for i := 0; i < len(o.alternates) && errors.Is(err, plumbing.ErrObjectNotFound); i++ {
		found, err = o.alternates[i].EncodedObject(kind, hash)
	}
	return found, err
}
