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
	budget      = 240 << 20
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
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
	live := max(float64(sample[0].Value.Uint64()), smallestHeap)
	debug.SetGCPercent(int(100 * headroom(live) / live))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}

// headroom is how far the heap may grow before the next collection.
func headroom(live float64) float64 {
	// Once a tree outgrows the budget, keeping close to it would leave time for little but collecting.
	least := min(max(live/5, 2*(live-budget*0.8)), live/2)
	return max(least, min(minHeadroom+2*live, budget-live))
}
