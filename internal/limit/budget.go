package limit

import (
	"maps"
	"sync"
)

// StepsOfRun is the number of steps that a tree of some units may take to load, and again to simulate.
func StepsOfRun(units int) int { return RunSteps + units*RunStepsPerUnit }

// Budget counts the steps of one pass over a tree, so that work which stays under each unit's limits cannot add up
// without bound. It is not safe for concurrent use.
type Budget struct {
	name  func(path string) string
	units int
	tally
	// charges holds the larger parts of the tally.
	charges []charge
}

type charge struct {
	path  string
	steps int
}

type tally struct {
	spent int
	paid  map[SharedWork]bool
}

// NewBudget returns the budget of a tree. name writes a path for a refusal.
func NewBudget(name func(path string) string, units int) *Budget {
	return &Budget{name: name, units: units, tally: tally{paid: map[SharedWork]bool{}}}
}

// add returns the shared work that was not paid yet.
func (t *tally) add(cost Cost) (unpaid []SharedWork) {
	t.spent += cost.counted()
	for _, work := range cost.Shared {
		if !t.paid[work] {
			t.paid[work], t.spent, unpaid = true, t.spent+work.Steps, append(unpaid, work)
		}
	}
	return unpaid
}

// Spend does a piece of work for each of n units, in parallel, until the budget is spent. It then returns a *Refusal.
// That is made of the shortest run of units, from the first on, that passes the limit, so no timing can change it.
func (b *Budget) Spend(n int, dir func(i int) string, work func(i int) Cost) error {
	costs, isDone := make([]Cost, n), make([]bool, n)
	var mu sync.Mutex
	running := tally{b.spent, maps.Clone(b.paid)}
	Parallel(n, func(i int) {
		mu.Lock()
		isSpent := running.spent > StepsOfRun(b.units)
		if mu.Unlock(); isSpent {
			return
		}
		costs[i], isDone[i] = work(i), true
		mu.Lock()
		defer mu.Unlock()
		running.add(costs[i])
	})
	i := 0
	for ; i < n && b.spent <= StepsOfRun(b.units); i++ {
		if !isDone[i] {
			costs[i] = work(i)
		}
		b.charge(dir(i), costs[i])
	}
	if b.spent > StepsOfRun(b.units) {
		return b.refusal(i)
	}
	return nil
}

func (b *Budget) charge(dir string, cost Cost) {
	if cost.Own > LargeWork {
		b.charges = append(b.charges, charge{dir, cost.Own})
	}
	for _, work := range b.add(cost) {
		b.charges = append(b.charges, charge{work.Path, work.Steps})
	}
}

// Fits reports whether a tree of some units could take all of some costs in one pass.
func Fits(units int, costs []Cost) bool {
	all := tally{paid: map[SharedWork]bool{}}
	for _, cost := range costs {
		all.add(cost)
	}
	return all.spent <= StepsOfRun(units)
}
