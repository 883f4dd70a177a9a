package postings

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// A Pile adds up postings that come in no order. It is how the lists of a wildcard's
// words, or the positions of a phrase, become one list. It is for one goroutine.
type Pile struct {
	lists        []List
	docs, counts []uint32 // the loose postings, and at the end those of the lists too

	pairs  []uint64
	marked []uint64 // a bit for each document; all 0 between calls
	before []uint32 // for every 64 documents, how many earlier ones are marked
}

// Add adds a list.
func (p *Pile) Add(l List) {
	if l.Len > 0 {
		p.lists = append(p.lists, l)
	}
}

// Ones adds n postings with a count of one. The caller must fill in their documents.
func (p *Pile) Ones(n int) (docs []uint32) {
	docs, counts := p.grow(n)
	for i := range counts {
		counts[i] = 1
	}
	return docs
}

func (p *Pile) grow(n int) (docs, counts []uint32) {
	start := len(p.docs)
	p.docs = slices.Grow(p.docs, n+Spare)[:start+n]
	p.counts = slices.Grow(p.counts, n+Spare)[:start+n]
	return p.docs[start:], p.counts[start:]
}

// Sum empties the pile. It returns each of its documents, which are all below total,
// with the sum of its counts.
func (p *Pile) Sum(a *Arena, total int) List {
	sum := p.sum(a, total)
	clear(p.lists)
	p.lists, p.docs, p.counts = p.lists[:0], p.docs[:0], p.counts[:0]
	return sum
}

func (p *Pile) sum(a *Arena, total int) List {
	const docsPerSort = 2048 // going through the bits of so many takes as long as sorting one posting
	if len(p.lists) == 1 && len(p.docs) == 0 {
		return p.lists[0]
	}
	n := len(p.docs)
	for i := range p.lists {
		n += p.lists[i].Len
	}
	if n == 0 {
		return List{}
	}
	if n*DenseShare >= total {
		p.decode(func(l *List) bool { return l.Dense == nil })
		if sum, ok := p.sumDense(take(&a.bytes, total)); ok {
			return sum
		}
	}
	p.decode(func(*List) bool { return true })
	if n*docsPerSort <= total {
		return p.sumBySorting(a, total)
	}
	return p.sumByRank(a, total)
}

// decode turns some of the lists into loose postings.
func (p *Pile) decode(chosen func(*List) bool) {
	for i := range p.lists {
		if l := &p.lists[i]; l.Len > 0 && chosen(l) {
			l.Decode(p.grow(l.Len))
			*l = List{}
		}
	}
}

// sumDense adds up in a byte for each document, and reports whether every sum fits in one.
func (p *Pile) sumDense(sums []byte) (sum List, ok bool) {
	clear(sums)
	var most uint32
	for i := range p.lists {
		most += p.lists[i].Max
		addBytes(sums, p.lists[i].Dense)
	}
	counts := p.counts[:len(p.docs)]
	for i, doc := range p.docs {
		count := uint32(sums[doc]) + counts[i]
		sums[doc] = byte(count)
		most = max(most, count)
	}
	return List{Len: len(sums) - bytes.Count(sums, []byte{0}), Max: most, Dense: sums}, most <= math.MaxUint8
}

// addBytes adds eight counts at a time, which is right if no sum passes 255.
func addBytes(sums, counts []byte) {
	for ; len(counts) >= 8; sums, counts = sums[8:], counts[8:] {
		binary.LittleEndian.PutUint64(sums, binary.LittleEndian.Uint64(sums)+binary.LittleEndian.Uint64(counts))
	}
	for i, count := range counts {
		sums[i] += count
	}
}

func (p *Pile) sumBySorting(a *Arena, total int) List {
	p.pairs = p.pairs[:0]
	for i, doc := range p.docs {
		p.pairs = append(p.pairs, uint64(doc)<<32|uint64(p.counts[i]))
	}
	slices.Sort(p.pairs)
	docs, counts := p.docs[:0], p.counts[:0]
	for _, pair := range p.pairs {
		doc, count := uint32(pair>>32), uint32(pair)
		if last := len(docs) - 1; last >= 0 && docs[last] == doc {
			counts[last] += count
		} else {
			docs, counts = append(docs, doc), append(counts, count)
		}
	}
	return a.New(docs, counts, total)
}

// sumByRank sets a bit for each document. The bits before that one then give its place
// in the answer. No step has a branch for the processor to guess, which makes this about
// twice as quick as reading the bits in order.
func (p *Pile) sumByRank(a *Arena, total int) List {
	p.marked = kernel.Sized(p.marked, (total+63)/64)
	p.before = kernel.Sized(p.before, len(p.marked))
	markDocs(p.marked, p.docs, 0)
	n := countBefore(p.before, p.marked)
	sum := List{Len: n, plain: take(&a.numbers, 2*n)}
	sum.Max = p.place(sum.plain[:n], sum.plain[n:])
	clear(p.marked)
	return sum
}

// countBefore sets before to the bits that come before each word, and returns their total.
func countBefore(before []uint32, words []uint64) (n int) {
	before = before[:len(words)]
	for i, word := range words {
		before[i] = uint32(n)
		n += bits.OnesCount64(word)
	}
	return n
}

// place puts each posting at its document's rank, and returns the highest sum.
func (p *Pile) place(docs, sums []uint32) (most uint32) {
	marked, before, counts := p.marked, p.before[:len(p.marked)], p.counts[:len(p.docs)]
	sums = sums[:len(docs)]
	clear(sums)
	for i, doc := range p.docs {
		upToOwn := marked[doc/64] << (63 - doc%64) // the bits of later documents fall off
		rank := int(before[doc/64]) + bits.OnesCount64(upToOwn) - 1
		docs[rank] = doc
		sums[rank] += counts[i]
		most = max(most, sums[rank])
	}
	return most
}
