//go:build !linux

package kernel

// HugeTable returns n zeros for a table that is read at random.
func HugeTable(n int) []uint64 { return make([]uint64, n) }
