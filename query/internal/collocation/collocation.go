// Package collocation counts the terms that stand near the occurrences of a query.
package collocation

import (
	"context"
	"math"
	"sort"

	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

// LogDice is Rychlý's (2008) measure, for two words with the counts x and y.
func LogDice(together, x, y float64) float64 { return 14 + math.Log2(2*together/(x+y)) }

// MI is their pointwise mutual information, in windows of span words out of so many in all.
func MI(together, x, y, span, words float64) float64 {
	return math.Log2(together / y * (words / (x * span)))
}

// A tally is one goroutine's counts, by term.
type tally struct {
	counter *vectors.Counter
	counts  []int64
}

// Together counts each term within so many words of each occurrence.
func Together(ctx context.Context, st *vectors.Stats, oc *search.Occurrences, window int) ([]int64, error) {
	simple := st.OneTermPerWord()
	tallies, err := search.Each(ctx, oc, len(oc.Docs), func(l *search.Locator, t *tally, i int) {
		if t.counter == nil {
			t.counter, t.counts = st.Counter(), make([]int64, st.Size())
		}
		doc := int(oc.Docs[i])
		seg, local := st.Scope.Index().Locate(doc)
		parts := st.Scope.Index().Segments()[seg].Parts(local)
		matches := l.In(doc)
		// The whole document is read if its terms depend on their neighbours, or if the windows cover much of it.
		whole := !simple || 8*window*len(matches) > parts.End-parts.Start
		for _, match := range matches {
			around := widen(match, window, parts)
			read := around
			if whole {
				read = search.Span{Start: parts.Start, End: parts.End}
			}
			tokens := t.counter.ReadSpan(seg, read.Start, read.End)
			for _, side := range [...]search.Span{{Start: around.Start, End: match.Start}, {Start: match.End, End: around.End}} {
				if simple {
					t.add(tokens.Terms[side.Start-read.Start : side.End-read.Start])
				} else {
					t.addWithin(tokens, side)
				}
			}
		}
	})
	if len(tallies) == 0 {
		return make([]int64, st.Size()), err
	}
	for _, t := range tallies {
		t.counter.Release()
	}
	for _, t := range tallies[1:] {
		for term, count := range t.counts {
			tallies[0].counts[term] += count
		}
	}
	return tallies[0].counts, err
}

// widen returns a match with so many words on either side, within its document.
func widen(match search.Span, window int, parts segment.Parts) search.Span {
	start, end := match.Start-window, match.End+window
	// The mark between a title and a body takes a position, but is no word.
	if start <= parts.Body && parts.Body < match.Start {
		start--
	}
	if match.End <= parts.Body && parts.Body < end {
		end++
	}
	return search.Span{Start: max(start, parts.Start), End: min(end, parts.End)}
}

func (t *tally) add(terms []uint32) {
	for _, term := range terms {
		t.counts[term]++
	}
}

// addWithin counts the terms that lie wholly within a span.
func (t *tally) addWithin(tokens *vectors.Tokens, span search.Span) {
	first := sort.Search(len(tokens.Terms), func(i int) bool { return tokens.Span(i).Start >= span.Start })
	for i := first; i < len(tokens.Terms) && tokens.Span(i).Start < span.End; i++ {
		if tokens.Span(i).End <= span.End {
			t.counts[tokens.Terms[i]]++
		}
	}
}
