package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what a run allocates is syntax trees that die at once, so collections are worth
// putting off. The heap may grow by minHeadroom plus twice what is live, while it stays within budget.
const (
	minHeadroom = 64 << 20
	budget      = 260 << 20
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
}

// retune runs after each collection.
func retune(struct{}) {
	const smallestHeap = 4 << 20 // Go scales this floor by the percentage too.
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(float64(sample[0].Value.Uint64()), smallestHeap)
	debug.SetGCPercent(max(50, int(100*min(minHeadroom+2*live, budget-live)/live)))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}
