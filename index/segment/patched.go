package segment

import (
	"bytes"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// A patchedArray holds numbers that nearly all fit in a T, with random access. The
// highest few codes stand for those that do not. Such exceptions are listed apart, by
// position, and patched in when they are read. In Russian, a tenth of the words are.
type patchedArray[T uint8 | uint16] struct {
	codes  store.Array[T]
	firsts store.Array[uint32] // for each stretch of positions, its first exception; then their number
	places store.Array[uint8]  // each exception's position in its stretch
	values store.Array[uint32]
}

const stretch = 256

// firstWide returns the lowest code that stands for an exception.
func firstWide[T uint8 | uint16]() T { return ^T(0) - ^T(0)/64 }

// codeOf returns a number's code. Exceptions have codes in the order of their values,
// so a scan of the codes for one of them can rule out nearly all the others.
func codeOf[T uint8 | uint16](v uint32) T {
	const valuesPerCode = 256
	first := uint32(firstWide[T]())
	if v < first {
		return T(v)
	}
	return T(min(first+(v-first)/valuesPerCode, uint32(^T(0))))
}

// newPatchedArray holds values, each replaced by its entry in table unless that is nil.
func newPatchedArray[T uint8 | uint16](values, table []uint32) patchedArray[T] {
	codes, firsts := make([]T, len(values)), make([]uint32, len(values)/stretch+2)
	var places []uint8
	var wide []uint32
	for i, v := range values {
		if table != nil {
			v = table[v]
		}
		codes[i] = T(v)
		if v >= uint32(firstWide[T]()) {
			codes[i] = codeOf[T](v)
			firsts[i/stretch+1]++
			places = append(places, uint8(i%stretch))
			wide = append(wide, v)
		}
	}
	if wide == nil {
		firsts = nil
	}
	accumulate(firsts)
	return patchedArray[T]{store.NewArray(codes), store.NewArray(firsts), store.NewArray(places), store.NewArray(wide)}
}

// at returns the number at position i.
func (n *patchedArray[T]) at(i int) uint32 { return n.widen(n.codes.At(i), i) }

// widen returns the number at position i, whose code is known.
func (n *patchedArray[T]) widen(code T, i int) uint32 {
	if code < ^T(0)-^T(0)/64 { // firstWide, written out so that this is inlined
		return uint32(code)
	}
	return n.wide(i)
}

func (n *patchedArray[T]) wide(i int) uint32 {
	span := n.firsts.Slice(i/stretch, i/stretch+2)
	within := bytes.IndexByte(n.places.Slice(int(span[0]), int(span[1])), uint8(i%stretch))
	return n.values.At(int(span[0]) + within)
}

// before returns how many exceptions come before position i.
func (n *patchedArray[T]) before(i int) int {
	span := n.firsts.Slice(i/stretch, i/stretch+2)
	count := int(span[0])
	for _, place := range n.places.Slice(count, int(span[1])) {
		count += int(kernel.One(place < uint8(i%stretch)))
	}
	return count
}

// exceptions returns the values of those from position i up to j.
func (n *patchedArray[T]) exceptions(i, j int) []uint32 {
	if n.values.Len() == 0 {
		return nil
	}
	return n.values.Slice(n.before(i), n.before(j))
}

// read returns the numbers from position i up to j, in buf.
func (n *patchedArray[T]) read(buf []uint32, i, j int) []uint32 {
	codes := n.codes.Slice(i, j)
	buf = kernel.Sized(buf, len(codes))
	for k, code := range codes {
		buf[k] = uint32(code)
	}
	if n.values.Len() == 0 {
		return buf
	}
	firsts := n.firsts.Slice(i/stretch, j/stretch+2)
	base := i/stretch*stretch - i // of the stretch, in buf
	for s, end := range firsts[1:] {
		values := n.values.Slice(int(firsts[s]), int(end))
		for k, place := range n.places.Slice(int(firsts[s]), int(end)) {
			if at := base + int(place); uint(at) < uint(len(buf)) {
				buf[at] = values[k]
			}
		}
		base += stretch
	}
	return buf
}

func (n *patchedArray[T]) bind(l *store.Layout) {
	store.Bind(l, &n.firsts)
	store.Bind(l, &n.places)
	store.Bind(l, &n.values)
	store.Bind(l, &n.codes)
}
