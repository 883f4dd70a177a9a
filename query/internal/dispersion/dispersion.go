// Package dispersion tells where a word is in each text, and how evenly a term is
// spread over many.
package dispersion

import (
	"context"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

// DP returns Gries's (2008) deviation of proportions for each term, over the units that
// have members among docs. total gives a term's count in those members.
//
// DP is half the sum, over all units, of the difference between a unit's share of the
// term's count and its share of all words. Both kinds of share add up to 1, so the
// surpluses equal the shortfalls, and DP is just the sum of the surpluses. Only a unit
// that holds a term can have one, which spares a step for each term in each unit.
func DP(ctx context.Context, u *vectors.Usage, docs bitset.Set, total func(term uint32) int64) ([]float64, error) {
	st := u.Stats
	units := st.Scope.UnitsWith(docs.All()).Ints()
	words := make([]int64, len(units))
	var allWords int64
	for i, unit := range units {
		words[i] = Words(st.Scope, unit, docs)
		allWords += words[i]
	}
	// These are sums over the units that have more than their share of a term. Being
	// whole numbers, they come out the same however the work is divided.
	type surplus struct{ count, words int64 }
	rates := make([]float64, st.Size())
	for term := range st.Size() {
		rates[term] = float64(total(term)) / float64(allWords)
	}
	parts, err := vectors.Each(ctx, st, len(units), func(k *vectors.Counter, part *[]surplus, i int) {
		if *part == nil {
			*part = make([]surplus, st.Size())
		}
		surpluses := *part
		u.Count(k, units[i], docs, func(term, count uint32) {
			if float64(count) > rates[term]*float64(words[i]) {
				surpluses[term].count += int64(count)
				surpluses[term].words += words[i]
			}
		})
	})
	dp := make([]float64, st.Size())
	for term := range st.Size() {
		var sum surplus
		for _, part := range parts {
			sum.count += (*part)[term].count
			sum.words += (*part)[term].words
		}
		if sum.count > 0 {
			dp[term] = max(0, float64(sum.count)/float64(total(term))-float64(sum.words)/float64(allWords))
		}
	}
	return dp, err
}

// Words counts all the words of those members of a unit that are among docs, or of every
// member if that is nil.
func Words(sc *scope.Scope, unit int, docs bitset.Set) (words int64) {
	for doc := range sc.Members(unit) {
		if docs == nil || docs.Has(uint32(doc)) {
			seg, local := sc.Locate(doc)
			words += int64(seg.DocWords(local))
		}
	}
	return words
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
