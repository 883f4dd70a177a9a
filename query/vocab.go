package query

import (
	"cmp"
	"context"

	"github.com/salient-search/salient/query/internal/dispersion"
)

// VocabOptions say how to list the corpus's terms.
type VocabOptions struct {
	// Sort is "count" (the default), "df", "idf" or "mean", highest first, or "dp", most
	// evenly spread first.
	Sort string
	// Reverse turns that order around.
	Reverse bool
	// Dispersion works out each term's DP, as sorting by it does.
	Dispersion bool
	// Limit is how many terms, or 0 for all.
	Limit int
}

func (o VocabOptions) check() error {
	return cmp.Or(checkOrder(o.Sort, "count", "df", "idf", "mean", "dp"), notNegative("`VocabOptions.Limit`", o.Limit))
}

// A VocabTerm is a term of the corpus.
type VocabTerm struct {
	Term  string // its label: see [LabelParts]
	Count int64
	DF    int
	IDF   float64
	Mean  float64 // its weight, averaged over all N documents
	// DP is Gries's deviation of proportions, if it was asked for. It is 0 if each document
	// or group has the term in proportion to its words, and nears 1 as it keeps to one of them.
	DP float64
}

// key returns what a term is sorted by, highest first.
func (o VocabOptions) key(t VocabTerm) float64 {
	key := float64(t.Count)
	switch o.Sort {
	case "df":
		key = float64(t.DF)
	case "idf":
		key = t.IDF
	case "mean":
		key = t.Mean
	case "dp":
		key = -t.DP
	}
	if o.Reverse {
		return -key
	}
	return key
}

// Vocab lists the corpus's terms.
func (c *Corpus) Vocab(ctx context.Context, o VocabOptions) (*Ranking[VocabTerm], error) {
	return answer(ctx, c, o, func() (*Ranking[VocabTerm], error) {
		usage, err := c.space.Usage(ctx, false)
		if err != nil {
			return nil, err
		}
		st := usage.Stats
		w := st.Weights(c.listing())
		totals, err := w.Totals(ctx)
		if err != nil {
			return nil, err
		}
		dp := make([]float64, st.Size())
		if o.Dispersion || o.Sort == "dp" {
			dp, err = dispersion.DP(ctx, usage)
			if err != nil {
				return nil, err
			}
		}
		row := func(term uint32) VocabTerm {
			mean := totals[term].Weight.Value() / float64(st.N)
			return VocabTerm{Count: totals[term].Count, DF: st.DF(term), IDF: w.IDF(term), Mean: mean, DP: dp[term]}
		}
		terms := st.Terms()
		keys := make([]float64, st.Size())
		for _, term := range terms {
			keys[term] = o.key(row(term))
		}
		result := &Ranking[VocabTerm]{Total: len(terms), Formula: c.formula(w.Scheme), Notes: notesOn(w)}
		top, err := usage.Top(ctx, terms, o.Limit, func(term uint32) float64 { return keys[term] })
		result.Rows = make([]VocabTerm, len(top))
		for i, t := range top {
			result.Rows[i] = row(t.Term)
			result.Rows[i].Term = t.Label
		}
		return result, err
	})
}
