package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// A Whole has the statistics of a corpus that is kept elsewhere.
type Whole struct {
	N      int
	Length int64
	// DF is by key. It need only have the terms whose weights will be asked for.
	DF map[string]int
	// Norms, if not nil, has the norm of each of an excerpt's documents.
	Norms []float64
}

// An Excerpt is a few documents of a Whole. Its Terms, Marked, Cosines and own
// methods score them as an index of the whole would. Terms must be single
// words, with no pruning or title weight.
type Excerpt struct {
	*Corpus
	model *model
	norms []float64
}

// NewExcerpt indexes docs in memory, under the words and weights of s.
func NewExcerpt(ctx context.Context, docs []corpus.Document, s Settings, w Whole) (*Excerpt, error) {
	ix, _, err := index.Build(ctx, index.Change{Put: slices.Values(docs), Analysis: &s.Analysis})
	if err != nil {
		return nil, err
	}
	e := &Excerpt{norms: w.Norms}
	if e.Corpus, err = New(ctx, ix, Settings{Analysis: s.Analysis, Weights: s.Weights}); err != nil {
		return nil, err
	}
	if e.model, _, err = e.prepare(ctx, nil); err != nil {
		return nil, err
	}
	m := e.model
	m.n, m.length, m.df = w.N, w.Length, slices.Clone(m.df)
	for key, df := range w.DF {
		if term := m.vocabulary.Find(key); term > 0 {
			m.df[term] = uint32(df)
		}
	}
	return e, nil
}

// Hits describes each document, in order, as a hit for a query that has been
// weighed in the whole.
func (e *Excerpt) Hits(ctx context.Context, q *syntax.Query, o SearchOptions) (*Results, error) {
	p := &plan{view: e.searched, ctx: ctx, query: q, ranker: o.Ranker, model: e.model, scratch: new(scratch)}
	if err := p.bindAll(); err != nil {
		return nil, err
	}
	for i := range p.clauses {
		p.clauses[i].weight = p.clauses[i].Weight()
	}
	e.model.scale(e.settings.Weights.Scheme(o.Ranker)).norms = lazy[[]float64]{made: true, value: e.norms}
	scored, err := p.exhaust(0)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(scored, func(a, b Scored) int { return a.Doc - b.Doc })
	return p.results(scored, o)
}

// Neighbours ranks the other documents by their likeness to the first. The
// Whole needs the df of all that one's terms, and Norms.
func (e *Excerpt) Neighbours(o SimilarOptions) DocNeighbours {
	f, k := newFinder(e.model, o), e.model.counter()
	for unit, norm := range e.norms {
		v := k.count(unit)
		d := direction{}
		for i, w := range f.weighWith(nil, v, norm) {
			if w != 0 {
				d.terms, d.weights = append(d.terms, v.terms[i]), append(d.weights, w)
			}
		}
		f.all = append(f.all, d)
	}
	d := f.find(k, f.ref(0), f.all[0])
	d.alone, d.empty = e.model.n == 1, k.count(0).length == 0
	return d
}

// CosineFormula says how Neighbours are scored.
func (e *Excerpt) CosineFormula() string {
	return e.model.comparing().formulaOf(weight.Cosine)
}

// Punctuates reports whether the text between two words is more than space.
func Punctuates(separator string) bool { return gapOf(separator) != spaced }
