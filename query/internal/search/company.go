package search

import (
	"context"
	"slices"
	"sort"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/segment"
)

// company is what an occurrence must have near it, if it is to count.
type company struct {
	other  *Occurrences
	window Window
}

// Near returns the occurrences that have one of other's in the window around
// them. The window is that of collocates, so it finds the lines behind one.
func (oc *Occurrences) Near(ctx context.Context, other *Occurrences, window Window) (*Occurrences, error) {
	near := &Occurrences{searcher: oc.searcher, clauses: oc.clauses, company: &company{other, window}}
	both := slices.DeleteFunc(slices.Clone(oc.Docs), func(doc uint32) bool {
		_, found := slices.BinarySearch(other.Docs, doc)
		return !found
	})
	return near, near.countIn(ctx, both)
}

// accompanied keeps those of a document's occurrences that have the company.
func (l *Locator) accompanied(doc int, spans []Span) []Span {
	seg, local := l.ix.Locate(doc)
	parts := l.ix.Segments()[seg].Parts(local)
	others := l.companion.In(doc)
	anyWithin := func(start, end int) bool {
		i := sort.Search(len(others), func(i int) bool { return others[i].Start >= start })
		return i < len(others) && others[i].End <= end
	}
	return slices.DeleteFunc(spans, func(s Span) bool {
		around := l.window.Widen(s, parts)
		return !anyWithin(around.Start, s.Start) && !anyWithin(s.End, around.End)
	})
}

// A Window is so many words on each side of a match, dropped ones too.
type Window struct{ Left, Right int }

// Around says where the window is, as in "within 5 words of tea".
func (w Window) Around(text string) string {
	left, right := wording.Plural(w.Left, "word"), wording.Plural(w.Right, "word")
	switch {
	case w.Left == w.Right:
		return "within " + left + " of " + text
	case w.Left == 0:
		return "within " + right + " after " + text
	case w.Right == 0:
		return "within " + left + " before " + text
	}
	return "within " + left + " before or " + right + " after " + text
}

// Widen returns a match with its window, within its document.
func (w Window) Widen(match Span, parts segment.Parts) Span {
	start, end := match.Start-w.Left, match.End+w.Right
	// The mark between a title and a body takes a position, but is no word.
	if start <= parts.Body && parts.Body < match.Start {
		start--
	}
	if match.End <= parts.Body && parts.Body < end {
		end++
	}
	return Span{Start: max(start, parts.Start), End: min(end, parts.End)}
}
