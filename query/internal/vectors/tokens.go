package vectors

import (
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
)

// Tokens are a stretch of one document, read as terms.
type Tokens struct {
	// Terms are in the order of the text. With single words, the dropped ones are
	// among them, and so is a 0 where a title or a body starts.
	Terms []uint32

	stats *Stats
	learn bool // n-grams that have no number yet get one

	// The stretch that was read.
	seg, start, end int
	segment         *segment.Segment
	reader          *segment.Reader
	readers         []*segment.Reader // by segment

	// For n-grams.
	grams, items []gram
	gaps         []gap
	separators   []uint32
}

// read reads the positions of a segment from start up to end, unless it did so last.
func (t *Tokens) read(seg, start, end int) {
	if t.reader != nil && seg == t.seg && start == t.start && end == t.end {
		return
	}
	t.seg, t.start, t.end = seg, start, end
	t.segment = t.stats.ix.Segments()[seg]
	if t.readers[seg] == nil {
		t.readers[seg] = t.segment.NewReader()
	}
	t.reader = t.readers[seg]
	t.reader.Read(start, end)
	words := t.reader.Entries
	t.stats.renumber(seg, words)
	if t.stats.ngrams == nil {
		t.Terms = words
		return
	}
	gaps := t.readGaps()
	t.items = t.stats.ngrams.items(t.items[:0], words, gaps)
	t.grams = t.stats.ngrams.join(t.grams[:0], t.items, words, gaps, t.learn)
	t.Terms = t.Terms[:0]
	for _, g := range t.grams {
		t.Terms = append(t.Terms, g.term)
	}
}

// renumber turns a segment's entries into the vocabulary's numbers, in place.
func (st *Stats) renumber(seg int, entries []uint32) {
	ids := st.vocabulary.IDs(seg)
	for i, entry := range entries {
		entries[i] = ids[entry]
	}
}

// readGaps returns the gap after each word.
func (t *Tokens) readGaps() []gap {
	ng := t.stats.ngrams
	t.gaps = kernel.Sized(t.gaps, len(t.reader.Entries))
	if ng.runOver && !ng.hasPhrases() {
		return t.gaps // nothing will look at them
	}
	t.separators = t.segment.Separators(t.separators, t.start, t.end)
	gapAfter := ng.gaps[t.seg]()
	for i := range t.gaps {
		t.gaps[i] = gapAfter[t.separators[t.reader.Origin(i)]]
	}
	if t.segment.Plain() {
		return t.gaps
	}
	for i := 1; i < len(t.gaps); i++ {
		if t.reader.Origin(i-1) == t.reader.Origin(i) { // two parts of one word
			t.gaps[i-1] = spaced
		}
	}
	return t.gaps
}

// Span returns the positions that Terms[i] covers.
func (t *Tokens) Span(i int) segment.Span {
	first, last := i, i
	if t.stats.ngrams != nil {
		first, last = int(t.grams[i].first), int(t.grams[i].last)
	}
	return segment.Span{Start: t.start + t.reader.Origin(first), End: t.start + t.reader.End(last)}
}

// Skips reports whether the word at a position is a dropped word that an n-gram
// runs over, and so is no part of it.
func (t *Tokens) Skips(term uint32, position int) bool {
	ng := t.stats.ngrams
	return ng != nil && ng.runOver && term >= ng.afterPhrases && t.reader.IsDropped(t.formAt(position))
}

func (t *Tokens) formAt(position int) uint32 { return t.reader.Forms[position-t.start] }
