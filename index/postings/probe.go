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
	var n int
	switch {
	case l.Dense != nil:
		n = probeDense(l.Dense, docs, at, counts)
	case l.plain != nil:
		n = p.probePlain(l, docs, at, counts)
	default:
		n = p.probeBlocks(l, docs, at, counts)
	}
	return at[:n], counts[:n]
}

func probeDense(dense []byte, docs, at, counts []uint32) (n int) {
	for i, doc := range docs {
		count := dense[doc]
		at[n], counts[n] = uint32(i), uint32(count)
		n += present(count)
	}
	return n
}

func (p *Prober) probePlain(l *List, docs, at, counts []uint32) int {
	n := kernel.MatchAll(l.plain[:l.Len], docs, kernel.Window{}, &p.held, at, counts)
	for i, inList := range counts[:n] {
		counts[i] = l.plain[l.Len+int(inList)]
	}
	return n
}

func (p *Prober) probeBlocks(l *List, docs, at, counts []uint32) (n int) {
	for b, i := l.blocks(), 0; i < len(docs) && b.next(); {
		if docs[i] > b.last {
			continue
		}
		b.docs(p.held[:])
		p.held.Pad(b.n)
		var found int
		i, found = kernel.Match(&p.held, p.held[b.n-1], docs, i, kernel.Window{}, at[n:], counts[n:])
		packed, width := b.counts(), b.countWidth
		mask := uint64(1)<<(width%64) - 1
		for ; found > 0; found-- { // unpack just those counts
			bit := uint(counts[n]) * width
			word := binary.LittleEndian.Uint64(packed[bit/8:]) >> (bit % 8)
			counts[n] = uint32(word&mask) + 1
			n++
		}
	}
	return n
}
