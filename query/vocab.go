package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
)

// VocabOptions say how to list the corpus's terms.
type VocabOptions struct {
	// Sort is "count" (the default), "df", "idf" or "mean": highest first.
	Sort string
	// Reverse puts the lowest first.
	Reverse bool
	// Limit is how many terms, or 0 for all.
	Limit int
}

// A VocabTerm is a term of the corpus.
type VocabTerm struct {
	Term  string // as the corpus most often writes it
	Count int64
	DF    int
	IDF   float64
	Mean  float64 // its weight, averaged over all N documents
}

// Vocab lists the corpus's terms.
func (c *Corpus) Vocab(ctx context.Context, o VocabOptions) (result *Ranking[VocabTerm], err error) {
	value, ok := map[string]func(*VocabTerm) float64{
		"count": func(t *VocabTerm) float64 { return float64(t.Count) },
		"df":    func(t *VocabTerm) float64 { return float64(t.DF) },
		"idf":   func(t *VocabTerm) float64 { return t.IDF },
		"mean":  func(t *VocabTerm) float64 { return t.Mean },
	}[cmp.Or(o.Sort, "count")]
	if !ok {
		return nil, usagef("unknown order %q; use one of count, df, idf, mean", o.Sort)
	}
	key := value
	if o.Reverse {
		key = func(t *VocabTerm) float64 { return -value(t) }
	}
	err = c.ix.Guard(func() error {
		m, err := c.kept.stats(ctx)
		if err == nil {
			result, err = m.scale(c.listing()).vocab(ctx, o.Limit, key)
		}
		return err
	})
	return result, err
}

func (sc *scale) vocab(ctx context.Context, limit int, key func(*VocabTerm) float64) (*Ranking[VocabTerm], error) {
	totals, err := sc.totals(ctx)
	if err != nil {
		return nil, err
	}
	row := func(term uint32) VocabTerm {
		return VocabTerm{Count: totals[term].count, DF: int(sc.df[term]), IDF: sc.idf(term), Mean: totals[term].weight.Value() / float64(sc.n)}
	}
	var terms []uint32
	keys := make([]float64, sc.size())
	for term := range sc.size() {
		if sc.has(term) {
			terms, keys[term] = append(terms, term), key(new(row(term)))
		}
	}
	result := &Ranking[VocabTerm]{Total: len(terms), Formula: sc.formula(sc.Scheme), Notes: sc.notes()}
	terms = sc.contenders(terms, limit, func(term uint32) float64 { return keys[term] })
	names, err := sc.corpusNames(ctx, terms)
	result.Rows = make([]VocabTerm, len(terms))
	order := make([]int, len(terms))
	for i := range order {
		order[i] = i
	}
	order = best(order, limit, func(i, j int) int {
		if a, b := keys[terms[i]], keys[terms[j]]; a != b {
			return cmp.Compare(b, a)
		}
		return strings.Compare(names[i], names[j])
	})
	for at, i := range order {
		result.Rows[at] = row(terms[i])
		result.Rows[at].Term = names[i]
	}
	result.Rows = result.Rows[:len(order)]
	return result, err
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

type termTotal struct {
	count  int64
	weight weight.Sum
}

// totals adds up each term's counts and weights over all units.
func (sc *scale) totals(ctx context.Context) ([]termTotal, error) {
	return sc.sums.get(func() ([]termTotal, error) {
		all := make([][]termTotal, parallel.Workers())
		all[0] = make([]termTotal, sc.size())
		err := sc.eachUnit(ctx, len(all), sc.len(), func(worker int, k *counter, unit int) {
			if all[worker] == nil {
				all[worker] = make([]termTotal, sc.size())
			}
			v, totals := k.count(unit), all[worker]
			k.weights, _ = sc.weigh(k.weights, v)
			for i, term := range v.terms {
				totals[term].count += int64(v.counts[i])
				totals[term].weight.Add(k.weights[i])
			}
		})
		for _, other := range all[1:] {
			for term, t := range other {
				all[0][term].count += t.count
				all[0][term].weight.AddSum(t.weight)
			}
		}
		return all[0], err
	})
}
