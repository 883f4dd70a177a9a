package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

const byMeaning = "`SearchOptions.Ranker` meaning, which needs a model in the index"

// Count returns how many documents a query finds.
func (c *Corpus) Count(ctx context.Context, text string, o query.SearchOptions) (int, error) {
	if o.Ranker == weight.Meaning {
		return 0, c.Unserved(byMeaning)
	}
	if o.Expand {
		return 0, c.Unserved("`SearchOptions.Expand`")
	}
	_, matches, err := c.parse(text, o.Plain)
	if err != nil {
		return 0, err
	}
	counts, err := c.counts(ctx, []object{c.among(matches)})
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// A scheme is some formulas, and which of a document's norms they divide by.
type scheme struct {
	weight.Scheme
	use normUse
}

// scheme returns the formulas that were asked for, if any norms that they need are stored and fresh.
func (c *Corpus) scheme(asked weight.Scheme, use normUse) (*scheme, error) {
	own := c.mark.Weights
	s := &scheme{asked, use}
	if s.Norm == weight.NoNorm {
		return s, nil
	}
	if s.Scheme != cosineSchemes(own)[use] || c.all.n(c.settings.Weights) != c.all.n(own) {
		return nil, c.Unserved("norms under other weights than its index's own for cosines")
	}
	if _, fresh := c.all.terms(own); !fresh {
		return nil, c.errStale()
	}
	return s, nil
}

// params returns what impact's script needs, and one more parameter.
func (c *Corpus) params(s *scheme, name string, value any) object {
	log := map[weight.Base]float64{weight.Base2: 1 / math.Ln2, weight.Base10: 1 / math.Ln10}[s.Base]
	return object{"k1": s.K1, "b": s.B, "mean": weight.MeanLength(c.all.length, c.all.n(c.settings.Weights)),
		"log": cmp.Or(log, 1), name: value}
}

// weighed scores the documents that a query counts something in.
func (c *Corpus) weighed(counts object, s *scheme, w float64) object {
	return scripted(counts, "double c = Math.rint(_score); return params.w * "+impact(s)+";", c.params(s, "w", w))
}

// Search returns the best documents for a query.
func (c *Corpus) Search(ctx context.Context, text string, o query.SearchOptions) (*query.Results, error) {
	if err := o.Ranker.Validate(); err != nil {
		return nil, usagef("%w", err)
	} else if o.Limit < 0 {
		return nil, usagef("the number of hits is %d; give 1 or more, or 0 for all", o.Limit)
	} else if o.Ranker == weight.Meaning {
		return nil, c.Unserved(byMeaning)
	} else if o.Expand {
		return nil, c.Unserved("`SearchOptions.Expand`")
	}
	o.Ranker = cmp.Or(o.Ranker, weight.BM25)
	scheme, err := c.scheme(c.settings.Weights.Scheme(o.Ranker), forSearch)
	if err != nil {
		return nil, err
	}
	q, matches, err := c.parse(text, o.Plain)
	if err != nil {
		return nil, err
	}
	clauses, total, err := c.measure(ctx, q, c.among(matches))
	if err != nil {
		return nil, err
	}
	q.Weigh(o.Ranker, &scheme.Scheme, c.all.n(c.settings.Weights))
	results, err := c.blank.Hits(ctx, q, o) // for the formula and the notes
	if err != nil {
		return nil, err
	}
	results.Hits, results.Total = nil, total
	if o.Explain { // the blank has the sizes of the kept documents, but a search only filters by those
		results.N = c.all.n(c.settings.Weights)
		results.MeanLength = weight.MeanLength(c.all.length, results.N)
	}
	if total == 0 {
		return results, nil
	}
	scores := []object{}
	for i, counts := range clauses {
		if w := q.Clauses[i].Weight(); w < 0 {
			return nil, c.Unserved("a negative weight, which " + q.Clauses[i].Text + " has under this idf")
		} else if counts != nil {
			scores = append(scores, c.weighed(counts, scheme, w))
		}
	}
	ranked := object{"should": scores, "minimum_should_match": 0, "filter": c.among(matches)}
	if loose(q) { // spares half of the clauses
		ranked["minimum_should_match"], ranked["filter"] = 1, append([]object{}, c.filter...)
	}
	return results, c.addHits(ctx, results, q, o, object{"bool": ranked})
}

// measure fills in a query's dfs. It returns a search that counts each clause
// that scores, and how many documents matches finds.
func (c *Corpus) measure(ctx context.Context, q *syntax.Query, matches object) (clauses []object, total int, err error) {
	clauses = make([]object, len(q.Clauses))
	queries := []object{matches}
	for i := range q.Clauses {
		clause := &q.Clauses[i]
		if len(clause.Parts) > 0 {
			clauses[i], err = c.clause(clause, true)
			if err != nil {
				return nil, 0, err
			}
		}
		for _, part := range clause.Parts {
			word := syntax.Clause{Key: part.Key, Near: -1}
			if strings.HasPrefix(part.Key, segment.Hidden) {
				word.Key, word.Phrases = "", [][]syntax.Word{{part.Word}}
			}
			df, err := c.clause(&word, true)
			if err != nil {
				return nil, 0, err
			}
			queries = append(queries, df)
		}
	}
	counts, err := c.counts(ctx, queries)
	if err != nil {
		return nil, 0, err
	}
	total, counts = counts[0], counts[1:]
	for i, clause := range q.Clauses {
		for j := range clause.Parts {
			// A phrase can match with no such term: to-day finds today.
			if counts[0] == 0 && clause.Key == "" {
				whole, err := c.counts(ctx, clauses[i:i+1])
				if err != nil {
					return nil, 0, err
				}
				counts[0] = whole[0]
			}
			clause.Parts[j].DF, counts = counts[0], counts[1:]
		}
	}
	return clauses, total, nil
}

// addHits fetches the best documents by the cluster's float32 scores, and scores them again.
func (c *Corpus) addHits(
	ctx context.Context, results *query.Results, q *syntax.Query, o query.SearchOptions, ranked object,
) error {
	positions := map[string]hit{}
	for page, err := range c.pages(ctx, fetch(ranked, "_score"), c.all.pageSize(), o.Limit) {
		if err != nil {
			return err
		}
		e, err := query.NewExcerpt(ctx, documentsOf(page), c.settings, c.normed(page, forSearch))
		if err != nil {
			return err
		}
		found, err := e.Hits(ctx, q, o)
		if err != nil {
			return err
		}
		if len(found.Hits) != len(page) {
			return fmt.Errorf("%s found documents that do not match, so another version of salient made its terms; "+
				"load a new index", c.address)
		}
		if results.Hits == nil { // the cluster has no list of a term's forms, so the best hits show them
			notes, err := e.StemNotes(ctx, q, o)
			if err != nil {
				return err
			}
			results.Notes = append(results.Notes, notes...)
		}
		results.Hits = append(results.Hits, found.Hits...)
		for _, h := range page {
			positions[h.Source.ID] = hit{Source: stored{File: h.Source.File, Seq: h.Source.Seq}}
		}
	}
	slices.SortFunc(results.Hits, func(a, b query.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), inOrder(positions[a.ID], positions[b.ID]))
	})
	return nil
}

// normed returns the statistics of the whole corpus, with the norms of hits.
func (c *Corpus) normed(hits []hit, use normUse) vectors.Whole {
	whole := c.stats(c.all)
	for i := range hits {
		whole.Norms = append(whole.Norms, hits[i].Source.norm(use))
	}
	return whole
}
