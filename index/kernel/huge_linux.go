package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// HugeTable returns n zeros for a table that is read at random. It asks for them in
// 2 MB pages, since finding a small page takes as long as fetching from it.
func HugeTable(n int) []uint64 {
	const hugePage = 2 << 20
	table := make([]uint64, n)
	if 8*n >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), 8*n), unix.MADV_HUGEPAGE) // only advice
	}
	return table
}
