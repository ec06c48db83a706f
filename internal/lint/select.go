package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/simulate"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// ErrNoSuchPath is the error for a path that is not there, and that no unit misses.
var ErrNoSuchPath = errors.New("no such file or directory")

// selection holds the directories whose findings are reported.
type selection map[string]bool

// dirs lists all that can be selected: the units, the stacks, the directories that cannot be read, and the units that a change removes.
func (a *analysis) dirs() []string {
	dirs := make([]string, 0, len(a.views[0].Units)+len(a.views[0].LeftOut))
	for _, v := range a.views {
		dirs = append(dirs, v.Unreadable...)
		for _, u := range slices.Concat(v.Units, v.Stacks) {
			dirs = append(dirs, u.Dir)
		}
		for _, outline := range v.LeftOut {
			dirs = append(dirs, outline.Dir)
		}
	}
	for _, review := range a.reviews {
		for _, removed := range review.Removed {
			dirs = append(dirs, removed.Dir)
		}
	}
	return dirs
}

// selectPaths returns what the directories and files of the command line stand for.
func (s *Session) selectPaths(a *analysis) (selection, error) {
	selected := make(selection, len(a.views[0].Units))
	for _, dir := range a.dirs() {
		if s.isBelowPaths(dir) {
			selected[dir] = true
		}
	}
	for _, dir := range s.dirs {
		if !s.options.Watch && !selected.hasBelow(dir) && !mayHoldUnits(a.Files, dir) && !s.holdsUnreachedModule(a, dir) {
			return nil, fmt.Errorf("there is no %s in or below %s", terragrunt.UnitFile, s.Name(dir))
		}
	}
	for _, path := range s.files {
		if a.Files.Kind(path) == source.Missing && !(selection{}).addReaders(a, []string{path}) && !s.selectModulesReading(a, []string{path}, selected) {
			return nil, fmt.Errorf("%s: %w", s.Name(path), ErrNoSuchPath)
		}
	}
	selected.addReaders(a, s.files)
	s.selectModules(a, selected, s.isBelowPaths)
	s.selectModulesReading(a, s.files, selected)
	return selected, nil
}

func (s *Session) isBelowPaths(path string) bool {
	return slices.ContainsFunc(s.dirs, func(dir string) bool { return source.Within(path, dir) })
}

// mayHoldUnits tells a directory whose units are excluded or left over from one that was named by mistake.
func mayHoldUnits(files *source.Snapshot, dir string) bool {
	found := files.Discover(dir)
	return len(found.Units)+len(found.Stacks)+len(found.Unreadable) > 0 || strings.Contains(dir, terragrunt.StackDir)
}

func (selected selection) hasBelow(dir string) bool {
	for path := range selected {
		if source.Within(path, dir) {
			return true
		}
	}
	return false
}

func (selected selection) addAll(a *analysis) {
	for _, dir := range a.dirs() {
		selected[dir] = true
	}
}

func (selected selection) hasAll(a *analysis) bool {
	return !slices.ContainsFunc(a.dirs(), func(dir string) bool { return !selected[dir] })
}

// addReaders adds the units and stacks that depend on some paths, and the dependents of those. It reports whether there are any.
func (selected selection) addReaders(a *analysis, paths []string) (found bool) {
	for _, v := range a.views {
		found = len(paths) > 0 && selected.addReadersIn(v, paths) || found
	}
	return found
}

func (selected selection) addReadersIn(v *view, paths []string) (found bool) {
	change, gone := v.Files.ChangeAt(paths...), v.Files.ChangeAt(goneUnitDirs(v, paths)...)
	var readers []*simulate.Unit
	for _, n := range v.simulation.Units {
		if n.IsTouched(change.Touches) || pointsInto(n.Unit.Unit, gone) {
			readers = append(readers, n)
		}
	}
	if found = len(readers) > 0; found {
		for _, n := range v.simulation.Dependents(readers) {
			selected[n.Dir] = true
		}
	}
	for _, stack := range v.Stacks {
		if change.Touches(stack.ReadSet) {
			selected[stack.Dir], found = true, true
		}
	}
	return found
}

// goneUnitDirs lists where units may have stood, going by the paths that are missing.
func goneUnitDirs(v *view, paths []string) (dirs []string) {
	for _, path := range paths {
		if v.Files.Kind(path) == source.Missing {
			dirs = append(dirs, v.Loader.UnitDir(path))
		}
	}
	return dirs
}

func pointsInto(u *tgconfig.Unit, gone *source.Change) bool {
	return !gone.IsEmpty() && slices.ContainsFunc(u.Neighbours(), gone.Covers)
}
