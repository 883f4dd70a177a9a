package search

import (
	"context"
	"slices"
	"sort"

	"github.com/salient-search/salient/index/segment"
)

// company is what an occurrence must have near it, if it is to count.
type company struct {
	other  *Occurrences
	window int
}

// Near returns the occurrences that have one of other's within so many words on
// either side. The window is that of collocates, so it finds the lines behind one.
func (oc *Occurrences) Near(ctx context.Context, other *Occurrences, window int) (*Occurrences, error) {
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
		around := Widen(s, l.window, l.window, parts)
		return !anyWithin(around.Start, s.Start) && !anyWithin(s.End, around.End)
	})
}

// Widen returns a match with so many words on its left and right, within its document.
func Widen(match Span, left, right int, parts segment.Parts) Span {
	start, end := match.Start-left, match.End+right
	// The mark between a title and a body takes a position, but is no word.
	if start <= parts.Body && parts.Body < match.Start {
		start--
	}
	if match.End <= parts.Body && parts.Body < end {
		end++
	}
	return Span{Start: max(start, parts.Start), End: min(end, parts.End)}
}
