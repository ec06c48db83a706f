package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages for the addresses that the heap is about to grow into, which most
// distributions give only on request. Nothing touches the block, so it takes no memory before the heap reuses it.
func preferHugePages() {
	// Go itself reserves much of the address space, and under a tight `ulimit -v` the block would end the run.
	const ampleAddresses = 3 << 30
	var addresses unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &addresses) != nil || addresses.Cur < ampleAddresses {
		return
	}
	// Go clears all of a block that starts on a page which was in use before. A small block takes any such pages first.
	const usedBefore = 2 << 20
	for _, block := range [][]byte{make([]byte, usedBefore), make([]byte, budget)} {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // A refusal only costs time.
	}
	runtime.GC()
}
