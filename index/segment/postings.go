package segment

import (
	"sort"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/store"
)

// fewScans is how many scans of the stream cost as much as inverting it.
const fewScans = 24

// Postings returns the documents that hold a term.
func (s *Segment) Postings(entry uint32) postings.List {
	// A segment in memory has no postings at first. Scanning for its first few
	// terms answers a single search nearly five times sooner than inverting it.
	if !s.inverted.Load() && s.Plain() && int(entry) < s.Entries() {
		scans := s.scans.Add(1)
		if scans <= fewScans {
			return s.ScanForms(s.FormsOf(nil, entry))
		}
	}
	l := postings.Parse(s.lists().at(entry), s.Docs())
	if uint64(l.Max) > s.Length+s.Words { // callers make tables of that size
		store.Damaged("a count is higher than its text is long")
	}
	return l
}

// Scan returns postings of what find finds in the whole stream. It gives find a
// few whole documents at a time, and find returns positions in them, in order.
func (t *Text) Scan(find func(start, end int) []int) postings.List {
	t.ReadAhead()
	starts, counts := t.starts.All(), make([]uint32, t.Docs())
	for first := 0; first < len(counts); {
		limit := starts[first] + 1<<15
		n := sort.Search(len(counts)-first, func(i int) bool { return starts[first+i+1] > limit })
		n = max(n, 1)
		doc := first
		for _, position := range find(int(starts[first]), int(starts[first+n])) {
			for int(starts[doc+1]) <= position {
				doc++
			}
			counts[doc]++
		}
		first += n
	}
	docs, n := make([]uint32, len(counts)), uint32(0)
	for doc, count := range counts {
		docs[n], counts[n] = uint32(doc), count
		n += kernel.One(count > 0)
	}
	return postings.New(docs[:n], counts[:n], t.Docs())
}

// ScanForms returns the postings of some forms together, from the stream.
func (t *Text) ScanForms(forms []uint32) postings.List {
	pattern := NewPattern([]FormSet{NewFormSet(forms)})
	var positions []int
	return t.Scan(func(start, end int) []int {
		positions = t.FindPattern(positions[:0], &pattern, start, end)
		return positions
	})
}

// HasHiddenPostings reports whether HiddenPostings has already made an entry's.
func (s *Segment) HasHiddenPostings(entry uint32) bool {
	_, ok := s.hidden.Load(entry)
	return ok
}

// HiddenPostings returns the postings of a hidden entry's forms. Few queries
// need them, so they are not stored, but made on first use.
func (s *Segment) HiddenPostings(entry uint32) postings.List {
	list, ok := s.hidden.Load(entry)
	if !ok {
		list, _ = s.hidden.LoadOrStore(entry, s.ScanForms(s.FormsOf(nil, entry)))
	}
	return list.(postings.List)
}
