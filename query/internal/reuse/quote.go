package reuse

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
)

// milestoneWords is the most words that are measured to place a quotation.
const milestoneWords = 128

// A Quoter spells out one side of passages. It is for one goroutine.
type Quoter struct {
	// The last quotation, and where each of its words lies in its text.
	doc   *Document
	span  Span
	words []segment.Span

	text []byte
	buf  []uint32
}

// Quote returns the text of a span of a document, and where that starts in its file.
func (q *Quoter) Quote(d *Document, s Span) (string, corpus.Place) {
	start, end := d.position(int(s.Start)), d.position(int(s.End)-1)+1
	q.doc, q.span, q.words = d, s, q.words[:0]
	q.text = d.segment.Restore(q.text[:0], start, end, &q.words)
	if len(q.words) > s.Len() {
		mark := d.heading - int(s.Start)
		q.words = slices.Delete(q.words, mark, mark+1)
	}
	text := string(q.text[:q.words[len(q.words)-1].End])
	place := q.before(d, start).After(d.segment.Place(d.local))
	return text, place.WithTime(d.segment.Cues(d.local))
}

// before returns the extent of a document's text up to a position.
func (q *Quoter) before(d *Document, position int) offsets.Extent {
	first := d.start - 1 // the mark that any leading space follows
	milestones := d.milestones.Load()
	if milestones == nil {
		sums := make([]offsets.Extent, (d.position(d.Words-1)-first)/milestoneWords+1)
		for i := 1; i < len(sums); i++ {
			end := first + i*milestoneWords
			sums[i] = sums[i-1].Plus(d.offsets.Measure(&q.buf, d.seg, end-milestoneWords, end))
		}
		milestones = &sums
		d.milestones.Store(milestones)
	}
	passed := (position - first) / milestoneWords
	return (*milestones)[passed].Plus(d.offsets.Measure(&q.buf, d.seg, first+passed*milestoneWords, position))
}

// Differences returns, for the last quotation of each quoter, the bytes that the
// other lacks.
func Differences(ctx context.Context, a, b *Quoter) (inA, inB []segment.Span, err error) {
	same, err := matches(ctx, a.read(), b.read())
	if err != nil {
		return nil, nil, err
	}
	doneA, doneB := 0, 0
	for _, m := range append(same, match{a: len(a.words), b: len(b.words)}) {
		inA, inB = a.appendBytes(inA, doneA, m.a), b.appendBytes(inB, doneB, m.b)
		doneA, doneB = m.a+m.words, m.b+m.words
	}
	return inA, inB, nil
}

func (q *Quoter) read() []uint32 {
	q.buf = q.doc.Read(q.buf, int(q.span.Start), int(q.span.End))
	return q.buf
}

// appendBytes appends the bytes of the words from start up to end, if there are any.
func (q *Quoter) appendBytes(spans []segment.Span, start, end int) []segment.Span {
	if start == end {
		return spans
	}
	return append(spans, segment.Span{Start: q.words[start].Start, End: q.words[end-1].End})
}
