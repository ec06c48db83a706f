package lint

import (
	"cmp"
	"maps"
	"slices"

	"tglint/internal/graph"
	"tglint/internal/simulate"
)

// Affected is what a change calls for. Directories are absolute.
type Affected struct {
	// Units are in apply order.
	Units []AffectedUnit
	// Removed lists the units that are no longer deployed where they were.
	Removed []string
}

// AffectedUnit is a unit that a change touches, or one that needs such a unit.
type AffectedUnit struct {
	Dir string
	// Group starts at 1. The units of one group can be applied together.
	Group   int
	Reasons []string
	// IsTouched is set if the change bears on the unit itself, and IsExcluded if `run --all` leaves it out.
	IsTouched, IsExcluded bool
	// Needs holds its affected producers, and whether Terragrunt waits for each.
	Needs map[string]bool
}

func (u *AffectedUnit) because(reasons ...string) {
	for _, reason := range reasons {
		if !slices.Contains(u.Reasons, reason) {
			u.Reasons = append(u.Reasons, reason)
		}
	}
}

// Affected works out what the change since the base, and one to some files, bear on in any environment.
// With no files it keeps to the selected units.
func (s *Session) Affected(r *Result, files []string) Affected {
	isAskedFor := func(dir string) bool {
		return !s.Settings.Excludes(dir) && (len(files) > 0 || r.selected[dir] || s.isBelowPaths(dir))
	}
	units, removed := map[string]*AffectedUnit{}, map[string]bool{}
	for i, v := range r.views {
		var review *simulate.Review
		if r.Reviews != nil {
			review = r.Reviews[i]
		}
		change := s.newTreeChange(v, review, files)
		s.addAffected(units, v, change.touched())
		for _, dir := range change.removed {
			if v.covers(dir) && isAskedFor(dir) {
				removed[dir] = true
			}
		}
	}
	ordered := slices.DeleteFunc(inApplyOrder(units), func(u AffectedUnit) bool { return !isAskedFor(u.Dir) })
	return Affected{Units: withoutEmptyGroups(ordered), Removed: slices.Sorted(maps.Keys(removed))}
}

// addAffected adds the touched units of one environment, and all that need them.
func (s *Session) addAffected(units map[string]*AffectedUnit, v *view, touched map[string][]string) {
	edges := slices.DeleteFunc(v.simulation.Edges(), func(e simulate.Edge) bool {
		return !v.simulation.Units[e.From.Index].IsDeployed() || e.From.Dir == e.ToDir
	})
	reached := withConsumers(slices.Collect(maps.Keys(touched)), edges)
	for dir := range reached {
		if !v.covers(dir) {
			continue
		}
		known := v.simulation.Unit(dir)
		u := cmp.Or(units[dir], &AffectedUnit{Dir: dir, Needs: map[string]bool{}, IsExcluded: true})
		u.IsExcluded = u.IsExcluded && known != nil && known.Excluded != nil
		u.IsTouched = u.IsTouched || len(touched[dir]) > 0
		u.because(touched[dir]...)
		units[dir] = u
	}
	for _, e := range edges {
		if !reached[e.ToDir] || !v.covers(e.From.Dir) {
			continue
		}
		u := units[e.From.Dir]
		if u.Needs[e.ToDir] = u.Needs[e.ToDir] || e.Orders; e.Orders {
			u.because("depends on " + s.Name(e.ToDir))
		} else {
			u.because("reads " + s.Name(e.ToDir) + " through " + string(e.Kind))
		}
	}
}

func withConsumers(dirs []string, edges []simulate.Edge) map[string]bool {
	consumers, reached := map[string][]string{}, map[string]bool{}
	for _, e := range edges {
		consumers[e.ToDir] = append(consumers[e.ToDir], e.From.Dir)
	}
	for i := 0; i < len(dirs); i++ {
		if !reached[dirs[i]] {
			reached[dirs[i]], dirs = true, append(dirs, consumers[dirs[i]]...)
		}
	}
	return reached
}

// inApplyOrder puts each unit in a group after its producers. On a cycle, hidden reads give way to
// the edges that Terragrunt waits on, and units that still wait for each other share a group.
func inApplyOrder(units map[string]*AffectedUnit) []AffectedUnit {
	dirs := slices.Sorted(maps.Keys(units))
	graphOf := func(keeps func(consumer, producer int, waits bool) bool) *graph.Graph {
		g := graph.New(len(dirs))
		for consumer, dir := range dirs {
			for needed, waits := range units[dir].Needs {
				if producer, found := slices.BinarySearch(dirs, needed); found && keeps(consumer, producer, waits) {
					g.Add(consumer, producer)
				}
			}
		}
		return g
	}
	tangles := graphOf(func(int, int, bool) bool { return true }).Components()
	order := graphOf(func(consumer, producer int, waits bool) bool { return waits || tangles[consumer] != tangles[producer] })
	sizes := map[int]int{}
	for _, tangle := range tangles {
		sizes[tangle]++
	}
	ordered := make([]AffectedUnit, len(dirs))
	for i, level := range order.Levels() {
		u := units[dirs[i]]
		if u.Group = level + 1; sizes[tangles[i]] > 1 {
			u.because("is on a cycle")
		}
		if u.IsExcluded {
			u.because("is excluded from run --all")
		}
		ordered[i] = *u
	}
	slices.SortStableFunc(ordered, func(a, b AffectedUnit) int { return cmp.Compare(a.Group, b.Group) })
	return ordered
}

func withoutEmptyGroups(units []AffectedUnit) []AffectedUnit {
	group, last := 0, 0
	for i := range units {
		if units[i].Group != last {
			group, last = group+1, units[i].Group
		}
		units[i].Group = group
	}
	return units
}
