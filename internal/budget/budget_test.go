package budget_test

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"tglint/internal/budget"
	"tglint/internal/limit"
	"tglint/internal/testtree"
)

func dirOf(i int) string { return fmt.Sprintf("/tree/u%04d", i) }

func TestARefusalIsTheSameOnAnyNumberOfCores(t *testing.T) {
	const units = 2000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	messages := map[string]bool{}
	for _, cores := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(cores)
		var done atomic.Int64
		err := budget.New("/tree", units).Spend(units, dirOf, func(i int) budget.Cost {
			done.Add(1)
			runtime.Gosched()
			return budget.Cost{Own: limit.Steps - units + i}
		})
		messages[fmt.Sprint(err)] = true
		last := budget.Limit(units) / (limit.Steps - limit.FreeSteps)
		testtree.Contains(t, fmt.Sprint(err), fmt.Sprintf("limit of %d", budget.Limit(units)), fmt.Sprintf("Most went to u%04d (", last))
		if int(done.Load()) > last+1+cores {
			t.Errorf("%d units were evaluated on %d cores", done.Load(), cores)
		}
	}
	testtree.Equal(t, len(messages), 1)
}

func TestNoNumberOfOrdinaryUnitsIsRefused(t *testing.T) {
	const units = 50_000
	testtree.Must(t, budget.New("/tree", units).Spend(units, dirOf, func(int) budget.Cost { return budget.Cost{Own: limit.FreeSteps} }))
}

func TestSharedWorkCountsOnce(t *testing.T) {
	spend := func(path func(int) string) error {
		return budget.New("/tree", 100).Spend(100, dirOf, func(i int) budget.Cost {
			return budget.Cost{Shared: []budget.Shared{{Path: path(i), Steps: limit.Steps}}}
		})
	}
	testtree.Must(t, spend(func(int) string { return "/tree/env.hcl" }))
	testtree.Contains(t, fmt.Sprint(spend(func(i int) string { return dirOf(i) + "/env.hcl" })), "u0000/env.hcl (2000000)")
}
