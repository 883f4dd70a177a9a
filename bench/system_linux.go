package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// evict drops a file from the page cache.
func evict(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Sync(); err != nil {
		return err
	}
	return unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED)
}

// flushDisks keeps the writing of a workload from slowing the job that follows it.
func flushDisks() { unix.Sync() }
