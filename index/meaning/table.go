package meaning

import "github.com/salient-search/salient/store"

// A Table has the passages of one segment's documents, in order, and their
// vectors. Read it inside the index's Guard.
type Table struct {
	starts   store.Array[uint32] // each document's first passage, and the end
	passages store.Array[Passage]
	scales   store.Array[float32] // 0 for a passage that has no vector yet
	numbers  store.Array[int8]
	size     int // the numbers in each vector
}

// NewTable returns the table of some documents, given the passages of each. find
// returns the vector for a hash, or the zero Vector.
func NewTable(docs, size int, passagesOf func(doc int) []Passage, find func(hash uint64) Vector) *Table {
	starts := make([]uint32, docs+1)
	var passages []Passage
	for doc := range docs {
		passages = append(passages, passagesOf(doc)...)
		starts[doc+1] = uint32(len(passages))
	}
	scales, numbers := make([]float32, len(passages)), make([]int8, len(passages)*size)
	for i, p := range passages {
		v := find(p.Hash)
		scales[i] = v.Scale
		copy(numbers[i*size:], v.Numbers)
	}
	return &Table{store.NewArray(starts), store.NewArray(passages), store.NewArray(scales), store.NewArray(numbers), size}
}

// LoadTable returns the stored table of so many documents, with vectors of a size.
func LoadTable(blob *store.Blob, docs, size int) *Table {
	t := &Table{size: size}
	blob.Load(t.Bind)
	if t.starts.Len() != docs+1 || t.scales.Len() != t.Len() || t.numbers.Len() != t.Len()*size {
		store.Damaged("its vectors do not fit its documents")
	}
	return t
}

// Bind lists the arrays that are stored.
func (t *Table) Bind(l *store.Layout) {
	store.Bind(l, &t.starts)
	store.Bind(l, &t.passages)
	store.Bind(l, &t.scales)
	store.Bind(l, &t.numbers)
}

// Len returns the number of passages.
func (t *Table) Len() int { return t.passages.Len() }

// Span returns the number of a document's first passage, and of the one after its last.
func (t *Table) Span(doc int) (first, end int) {
	span := t.starts.Slice(doc, doc+2)
	return int(span[0]), int(span[1])
}

// Passage returns the passage with a number.
func (t *Table) Passage(i int) Passage { return t.passages.At(i) }

// PassagesOf returns a document's passages.
func (t *Table) PassagesOf(doc int) []Passage { return t.passages.Slice(t.Span(doc)) }

// Has reports whether a passage has its vector.
func (t *Table) Has(i int) bool { return t.scales.At(i) != 0 }

// Vector returns a passage's vector, which points into the table.
func (t *Table) Vector(i int) Vector {
	return Vector{t.numbers.Slice(i*t.size, (i+1)*t.size), t.scales.At(i)}
}

// Missing returns how many passages have no vector.
func (t *Table) Missing() (n int) {
	for _, scale := range t.scales.All() {
		if scale == 0 {
			n++
		}
	}
	return n
}

// Closest returns the passage of a document that is closest to v, and its cosine.
// The passage is -1 if the document has none.
func (t *Table) Closest(doc int, v Vector) (passage int, cosine float64) {
	passage = -1
	first, end := t.Span(doc)
	for i := first; i < end; i++ {
		c := t.Vector(i).Cosine(v)
		if passage < 0 || c > cosine {
			passage, cosine = i, c
		}
	}
	return passage, cosine
}
