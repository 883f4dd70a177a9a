package query

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// A plan is a query bound to a view. It is for one goroutine, inside Guard.
type plan struct {
	*view
	ctx     context.Context
	query   *syntax.Query
	clauses []clause // one for each of the query's
	ranker  weight.Ranker
	filter  bitset // the units that may be hits, or nil for all
	// model is nil if the index's own statistics serve, as they are.
	model  *model
	joined map[string]uint32 // the numbers of the query's n-grams, by key
	added  []string          // the terms that expansion added

	reader    *segment.Reader
	readerSeg int
	*scratch
}

// scratch is the memory that one search leaves to the next.
type scratch struct {
	clauseBuf    []clause
	bindingBuf   []binding
	docs, counts []uint32
	places       []int
	spans        []segment.Span
	forms        []uint32
	sums         []uint32
	marked       bitset
	keys         []string
	prober       postings.Prober
	nearness     nearness
	pruner       pruner
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// withPlan parses a query, and runs fn on its plan inside Guard.
func (v *view) withPlan(ctx context.Context, text string, o syntax.Options, fn func(*plan) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return v.ix.Guard(func() (err error) {
		p := &plan{view: v, ctx: ctx, scratch: scratches.Get().(*scratch)}
		if v.units == nil { // other views have only kept documents
			p.filter = v.filter
		}
		if !v.stored() || prunes(v.settings.Analysis) {
			if p.model, err = v.stats(ctx); err != nil {
				return err
			}
			if p.model.joiner != nil && !o.AsWritten {
				o.Join = p.join
			}
		}
		o.Stems = v.ix
		if p.query, err = syntax.Parse(text, v.analyzer, o); err != nil {
			return usageError{err}
		}
		if err = p.bindAll(); err == nil {
			err = cmp.Or(fn(p), ctx.Err())
		}
		// Not deferred: a panic may leave the scratch dirty.
		clear(p.clauseBuf)
		clear(p.bindingBuf)
		scratches.Put(p.scratch)
		return err
	})
}

func (p *plan) bindAll() error {
	n, segs := len(p.query.Clauses), len(p.ix.Segments())
	p.clauseBuf, p.bindingBuf = sized(p.clauseBuf, n), sized(p.bindingBuf, n*segs)
	p.clauses, p.keys = p.clauseBuf, p.keys[:0]
	for i := range p.query.Clauses {
		if c := &p.query.Clauses[i]; c.Key != "" {
			p.keys = append(p.keys, c.Key)
		} else {
			for _, word := range c.Phrases[0] {
				p.keys = append(p.keys, word.Key)
			}
		}
	}
	p.forms = sized(p.forms, len(p.keys)*segs)
	segment.Prefetch(p.ix.Segments(), p.keys, p.forms)
	for i := range p.clauses {
		c := &p.clauses[i]
		*c = clause{Clause: &p.query.Clauses[i], in: p.bindingBuf[i*segs:][:segs]}
		if p.bind(c); c.Key == "" && p.ctx.Err() != nil {
			return p.ctx.Err()
		}
	}
	return nil
}

// join is syntax.Options.Join.
func (p *plan) join(tokens []syntax.Token) (terms []syntax.Token) {
	words, gaps := numbers(p.model.vocabulary, tokens), make([]gap, len(tokens))
	for i, t := range tokens {
		gaps[max(i-1, 0)] = gapOf(t.Gap)
		if words[i] == 0 && !t.Dropped() && p.model.joiner.min == 1 {
			terms = append(terms, t) // so that it is reported as unknown
		}
	}
	if p.joined == nil {
		p.joined = map[string]uint32{}
	}
	for _, t := range p.model.joiner.join(nil, new([]token), words, gaps, false) {
		var shown []string
		for _, word := range tokens[t.first : t.last+1] {
			shown = append(shown, word.Word)
		}
		key := p.model.spelled(t.term)
		p.joined[key], terms = t.term, append(terms, syntax.Token{Word: strings.Join(shown, " "), Key: key})
	}
	return terms
}

// term returns the model's number for a key, or 0.
func (p *plan) term(key string) uint32 {
	if term, ok := p.joined[key]; ok {
		return term
	}
	return p.model.vocabulary.Find(key)
}

// weigh finds each part's df, and weighs the clauses for a ranker.
func (p *plan) weigh(ranker weight.Ranker) {
	p.ranker = cmp.Or(ranker, weight.BM25)
	for i := range p.clauses {
		c := &p.clauses[i]
		for j := range c.Parts {
			c.Parts[j].DF = p.partDF(c, c.Parts[j].Word)
		}
	}
	scheme := p.settings.Weights.Scheme(p.ranker)
	n := p.settings.Weights.N(p.ix.Len(), p.ix.Totals().Empty)
	if p.model != nil {
		n = p.model.n
	}
	p.query.Weigh(p.ranker, &scheme, n)
	for i := range p.clauses {
		p.clauses[i].weight = p.clauses[i].Weight()
	}
}

// partDF returns the df with which a word of a clause scores.
func (p *plan) partDF(c *clause, word syntax.Word) (df int) {
	switch {
	case c.Key != "":
		return c.df
	case word.Key == "" || word.Key == segment.Hidden+word.Text && p.analyzer.Kind(word.Text) == analysis.Character:
		if len(c.Phrases[0]) > 1 || c.Title { // the df is the word's, wherever it stands
			c = &clause{Clause: &syntax.Clause{Phrases: [][]syntax.Word{{word}}, Near: -1}, in: make([]binding, len(c.in))}
			p.bind(c)
		}
	case p.model == nil:
		df = p.indexDF(word.Key)
	default:
		if term := p.term(word.Key); term > 0 {
			df = int(p.model.df[term])
		}
	}
	if df == 0 { // a phrase can match with no such term, too: to-day finds today
		return p.countUnits(c)
	}
	return df
}
