package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Most of what a run allocates is syntax trees that die at once, so collections are worth putting
// off. The heap may grow by minHeadroom plus twice what is live, while all memory stays within budget.
const (
	minHeadroom = 64 << 20
	budget      = 350 << 20
	// heapBudget leaves room for Go's own tables. While it applies, nothing is allocated during a collection.
	heapBudget = budget - 16<<20
	// With more than this live, keeping to the budget would leave time for little but collecting.
	mostLiveInBudget = budget * 80 / 100
	// The budget also gives way once collections have taken this share of the cores.
	mostCollecting = 0.1
	// Little is allocated between two looks at the heap, next to the headroom.
	unitsBetweenLooks = 8
	// lastUnits are left to Go again. Their reports may come in any order.
	lastUnits = 256
)

// collector decides when garbage is collected.
//
// Go collects beside the work. It therefore starts early, and keeps all that is allocated meanwhile. While units load,
// the collector has them wait instead, which takes far fewer collections, and leaves Go's own as a backstop.
type collector struct {
	mu       sync.Mutex
	isPacing bool
}

// tuneCollector returns nil if the user has tuned it.
func tuneCollector() *collector {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	c := &collector{}
	c.afterCollection()
	return c
}

func (c *collector) afterCollection() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retune()
	runtime.AddCleanup(new(*byte), (*collector).afterCollection, c)
}

func (c *collector) retune() {
	h := measureHeap()
	percent, limit := 100*h.headroom()/h.live, int64(budget)
	switch {
	case h.live > mostLiveInBudget:
		percent, limit = 50, math.MaxInt64
	case collectingShare() > mostCollecting:
		percent, limit = 100, math.MaxInt64
	case c.isPacing:
		percent, limit = percent*3/2, limit*3/2
	}
	debug.SetGCPercent(int(percent))
	debug.SetMemoryLimit(limit)
}

// betweenUnits adds to a report of progress, which may be nil, so that no unit is loaded during a collection.
func (c *collector) betweenUnits(progress func(done, total int)) func(done, total int) {
	return func(done, total int) {
		if progress != nil {
			progress(done, total)
		}
		if done%unitsBetweenLooks == 0 {
			c.look(total-done > lastUnits)
		}
	}
}

func (c *collector) look(isPacing bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wasPacing, isDue := c.isPacing, isPacing && measureHeap().isDue()
	if isDue {
		runtime.GC()
	}
	if c.isPacing = isPacing; isDue || isPacing != wasPacing {
		c.retune()
	}
}

// heap is in bytes. objects counts dead ones too, and gaps is the free room between them.
type heap struct{ live, objects, gaps uint64 }

func measureHeap() heap {
	const smallestHeap = 4 << 20 // Go scales this floor by the percentage too.
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return heap{max(samples[0].Value.Uint64(), smallestHeap), samples[1].Value.Uint64(), samples[2].Value.Uint64()}
}

// collectingShare leaves out what the collector does on cores that would be idle.
func collectingShare() float64 {
	samples := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}, {Name: "/cpu/classes/gc/mark/idle:cpu-seconds"}, {Name: "/cpu/classes/total:cpu-seconds"}}
	metrics.Read(samples)
	return (samples[0].Value.Float64() - samples[1].Value.Float64()) / max(1, samples[2].Value.Float64())
}

func (h heap) headroom() uint64 { return minHeadroom + 2*h.live }

func (h heap) isDue() bool {
	// A collection closes no gaps, so a heap that is full of those has to grow.
	isWorthIt := h.live <= mostLiveInBudget && h.objects > h.live+h.live/8
	return isWorthIt && (h.objects > h.live+h.headroom() || h.objects+h.gaps > heapBudget)
}
