package search

import (
	"cmp"
	"context"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Plan is a query bound to an index. It is for one goroutine. Once its context is
// cancelled its methods return early, with answers that Run then discards.
type Plan struct {
	searcher *Searcher
	ctx      context.Context
	segs     []*segment.Segment
	query    *syntax.Query
	clauses  []clause // one for each of the query's
	ranker   weight.Ranker
	filter   bitset.Set // the units that may be hits, or nil for all

	stats  *vectors.Stats    // nil if the index's own statistics serve
	joined map[string]uint32 // the numbers of the query's n-grams, by key
	added  []string          // the terms that expansion added

	outlived bool // its clauses are still in use after it has run, so it cannot serve again

	// Memory that one search leaves to the next, since a search takes only microseconds.
	parser   syntax.Parser
	bindings []binding
	keys     []string
	guesses  []uint32
	lists    lists
	finder   finder
	pruner   pruner
}

var plans = sync.Pool{New: func() any { return new(Plan) }}

func (s *Searcher) newPlan(ctx context.Context) (p *Plan, err error) {
	var stats *vectors.Stats
	if s.space != nil && !s.space.AsIndexed() {
		stats, err = s.space.Stats(ctx)
		if err != nil {
			return nil, err
		}
	}
	p = plans.Get().(*Plan)
	p.searcher, p.ctx, p.segs, p.filter, p.stats = s, ctx, s.ix.Segments(), s.filter, stats
	p.finder.open(ctx, p.segs, stats)
	return p, nil
}

// run binds the query, calls fn, and gives the plan back to the pool. It does not
// do so after a panic, which may leave the plan's memory dirty.
func (p *Plan) run(fn func(*Plan) error) error {
	err := p.bindAll()
	if err == nil {
		err = cmp.Or(fn(p), p.ctx.Err())
	}
	if p.outlived {
		return err
	}
	clear(p.clauses)
	clear(p.bindings)
	clear(p.keys)
	p.finder.open(context.Background(), nil, nil)
	p.searcher, p.ctx, p.segs, p.query, p.filter, p.stats = nil, nil, nil, nil, nil, nil
	p.ranker, p.joined, p.added = "", nil, nil
	p.parser.Reset()
	p.lists.arena.Reset()
	plans.Put(p)
	return err
}

func (p *Plan) cancelled() bool { return p.ctx.Err() != nil }

func (p *Plan) bindAll() error {
	p.prefetchKeys()
	n, segs := len(p.query.Clauses), len(p.segs)
	p.clauses = kernel.Sized(p.clauses, n)
	p.bindings = kernel.Sized(p.bindings, n*segs)
	for i := range p.clauses {
		c := &p.clauses[i]
		*c = clause{Clause: &p.query.Clauses[i], in: p.bindings[i*segs:][:segs]}
		p.bind(c)
		if !c.isTerm() && p.cancelled() { // a term takes no time worth checking for
			return p.ctx.Err()
		}
	}
	return nil
}

// prefetchKeys starts all the query's look-ups at once, so that their waits for memory overlap.
func (p *Plan) prefetchKeys() {
	p.keys = p.keys[:0]
	for i := range p.query.Clauses {
		c := &p.query.Clauses[i]
		if c.Key != "" {
			p.keys = append(p.keys, c.Key)
			continue
		}
		for _, word := range c.Phrases[0] {
			if !word.Tight { // a run is found by its pairs
				p.keys = append(p.keys, word.Key)
			}
		}
	}
	p.guesses = kernel.Sized(p.guesses, len(p.keys)*len(p.segs))
	segment.Prefetch(p.segs, p.keys, p.guesses)
}

// Keep allows only the given units to be hits. It may change that set.
func (p *Plan) Keep(units bitset.Set) {
	if p.filter != nil {
		units.Intersect(p.filter)
	}
	p.filter = units
}

// Weigh weighs the clauses for a ranker, which is BM25 by default. It must come before ranking.
func (p *Plan) Weigh(ranker weight.Ranker) {
	p.ranker = cmp.Or(ranker, weight.BM25)
	for i := range p.clauses {
		c := &p.clauses[i]
		for j := range c.Parts {
			c.Parts[j].DF = p.partDF(c, c.Parts[j].Word)
		}
	}
	s := p.searcher
	scheme := s.formulas.Scheme(p.ranker)
	n := s.formulas.N(s.ix.Len(), s.ix.Totals().Empty)
	if p.stats != nil {
		n = p.stats.N
	}
	p.query.Weigh(p.ranker, &scheme, n)
	p.copyWeights()
}

func (p *Plan) copyWeights() {
	for i := range p.clauses {
		p.clauses[i].weight = p.clauses[i].Weight()
	}
}

// partDF returns the df with which a word of a clause scores.
func (p *Plan) partDF(c *clause, word syntax.Word) (df int) {
	switch {
	case c.isTerm():
		return c.df
	case word.Key == "" || p.isCharacter(word):
		// A wildcard or a lone character has no term, so its documents are counted, wherever it stands.
		if len(c.Phrases[0]) > 1 || c.Title {
			alone := &syntax.Clause{Phrases: [][]syntax.Word{{word}}, Near: -1}
			c = &clause{Clause: alone, in: make([]binding, len(c.in))}
			p.bind(c)
		}
	case p.stats == nil:
		df = p.searcher.indexDF(word.Key)
	default:
		if term := p.term(word.Key); term > 0 {
			df = p.stats.DF(term)
		}
	}
	if df == 0 { // a phrase can match with no such term, too: to-day finds today
		return p.countUnits(c)
	}
	return df
}

// isCharacter reports whether a word is one character of a script without spaces.
func (p *Plan) isCharacter(word syntax.Word) bool {
	return word.Key == segment.Hidden+word.Text && p.searcher.analyzer.Kind(word.Text) == analysis.Character
}

// term returns the number that the plan's statistics give to a key, or 0.
func (p *Plan) term(key string) uint32 {
	if term, ok := p.joined[key]; ok {
		return term
	}
	return p.stats.Find(key)
}

// Top returns the k best hits, or all if k is 0.
func (p *Plan) Top(k int) ([]topk.Scored, error) {
	if p.Prunable() {
		return p.pruner.top(p, k), nil
	}
	return p.ScoreAll(k)
}
