package search

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
)

// A union is lists of postings whose counts add up.
type union []postings.List

func (u union) len() (n int) {
	for i := range u {
		n += u[i].Len
	}
	return n
}

// lists is the memory in which postings are decoded, intersected and united.
type lists struct {
	docs, counts []uint32
	positions    []uint32
	sieve        segment.Sieve
	prober       postings.Prober
	// These two are all 0 between calls.
	sums   []uint32
	marked bitset.Set
}

// decode returns a list's documents and counts, until the next call.
func (l *lists) decode(list *postings.List) (docs, counts []uint32) {
	l.docs, l.counts = list.Decode(l.docs, l.counts)
	return l.docs, l.counts
}

// zeroed returns a sum and a bit for each of n documents. They must be left at 0.
func (l *lists) zeroed(n int) ([]uint32, bitset.Set) {
	if len(l.sums) < n {
		l.sums, l.marked = make([]uint32, n), bitset.New(n)
	}
	return l.sums[:n], l.marked[:(n+63)/64]
}

// intersect returns the documents that are in every union, each with its lowest
// count. Only the shortest union is merged: the others are probed.
func (l *lists) intersect(s *segment.Segment, unions []union) postings.List {
	slices.SortFunc(unions, func(a, b union) int { return a.len() - b.len() })
	shortest := l.unite(s, unions[0])
	if len(unions) == 1 || shortest.Len == 0 {
		return shortest
	}
	docs, counts := l.decode(&shortest)
	sums, _ := l.zeroed(len(docs))
	for _, u := range unions[1:] {
		for i := range u {
			at, found := l.prober.Probe(&u[i], docs)
			for n, j := range at {
				sums[j] += found[n]
			}
		}
		n := uint32(0)
		for j, sum := range sums[:len(docs)] {
			docs[n], counts[n] = docs[j], min(counts[j], sum)
			sums[j] = 0
			n += kernel.One(sum > 0)
		}
		docs, counts = docs[:n], counts[:n]
	}
	return postings.New(docs, counts, s.Docs())
}

// unite returns the documents that are in any list, each with the sum of its counts.
func (l *lists) unite(s *segment.Segment, u union) postings.List {
	u = slices.DeleteFunc(u, func(list postings.List) bool { return list.Len == 0 })
	switch len(u) {
	case 0:
		return postings.List{}
	case 1:
		return u[0]
	}
	sums, marked := l.zeroed(s.Docs())
	for i := range u {
		docs, counts := l.decode(&u[i])
		for j, doc := range docs {
			sums[doc] += counts[j]
			marked.Add(doc)
		}
	}
	return l.collect(s)
}

// collect returns the marked documents with their sums, and sets both back to 0.
func (l *lists) collect(s *segment.Segment) postings.List {
	sums, marked := l.zeroed(s.Docs())
	l.docs, l.counts = l.docs[:0], l.counts[:0]
	for doc := range marked.All() {
		l.docs = append(l.docs, doc)
		l.counts = append(l.counts, sums[doc])
		sums[doc] = 0
	}
	clear(marked)
	return postings.New(l.docs, l.counts, s.Docs())
}

// everywhere returns a loose list that rules nothing out.
func everywhere(s *segment.Segment) postings.List {
	docs, counts := make([]uint32, s.Docs()), make([]uint32, s.Docs())
	for doc := range docs {
		docs[doc], counts[doc] = uint32(doc), uint32(s.DocWords(doc))+1
	}
	return postings.New(docs, counts, s.Docs())
}
