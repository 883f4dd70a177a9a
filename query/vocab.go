package query

import (
	"cmp"
	"context"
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

func (o VocabOptions) check() error {
	return cmp.Or(checkOrder(o.Sort, "count", "df", "idf", "mean"), notNegative("`VocabOptions.Limit`", o.Limit))
}

// A VocabTerm is a term of the corpus.
type VocabTerm struct {
	Term  string // its label: see [LabelParts]
	Count int64
	DF    int
	IDF   float64
	Mean  float64 // its weight, averaged over all N documents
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
		row := func(term uint32) VocabTerm {
			total := &totals[term]
			return VocabTerm{Count: total.Count, DF: st.DF(term), IDF: w.IDF(term), Mean: total.Weight.Value() / float64(st.N)}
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
