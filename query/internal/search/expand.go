package search

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

const (
	expandDocs  = 10
	expandTerms = 20
	expandShare = 0.4 // of the query's weight
)

// Expand takes the best hits to be relevant, and adds their most distinctive terms
// to the query (Rocchio, 1971). The plan must have been weighed.
func (p *Plan) Expand() error {
	hits, err := p.Top(expandDocs)
	if err != nil || len(hits) == 0 {
		return err
	}
	st, err := p.searcher.space.Stats(p.ctx)
	if err != nil {
		return err
	}
	k := st.Counter()
	defer k.Release()
	strengthOf := strengths(st, k, hits)
	terms := topk.Select(slices.Collect(maps.Keys(strengthOf)), expandTerms, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(strengthOf[b], strengthOf[a]), st.Compare(a, b))
	})
	units := make([]int, len(hits))
	for i, hit := range hits {
		units[i] = hit.Doc
	}
	p.added = k.Labels(terms, units...)
	words, shares := make([]syntax.Word, len(terms)), make([]float64, len(terms))
	for i, term := range terms {
		words[i] = syntax.Word{Match: syntax.Inflected, Text: p.added[i], Key: st.Key(term)}
		shares[i] = strengthOf[term]
		if p.joined != nil {
			p.joined[words[i].Key] = term
		}
	}
	p.query.Expand(words, shares, expandShare)
	clear(p.bindings)
	if err := p.bindAll(); err != nil {
		return err
	}
	p.Weigh(p.ranker)
	return nil
}

// strengths adds up the weights of each term in some hits.
func strengths(st *vectors.Stats, k *vectors.Counter, hits []topk.Scored) map[uint32]float64 {
	w := st.Weights(weight.Options{}.Scheme(weight.Cosine))
	sums := map[uint32]float64{}
	var weights []float64
	for rank, hit := range hits {
		trust := hit.Score / float64(rank+1) // the chance of being relevant falls fast with rank
		v := k.Count(hit.Doc)
		weights, _ = w.Weigh(weights, v)
		for i, term := range v.Terms {
			if st.DF(term) > 1 && trust > 0 && weights[i] > 0 { // a term of one document finds no other
				sums[term] += trust * weights[i]
			}
		}
	}
	return sums
}
