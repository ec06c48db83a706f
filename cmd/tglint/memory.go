package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what a run allocates is syntax trees that die at once. Letting the heap
// grow by a fixed headroom, rather than double, spares small trees any collection
// and keeps large ones from needing twice their size.
const headroom = 64 << 20

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
}

// retune runs after each collection.
func retune(struct{}) {
	const smallestHeap = 4 << 20 // Go scales this floor by the percentage too.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(75, int(100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}
