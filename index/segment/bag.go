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
		first, _ := slices.BinarySearch(s.words.places.All(), uint32(start))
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
