package lint

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// Coverage is how much of the selected units was checked.
type Coverage struct {
	// Reads counts the reads of outputs, once in each environment, and Checked those that were compared with what their producers declare.
	Reads, Checked int
	// Modules counts the deployed units, and ModulesChecked those whose module was read in full in each environment.
	Modules, ModulesChecked int
	// UnfetchedCalls counts the units whose module calls a remote one that is not in the cache.
	UnfetchedCalls int
	// Obstacles are why the other reads and modules were not checked, the costliest first.
	Obstacles []Obstacle
	// IncompleteStacks counts the stacks of which some units are missing, and RemoteStacks those that a fetch would complete.
	IncompleteStacks, RemoteStacks int
}

// Obstacle is one cause, with the reads and modules that it keeps from being checked.
type Obstacle struct {
	simulate.Obstacle
	Reads, Modules int
}

// Coverage counts what was checked, and what was not.
func (r *Result) Coverage() (c Coverage) {
	costs := map[simulate.Obstacle]*Obstacle{}
	costOf := func(cause simulate.Obstacle) *Obstacle {
		if costs[cause] == nil {
			costs[cause] = &Obstacle{Obstacle: cause}
		}
		return costs[cause]
	}
	deployed, unchecked, callers := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, part := range r.ByEnvironment() {
		for _, u := range part.Units {
			if !u.IsDeployed() {
				continue
			}
			own := part.Simulation.CoverageOf(u)
			c.Reads, c.Checked, deployed[u.Dir] = c.Reads+own.Reads, c.Checked+own.Checked, true
			for cause, reads := range own.Obstacles {
				costOf(cause).Reads += reads
			}
			if !u.IsModuleChecked() && !unchecked[u.Dir] {
				unchecked[u.Dir] = true
				costOf(u.ModuleObstacle()).Modules++
			}
			if u.CallsUnfetchedModule() {
				callers[u.Dir] = true
			}
		}
		c.countStacks(part)
	}
	c.Modules, c.ModulesChecked, c.UnfetchedCalls = len(deployed), len(deployed)-len(unchecked), len(callers)
	for _, cost := range costs {
		c.Obstacles = append(c.Obstacles, *cost)
	}
	slices.SortFunc(c.Obstacles, func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(b.Reads+b.Modules, a.Reads+a.Modules), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Subject, b.Subject))
	})
	return c
}

func (c *Coverage) countStacks(r *Result) {
	stacks := r.Simulation.Loader.Stacks()
	for _, stack := range r.Simulation.Stacks {
		lacksMember := slices.ContainsFunc(stacks.Members[stack.Dir], func(m tgconfig.Member) bool { return !m.Expanded })
		if !r.selected[stack.Dir] || !stack.IsDeployed() || !lacksMember && stacks.KnowsAllMembers(stack.Dir) {
			continue
		}
		c.IncompleteStacks++
		if slices.ContainsFunc(stack.Undecided, func(open diag.Undecided) bool { return open.Reason == diag.RemoteStack }) {
			c.RemoteStacks++
		}
	}
}

// Reaches reports whether no stack lacks units, and at least a percentage of the reads was checked.
func (c Coverage) Reaches(percentage float64) bool {
	return c.IncompleteStacks == 0 && 100*float64(c.Checked) >= percentage*float64(c.Reads)
}

// IsNil reports whether there was something to check, and none of it was.
func (c Coverage) IsNil() bool { return c.Checked == 0 && c.Reads+c.IncompleteStacks > 0 }

// AllUndecided joins what is undecided in each environment.
func (r *Result) AllUndecided() (all []diag.Undecided) {
	for _, part := range r.ByEnvironment() {
		all = append(all, part.Undecided()...)
	}
	compare := func(a, b diag.Undecided) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(all, compare)
	joined := all[:0]
	for _, open := range all {
		if last := len(joined) - 1; last >= 0 && compare(joined[last], open) == 0 {
			joined[last].Units = slices.Compact(slices.Sorted(slices.Values(append(joined[last].Units, open.Units...))))
		} else {
			joined = append(joined, open)
		}
	}
	return joined
}
