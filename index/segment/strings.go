package segment

import (
	"unsafe"

	"github.com/salient-search/salient/store"
)

// Strings is a list of strings, held end to end.
type Strings struct {
	starts store.Array[uint32] // one more than there are strings
	bytes  store.Array[byte]
}

// Len returns the number of strings.
func (s *Strings) Len() int { return max(s.starts.Len()-1, 0) }

// At returns string i.
func (s *Strings) At(i int) string { return view(s.bytesAt(i)) }

// bytesAt returns the bytes of string i.
func (s *Strings) bytesAt(i int) []byte {
	span := s.starts.Slice(i, i+2)
	return s.bytes.Slice(int(span[0]), int(span[1]))
}

// checked checks all the strings at once, for a caller that will read many.
func (s *Strings) checked() Strings {
	return Strings{store.NewArray(s.starts.All()), store.NewArray(s.bytes.All())}
}

// A table reads Strings in an inner loop.
type table struct {
	starts []uint32
	bytes  []byte
	lazy   *Strings // if not nil, each string is checked as it is read
}

func (s *Strings) table(checkAll bool) table {
	if checkAll {
		return table{starts: s.starts.All(), bytes: s.bytes.All()}
	}
	return table{lazy: s}
}

func (t *table) at(i uint32) []byte {
	if t.lazy != nil {
		return t.lazy.bytesAt(int(i))
	}
	return t.bytes[t.starts[i]:t.starts[i+1]]
}

func (s *Strings) bind(l *store.Layout) {
	store.Bind(l, &s.starts)
	store.Bind(l, &s.bytes)
}

// view returns b as a string, without a copy. The bytes must not change.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A stringList is Strings in the making.
type stringList struct {
	starts []uint32
	bytes  []byte
}

func (l *stringList) len() int { return max(len(l.starts)-1, 0) }

func (l *stringList) at(i uint32) string { return view(l.bytes[l.starts[i]:l.starts[i+1]]) }

func (l *stringList) add(s string) {
	l.bytes = append(l.bytes, s...)
	l.end()
}

// end makes a string of the bytes appended since the last one.
func (l *stringList) end() {
	if len(l.starts) == 0 {
		l.starts = append(l.starts, 0)
	}
	l.starts = append(l.starts, uint32(len(l.bytes)))
}

func (l *stringList) done() Strings {
	return Strings{store.NewArray(l.starts), store.NewArray(l.bytes)}
}

// reordered returns the strings in the given order.
func (l *stringList) reordered(order []uint32) Strings {
	out := stringList{make([]uint32, 0, len(order)+1), make([]byte, 0, len(l.bytes))}
	for _, i := range order {
		out.add(l.at(i))
	}
	return out.done()
}
