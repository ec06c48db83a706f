package simulate

import "tglint/internal/limit"

// spend does some work for each of some units, until the budget of the simulation is spent.
// Past it, Refusal is set, and the rest is left undone.
func (r *Result) spend(units []*Unit, work func(*Unit) limit.Cost) {
	if r.budget == nil {
		r.budget = limit.NewBudget(r.Files.Root().Relative, r.CountUnits())
	}
	if r.Refusal == nil {
		r.Refusal = r.budget.Spend(len(units), func(i int) string { return units[i].Dir }, func(i int) limit.Cost { return work(units[i]) })
	}
}

// simulateLevel takes units that need none of each other's outputs.
func (r *Result) simulateLevel(level []*Unit, earlier *Result) {
	r.spend(level, func(u *Unit) limit.Cost {
		r.simulateUnit(u, earlier.counterpart(u))
		return u.outcome.cost
	})
	for _, u := range level {
		if u.outcome == nil {
			u.outcome = newOutcome(u)
		}
		u.modules = u.outcome.modules
	}
}

// findAllEffects takes the units that have hidden reads.
func (r *Result) findAllEffects(readers []*Unit, earlier *Result) {
	r.spend(readers, func(u *Unit) (cost limit.Cost) {
		r.findEffects(u, earlier.counterpart(u))
		for _, effect := range u.effects {
			cost = cost.Plus(effect.cost)
		}
		return cost
	})
	for _, u := range readers {
		for _, h := range u.HiddenReads {
			if h.Effect == nil {
				h.Effect = &Effect{}
			}
		}
	}
}

func (o *outcome) charge(cost limit.Cost) {
	if cost.Own > 0 || len(cost.Shared) > 0 {
		o.cost = o.cost.Plus(cost)
	}
}

// SimulationCost is what the unit has been charged since it was loaded.
func (u *Unit) SimulationCost() (cost limit.Cost) {
	if u.outcome != nil {
		cost = u.outcome.cost
	}
	for _, effect := range u.effects {
		cost = cost.Plus(effect.cost)
	}
	return cost
}
