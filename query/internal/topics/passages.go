package topics

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

const (
	// passageTerms is the length of the run of terms that a passage is built around.
	passageTerms = 24
	// sentenceReach is how many bytes a passage may grow at each end, to finish a sentence.
	sentenceReach = 300
	// markedTerms is how many of the topic's first terms are highlighted.
	markedTerms = 30
)

// A Passage stands for a piece of text: it is the few sentences there in which a topic is densest.
type Passage struct {
	// Snippet's Place is where its Text starts, and its cuts are those within a sentence.
	search.Snippet
	Unit, Doc int
	// Share is the topic's share of the whole piece.
	Share float64

	window window
}

// A window is a run of terms in one document.
type window struct {
	doc   int
	terms []uint32
	spans []segment.Span // the positions of each
}

// Passages returns one from each of the n pieces in which a topic's share is
// greatest, in that order, or from every piece if n is 0.
func (m *Model) Passages(ctx context.Context, topic, n int) ([]Passage, error) {
	number := m.Topics[topic].number
	var pieces []int
	for i := range m.pieces {
		if m.isModelled(i) {
			pieces = append(pieces, i)
		}
	}
	slices.SortFunc(pieces, func(a, b int) int {
		return cmp.Or(cmp.Compare(m.sharesOf(b)[number], m.sharesOf(a)[number]), a-b)
	})
	if n > 0 {
		pieces = pieces[:min(n, len(pieces))]
	}
	worth := make([]float64, m.stats.Size())
	for column, term := range m.terms {
		worth[term] = m.lda.Fraction(number, uint32(column))
	}
	passages := make([]Passage, len(pieces))
	_, err := vectors.Each(ctx, m.stats, len(pieces), func(k *vectors.Counter, _ *struct{}, i int) {
		p := m.pieces[pieces[i]]
		w := m.densest(k, p, worth)
		passages[i] = Passage{Unit: p.unit, Doc: w.doc, Share: float64(m.sharesOf(pieces[i])[number]), window: w}
	})
	if err != nil {
		return nil, err
	}
	marked := m.termsAt(m.lda.Top(number, markedTerms))
	return passages, m.quote(ctx, passages, marked)
}

// densest returns the run of a piece's terms that is worth most.
func (m *Model) densest(k *vectors.Counter, p piece, worth []float64) window {
	best, bestSum := window{doc: int(p.stretches[0].doc)}, -1.0
	for _, s := range p.stretches {
		w := m.readBody(k, s)
		sum := 0.0
		for i, term := range w.terms {
			first := max(i+1-passageTerms, 0)
			sum += worth[term]
			if first > 0 {
				sum -= worth[w.terms[first-1]]
			}
			isFull := i+1 >= min(passageTerms, len(w.terms))
			if isFull && sum > bestSum {
				best, bestSum = window{w.doc, w.terms[first : i+1], w.spans[first : i+1]}, sum
			}
		}
	}
	return window{best.doc, slices.Clone(best.terms), slices.Clone(best.spans)}
}

// readBody returns a stretch's terms, less those of a title that is no part of the text.
func (m *Model) readBody(k *vectors.Counter, s stretch) window {
	ix, w := m.stats.Scope.Index(), window{doc: int(s.doc)}
	seg, local := ix.Locate(w.doc)
	text := ix.Segments()[seg].Parts(local).Text
	tokens := k.ReadSpan(seg, int(s.start), int(s.end))
	for i, term := range tokens.Terms {
		if m.stats.Has(term) && tokens.Span(i).Start >= text {
			w.terms, w.spans = append(w.terms, term), append(w.spans, tokens.Span(i))
		}
	}
	return w
}

// quote gives the passages their text. It goes through them in reading order, so
// that each document is restored, and its lines counted, only once.
func (m *Model) quote(ctx context.Context, passages []Passage, marked []uint32) error {
	var inOrder []*Passage
	for i := range passages {
		if len(passages[i].window.terms) > 0 {
			inOrder = append(inOrder, &passages[i])
		}
	}
	slices.SortFunc(inOrder, func(a, b *Passage) int {
		return cmp.Or(a.Doc-b.Doc, a.window.spans[0].Start-b.window.spans[0].Start)
	})
	var d document
	for i, p := range inOrder {
		if i == 0 || p.Doc != inOrder[i-1].Doc {
			d = restore(m.stats.Scope.Locate(p.Doc))
		}
		p.Snippet = d.snippet(p.window, marked)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// A document is a text to take snippets from, in order.
type document struct {
	text  string
	first int            // the position of its first word
	words []segment.Span // the bytes at each position from there
	at    int            // the byte that place is of
	place corpus.Place
	cues  string
}

func restore(seg *segment.Segment, doc int) document {
	parts := seg.Parts(doc)
	d := document{first: parts.Text, place: seg.Place(doc), cues: seg.Cues(doc)}
	d.text = string(seg.Restore(nil, parts.Text, parts.End, &d.words))
	return d
}

func (d *document) bytes(positions segment.Span) segment.Span {
	return segment.Span{Start: d.words[positions.Start-d.first].Start, End: d.words[positions.End-1-d.first].End}
}

func (d *document) snippet(w window, marked []uint32) search.Snippet {
	inner := d.bytes(w.spans[0])
	for _, span := range w.spans {
		inner.End = max(inner.End, d.bytes(span).End)
	}
	outer, cutBefore, cutAfter := wholeSentences(d.text, inner)
	outer.Start = max(outer.Start, d.at) // lines are only counted forwards
	d.place, d.at = offsets.Advance(d.place, d.text[d.at:outer.Start]), outer.Start
	s := search.Snippet{
		Text: strings.Clone(d.text[outer.Start:outer.End]), Start: outer.Start, CutBefore: cutBefore, CutAfter: cutAfter,
		Place: d.place.WithTime(d.cues),
	}
	done := 0
	for i, term := range w.terms {
		if span := d.bytes(w.spans[i]); span.Start >= done && slices.Contains(marked, term) {
			s.Highlights = append(s.Highlights, search.Span{Start: span.Start - outer.Start, End: span.End - outer.Start})
			done = span.End
		}
	}
	return s
}

// wholeSentences widens some bytes of a text at each end to a sentence's edge, or
// reports a cut where that is too far.
func wholeSentences(text string, inner segment.Span) (outer segment.Span, cutBefore, cutAfter bool) {
	// The text is read from further off, since a sentence seems to start and end where the reading does.
	from, to := max(inner.Start-2*sentenceReach, 0), min(inner.End+2*sentenceReach, len(text))
	outer, cutBefore, cutAfter = inner, true, true
	for start, end := range corpus.Sentences(text[from:to]) {
		start, end = from+start, from+end
		if start <= inner.Start && inner.Start-start <= sentenceReach {
			outer.Start, cutBefore = start, false
		}
		if end >= inner.End && end-inner.End <= sentenceReach && cutAfter {
			outer.End, cutAfter = end, false
		}
	}
	return outer, cutBefore, cutAfter
}
