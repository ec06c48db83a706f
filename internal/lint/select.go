package lint

import (
	"errors"
	"fmt"
	"slices"

	"tglint/internal/simulate"
	"tglint/internal/source"
)

// ErrNoSuchPath is the error for a path that is not there, and that no unit misses.
var ErrNoSuchPath = errors.New("no such file or directory")

// selectUnits returns the units and stack files that the paths stand for.
func (s *Session) selectUnits(tree *simulate.Tree) (map[string]bool, error) {
	selected := make(map[string]bool, len(tree.Nodes))
	var readers []*simulate.Node
	for i, path := range slices.Concat(s.files, s.options.Changed) {
		path = s.fs.Target(path)
		gone, before := s.fs.Kind(path) == source.Missing, len(readers)+len(selected)
		for _, n := range tree.Nodes {
			if n.DependsOnFile(path) || gone && s.pointsAt(n, path) || s.isGeneratedAt(n, path) {
				readers = append(readers, n)
			}
		}
		for _, stack := range tree.Stacks {
			if stack.DependsOnFile(path) {
				selected[stack.Dir] = true
			}
		}
		if gone && i < len(s.files) && before == len(readers)+len(selected) {
			return nil, fmt.Errorf("%s: %w", s.Name(path), ErrNoSuchPath)
		}
	}
	if len(readers) > 0 {
		for _, n := range tree.Dependents(readers) {
			selected[n.Dir] = true
		}
	}
	for _, nodes := range [][]*simulate.Node{tree.Nodes, tree.Stacks} {
		for _, n := range nodes {
			if s.Settings.Excludes(n.Dir) {
				delete(selected, n.Dir)
			} else if s.isBelowPaths(n.Dir) {
				selected[n.Dir] = true
			}
		}
	}
	return selected, nil
}

func (s *Session) isBelowPaths(path string) bool {
	return slices.ContainsFunc(s.dirs, func(dir string) bool { return source.Within(path, dir) })
}

// pointsAt reports whether a unit names one that stood at, or below, a path that is gone.
func (s *Session) pointsAt(n *simulate.Node, gone string) bool {
	dir := simulate.UnitDir(s.fs, s.loader.Stacks(), gone)
	return slices.ContainsFunc(n.Neighbours(), func(path string) bool {
		return source.Within(path, dir) && s.fs.Kind(path) != source.Dir || path == dir
	})
}

// isGeneratedAt lets a path name a unit that exists only in memory.
func (s *Session) isGeneratedAt(n *simulate.Node, path string) bool {
	_, placed := s.loader.Stacks().PlacedBy(n.Dir)
	return placed && source.Within(s.fs.Target(n.Dir), path)
}
