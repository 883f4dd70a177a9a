package search

import (
	"context"
	"slices"

	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Span is a range of positions in the stream, or of bytes in a text.
type Span = segment.Span

// A finder finds clauses in the stream of words. It is for one goroutine, and each
// call overwrites what the last returned.
type finder struct {
	ctx   context.Context // once it is cancelled, nothing is found
	segs  []*segment.Segment
	stats *vectors.Stats // as in Plan

	spans     []Span
	positions []int
	buf       []uint32 // of forms or separators
	prober    postings.Prober
	near      nearness
	reader    *segment.Reader
	readerSeg int
}

func (f *finder) open(ctx context.Context, segs []*segment.Segment, stats *vectors.Stats) {
	f.ctx, f.segs, f.stats, f.reader = ctx, segs, stats, nil
}

// A pattern is a phrase in one segment.
type pattern struct {
	segment.Pattern
	tight []int // its words that no punctuation may follow
}

// anyOf returns the pattern of one word, which may be any of some forms.
func anyOf(forms segment.FormSet) pattern {
	return pattern{Pattern: segment.NewPattern([]segment.FormSet{forms})}
}

// ifListed is inDocument, but first asks the clause's list, which is quicker for a
// document that lacks it.
func (f *finder) ifListed(c *clause, seg, doc int) []Span {
	at, _ := f.prober.Probe(&c.in[seg].list, []uint32{uint32(doc)})
	if len(at) == 0 {
		return nil
	}
	return f.inDocument(c, seg, doc)
}

// inDocument returns the positions of a clause in a document of a segment, in order.
func (f *finder) inDocument(c *clause, seg, doc int) []Span {
	s := f.segs[seg]
	start, end := s.Span(doc)
	if c.Title {
		end = s.Parts(doc).Body
	}
	return f.between(c, seg, start, end)
}

// between is inDocument for the positions from start up to end. Unless the clause
// is a term, they may cover several documents.
func (f *finder) between(c *clause, seg, start, end int) []Span {
	s, b := f.segs[seg], &c.in[seg]
	f.spans = f.spans[:0]
	switch {
	case b.near != nil:
		f.addNear(s, b, c.Near, start, end)
	case !c.isTerm():
		if b.run && b.patterns == nil {
			b.patterns = runPattern(s, c.Phrases[0])
		}
		for i := range b.patterns {
			f.addPattern(s, &b.patterns[i], start, end)
		}
		if len(b.patterns) > 1 {
			slices.SortFunc(f.spans, compareSpans)
			f.spans = slices.Compact(f.spans) // two readings may find the same broken word
		}
	case b.list.Len == 0 || f.ctx.Err() != nil:
	case f.stats != nil && f.stats.Joins():
		f.addJoinedTerm(c.term, seg, start, end)
	case s.Plain(): // the term is just its forms
		if b.patterns == nil {
			b.patterns = []pattern{anyOf(segment.NewFormSet(s.FormsOf(nil, b.entry)))}
		}
		f.addPattern(s, &b.patterns[0], start, end)
	case s.IsBigram(b.entry):
		f.addBigram(s, b, start, end)
	default:
		f.addEntry(b.entry, seg, start, end)
	}
	return f.spans
}

// locate returns where the words of a pattern start.
func (f *finder) locate(s *segment.Segment, pat *pattern, start, end int) []int {
	const mostSteps = 1 << 24 // between looks at the context
	f.positions = f.positions[:0]
	chunk := mostSteps / pat.Len()
	for ; start < end && f.ctx.Err() == nil; start += chunk {
		f.positions = s.FindPattern(f.positions, &pat.Pattern, start, min(start+chunk+pat.Len()-1, end))
	}
	return f.positions
}

func (f *finder) addPattern(s *segment.Segment, pat *pattern, start, end int) {
	for _, at := range f.locate(s, pat, start, end) {
		if pat.tight == nil || !f.isBroken(s, pat, at) {
			f.spans = append(f.spans, Span{Start: at, End: at + pat.Len()})
		}
	}
}

// isBroken reports whether punctuation stands where a pattern allows none.
func (f *finder) isBroken(s *segment.Segment, pat *pattern, at int) bool {
	f.buf = s.Separators(f.buf, at, at+pat.Len())
	return slices.ContainsFunc(pat.tight, func(i int) bool {
		return f.buf[i] != segment.NoSeparator && vectors.Punctuates(s.Separator(f.buf[i]))
	})
}

// addJoinedTerm finds a term where terms may be n-grams.
func (f *finder) addJoinedTerm(term uint32, seg, start, end int) {
	k := f.stats.Counter()
	defer k.Release()
	tokens := k.ReadSpan(seg, start, end)
	for i, t := range tokens.Terms {
		if t == term {
			f.spans = append(f.spans, tokens.Span(i))
		}
	}
}

// addEntry finds a term where it may be a pair of characters, or a part of a word.
func (f *finder) addEntry(entry uint32, seg, start, end int) {
	const chunk = 4096
	if f.reader == nil || f.readerSeg != seg {
		f.reader, f.readerSeg = f.segs[seg].NewReader(), seg
	}
	for ; start < end && f.ctx.Err() == nil; start += chunk {
		f.reader.Read(start, min(start+chunk, end))
		for i, e := range f.reader.Entries {
			if e == entry {
				f.spans = append(f.spans, Span{Start: start + f.reader.Origin(i), End: start + f.reader.End(i)})
			}
		}
	}
}
