package limit_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tglint/internal/limit"
	"tglint/internal/testtree"
)

func name(path string) string { return strings.TrimPrefix(path, "/tree/") }

func dirOf(i int) string { return fmt.Sprintf("/tree/u%04d", i) }

func TestARefusalIsTheSameOnAnyNumberOfCores(t *testing.T) {
	const units = 2000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	messages := map[string]bool{}
	for _, cores := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(cores)
		var done atomic.Int64
		err := limit.NewBudget(name, units).Spend(units, dirOf, func(i int) limit.Cost {
			done.Add(1)
			runtime.Gosched()
			return limit.Cost{Own: limit.Steps - units + i}
		})
		messages[fmt.Sprint(err)] = true
		last := limit.StepsOfRun(units) / (limit.Steps - limit.FreeSteps)
		testtree.Contains(t, fmt.Sprint(err), fmt.Sprintf("limit of %d", limit.StepsOfRun(units)), fmt.Sprintf("Most went to u%04d (", last))
		if int(done.Load()) > last+1+cores {
			t.Errorf("%d units were evaluated on %d cores", done.Load(), cores)
		}
	}
	testtree.Equal(t, len(messages), 1)
}

func TestNoNumberOfOrdinaryUnitsIsRefused(t *testing.T) {
	const units = 50_000
	testtree.Must(t, limit.NewBudget(name, units).Spend(units, dirOf, func(int) limit.Cost { return limit.Cost{Own: limit.FreeSteps} }))
}

func TestSharedWorkCountsOnce(t *testing.T) {
	spend := func(path func(int) string) error {
		return limit.NewBudget(name, 100).Spend(100, dirOf, func(i int) limit.Cost {
			return limit.Cost{Shared: []limit.SharedWork{{Path: path(i), Steps: limit.Steps}}}
		})
	}
	testtree.Must(t, spend(func(int) string { return "/tree/env.hcl" }))
	testtree.Contains(t, fmt.Sprint(spend(func(i int) string { return dirOf(i) + "/env.hcl" })), "u0000/env.hcl (2000000)")
}

func TestARefusalSaysHowManyUnitsWereAfforded(t *testing.T) {
	const units, counted = 100, 1_000_000
	costs := slices.Repeat([]limit.Cost{{Own: limit.FreeSteps + counted}}, units)
	err := limit.NewBudget(name, units).Spend(units, dirOf, func(i int) limit.Cost { return costs[i] })
	refusal, isRefusal := errors.AsType[*limit.Refusal](err)
	if !isRefusal {
		t.Fatalf("want a refusal, got %v", err)
	}
	fitting := limit.StepsOfRun(units) / counted
	testtree.Equal(t, refusal.Afforded, fitting+1)
	testtree.Equal(t, limit.Fits(units, costs[:fitting]), true)
	testtree.Equal(t, limit.Fits(units, costs[:fitting+1]), false)
}
