package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what a run allocates is syntax trees that die at once, so collections are worth putting
// off. The heap may grow by minHeadroom plus twice what is live, while all memory stays within budget.
const (
	minHeadroom = 64 << 20
	budget      = 275 << 20
	// With more than this live, keeping to the budget would leave time for little but collecting.
	mostLiveInBudget = budget * 80 / 100
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		preferHugePages()
		retune(struct{}{})
	}
}

// retune runs after each collection.
func retune(struct{}) {
	const smallestHeap = 4 << 20 // Go scales this floor by the percentage too.
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	if live := max(sample[0].Value.Uint64(), smallestHeap); live <= mostLiveInBudget {
		debug.SetGCPercent(int(100 * (minHeadroom + 2*live) / live))
		debug.SetMemoryLimit(budget)
	} else {
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}
