package lint

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// Coverage is how much of the selected units was checked. A unit counts once in each environment that covers it.
type Coverage struct {
	Reads, Checked int
	// Obstacles are why the other reads were not, the costliest first.
	Obstacles []Obstacle
	// IncompleteStacks counts the stacks of which some units are missing, and RemoteStacks those that a fetch would complete.
	IncompleteStacks, RemoteStacks int
}

// Obstacle is one cause of unchecked reads.
type Obstacle struct {
	simulate.Obstacle
	Reads int
}

// Coverage counts the reads of outputs that were compared with what their producers declare.
func (r *Result) Coverage() (c Coverage) {
	obstacles := map[simulate.Obstacle]int{}
	for _, part := range r.ByEnvironment() {
		for _, u := range part.Units {
			own := part.Simulation.CoverageOf(u)
			c.Reads, c.Checked = c.Reads+own.Reads, c.Checked+own.Checked
			for obstacle, reads := range own.Obstacles {
				obstacles[obstacle] += reads
			}
		}
		c.countStacks(part)
	}
	for obstacle, reads := range obstacles {
		c.Obstacles = append(c.Obstacles, Obstacle{obstacle, reads})
	}
	slices.SortFunc(c.Obstacles, func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(b.Reads, a.Reads), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Subject, b.Subject))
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
