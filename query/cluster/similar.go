package cluster

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

const (
	// maxClauses is under the 1,024 that a query may have by default.
	maxClauses = 900
	// maxNeighbours bounds the documents that are held at once.
	maxNeighbours = 10_000
)

// Similar lists the documents nearest to each of those named.
func (c *Corpus) Similar(ctx context.Context, o query.SimilarOptions) (*query.Rows[query.DocNeighbours], error) {
	switch {
	case o.Ranker == weight.Meaning:
		return nil, c.Unserved(byMeaning)
	case len(o.Docs) == 0:
		return nil, c.Unserved("similar without `SimilarOptions.Docs`")
	case c.filter != nil:
		return nil, c.Unserved("similar with `Settings.Where` or `Settings.Matching`, which change every norm")
	case o.Limit > maxNeighbours || o.Limit == 0 && c.Len() > maxNeighbours:
		return nil, c.Unserved(fmt.Sprintf("more than %d neighbours", maxNeighbours))
	}
	scheme, err := c.scheme(cosineSchemes(c.settings.Weights)[forSimilar], forSimilar)
	if err != nil {
		return nil, err
	}
	rows := &query.Rows[query.DocNeighbours]{Formula: c.blank.CosineFormula()}
	return each(ctx, c, o.Docs, rows, func(page []hit) (iter.Seq2[query.DocNeighbours, error], error) {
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
func (c *Corpus) neighbours(
	ctx context.Context, self []hit, scheme *scheme, o query.SimilarOptions,
) (none query.DocNeighbours, err error) {
	df, err := c.dfsOf(ctx, documentsOf(self))
	if err != nil {
		return none, err
	}
	weights := map[string]float64{}
	k, s := newCounter(c.analyzer, c.stems), &self[0].Source
	k.each(documentsOf(self), func(int) {
		for _, entry := range k.Terms {
			key, count := k.keys[entry].text, int(k.Counts[entry])
			idf := scheme.IDF(df[key], c.all.n(c.settings.Weights))
			if w := idf * idf * scheme.Impact(count, s.Length, 0, s.SimilarNorm); w > 0 && df[key] > 1 {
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
		script := "double sum = 0; for (int i = 0; i < params.w.length; i++) { " +
			"double c = termFreq('terms', params.terms[i]); " +
			"if (c > 0) { sum += params.w[i] * " + impact(scheme) + "; } } return sum;"
		scores = append(scores, scripted(oneOf("terms", tokens), script, params))
	}
	limit := o.Limit
	if limit > 0 {
		limit++ // to tell whether it cuts
	}
	sharing := object{"bool": object{"must": anyOf(scores...), "must_not": term("id", s.ID)}}
	others, err := all(c.pages(ctx, fetch(sharing, "_score"), c.all.pageSize(), limit))
	if err != nil {
		return none, err
	}
	slices.SortFunc(others, inOrder)
	hits := slices.Concat(self, others)
	whole := c.normed(hits, forSimilar)
	whole.DF = df
	e, err := query.NewExcerpt(ctx, documentsOf(hits), c.settings, whole)
	if err != nil {
		return none, err
	}
	return e.Neighbours(ctx, o)
}
