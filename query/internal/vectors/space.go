// Package vectors turns the units of a scope into vectors of terms, and weighs them.
//
// A [Space] says what a term is. Its [Stats] have each term's document frequency.
// A [Counter] reads one unit as a [Vector] of counts, [Weights] turn those into
// TF-IDF or BM25, and a label gives a term as people wrote it, never as a stem.
//
// Terms are numbers here: those of the index's vocabulary, with n-grams after
// them. The vocabulary numbers dropped words too, below its first term.
package vectors

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/lazy"
	"github.com/salient-search/salient/query/internal/scope"
)

// A Space is the terms of a scope's units. Making one costs nothing, and it is
// safe for concurrent use.
type Space struct {
	Scope    *scope.Scope
	Analyzer *analysis.Analyzer // the one that the scope's index is under
	Formulas weight.Options

	ix     *index.Index
	whole  *Whole
	joins  bool // a term may be several words
	prunes bool // terms may be left out for being too rare or too common
	stats  lazy.Value[*Stats]
}

// A Whole has the statistics of a corpus of which only an excerpt is at hand.
type Whole struct {
	N      int
	Length int64
	// DF is by key. It need only have the terms whose weights will be asked for.
	DF map[string]int
	// Norms, if not nil, has the norm of each of the excerpt's documents.
	Norms []float64
}

// NewSpace returns the space of a scope. If whole is not nil, its statistics are
// used in place of the scope's own.
func NewSpace(sc *scope.Scope, a *analysis.Analyzer, formulas weight.Options, whole *Whole) *Space {
	o := a.Options()
	return &Space{
		Scope: sc, Analyzer: a, Formulas: formulas, ix: sc.Index(), whole: whole,
		joins:  o.Ngram.Max > 1 || len(o.Phrases) > 0,
		prunes: !o.MinDF.IsZero() || !o.MaxDF.IsZero() || o.MaxTerms > 0,
	}
}

// Stats returns the space's statistics. The first call works them out.
func (sp *Space) Stats(ctx context.Context) (*Stats, error) {
	return sp.stats.Get(func() (*Stats, error) { return newStats(ctx, sp) })
}

// AsIndexed reports whether the index's own postings and statistics describe the
// space, so that a search needs no Stats.
func (sp *Space) AsIndexed() bool { return sp.lengthsStored() && !sp.prunes && sp.whole == nil }

// lengthsStored reports whether each unit has the length that the index gives for it.
func (sp *Space) lengthsStored() bool {
	return sp.Scope.Whole() && !sp.joins && sp.Formulas.TitleWeight == nil
}

// Joins reports whether a term may be several words: an n-gram or a listed phrase.
func (sp *Space) Joins() bool { return sp.joins }

// OneTermPerWord reports whether each position of the stream is one term or one
// dropped word. That is not so with n-grams, or in scripts without spaces.
func (sp *Space) OneTermPerWord() bool {
	return !sp.joins && !slices.ContainsFunc(sp.ix.Segments(), func(s *segment.Segment) bool { return !s.Plain() })
}
