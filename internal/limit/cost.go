package limit

import (
	"cmp"
	"slices"
)

// Cost is the work that a unit took, in steps. It does not depend on which unit came first.
type Cost struct {
	Own    int
	Shared []SharedWork
}

// SharedWork is work that is done once for all units that need it, and so counts once.
type SharedWork struct {
	// Path is the file or directory to blame, and Kind tells apart the pieces of work on it.
	Path, Kind string
	Steps      int
}

func (c Cost) counted() int { return max(0, c.Own-FreeSteps) }

// Total is what the unit would take by itself. A tree whose totals stay within its StepsOfRun is never refused.
func (c Cost) Total() int {
	total := c.counted()
	for _, work := range c.Shared {
		total += work.Steps
	}
	return total
}

// Plus returns the cost of both.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Own + other.Own, Distinct(slices.Concat(c.Shared, other.Shared))}
}

// Distinct sorts some work in place, and drops what is repeated.
func Distinct(work []SharedWork) []SharedWork {
	slices.SortFunc(work, func(a, b SharedWork) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Steps, b.Steps))
	})
	return slices.Compact(work)
}
