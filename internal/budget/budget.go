// Package budget keeps work that stays under each unit's limits from adding up without bound.
package budget

import (
	"maps"
	"sync"

	"tglint/internal/limit"
	"tglint/internal/source"
)

// Limit is the number of steps that a tree of some units may take to load, and again to simulate.
func Limit(units int) int { return limit.RunSteps + units*limit.RunStepsPerUnit }

// Budget counts the steps of one pass over a tree. It is not safe for concurrent use.
type Budget struct {
	root  string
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
	paid  map[Shared]bool
}

// New returns the budget of a tree. A refusal names paths as seen from root.
func New(root string, units int) *Budget {
	return &Budget{root: root, units: units, tally: tally{paid: map[Shared]bool{}}}
}

// add returns the shared work that was not paid yet.
func (t *tally) add(cost Cost) (unpaid []Shared) {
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
	source.Parallel(n, func(i int) {
		mu.Lock()
		isSpent := running.spent > Limit(b.units)
		if mu.Unlock(); isSpent {
			return
		}
		costs[i], isDone[i] = work(i), true
		mu.Lock()
		defer mu.Unlock()
		running.add(costs[i])
	})
	i := 0
	for ; i < n && b.spent <= Limit(b.units); i++ {
		if !isDone[i] {
			costs[i] = work(i)
		}
		b.charge(dir(i), costs[i])
	}
	if b.spent > Limit(b.units) {
		return b.refusal(i)
	}
	return nil
}

func (b *Budget) charge(dir string, cost Cost) {
	if cost.Own > limit.LargeWork {
		b.charges = append(b.charges, charge{dir, cost.Own})
	}
	for _, work := range b.add(cost) {
		b.charges = append(b.charges, charge{work.Path, work.Steps})
	}
}
