// Package dispersion tells where a word is in each text, and how evenly a term is
// spread over many.
package dispersion

import (
	"context"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Spread works out Gries's (2008) deviation of proportions, DP, for each term.
//
// DP is half the sum, over all units, of the difference between a unit's share of the
// term's count and its share of all words. Both kinds of share add up to 1, so the
// surpluses equal the shortfalls, and DP is just the sum of the surpluses. Only a unit
// that holds a term can have one, which spares a step for each term in each unit.
type Spread struct {
	totals []uint64  // each term's count in all the units
	words  int64     // of all the units
	rates  []float64 // by term: its total for each word
}

// NewSpread starts on some documents of the index, given each term's count in them.
func NewSpread(sc *scope.Scope, docs bitset.Set, totals []uint64) *Spread {
	s := &Spread{totals: totals, words: sc.Only(docs).Words(), rates: make([]float64, len(totals))}
	for term, total := range totals {
		s.rates[term] = float64(total) / float64(s.words)
	}
	return s
}

// Surpluses add up, by term, the counts and the words of the units that have more than their
// share of it. Being whole numbers, they come out the same however the work is divided.
type Surpluses []struct{ count, words int64 }

// Add notes a term's count in a unit of so many words. Each goroutine needs its own sums.
func (s *Spread) Add(sums Surpluses, term, count uint32, words int64) {
	// The processor cannot foresee which units have a surplus, so there is no branch on that.
	has := int64(kernel.One(float64(count) > s.rates[term]*float64(words)))
	sums[term].count += has * int64(count)
	sums[term].words += has * words
}

// DP returns each term's DP, given all the sums.
func (s *Spread) DP(parts []Surpluses) []float64 {
	dp := make([]float64, len(s.totals))
	for term, total := range s.totals {
		var count, words int64
		for _, sums := range parts {
			count += sums[term].count
			words += sums[term].words
		}
		if count > 0 {
			dp[term] = max(0, float64(count)/float64(total)-float64(words)/float64(s.words))
		}
	}
	return dp
}

// DP returns each term's DP over all units.
func DP(ctx context.Context, u *vectors.Usage) ([]float64, error) {
	totals, err := u.Totals(ctx)
	if err != nil {
		return nil, err
	}
	st := u.Stats
	spread := NewSpread(st.Scope, st.Scope.Documents(), totals)
	states, err := vectors.Each(ctx, st, st.Scope.Len(), func(k *vectors.Counter, sums *Surpluses, unit int) {
		if *sums == nil {
			*sums = make(Surpluses, st.Size())
		}
		v, words := k.Count(unit), st.Scope.UnitWords(unit, nil)
		for i, term := range v.Terms {
			spread.Add(*sums, term, v.Counts[i], words)
		}
	})
	parts := make([]Surpluses, len(states))
	for i, sums := range states {
		parts[i] = *sums
	}
	return spread.DP(parts), err
}

// Positions returns, for each of the query's alternatives, how many of a unit's words come
// before each of its occurrences there. A group is read as its members, one after another.
func Positions(l *search.Locator, sc *scope.Scope, h search.Holder, alternatives int) [][]int {
	positions := make([][]int, alternatives)
	before, next := 0, h.Docs
	for doc := range sc.Members(h.Unit) {
		if len(next) == 0 {
			break
		}
		seg, local := sc.Locate(doc)
		if int(next[0]) == doc {
			next = next[1:]
			parts := seg.Parts(local)
			for span, alternative := range l.ByAlternative(doc) {
				marks := 1 // a title and a body each start with a mark, which is no word
				if parts.Start < parts.Body && parts.Body < span.Start {
					marks = 2
				}
				positions[alternative] = append(positions[alternative], before+span.Start-parts.Start-marks)
			}
		}
		before += seg.DocWords(local)
	}
	return positions
}
