package lint

import (
	"fmt"
	"strconv"

	"tglint/internal/cache"
	"tglint/internal/limit"
	"tglint/internal/simulate"
)

// costOf returns what a unit took, as the index keeps it.
func (v *view) costOf(u *simulate.Unit) cache.Cost {
	return cache.Cost{
		Environment: v.Name, Load: nameless(u.Cost), Simulation: nameless(u.SimulationCost()),
		AddsToBudget: !u.IsStack && !v.simulation.IsOnlyFollowed(u.Unit),
	}
}

// nameless keeps out of the index the paths of shared work, which may hold a variable's value.
func nameless(cost limit.Cost) limit.Cost {
	kept := limit.Cost{Own: cost.Own}
	for _, work := range cost.Shared {
		name := digest(fmt.Appendf(nil, "%q %q", work.Path, work.Kind))
		kept.Shared = append(kept.Shared, limit.SharedWork{Path: strconv.FormatUint(name, 36), Steps: work.Steps})
	}
	return kept
}
