package search

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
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
	sums         []uint32 // all 0 between calls
	pile         postings.Pile
	sieve        segment.Sieve
	prober       postings.Prober
	arena        postings.Arena
}

// decode returns a list's documents and counts, until the next call.
func (l *lists) decode(list *postings.List) (docs, counts []uint32) {
	l.docs, l.counts = list.Decode(l.docs, l.counts)
	return l.docs, l.counts
}

// newList returns a list of a segment's documents that lasts as long as the plan.
func (l *lists) newList(s *segment.Segment, docs, counts []uint32) postings.List {
	return l.arena.New(docs, counts, s.Docs())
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
	l.sums = kernel.Sized(l.sums, len(docs))
	sums := l.sums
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
	return l.newList(s, docs, counts)
}

// unite returns the documents that are in any list, each with the sum of its counts.
func (l *lists) unite(s *segment.Segment, u union) postings.List {
	for _, list := range u {
		l.pile.Add(list)
	}
	return l.sumPile(s)
}

func (l *lists) sumPile(s *segment.Segment) postings.List { return l.pile.Sum(&l.arena, s.Docs()) }

// everywhere returns a loose list that rules nothing out.
func everywhere(s *segment.Segment) postings.List {
	docs, counts := make([]uint32, s.Docs()), make([]uint32, s.Docs())
	for doc := range docs {
		docs[doc], counts[doc] = uint32(doc), uint32(s.DocWords(doc))+1
	}
	return postings.New(docs, counts, s.Docs())
}
