// Package collocation counts the terms that stand near the occurrences of a query.
package collocation

import (
	"context"
	"iter"
	"math"
	"sort"

	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

// LogDice is Rychlý's (2008) measure, for two words with the counts x and y.
func LogDice(together, x, y float64) float64 { return 14 + math.Log2(2*together/(x+y)) }

// MI is their pointwise mutual information, in windows of span words out of so many in all.
func MI(together, x, y, span, words float64) float64 {
	return math.Log2(together / y * (words / (x * span)))
}

// Windows are the words within some distance of each occurrence of a query.
type Windows struct {
	Stats       *vectors.Stats
	Occurrences *search.Occurrences
	search.Window
}

// Count counts each term in the windows.
func (w Windows) Count(ctx context.Context) ([]int64, error) {
	parts, err := eachSide(ctx, w, func(counts *[]int64, tokens *vectors.Tokens, first, end int) {
		if *counts == nil {
			*counts = make([]int64, w.Stats.Size())
		}
		for _, term := range tokens.Terms[first:end] {
			(*counts)[term]++
		}
	})
	sum := make([]int64, w.Stats.Size())
	for _, part := range parts {
		for term, count := range *part {
			sum[term] += count
		}
	}
	return sum, err
}

// Spellings is the vectors.Source for the windows.
func (w Windows) Spellings(ctx context.Context, terms []uint32) (spellings vectors.Spellings, err error) {
	spellers, err := eachSide(ctx, w, func(s **vectors.Speller, tokens *vectors.Tokens, first, end int) {
		if *s == nil {
			*s = new(vectors.Speller)
			(*s).Start(w.Stats, terms)
		}
		for i := first; i < end; i++ {
			(*s).Add(tokens, i)
		}
	})
	for _, s := range spellers {
		if *s != nil {
			spellings = append(spellings, (*s).Finish(terms)...)
		}
	}
	return spellings, err
}

// eachSide calls fn, on all cores, with runs of tokens that together are those lying
// wholly within either side of each window. Each core has an S of its own.
func eachSide[S any](
	ctx context.Context, w Windows, fn func(state *S, tokens *vectors.Tokens, first, end int),
) ([]*S, error) {
	type worker struct {
		counter *vectors.Counter
		state   S
	}
	ix, simple := w.Stats.Scope.Index(), w.Stats.OneTermPerWord()
	workers, err := search.Each(ctx, w.Occurrences, len(w.Occurrences.Docs), func(l *search.Locator, own *worker, i int) {
		if own.counter == nil {
			own.counter = w.Stats.Counter()
		}
		doc := int(w.Occurrences.Docs[i])
		seg, local := ix.Locate(doc)
		parts := ix.Segments()[seg].Parts(local)
		matches := l.In(doc)
		// The whole document is read if its terms depend on their neighbours, or if the windows cover much of it.
		whole := !simple || 4*(w.Left+w.Right)*len(matches) > parts.End-parts.Start
		for _, match := range matches {
			around := w.Widen(match, parts)
			read := around
			if whole {
				read = search.Span{Start: parts.Start, End: parts.End}
			}
			tokens := own.counter.ReadSpan(seg, read.Start, read.End)
			left, right := around, around
			left.End, right.Start = match.Start, match.End
			for _, side := range [...]search.Span{left, right} {
				if simple {
					fn(&own.state, tokens, side.Start-read.Start, side.End-read.Start)
					continue
				}
				for j := range within(tokens, side) {
					fn(&own.state, tokens, j, j+1)
				}
			}
		}
	})
	states := make([]*S, len(workers))
	for i, own := range workers {
		own.counter.Release()
		states[i] = &own.state
	}
	return states, err
}

// within yields the index of each token that lies wholly within a span.
func within(tokens *vectors.Tokens, span search.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		first := sort.Search(len(tokens.Terms), func(i int) bool { return tokens.Span(i).Start >= span.Start })
		for i := first; i < len(tokens.Terms) && tokens.Span(i).Start < span.End; i++ {
			if tokens.Span(i).End <= span.End && !yield(i) {
				return
			}
		}
	}
}
