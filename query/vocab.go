package query

import (
	"cmp"
	"context"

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
		return nil, Usagef("unknown order %q; use one of count, df, idf, mean", o.Sort)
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
	u, err := sc.usage(ctx)
	if err != nil {
		return nil, err
	}
	top, err := u.top(ctx, terms, limit, func(term uint32) float64 { return keys[term] })
	result.Rows = make([]VocabTerm, len(top))
	for i, t := range top {
		result.Rows[i] = row(t.term)
		result.Rows[i].Term = t.name
	}
	return result, err
}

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
