package postings

import "slices"

// An Arena holds the lists that one search makes, such as the union of a wildcard's
// words. They are read once or twice, so packing them would take longer than it saves.
// It is for one goroutine.
type Arena struct {
	numbers []uint32
	bytes   []byte
}

// Reset lets the arena use its memory again. Its lists must no longer be read.
func (a *Arena) Reset() { a.numbers, a.bytes = a.numbers[:0], a.bytes[:0] }

// New is like the function New, for a list that lasts until Reset.
func (a *Arena) New(docs, counts []uint32, total int) List {
	if len(docs) == 0 {
		return List{}
	}
	l := List{Len: len(docs), Max: slices.Max(counts)}
	if isDense(l.Len, l.Max, total, DenseShare) {
		l.Dense = take(&a.bytes, total)
		fillDense(l.Dense, docs, counts)
		return l
	}
	l.plain = take(&a.numbers, 2*l.Len)
	copy(l.plain, docs)
	copy(l.plain[l.Len:], counts)
	return l
}

// take returns the next n elements of a chunk of memory, or of a new chunk if that one is full.
func take[T any](chunk *[]T, n int) []T {
	const largest = 1 << 20 // so that little is wasted at the end of the last chunk
	if len(*chunk)+n > cap(*chunk) {
		*chunk = make([]T, 0, max(n, min(2*cap(*chunk), largest)))
	}
	start := len(*chunk)
	*chunk = (*chunk)[:start+n]
	return (*chunk)[start:]
}
