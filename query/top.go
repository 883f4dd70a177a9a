package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A rankedTerm is a term, how the corpus writes it, and its score.
type rankedTerm struct {
	term  uint32
	name  string
	score float64
}

// top returns the terms with the highest scores, ties in the order of their
// names. It reorders terms.
func (u *usage) top(ctx context.Context, terms []uint32, limit int, score func(term uint32) float64) ([]rankedTerm, error) {
	terms = u.contenders(terms, limit, score)
	names, err := u.names(ctx, terms)
	ranked := make([]rankedTerm, len(names))
	for i, name := range names {
		ranked[i] = rankedTerm{terms[i], name, score(terms[i])}
	}
	return best(ranked, limit, func(a, b rankedTerm) int { return byScore(a.score, b.score, a.name, b.name) }), err
}

// byScore is the order of every list of terms: highest first, and ties in byte order.
func byScore(x, y float64, a, b string) int {
	if x != y {
		return cmp.Compare(y, x)
	}
	return strings.Compare(a, b)
}

// contenders returns the terms that may be among the limit with the highest
// scores, once ties are broken by how they are written.
func (m *model) contenders(terms []uint32, limit int, score func(term uint32) float64) []uint32 {
	if limit == 0 || limit >= len(terms) {
		return terms
	}
	top := best(terms, limit, func(a, b uint32) int {
		if x, y := score(a), score(b); x != y {
			return cmp.Compare(y, x)
		}
		return m.compare(a, b)
	})
	least := score(top[limit-1])
	if terms = slices.DeleteFunc(terms, func(term uint32) bool { return score(term) < least }); len(terms) > maxTies {
		return terms[:limit]
	}
	return terms
}

// maxTies is the most terms that are spelt out to break a tie. Millions of
// n-grams can tie, and then the order of their stems decides.
const maxTies = 200_000
