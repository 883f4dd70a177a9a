package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/neighbours"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

// An Excerpt is a few documents of a corpus that is kept elsewhere. Its Terms,
// Marked, Cosines and own methods score them as an index of the whole would. Terms
// must be single words, with no pruning or title weight.
//
// It is for package cluster, and not for users.
type Excerpt struct {
	*Corpus
	whole vectors.Whole
}

// NewExcerpt indexes docs in memory, under the words and weights of s. It is not for users.
func NewExcerpt(ctx context.Context, docs []corpus.Document, s Settings, whole vectors.Whole) (*Excerpt, error) {
	ix, _, err := index.Build(ctx, index.Change{Put: slices.Values(docs), Analysis: &s.Analysis})
	if err != nil {
		return nil, err
	}
	c, err := newCorpus(ctx, ix, Settings{Analysis: s.Analysis, Weights: s.Weights}, &whole)
	if err != nil {
		return nil, err
	}
	return &Excerpt{c, whole}, nil
}

// Hits describes each document, in order, as a hit for a query that has been
// weighed in the whole.
func (e *Excerpt) Hits(ctx context.Context, q *syntax.Query, o SearchOptions) (*Results, error) {
	return answer(ctx, e.Corpus, o, func() (results *Results, err error) {
		err = e.searcher.RunWeighed(ctx, q, o.Ranker, func(p *search.Plan) error {
			scored, err := p.ScoreAll(0)
			if err != nil {
				return err
			}
			slices.SortFunc(scored, func(a, b Scored) int { return a.Doc - b.Doc })
			results, err = e.describe(ctx, p, scored, o)
			return err
		})
		return results, err
	})
}

// StemNotes says which other words a weighed query's stems find in these documents.
func (e *Excerpt) StemNotes(ctx context.Context, q *syntax.Query, o SearchOptions) ([]string, error) {
	return answer(ctx, e.Corpus, o, func() (notes []string, err error) {
		err = e.searcher.RunWeighed(ctx, q, o.Ranker, func(p *search.Plan) error {
			notes = p.StemNotes(true)
			return nil
		})
		return notes, err
	})
}

// Neighbours ranks the other documents by their likeness to the first. The whole
// must have the df of all that one's terms, and every document's norm.
func (e *Excerpt) Neighbours(ctx context.Context, o SimilarOptions) (DocNeighbours, error) {
	return answer(ctx, e.Corpus, o, func() (DocNeighbours, error) {
		st, err := e.space.Stats(ctx)
		if err != nil {
			return DocNeighbours{}, err
		}
		k := st.Counter()
		defer k.Release()
		found := e.finder(st).SearchByNorms(k, e.whole.Norms, o.Limit, o.Shared).OfUnit(k, new(neighbours.Worker), 0)
		d := e.docNeighbours(refTo(e.kept, 0), found)
		d.alone = e.whole.N == 1
		return d, nil
	})
}

// CosineFormula says how Neighbours are scored.
func (e *Excerpt) CosineFormula() string { return e.cosineFormula() }
