package segment

import (
	"slices"

	"github.com/salient-search/salient/store"
)

// A patchedArray holds numbers that nearly all fit in a T, with random access.
// The highest T stands for any that does not. Those exceptions are listed apart,
// by position, and patched in when they are read.
type patchedArray[T uint8 | uint16] struct {
	codes             store.Array[T]
	positions, values store.Array[uint32]
}

// newPatchedArray holds values, each replaced by its entry in table unless that is nil.
func newPatchedArray[T uint8 | uint16](values, table []uint32) patchedArray[T] {
	codes := make([]T, len(values))
	var positions, wide []uint32
	for i, v := range values {
		if table != nil {
			v = table[v]
		}
		if v >= uint32(^T(0)) {
			positions = append(positions, uint32(i))
			wide = append(wide, v)
			v = uint32(^T(0))
		}
		codes[i] = T(v)
	}
	return patchedArray[T]{store.NewArray(codes), store.NewArray(positions), store.NewArray(wide)}
}

// at returns the number at position i.
func (n *patchedArray[T]) at(i int) uint32 { return n.widen(n.codes.At(i), i) }

// widen returns the number at position i, whose code is known.
func (n *patchedArray[T]) widen(code T, i int) uint32 {
	if code != ^T(0) {
		return uint32(code)
	}
	return n.wide(i)
}

func (n *patchedArray[T]) wide(i int) uint32 {
	j, _ := slices.BinarySearch(n.positions.All(), uint32(i))
	return n.values.At(j)
}

// read returns the numbers from position i up to j, in buf.
func (n *patchedArray[T]) read(buf []uint32, i, j int) []uint32 {
	codes := n.codes.Slice(i, j)
	buf = sized(buf, len(codes))
	for k, code := range codes {
		buf[k] = uint32(code)
	}
	if n.positions.Len() > 0 {
		positions := n.positions.All()
		first, _ := slices.BinarySearch(positions, uint32(i))
		for k := first; k < len(positions) && int(positions[k]) < j; k++ {
			buf[int(positions[k])-i] = n.values.At(k)
		}
	}
	return buf
}

func (n *patchedArray[T]) bind(l *store.Layout) {
	store.Bind(l, &n.positions)
	store.Bind(l, &n.values)
	store.Bind(l, &n.codes)
}

// sized returns a slice of length n, in buf if it has room. Its elements may
// hold anything.
func sized[T any](buf []T, n int) []T {
	if cap(buf) < n {
		return make([]T, n, n+n/8)
	}
	return buf[:n]
}
