package segment

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// A Bag has the forms of one document, in no set order, with their counts and
// entries. A rare form may be listed more than once. It is for one goroutine.
type Bag struct {
	Forms, Counts, Entries []uint32

	seen *[math.MaxUint16 + 1]uint32 // by code; all 0 between calls
}

// Fill fills b with a document of a segment that is Plain. Common forms have
// low numbers, so counting them first is quicker than counting terms.
func (s *Segment) Fill(b *Bag, doc int) {
	if b.seen == nil {
		b.seen = new([math.MaxUint16 + 1]uint32)
	}
	start, end := s.Span(doc)
	stream, seen, n := s.words.codes.Slice(start, end), b.seen, uint32(0)
	forms := sized(b.Forms, min(len(stream), len(seen)+1))
	for _, code := range stream { // no branch: new forms cannot be foreseen
		count := seen[code]
		seen[code], forms[n] = count+1, uint32(code)
		n += kernel.One(count == 0)
	}
	if forms = forms[:n]; seen[math.MaxUint16] > 0 {
		first, _ := slices.BinarySearch(s.words.positions.All(), uint32(start))
		forms = slices.DeleteFunc(forms, func(code uint32) bool { return code == math.MaxUint16 })
		forms, seen[math.MaxUint16] = append(forms, s.words.values.Slice(first, first+int(seen[math.MaxUint16]))...), 0
	}
	counts, entries, codes := sized(b.Counts, len(forms)), sized(b.Entries, len(forms)), s.codes.All()
	for i, form := range forms {
		at := &seen[min(form, math.MaxUint16)]
		counts[i], entries[i], *at = max(*at, 1), codes[form], 0
	}
	b.Forms, b.Counts, b.Entries = forms, counts, entries
}

// A Counter counts the terms of one document after another. It is for one goroutine.
type Counter struct {
	*Reader
	// Terms has the document's distinct terms, and Counts every entry's count there.
	Terms, Counts []uint32
}

// NewCounter returns a counter of the segment's terms.
func (s *Segment) NewCounter() *Counter {
	return &Counter{Reader: s.NewReader(), Counts: make([]uint32, s.Entries())}
}

// Count counts a document.
func (c *Counter) Count(doc int) {
	for _, term := range c.Terms {
		c.Counts[term] = 0
	}
	start, end := c.seg.Span(doc)
	counts, first, n := c.Counts, c.seg.FirstTerm, uint32(0)
	for ; start < end; start += chunk {
		c.Read(start, min(start+chunk, end))
		terms := reserved(c.Terms[:n], len(c.Entries))
		terms = terms[:cap(terms)]
		for _, entry := range c.Entries {
			count, kept := counts[entry], kernel.One(entry >= first)
			counts[entry], terms[n] = count+kept, entry
			n += kept & kernel.One(count == 0)
		}
		c.Terms = terms[:n]
	}
}
