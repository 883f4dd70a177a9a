package search

import (
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A word in a script without spaces is a run of characters, and is looked for as a
// phrase. Every two characters in a row are a term, so the postings of those say nearly
// all. What they miss is a word that a space or the end of a line has cut in two.

// isRun reports whether a clause is one run of two characters or more.
func isRun(c *clause) bool {
	if len(c.Phrases) != 1 || len(c.Phrases[0]) < 2 || c.Near >= 0 {
		return false
	}
	for i, word := range c.Phrases[0] {
		if i > 0 && !word.Tight || word.Key == "" || word.Symbols != (analysis.Symbols{}) {
			return false
		}
	}
	return true
}

// bindRun binds a run of characters in a segment, and reports whether it could.
func (p *Plan) bindRun(c *clause, seg int) bool {
	s, words := p.segs[seg], c.Phrases[0]
	var room [8]segment.CharacterPair
	pairs := room[:0]
	for i := range words[1:] {
		pair, ok := s.CharacterPair(words[i].Text, words[i+1].Text)
		if !ok {
			return false
		}
		if pair.Joined.Len+pair.Spaced.Len == 0 {
			return true
		}
		pairs = append(pairs, pair)
	}
	c.in[seg] = binding{loose: true, run: true}
	if len(pairs) == 1 && !c.Title && p.bindPair(c, seg, &pairs[0]) {
		return true
	}
	lists, bounds := make([]postings.List, 0, 2*len(pairs)), make([]union, len(pairs))
	for i := range pairs {
		lists = append(lists, pairs[i].Joined, pairs[i].Spaced)
		bounds[i] = lists[2*i:]
	}
	c.in[seg].list = p.lists.intersect(s, bounds)
	return true
}

// bindPair gives a run of two characters an exact list, if few documents have to be
// read for that. It reports whether it did.
func (p *Plan) bindPair(c *clause, seg int, pair *segment.CharacterPair) bool {
	const fewDocs = 16
	s, b := p.segs[seg], &c.in[seg]
	if pair.Spaced.Len > fewDocs || pair.Entry != 0 && !s.IsBigram(pair.Entry) {
		return false
	}
	b.list, b.entry, b.loose = pair.Joined, pair.Entry, false
	if pair.Spaced.Len == 0 {
		return true
	}
	docs, counts := p.lists.decode(&pair.Spaced)
	n := 0
	for _, doc := range docs {
		spaced := slices.DeleteFunc(p.finder.inDocument(c, seg, int(doc)), func(span Span) bool {
			return s.SeparatorAt(span.Start) == segment.NoSeparator
		})
		if len(spaced) > 0 {
			docs[n], counts[n] = doc, uint32(len(spaced))
			n++
		}
	}
	if n > 0 {
		b.list = p.lists.unite(s, union{pair.Joined, p.lists.newList(s, docs[:n], counts[:n])})
		b.entry = 0 // its best hits no longer hold
	}
	return true
}

// runPattern returns the pattern of a run, or none if the segment lacks a character.
func runPattern(s *segment.Segment, words []syntax.Word) []pattern {
	sets, tight := make([]segment.FormSet, len(words)), make([]int, len(words)-1)
	for i, word := range words {
		entry := s.Find(word.Key)
		if entry == 0 {
			return nil
		}
		sets[i] = segment.NewFormSet(s.FormsOf(nil, entry))
		if len(sets[i].Forms) == 0 {
			return nil
		}
	}
	for i := range tight {
		tight[i] = i
	}
	return []pattern{{segment.NewPattern(sets), tight}}
}

// addBigram finds a term of two characters.
func (f *finder) addBigram(s *segment.Segment, b *binding, start, end int) {
	if b.patterns == nil {
		first, second := s.BigramKeys(b.entry)
		b.patterns = runPattern(s, []syntax.Word{{Key: first}, {Key: second}})
	}
	for _, at := range f.locate(s, &b.patterns[0], start, end) {
		if s.SeparatorAt(at) == segment.NoSeparator {
			f.spans = append(f.spans, Span{Start: at, End: at + 2})
		}
	}
}
