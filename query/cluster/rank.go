package cluster

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

// Count returns how many documents a query finds.
func (c *Corpus) Count(ctx context.Context, text string, o query.SearchOptions) (int, error) {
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

// scheme returns a ranker's formulas, if any norms that they need are stored and fresh.
func (c *Corpus) scheme(ranker weight.Ranker) (*weight.Scheme, error) {
	own, asked := c.mark.Weights, c.settings.Weights
	scheme := asked.Scheme(ranker)
	if scheme.Norm == weight.NoNorm {
		return &scheme, nil
	} else if scheme != own.Scheme(weight.Cosine) || c.all.n(asked) != c.all.n(own) {
		return nil, c.Unserved("norms under other weights than its index's own for cosines")
	} else if _, fresh := c.all.terms(own); !fresh {
		return nil, c.errStale()
	}
	return &scheme, nil
}

// params returns what impact's script needs, and one more parameter.
func (c *Corpus) params(s *weight.Scheme, name string, value any) object {
	log := map[weight.Base]float64{weight.Base2: 1 / math.Ln2, weight.Base10: 1 / math.Ln10}[s.Base]
	return object{"k1": s.K1, "b": s.B, "mean": weight.MeanLength(c.all.length, c.all.n(c.settings.Weights)), "log": cmp.Or(log, 1), name: value}
}

// weighed scores the documents that a query counts something in.
func (c *Corpus) weighed(counts object, s *weight.Scheme, w float64) object {
	return scripted(counts, "double c = Math.rint(_score); return params.w * "+impact(s)+";", c.params(s, "w", w))
}

// Search returns the best documents for a query.
func (c *Corpus) Search(ctx context.Context, text string, o query.SearchOptions) (*query.Results, error) {
	if err := o.Ranker.Validate(); err != nil {
		return nil, usagef("%w", err)
	} else if o.Limit < 0 {
		return nil, usagef("the number of hits is %d; give 1 or more, or 0 for all", o.Limit)
	} else if o.Expand {
		return nil, c.Unserved("`SearchOptions.Expand`")
	}
	o.Ranker = cmp.Or(o.Ranker, weight.BM25)
	scheme, err := c.scheme(o.Ranker)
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
	q.Weigh(o.Ranker, scheme, c.all.n(c.settings.Weights))
	results, err := c.blank.Hits(ctx, q, o) // for the formula and the notes
	if err != nil {
		return nil, err
	}
	if results.Hits, results.Total = nil, total; total == 0 {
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
	results.Hits, err = c.hits(ctx, q, o, object{"bool": ranked})
	return results, err
}

// measure fills in a query's dfs. It returns a search that counts each clause
// that scores, and how many documents matches finds.
func (c *Corpus) measure(ctx context.Context, q *syntax.Query, matches object) (clauses []object, total int, err error) {
	clauses = make([]object, len(q.Clauses))
	queries := []object{matches}
	for i := range q.Clauses {
		clause := &q.Clauses[i]
		if len(clause.Parts) > 0 {
			if clauses[i], err = c.clause(clause, true); err != nil {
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

// hits fetches the best documents by the cluster's float32 scores, and scores them again.
func (c *Corpus) hits(ctx context.Context, q *syntax.Query, o query.SearchOptions, ranked object) (hits []query.Hit, err error) {
	places := map[string]hit{}
	for page, err := range c.pages(ctx, fetch(ranked, "_score"), c.all.pageSize(), o.Limit) {
		if err != nil {
			return nil, err
		}
		e, err := query.NewExcerpt(ctx, documentsOf(page), c.settings, c.normed(page))
		if err != nil {
			return nil, err
		}
		results, err := e.Hits(ctx, q, o)
		if err != nil {
			return nil, err
		} else if len(results.Hits) != len(page) {
			return nil, fmt.Errorf("%s found documents that do not match, so another version of salient made its terms; load a new index", c.address)
		}
		hits = append(hits, results.Hits...)
		for _, h := range page {
			places[h.Source.ID] = hit{Source: stored{File: h.Source.File, Seq: h.Source.Seq}}
		}
	}
	slices.SortFunc(hits, func(a, b query.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), inOrder(places[a.ID], places[b.ID]))
	})
	return hits, nil
}

// normed returns the statistics of the whole corpus, with the norms of hits.
func (c *Corpus) normed(hits []hit) vectors.Whole {
	whole := c.stats(c.all)
	for i := range hits {
		whole.Norms = append(whole.Norms, hits[i].Source.Norm)
	}
	return whole
}

const (
	// maxClauses is under the 1,024 that a query may have by default.
	maxClauses = 900
	// maxNeighbours bounds the documents that are held at once.
	maxNeighbours = 10_000
)

// Similar lists the documents nearest to each of those named.
func (c *Corpus) Similar(ctx context.Context, o query.SimilarOptions) (*query.Rows[query.DocNeighbours], error) {
	switch {
	case len(o.Docs) == 0:
		return nil, c.Unserved("similar without `SimilarOptions.Docs`")
	case c.filter != nil:
		return nil, c.Unserved("similar with `Settings.Where` or `Settings.Matching`, which change every norm")
	case o.Limit > maxNeighbours || o.Limit == 0 && c.Len() > maxNeighbours:
		return nil, c.Unserved(fmt.Sprintf("more than %d neighbours", maxNeighbours))
	}
	scheme, err := c.scheme(weight.Cosine)
	if err != nil {
		return nil, err
	}
	return each(ctx, c, o.Docs, &query.Rows[query.DocNeighbours]{Formula: c.blank.CosineFormula()}, func(page []hit) (iter.Seq2[query.DocNeighbours, error], error) {
		return func(yield func(query.DocNeighbours, error) bool) {
			for i := range page {
				if !yield(c.neighbours(ctx, page[i:i+1], scheme, o)) {
					return
				}
			}
		}, nil
	})
}

// neighbours searches for all the terms of one document.
func (c *Corpus) neighbours(ctx context.Context, self []hit, scheme *weight.Scheme, o query.SimilarOptions) (none query.DocNeighbours, err error) {
	df, err := c.dfsOf(ctx, documentsOf(self))
	if err != nil {
		return none, err
	}
	weights, k, s := map[string]float64{}, newCounter(c.analyzer, c.stems), &self[0].Source
	k.each(documentsOf(self), func(int) {
		for _, entry := range k.Terms {
			key, count := k.keys[entry].text, int(k.Counts[entry])
			idf := scheme.IDF(df[key], c.all.n(c.settings.Weights))
			if w := idf * idf * scheme.Impact(count, s.Length, 0, s.Norm); w > 0 && df[key] > 1 {
				weights[key] = w
			}
		}
	})
	// The commonest terms get a clause each. The rest are looked up in the
	// documents that have any of them, which is slower but has no limit.
	keys := slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(df[b]-df[a], cmp.Compare(a, b)) })
	var scores []object
	for _, key := range keys[:min(len(keys), maxClauses)] {
		scores = append(scores, c.weighed(term("terms", token(key)), scheme, weights[key]))
	}
	for some := range slices.Chunk(keys[len(scores):], max(len(keys)/100, 100)) {
		tokens, ws := make([]string, len(some)), make([]float64, len(some))
		for i, key := range some {
			tokens[i], ws[i] = token(key), weights[key]
		}
		params := c.params(scheme, "w", ws)
		params["terms"] = tokens
		scores = append(scores, scripted(oneOf("terms", tokens), "double sum = 0; for (int i = 0; i < params.w.length; i++) { "+
			"double c = termFreq('terms', params.terms[i]); if (c > 0) { sum += params.w[i] * "+impact(scheme)+"; } } return sum;", params))
	}
	limit := o.Limit
	if limit > 0 {
		limit++ // to tell whether it cuts
	}
	others, err := all(c.pages(ctx, fetch(object{"bool": object{"must": anyOf(scores...), "must_not": term("id", s.ID)}}, "_score"), c.all.pageSize(), limit))
	if err != nil {
		return none, err
	}
	slices.SortFunc(others, inOrder)
	hits := slices.Concat(self, others)
	whole := c.normed(hits)
	whole.DF = df
	e, err := query.NewExcerpt(ctx, documentsOf(hits), c.settings, whole)
	if err != nil {
		return none, err
	}
	return e.Neighbours(ctx, o)
}
