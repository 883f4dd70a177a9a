package postings

import (
	"encoding/binary"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// A Prober looks documents up in lists. It is for one goroutine.
type Prober struct {
	at, counts []uint32
	held       kernel.Block
}

// Probe returns the index in docs, which must ascend, of each document that
// the list has, and its count there. It decodes only the blocks that could hold
// one. The results last until its next call.
func (p *Prober) Probe(l *List, docs []uint32) (at, counts []uint32) {
	p.at, p.counts = slices.Grow(p.at[:0], len(docs)), slices.Grow(p.counts[:0], len(docs))
	at, counts = p.at[:len(docs)], p.counts[:len(docs)]
	n := 0
	if dense := l.Dense; dense != nil {
		for i, doc := range docs {
			count := dense[doc]
			at[n], counts[n] = uint32(i), uint32(count)
			n += present(count)
		}
		return at[:n], counts[:n]
	}
	for b, i := l.blocks(), 0; i < len(docs) && b.next(); {
		if docs[i] > b.last {
			continue
		}
		b.docs(p.held[:])
		last := min(b.last, p.held[b.n-1]) // which a short list does not store
		for j := b.n; j < BlockLen; j++ {
			p.held[j] = MaxDocs
		}
		first, found := n, 0
		i, found = kernel.Match(&p.held, docs, i, last, at[n:], counts[n:])
		n += found
		packed, width := b.counts(), b.countWidth
		mask := uint64(1)<<(width%64) - 1
		// Match left each document's index in the block there. Unpack just those counts.
		for k, inBlock := range counts[first:n] {
			bit := uint(inBlock) * width
			word := binary.LittleEndian.Uint64(packed[bit/8:]) >> (bit % 8)
			counts[first+k] = uint32(word&mask) + 1
		}
	}
	return at[:n], counts[:n]
}
