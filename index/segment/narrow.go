package segment

import (
	"slices"

	"github.com/salient-search/salient/store"
)

// A narrow holds numbers that nearly all fit a T, with random access. The
// highest T stands for any that does not, and those are listed apart.
type narrow[T uint8 | uint16] struct {
	codes          store.Array[T]
	places, values store.Array[uint32]
}

// newNarrow holds values, each replaced by its entry in table unless that is nil.
func newNarrow[T uint8 | uint16](values, table []uint32) narrow[T] {
	codes := make([]T, len(values))
	var places, wide []uint32
	for i, v := range values {
		if table != nil {
			v = table[v]
		}
		if v >= uint32(^T(0)) {
			places, wide, v = append(places, uint32(i)), append(wide, v), uint32(^T(0))
		}
		codes[i] = T(v)
	}
	return narrow[T]{store.NewArray(codes), store.NewArray(places), store.NewArray(wide)}
}

// widen returns the number at place i, whose code is known.
func (n *narrow[T]) widen(code T, i int) uint32 {
	if code != ^T(0) {
		return uint32(code)
	}
	return n.wide(i)
}

func (n *narrow[T]) wide(i int) uint32 {
	j, _ := slices.BinarySearch(n.places.All(), uint32(i))
	return n.values.At(j)
}

// read returns the numbers from place i up to j, in buf.
func (n *narrow[T]) read(buf []uint32, i, j int) []uint32 {
	codes := n.codes.Slice(i, j)
	buf = sized(buf, len(codes))
	for k, code := range codes {
		buf[k] = uint32(code)
	}
	if n.places.Len() > 0 {
		places := n.places.All()
		for k, _ := slices.BinarySearch(places, uint32(i)); k < len(places) && int(places[k]) < j; k++ {
			buf[int(places[k])-i] = n.values.At(k)
		}
	}
	return buf
}

func (n *narrow[T]) bind(l *store.Layout) {
	store.Bind(l, &n.places)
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
