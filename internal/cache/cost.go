package cache

import "tglint/internal/limit"

// Cost is what a unit took in one environment. Shared work goes by a digest of its name.
type Cost struct {
	Environment      string
	Load, Simulation limit.Cost
	// AddsToBudget is unset for a stack, and for a unit that is found only after others are loaded.
	AddsToBudget bool
}

// FitsBudget reports whether a run on some units in an environment would stay within its budget.
func FitsBudget(units []*Unit, environment string) bool {
	loads, simulations, count := make([]limit.Cost, 0, len(units)), make([]limit.Cost, 0, len(units)), 0
	for _, u := range units {
		for _, cost := range u.Costs {
			if cost.Environment != environment {
				continue
			}
			if loads, simulations = append(loads, cost.Load), append(simulations, cost.Simulation); cost.AddsToBudget {
				count++
			}
		}
	}
	return limit.Fits(count, loads) && limit.Fits(count, simulations)
}
