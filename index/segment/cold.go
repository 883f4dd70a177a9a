package segment

import "iter"

// The first search of the day reads a few hundred pages from the disk. This file asks
// for them in a few batches, and not one at a time.

// coldSearches is how many searches count as the first. A file that was cold counts as
// cold for good, and asking for pages that are already there takes a third of a search.
const coldSearches = 16

// startsCold reports whether a search is among the first since the file was found cold.
func (s *Segment) startsCold() bool {
	return s.slots.Cold() && s.searchedCold.Load() < coldSearches && s.searchedCold.Add(1) <= coldSearches
}

// expectKeys asks for what looking up some keys will read. A look-up goes from a slot to
// an entry, and from there to its key, its postings and its forms. So this takes all the
// look-ups a step at a time.
func expectKeys(segs []*Segment, keys []string) {
	eachHome := func(fn func(s *Segment, slot int)) {
		for _, key := range keys {
			hash := hashKey(key)
			for _, s := range segs {
				fn(s, home(hash, s.slots.Len()))
			}
		}
	}
	eachEntry := func(fn func(s *Segment, entry uint32, index int)) {
		eachHome(func(s *Segment, slot int) {
			if entry := s.slots.At(slot); entry != 0 && s.Inverted() {
				_, index := s.locate(entry)
				fn(s, entry, index)
			}
		})
	}
	eachHome(func(s *Segment, slot int) { s.slots.Expect(slot, slot+1) })
	eachEntry(func(s *Segment, entry uint32, index int) {
		s.keys.starts.Expect(index, index+2)
		s.lists().expectSpan(entry)
		s.ranges.Expect(index, index+1)
	})
	eachEntry(func(s *Segment, entry uint32, index int) {
		s.keys.expect(index)
		s.lists().bytes.Expect(s.lists().span(entry))
		forms := s.ranges.At(index)
		s.codes.Expect(int(forms.low), int(forms.high))
	})
}

func (s *Strings) expect(i int) {
	span := s.starts.Slice(i, i+2)
	s.bytes.Expect(int(span[0]), int(span[1]))
}

// expectSpan asks for what span will read.
func (l *postingLists) expectSpan(i uint32) {
	l.groups.Expect(int(i/groupLen), int(i/groupLen)+1)
	l.offsets.Expect(int(i), int(i)+2)
}

// ExpectDocuments asks for what showing some documents will read: their ids, their words,
// and the separators between those. Each step needs what the one before has asked for.
func ExpectDocuments(docs iter.Seq2[*Segment, int]) {
	const mostWords = 1 << 16 // a longer document is read ahead when it is scanned
	span := func(s *Segment, doc int) (start, end int) {
		start, end = s.Span(doc)
		return start, min(end, start+mostWords)
	}
	for s, doc := range docs {
		if !s.starts.Cold() {
			return
		}
		s.starts.Expect(doc, doc+2)
		s.ids.starts.Expect(doc/idStep, doc/idStep+2)
	}
	for s, doc := range docs {
		start, end := span(s, doc)
		s.words.codes.Expect(start, end)
		s.ranks.Expect(start/rankStep, end/rankStep+1)
		s.irregular.Expect(start/64, end/64+1)
		s.ids.expect(doc / idStep)
	}
	for s, doc := range docs {
		start, end := span(s, doc)
		first := int(s.ranks.At(start / rankStep))
		last := int(s.ranks.At((end-1)/rankStep)) + rankStep
		s.breaks.codes.Expect(first, last)
		s.breaks.firsts.Expect(first/stretch, last/stretch+2)
	}
}

// expectForms asks for all the forms, once. A snippet's words lie all over them.
func (t *Text) expectForms() {
	if t.forms.starts.Cold() && !t.formsExpected.Swap(true) {
		t.forms.starts.Expect(0, t.forms.starts.Len())
		t.forms.bytes.Expect(0, t.forms.bytes.Len())
	}
}
