package lsp

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/git"
	"tglint/internal/source"
)

// This file decides which directories are linted. A file belongs to every one of them that reads it.

// configDirs lists the directories at and below one that hold a unit or a stack.
func configDirs(dir string) []string {
	found := source.New(source.Disk{}, source.Root{Dir: dir}, nil).Discover(dir)
	return slices.Concat(found.Units, found.Stacks)
}

// openFolders starts a lint of each tree in the editor's folders, since any of them may read the first file that is opened.
func (s *server) openFolders() {
	if s.areFoldersOpen {
		return
	}
	s.areFoldersOpen = true
	for _, folder := range s.client.folders {
		dirs := configDirs(folder.dir)
		// Only a folder that is in no repository holds several trees side by side.
		if len(dirs) > 0 && source.FindRoot(folder.dir).IsRepository {
			dirs = []string{folder.dir}
		}
		for _, dir := range dirs {
			s.workspaceAt(s.topOf(dir))
		}
	}
}

// topOf returns where a lint of a directory starts: at the innermost folder around it, or else at its own repository.
// A submodule counts as part of the repository around it.
func (s *server) topOf(dir string) string {
	root, top := source.FindRoot(dir), ""
	for _, folder := range s.client.folders {
		if !source.Within(dir, folder.dir) || len(folder.dir) < len(top) {
			continue
		}
		if !root.IsRepository || source.Within(folder.dir, root.Dir) || git.IsInSubmodule(source.FindRoot(folder.dir).Dir, dir) {
			top = folder.dir
		}
	}
	return cmp.Or(top, root.Dir)
}

func (s *server) workspaceAt(dir string) *workspace {
	if s.workspaces[dir] == nil {
		isInFolder := slices.ContainsFunc(s.client.folders, func(f folder) bool { return source.Within(dir, f.dir) })
		s.workspaces[dir] = &workspace{dir: dir, root: source.FindRoot(dir).Dir, isInFolder: isInFolder}
		s.open(s.workspaces[dir])
	}
	return s.workspaces[dir]
}

// workspaceFor returns the tree that speaks for a file. It starts a lint outside the editor's folders only if no tree knows the file.
func (s *server) workspaceFor(path string) *workspace {
	s.openFolders()
	top := s.topOf(filepath.Dir(path))
	isFolder := slices.ContainsFunc(s.client.folders, func(f folder) bool { return f.dir == top })
	if s.workspaces[top] != nil || isFolder {
		return s.workspaceAt(top)
	}
	for _, w := range s.trees() {
		if w.root == top || git.IsInSubmodule(w.root, path) {
			return w
		}
	}
	for _, w := range s.trees() {
		if w.readsIn(filepath.Dir(path)) {
			return w
		}
	}
	return s.workspaceAt(top)
}

// readsIn reports whether the tree reads a file in a directory that holds none of its units.
func (w *workspace) readsIn(dir string) bool {
	result := w.current(context.Background())
	if result == nil || result.Simulation.Unit(dir) != nil {
		return false
	}
	for _, u := range result.Simulation.Units {
		if slices.ContainsFunc(u.Sources, func(path string) bool { return filepath.Dir(path) == dir }) {
			return true
		}
	}
	return false
}

// trees lists the workspaces, an inner one before the one around it.
func (s *server) trees() []*workspace {
	return slices.SortedFunc(maps.Values(s.workspaces), func(a, b *workspace) int {
		return cmp.Or(len(b.dir)-len(a.dir), cmp.Compare(a.dir, b.dir))
	})
}

// isInInnerTree reports whether a directory is also part of a tree within this one, which knows its settings and its repository better.
func (s *server) isInInnerTree(w *workspace, dir string) bool {
	for _, inner := range s.workspaces {
		if inner != w && source.Within(inner.dir, w.dir) && source.Within(dir, inner.dir) {
			return true
		}
	}
	return false
}

// closeIdleTrees ends the lint of each tree outside the editor's folders that has no open file.
func (s *server) closeIdleTrees() {
	isInUse := map[*workspace]bool{}
	for _, doc := range s.documents {
		isInUse[doc.workspace] = true
	}
	for dir, w := range s.workspaces {
		if !w.isInFolder && !isInUse[w] && len(s.client.folders) > 0 {
			delete(s.workspaces, dir)
			s.owesDiagnostics = true
		}
	}
}
