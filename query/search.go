package query

import (
	"cmp"
	"context"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
)

// SearchOptions say how to search.
type SearchOptions struct {
	// Ranker is weight.BM25 by default. weight.Meaning needs an index with a model, and
	// Settings.ModelServer. It ranks the documents that lack the query's words too.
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

func (o SearchOptions) check() error {
	return cmp.Or(o.Ranker.Validate(), notNegative("`SearchOptions.Limit`", o.Limit))
}

type (
	// Scored is a hit at its barest: its Score, and in Doc the document's number
	// in the index, or the group's among the groups.
	Scored = topk.Scored
	// A Span is the bytes from Start up to End.
	Span = search.Span
	// A Snippet is the stretch of a document that best shows why it matched: its
	// exact Text, the Highlights in that, and their Place in the document's file.
	Snippet = search.Snippet
	// A Part is what one word of a query adds to a score, with the arithmetic.
	Part = search.Part
)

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
	// Length is the document's number of terms, if the score was to be explained.
	Length int
	// Cosine is that of the query and the snippet, in a search by meaning.
	Cosine float64
}

// Results are the answer to a search.
type Results struct {
	Hits []Hit
	// Total is how many documents match.
	Total int
	// Formula says how the scores are reckoned.
	Formula string
	// N and MeanLength are those of the formula, if the scores were to be explained.
	N          int
	MeanLength float64
	// Mix has the other figures in the formula of a search by meaning.
	Mix Mix
	// Notes tell of words that were ignored, and spellings and terms that were added.
	Notes []string
}

// Search returns the best documents for a query, each with its id, title and
// snippet. Equal scores are in the order of the documents. docs/queries.md
// describes the language.
func (c *Corpus) Search(ctx context.Context, text string, o SearchOptions) (*Results, error) {
	if o.Ranker == weight.Meaning {
		return withFusion(ctx, c, text, o, func(p *search.Plan, f *fusion) (*Results, error) {
			return c.describeFusion(ctx, p, f, o)
		})
	}
	return withPlan(ctx, c, text, o, true, func(p *search.Plan) (*Results, error) {
		top, err := p.Top(o.Limit)
		if err != nil {
			return nil, err
		}
		results, err := c.describe(ctx, p, top, o)
		results.Total = len(top)
		if !o.Brief && len(top) == o.Limit {
			results.Total = p.Total()
		}
		return results, err
	})
}

// Rank is Search with only the documents' numbers and scores.
func (c *Corpus) Rank(ctx context.Context, text string, o SearchOptions) ([]Scored, error) {
	if o.Ranker == weight.Meaning {
		return withFusion(ctx, c, text, o, func(_ *search.Plan, f *fusion) ([]Scored, error) { return f.top, nil })
	}
	return withPlan(ctx, c, text, o, true, func(p *search.Plan) ([]Scored, error) { return p.Top(o.Limit) })
}

// Count returns how many documents a query finds.
func (c *Corpus) Count(ctx context.Context, text string, o SearchOptions) (int, error) {
	if o.Ranker == weight.Meaning {
		return withFusion(ctx, c, text, o, func(_ *search.Plan, f *fusion) (int, error) { return f.total, nil })
	}
	return withPlan(ctx, c, text, o, false, func(p *search.Plan) (int, error) { return p.Total(), nil })
}

// withPlan answers from the plan for a query under o. It is weighed if it is to be ranked.
func withPlan[T any](ctx context.Context, c *Corpus, text string, o SearchOptions, ranked bool, work func(*search.Plan) (T, error)) (T, error) {
	return answer(ctx, c, o, func() (result T, err error) {
		err = c.searcher.Run(ctx, text, syntax.Options{Plain: o.Plain}, func(p *search.Plan) error {
			if err := c.prepare(p, o, ranked); err != nil {
				return err
			}
			result, err = work(p)
			return err
		})
		return result, err
	})
}

func (c *Corpus) prepare(p *search.Plan, o SearchOptions, ranked bool) error {
	if len(o.Docs) > 0 {
		named, err := c.searched.Pick(o.Docs)
		if err != nil {
			return err
		}
		p.Keep(named)
	}
	if ranked || o.Expand {
		p.Weigh(o.Ranker)
	}
	if o.Expand {
		return p.Expand()
	}
	return nil
}

// describe returns the results for some hits, but for their Total.
func (c *Corpus) describe(ctx context.Context, p *search.Plan, top []Scored, o SearchOptions) (*Results, error) {
	results := &Results{Hits: make([]Hit, len(top))}
	if !o.Brief {
		p.Expect(top)
	}
	for i, scored := range top {
		h := &results.Hits[i]
		h.Ref, h.Score = refTo(c.searched, scored.Doc), scored.Score
		if !o.Brief && ctx.Err() == nil {
			h.Title, h.TitleHighlights, h.Snippet = p.Describe(scored.Doc, !o.NoPlace)
		}
	}
	if !o.Brief {
		results.Formula, results.Notes = c.formulaOf(o.Ranker), p.Notes()
	}
	if !o.Explain {
		return results, nil
	}
	sizes, err := p.Sizes()
	if err != nil {
		return results, err
	}
	results.N, results.MeanLength = sizes.N, sizes.MeanLength
	parts, err := p.Explain(top)
	for i, scored := range top {
		results.Hits[i].Parts = parts[scored.Doc]
		results.Hits[i].Length = sizes.LengthOf(scored.Doc)
	}
	return results, err
}
