package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages for the addresses that the heap is about to grow into, which most
// distributions give only on request. Nothing touches the block, so it takes no memory before the heap reuses it.
func preferHugePages() {
	_ = unix.Madvise(make([]byte, budget), unix.MADV_HUGEPAGE) // A refusal only costs time.
	runtime.GC()
}
