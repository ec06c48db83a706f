// Package git reads revisions and the index of a checkout, without running git.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"tglint/internal/limit"
	"tglint/internal/source"
)

// Repository is a checkout of any kind: a clone, a linked work tree or a submodule.
type Repository struct {
	// Dir is the top of the work tree.
	Dir string
	// gitDir is the work tree's own, and commonDir the one that it shares with the others.
	gitDir, commonDir string
	// mu guards objects, since go-git's storage is not safe for concurrent use.
	mu      sync.Mutex
	objects objects
}

// Open opens the checkout whose top is dir, or the bare repository there.
func Open(dir string) (*Repository, error) {
	gitDir := filepath.Join(dir, ".git")
	if (source.Disk{}).Stat(gitDir).Kind == source.Missing {
		gitDir = dir
	}
	gitDir = pointedAt(dir, gitDir, "gitdir:", gitDir)
	common := pointedAt(gitDir, filepath.Join(gitDir, "commondir"), "", gitDir)
	if (source.Disk{}).Stat(source.Canonical(common)).Kind != source.Dir {
		return nil, fmt.Errorf("%s is no git directory", source.Relative(dir, common))
	}
	if err := checkFormat(common); err != nil {
		return nil, err
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(common))
	r := &Repository{Dir: dir, gitDir: gitDir, commonDir: common}
	r.objects.Storage = filesystem.NewStorageWithOptions(files, cache.NewObjectLRUDefault(), storageOptions)
	for _, alternate := range alternatesOf(filepath.Join(common, "objects")) {
		storage := filesystem.NewStorageWithOptions(osfs.New(filepath.Dir(alternate)), cache.NewObjectLRUDefault(), storageOptions)
		r.objects.alternates = append(r.objects.alternates, storage)
	}
	return r, nil
}

var storageOptions = filesystem.Options{LargeObjectThreshold: limit.DataBytes}

// pointedAt follows a file that holds a path, as linked work trees and submodules have.
func pointedAt(dir, file, prefix, otherwise string) string {
	content, err := source.ReadFile(file)
	if err != nil {
		return otherwise
	}
	return source.Canonical(source.Join(dir, strings.TrimSpace(strings.TrimPrefix(string(content), prefix))))
}

func readConfig(path string) (*config.Config, error) {
	settings := config.New()
	content, err := source.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	return settings, errors.Join(err, config.NewDecoder(bytes.NewReader(content)).Decode(settings))
}

// checkFormat refuses what go-git would take for a repository without commits.
func checkFormat(gitDir string) error {
	settings, err := readConfig(filepath.Join(gitDir, "config"))
	if err != nil {
		return fmt.Errorf("git's config cannot be read: %w", err)
	}
	extensions := settings.Section("extensions")
	if format := extensions.Option("objectformat"); format != "" && format != "sha1" {
		return fmt.Errorf("the repository's object format is %s", format)
	}
	if format := extensions.Option("refstorage"); format != "" && format != "files" {
		return fmt.Errorf("the repository's ref format is %s", format)
	}
	return nil
}

// IsInSubmodule reports whether a path lies in a submodule of the checkout at dir.
func IsInSubmodule(dir, path string) bool {
	content, _ := source.ReadFile(filepath.Join(dir, ".gitmodules"))
	return slices.ContainsFunc(SubmodulePaths(content), func(module string) bool { return source.Within(path, filepath.Join(dir, module)) })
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
	for i := 0; i < len(o.alternates) && errors.Is(err, plumbing.ErrObjectNotFound); i++ {
		found, err = o.alternates[i].EncodedObject(kind, hash)
	}
	return found, err
}
