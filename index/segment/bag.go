package segment

import (
	"math"

	"github.com/salient-search/salient/index/kernel"
)

// A Bag has the forms of one document, in no set order, with their counts and
// entries. A rare form may be listed more than once. It is for one goroutine.
type Bag struct {
	Forms, Counts, Entries []uint32

	seen *[math.MaxUint16 + 1]uint32 // by code; all 0 between calls
}

// Fill fills b with a document of a segment that is Plain. It counts forms and
// not terms, because common forms have low numbers, so their counts stay in the
// processor's cache.
func (s *Segment) Fill(b *Bag, doc int) {
	if b.seen == nil {
		b.seen = new([math.MaxUint16 + 1]uint32)
	}
	start, end := s.Span(doc)
	stream, seen := s.words.codes.Slice(start, end), b.seen
	kernel.Prefetch(stream[:min(len(stream), chunk)])
	forms := kernel.Sized(b.Forms, min(len(stream), len(seen)+1))
	var n uint32
	for _, code := range stream { // each code is written, but kept only if it is new
		count := seen[code]
		seen[code] = count + 1
		forms[n] = uint32(code)
		n += kernel.One(count == 0)
	}
	forms = forms[:n]
	wide := firstWide[uint16]()
	if exceptions := s.words.exceptions(start, end); len(exceptions) > 0 { // list each of those by itself
		n = 0
		for _, code := range forms {
			narrow := kernel.One(code < uint32(wide))
			seen[uint16(code)] *= narrow
			forms[n] = code
			n += narrow
		}
		forms = append(forms[:n], exceptions...)
	}
	counts, entries := kernel.Sized(b.Counts, len(forms)), kernel.Sized(b.Entries, len(forms))
	codes := s.codes.All()
	for i, form := range forms {
		count := &seen[min(form, uint32(wide))]
		counts[i] = max(*count, 1)
		entries[i] = codes[form]
		*count = 0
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
		for _, entry := range c.Entries { // each entry is written, but kept only if it is a new term
			count, kept := counts[entry], kernel.One(entry >= first)
			counts[entry] = count + kept
			terms[n] = entry
			n += kept & kernel.One(count == 0)
		}
		c.Terms = terms[:n]
	}
}
