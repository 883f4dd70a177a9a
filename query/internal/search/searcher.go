// Package search goes from the words of a query to documents.
//
// A [Searcher] parses a query into a [Plan], in which each clause is bound to a
// list of postings in each segment. The plan can then say which units match, rank
// them, and show why. Ranking has two paths that give the same scores to the last
// bit: prune.go skips what cannot reach the top, and exhaustive.go scores every hit.
//
// The index has no positions. The list for a phrase is only an upper bound, and the
// stream of words confirms it.
package search

import (
	"cmp"
	"context"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Searcher searches the units of a scope. It is safe for concurrent use.
type Searcher struct {
	ix       *index.Index
	scope    *scope.Scope
	analyzer *analysis.Analyzer
	formulas weight.Options
	space    *vectors.Space // nil if only single words are looked for
	filter   bitset.Set     // the units that may be hits, or nil for all
}

// New returns a searcher of a space. If filter is not nil, only those units can be
// hits, though the statistics are still those of all.
func New(space *vectors.Space, filter bitset.Set) *Searcher {
	return &Searcher{
		ix: space.Scope.Index(), scope: space.Scope, analyzer: space.Analyzer, formulas: space.Formulas,
		space: space, filter: filter,
	}
}

// ForWords returns a searcher of every document that knows nothing of n-grams or
// pruning. It is for finding words, which needs no statistics to be worked out.
func ForWords(ix *index.Index, a *analysis.Analyzer) *Searcher {
	return &Searcher{ix: ix, scope: scope.All(ix), analyzer: a}
}

// Run parses a query, and calls fn with its plan, which lasts until fn returns.
func (s *Searcher) Run(ctx context.Context, text string, o syntax.Options, fn func(*Plan) error) error {
	p, err := s.newPlan(ctx)
	if err != nil {
		return err
	}
	if p.stats != nil && p.stats.Joins() && !o.AsWritten {
		p.joined = map[string]uint32{}
		o.Join = func(tokens []syntax.Token) []syntax.Token { return p.stats.JoinQuery(tokens, p.joined) }
	}
	o.Stems = s.ix
	p.query, err = p.parser.Parse(text, s.analyzer, o)
	if err != nil {
		return misuse.Wrap(err)
	}
	return p.run(fn)
}

// RunWeighed is Run for a query that has been parsed and weighed already.
func (s *Searcher) RunWeighed(ctx context.Context, q *syntax.Query, ranker weight.Ranker, fn func(*Plan) error) error {
	p, err := s.newPlan(ctx)
	if err != nil {
		return err
	}
	p.query, p.ranker = q, cmp.Or(ranker, weight.BM25)
	return p.run(func(p *Plan) error {
		p.copyWeights()
		return fn(p)
	})
}

// Matching returns the units that a query finds, and notes on how it was read.
func (s *Searcher) Matching(ctx context.Context, text string) (units bitset.Set, notes []string, err error) {
	err = s.Run(ctx, text, syntax.Options{}, func(p *Plan) error {
		p.Weigh(weight.BM25) // which finds the words that are unknown
		units, notes = p.Hits(), p.Notes()
		return nil
	})
	return units, notes, err
}

// indexDF returns how many of the index's documents hold the entry with a key.
func (s *Searcher) indexDF(key string) (df int) {
	for _, seg := range s.ix.Segments() {
		if entry := seg.Find(key); entry != 0 {
			df += seg.DF(entry)
		}
	}
	return df
}
