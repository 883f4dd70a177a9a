package query

import (
	"context"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// SearchOptions say how to search.
type SearchOptions struct {
	// Ranker is weight.BM25 by default.
	Ranker weight.Ranker
	// Limit is how many hits, or 0 for all.
	Limit int
	// Docs, if not empty, keeps only the hits among these, as in TermsOptions.
	Docs []string
	// Plain reads the query as loose words, with no operators.
	Plain bool
	// Expand adds the best hits' distinctive terms to the query.
	Expand bool
	// Explain fills in each hit's Parts.
	Explain bool
	// Brief leaves out titles, snippets, the total and the notes.
	Brief bool
	// NoPlace leaves out each snippet's Start and Place, which take as long to
	// find as the text before the snippet takes to read.
	NoPlace bool
}

// Scored is a hit at its barest.
type Scored struct {
	// Doc is the document's number in the index, or the group's place.
	Doc   int
	Score float64
}

func compareScored(a, b Scored) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return a.Doc - b.Doc
}

// A Hit is a document that a query finds.
type Hit struct {
	Ref
	Score float64
	Title string
	// TitleHighlights are the bytes of Title that match.
	TitleHighlights []Span
	Snippet
	// Parts add up to the score, if it was to be explained.
	Parts []Part
}

// A Part is what one word of a query adds to a score.
type Part struct {
	// Term is the word, and Clause the phrase that it is in, or the word again.
	Term, Clause string
	// Count is the clause's in the document.
	Count, DF int
	IDF       float64
	// Score is Weight, which comes from the query and includes IDF, times
	// Impact, which comes from Count and the document's length or norm.
	Weight, Impact, Score float64
}

// Results are the answer to a search.
type Results struct {
	Hits []Hit
	// Total is how many documents match.
	Total int
	// Formula says how the scores are reckoned.
	Formula string
	// Notes tell of words that were ignored, and spellings and terms that were added.
	Notes []string
}

// searching runs fn inside Guard, on a query's plan for the documents that o names.
func (c *Corpus) searching(ctx context.Context, text string, o SearchOptions, fn func(*plan) error) error {
	return c.searched.withPlan(ctx, text, syntax.Options{Plain: o.Plain}, func(p *plan) error {
		if len(o.Docs) > 0 {
			named, err := p.named(o.Docs)
			if err != nil {
				return err
			}
			if p.filter != nil {
				named.intersect(p.filter)
			}
			p.filter = named
		}
		return fn(p)
	})
}

// ranked ranks for a query, and gives the top hits to fn inside Guard.
func (c *Corpus) ranked(ctx context.Context, text string, o SearchOptions, fn func(*plan, []Scored) error) error {
	if err := o.Ranker.Validate(); err != nil {
		return usageError{err}
	} else if o.Limit < 0 {
		return Usagef("the number of hits is %d; give 1 or more, or 0 for all", o.Limit)
	}
	return c.searching(ctx, text, o, func(p *plan) error {
		p.weigh(o.Ranker)
		if o.Expand {
			if err := p.expand(); err != nil {
				return err
			}
		}
		top, err := p.top(o.Limit)
		if err != nil {
			return err
		}
		return fn(p, top)
	})
}

func (p *plan) top(k int) ([]Scored, error) {
	if p.prunable() {
		return p.prune(k), nil
	}
	return p.exhaust(k)
}

// Rank returns the best documents for a query, by number. Equal scores are in
// the order of the documents. docs/queries.md describes the language.
func (c *Corpus) Rank(ctx context.Context, text string, o SearchOptions) (top []Scored, err error) {
	err = c.ranked(ctx, text, o, func(_ *plan, scored []Scored) error {
		top = scored
		return nil
	})
	return top, err
}

// Count returns how many documents a query finds.
func (c *Corpus) Count(ctx context.Context, text string, o SearchOptions) (n int, err error) {
	err = c.searching(ctx, text, o, func(p *plan) (err error) {
		if o.Expand {
			p.weigh(o.Ranker)
			err = p.expand()
		}
		n = p.total()
		return err
	})
	return n, err
}

func (p *plan) total() int {
	if nodes := p.query.Root.Nodes; len(nodes) == 1 && p.filter == nil && nodes[0].Nodes == nil && nodes[0].Occur != syntax.MustNot {
		if c := &p.clauses[nodes[0].Clause]; c.Key != "" && !c.Title {
			return c.df
		}
	}
	return p.hits().count()
}

// Search is Rank with each hit's id, title and snippet.
func (c *Corpus) Search(ctx context.Context, text string, o SearchOptions) (results *Results, err error) {
	err = c.ranked(ctx, text, o, func(p *plan, top []Scored) error {
		results, err = p.results(top, o)
		if results.Total = len(top); !o.Brief && len(top) == o.Limit {
			results.Total = p.total()
		}
		return err
	})
	return results, err
}

// results describes the hits, and leaves Total to the caller.
func (p *plan) results(top []Scored, o SearchOptions) (*Results, error) {
	results := &Results{Hits: make([]Hit, len(top))}
	for i, s := range top {
		h := &results.Hits[i]
		if h.Ref, h.Score = p.ref(s.Doc), s.Score; !o.Brief && p.ctx.Err() == nil {
			p.describe(h, !o.NoPlace)
		}
	}
	if !o.Brief {
		results.Formula, results.Notes = p.formulaOf(p.ranker), p.remarks()
	}
	if o.Explain {
		return results, p.explain(results.Hits)
	}
	return results, nil
}

// formulaOf says how a ranker scores.
func (c *Corpus) formulaOf(ranker weight.Ranker) string {
	formula := c.formula(c.settings.Weights.Scheme(ranker))
	switch ranker {
	case weight.Cosine:
		return "cosine of the weights " + formula
	case weight.Match:
		return "matching score: the sum of " + formula
	}
	return "BM25: the sum of " + formula
}

func (p *plan) explain(hits []Hit) error {
	impact, err := p.impacter()
	if err != nil {
		return err
	}
	units, counts := newBitset(p.len()), map[int]tally{}
	for _, h := range hits {
		units.add(uint32(h.unit))
	}
	for i := range p.clauses {
		c := &p.clauses[i]
		clear(counts)
		p.eachTally(c, units, func(unit int, t tally) { counts[unit] = tally{counts[unit].all + t.all, counts[unit].title + t.title} })
		for j := range hits {
			h := &hits[j]
			for _, part := range c.Parts {
				if count := counts[h.unit]; count.all > 0 {
					x := impact(h.unit, count)
					h.Parts = append(h.Parts, Part{part.Text, c.Text, count.all, part.DF, part.IDF, part.Weight, x, part.Weight * x})
				}
			}
		}
	}
	return nil
}
