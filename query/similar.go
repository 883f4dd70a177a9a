package query

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/neighbours"
	"github.com/salient-search/salient/query/internal/vectors"
)

// SimilarOptions say which neighbours to list.
type SimilarOptions struct {
	// Docs names the documents to report on, as in TermsOptions.
	Docs []string
	// Limit is how many neighbours of each, or 0 for all that score above 0.
	Limit int
	// Shared is how many of the terms that a pair shares to list, or 0 for all.
	Shared int
	// Ranker is weight.Cosine by default. With weight.Meaning, documents are compared
	// by the vectors of the index's model, and no shared terms are listed.
	Ranker weight.Ranker
}

func (o SimilarOptions) check() error {
	if o.Ranker != "" && o.Ranker != weight.Cosine && o.Ranker != weight.Meaning {
		return fmt.Errorf("documents cannot be compared by %q; use cosine or meaning", o.Ranker)
	}
	return cmp.Or(notNegative("`SimilarOptions.Limit`", o.Limit), notNegative("the number of shared terms", o.Shared))
}

// A SharedTerm is a Term of two documents. Its Score, which is Weight × OtherWeight,
// is what it adds to their cosine.
type SharedTerm = neighbours.SharedTerm

// A Neighbour is a document that is like another.
type Neighbour struct {
	Ref
	// Score is the cosine, which is the sum over all the terms that they share.
	Score float64
	// Shared has the terms that add most, and Common counts them all.
	Shared []SharedTerm
	Common int
}

// DocNeighbours are the documents most like one, nearest first. For an outside
// text, Ref has only an ID, and has no fields.
type DocNeighbours struct {
	Ref
	Neighbours []Neighbour
	// Cut says whether the limit left out any that score above 0.
	Cut bool

	alone, empty, byMeaning bool
}

// Why explains an empty list of neighbours.
func (d *DocNeighbours) Why() string {
	switch {
	case d.alone:
		return d.ID + " is the only document, so there is nothing to compare it with; " + addOrSplit
	case d.byMeaning && d.empty:
		return d.ID + " has no text"
	case d.byMeaning:
		return "no other document is like " + d.ID + " in meaning"
	case d.empty:
		return whyNoTerms(d.ID, true)
	}
	return d.ID + " shares no term that weighs anything with another document"
}

// smallSet is the most documents among which Similar names the notable pairs.
const smallSet = 30

// Similar lists the documents nearest to each, by the cosine of their weights.
// For a small set, the notes have its Cosines.Remarks.
func (c *Corpus) Similar(ctx context.Context, o SimilarOptions) (*Rows[DocNeighbours], error) {
	return answer(ctx, c, o, func() (*Rows[DocNeighbours], error) {
		if o.Ranker == weight.Meaning {
			return c.similarByMeaning(ctx, o)
		}
		st, units, err := c.pick(ctx, o.Docs)
		if err != nil {
			return nil, err
		}
		rows := &Rows[DocNeighbours]{Formula: c.cosineFormula()}
		if len(units) > 1 && len(units) <= smallSet {
			table, err := c.cosines(ctx, st, units)
			if err != nil {
				return nil, err
			}
			rows.Notes = table.Remarks()
		}
		search, err := c.finder(st).Search(ctx, units, o.Limit, o.Shared)
		rows.All = vectors.Stream(ctx, st, units, func(k *vectors.Counter, w *neighbours.Worker, unit int) DocNeighbours {
			d := c.docNeighbours(refTo(c.kept, unit), search.OfUnit(k, w, unit))
			d.alone = c.Len() == 1
			return d
		})
		return rows, err
	})
}

// SimilarTo lists the documents nearest to a text from outside the corpus, in
// one row that has the given id. The text changes no statistic, and those of
// its terms that the corpus lacks are ignored. Shared terms are as each
// neighbour writes them.
func (c *Corpus) SimilarTo(ctx context.Context, id, text string, o SimilarOptions) (*Rows[DocNeighbours], error) {
	return answer(ctx, c, o, func() (*Rows[DocNeighbours], error) {
		if len(o.Docs) > 0 {
			return nil, Usagef("an outside text is compared with every document; give `Corpus.SimilarTo` or " +
				"`SimilarOptions.Docs`, or choose documents with `Settings.Where`")
		}
		if o.Ranker == weight.Meaning {
			return c.similarToByMeaning(ctx, id, text, o.Limit)
		}
		st, err := c.space.Stats(ctx)
		if err != nil {
			return nil, err
		}
		search, err := c.finder(st).Search(ctx, nil, o.Limit, o.Shared)
		oneRow := []int{0}
		all := vectors.Stream(ctx, st, oneRow, func(k *vectors.Counter, w *neighbours.Worker, _ int) DocNeighbours {
			return c.docNeighbours(Ref{ID: id}, search.OfText(k, w, text))
		})
		return &Rows[DocNeighbours]{All: all, Formula: c.cosineFormula()}, err
	})
}

func (c *Corpus) finder(st *vectors.Stats) *neighbours.Finder {
	f, _ := remember(c, func() (*neighbours.Finder, error) {
		return neighbours.New(st, c.settings.Weights.Comparing()), nil
	})
	return f
}

func (c *Corpus) docNeighbours(self Ref, r neighbours.Result) DocNeighbours {
	d := DocNeighbours{Ref: self, Neighbours: make([]Neighbour, len(r.Neighbours)), Cut: r.Cut, empty: r.Empty}
	for i, n := range r.Neighbours {
		d.Neighbours[i] = Neighbour{Ref: refTo(c.kept, n.Unit), Score: n.Score, Shared: n.Shared, Common: n.Common}
	}
	return d
}
