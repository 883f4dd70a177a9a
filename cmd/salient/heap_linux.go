package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for the next 256 MB of heap to come in 2 MB pages, which
// makes reading a corpus a sixth quicker where that is not the system's
// default. Go has no such setting, but the advice outlasts the slice that it is
// given for, and memory that is never used is never taken.
func useHugePages() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if stats.NumGC > 0 {
		return // the slice might start in used memory, and then all of it would be cleared
	}
	_ = unix.Madvise(make([]byte, 256<<20), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
