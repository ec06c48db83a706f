package lint

import (
	"cmp"
	"fmt"
	"slices"

	"tglint/internal/diff"
	"tglint/internal/simulate"
	"tglint/internal/source"
)

// Diff is what `tglint diff` shows.
type Diff struct {
	// Units holds those that differ, or may. A unit is listed once for each environment in which it does.
	Units []*diff.Unit
	// Total counts the units that were asked for.
	Total int
	// First and Second name the directories that are compared. Both are "" for a change.
	First, Second string
}

// IsOfEnvironments reports whether two directories are compared, rather than a change with its base.
func (d Diff) IsOfEnvironments() bool { return d.First != "" }

// Diff returns what the change since the base does to the selected units.
func (s *Session) Diff(r *Result) Diff {
	var d Diff
	for _, v := range r.views[:len(r.Reviews)] {
		isAskedFor := func(dir string) bool {
			return v.covers(dir) && !s.Settings.Excludes(dir) && (r.selected[dir] || s.isBelowPaths(dir))
		}
		comparison := v.compared()
		for _, pair := range comparison.Pairs {
			if isAskedFor(pair.Dir()) {
				d.Total++
			}
		}
		for _, u := range comparison.Units {
			if u.Environment = v.Name; isAskedFor(u.Dir()) {
				d.Units = append(d.Units, u)
			}
		}
	}
	slices.SortStableFunc(d.Units, func(a, b *diff.Unit) int { return cmp.Compare(a.Dir(), b.Dir()) })
	return d
}

// DiffDirs compares the units of two directories, each in the first environment that covers them.
func (s *Session) DiffDirs(r *Result, first, second string) (Diff, error) {
	var sides [2]diff.Directory
	for i, path := range []string{first, second} {
		dir := s.absolute(path)
		if r.fs.Kind(dir) == source.File {
			return Diff{}, fmt.Errorf("%s is a file, and diff compares two directories", path)
		}
		j := slices.IndexFunc(r.Units, func(u *simulate.Unit) bool { return u.IsDeployed() && source.Within(u.Dir, dir) })
		if j < 0 {
			return Diff{}, fmt.Errorf("there is no deployed unit in or below %s", path)
		}
		sides[i] = diff.Directory{Result: r.SimulationOf(r.Units[j].Dir), Dir: dir}
	}
	comparison := diff.OfEnvironments(sides[0], sides[1], func(dir string) bool { return !s.Settings.Excludes(dir) })
	return Diff{Units: comparison.Units, Total: len(comparison.Pairs), First: s.Name(sides[0].Dir), Second: s.Name(sides[1].Dir)}, nil
}

// KeepEffective leaves out the units that the diff shows to be the same.
func (s *Session) KeepEffective(r *Result, a Affected) Affected {
	mayDiffer := map[string]bool{}
	for _, u := range s.Diff(r).Units {
		mayDiffer[u.Dir()] = true
	}
	a.Units = withoutEmptyGroups(slices.DeleteFunc(a.Units, func(u AffectedUnit) bool {
		// A unit that a stack takes from a source that is not at hand was not compared.
		return !mayDiffer[u.Dir] && r.SimulationOf(u.Dir).Unit(u.Dir) != nil
	}))
	return a
}
