package vectors

import (
	"strings"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/syntax"
)

// This file finds the terms of a text that is not in the index, such as a query.

// numbers returns each token's number in the vocabulary, or 0.
func numbers(vocabulary *index.Vocabulary, tokens []syntax.Token) []uint32 {
	words := make([]uint32, len(tokens))
	for i, t := range tokens {
		words[i] = vocabulary.Find(t.Key)
	}
	return words
}

// joinTokens returns the known terms that some tokens make, given their numbers.
func (ng *ngrams) joinTokens(tokens []syntax.Token, words []uint32) []gram {
	gaps := make([]gap, len(tokens))
	for i := 1; i < len(tokens); i++ {
		gaps[i-1] = gapOf(tokens[i].Gap)
	}
	return ng.join(nil, ng.items(nil, words, gaps), words, gaps, false)
}

// termsOfText returns the terms of a text, with repeats, and with 0 for unknown words.
func (st *Stats) termsOfText(tokens []syntax.Token) (terms []uint32) {
	words := numbers(st.vocabulary, tokens)
	if st.ngrams == nil {
		return words
	}
	for i, t := range tokens {
		if words[i] == 0 && t.Dropped() && st.ngrams.runOver {
			words[i] = st.vocabulary.FirstTerm - 1 // any dropped word will do, as n-grams run over it
		}
	}
	for _, g := range st.ngrams.joinTokens(tokens, words) {
		terms = append(terms, g.term)
	}
	return terms
}

// JoinQuery returns the terms that a run of a query's words comes to, in a space
// that Joins. It adds their numbers to found, by key.
func (st *Stats) JoinQuery(tokens []syntax.Token, found map[string]uint32) (terms []syntax.Token) {
	words := numbers(st.vocabulary, tokens)
	for i, t := range tokens {
		if words[i] == 0 && !t.Dropped() && st.ngrams.min == 1 {
			terms = append(terms, t) // so that it is reported as unknown
		}
	}
	for _, g := range st.ngrams.joinTokens(tokens, words) {
		var shown []string
		for _, t := range tokens[g.first : g.last+1] {
			shown = append(shown, t.Word)
		}
		key := st.Key(g.term)
		found[key] = g.term
		terms = append(terms, syntax.Token{Word: strings.Join(shown, " "), Key: key})
	}
	return terms
}
