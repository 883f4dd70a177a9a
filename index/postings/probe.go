package postings

import (
	"encoding/binary"
	"slices"
)

// A Prober looks documents up in lists. It is for one goroutine.
type Prober struct {
	at, counts []uint32
	held       [BlockLen]uint32
	// places has, by document, a place in held. It is never cleared, since
	// held shows whether a place is right.
	places [1 << 14]uint8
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
			count := uint32(dense[doc])
			at[n], counts[n] = uint32(i), count
			n += int(count+255) >> 8
		}
		return at[:n], counts[:n]
	}
	for b, i := l.blocks(), 0; i < len(docs) && b.next(); {
		if docs[i] > b.last {
			continue
		}
		first := n
		i, n = p.match(&b, docs, i, n)
		packed, width := b.counts(), b.countWidth
		for k, place := range counts[first:n] {
			bit := uint(place) * width
			counts[first+k] = uint32(binary.LittleEndian.Uint64(packed[bit/8:])>>(bit%8)&(1<<(width%64)-1)) + 1
		}
	}
	return at[:n], counts[:n]
}

// match goes through docs from i to the end of a block. For each that the block
// has, it puts the index in at and the place in counts, from n on.
func (p *Prober) match(b *block, docs []uint32, i, n int) (int, int) {
	at, places, last := p.at[:len(docs)], p.counts[:len(docs)], b.last
	b.docs(p.held[:])
	for j := b.n; j < BlockLen; j++ {
		p.held[j] = MaxDocs
	}
	// A table costs as much to fill as about eight searches.
	if i+8 < len(docs) && docs[i+8] <= last && last-p.held[0] < uint32(len(p.places)) {
		for j, doc := range p.held[:b.n] {
			p.places[doc%uint32(len(p.places))] = uint8(j)
		}
		for ; i < len(docs) && docs[i] <= last; i++ {
			j := p.places[docs[i]%uint32(len(p.places))] % BlockLen
			at[n], places[n] = uint32(i), uint32(j)
			n += same(p.held[j], docs[i])
		}
	}
	for ; i < len(docs) && docs[i] <= last; i++ {
		j := search(&p.held, docs[i]) % BlockLen
		at[n], places[n] = uint32(i), uint32(j)
		n += same(p.held[j], docs[i])
	}
	return i, n
}

// same returns 1 if a is b. It compiles to no branch.
func same(a, b uint32) int {
	if a == b {
		return 1
	}
	return 0
}

// search returns the place of the first document that is not below doc. It has
// no branches, so the processor runs several searches at once.
func search(held *[BlockLen]uint32, doc uint32) uint {
	var j uint
	below := func(k uint) uint { return uint(int32(held[k%BlockLen]-doc) >> 31) }
	j += 32&below(31) + 32&below(63) + 32&below(95)
	j += 8&below(j+7) + 8&below(j+15) + 8&below(j+23)
	j += 2&below(j+1) + 2&below(j+3) + 2&below(j+5)
	return j + 1&below(j)
}
