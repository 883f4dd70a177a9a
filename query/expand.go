package query

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// Expansion takes the best hits to be relevant, and adds their most distinctive
// terms to the query, with a share of its weight (Rocchio, 1971).
const (
	expandDocs  = 10
	expandTerms = 20
	expandShare = 0.4
)

func (p *plan) expand() error {
	top, err := p.top(expandDocs)
	if err != nil || len(top) == 0 {
		return err
	}
	m, err := p.stats(p.ctx)
	if err != nil {
		return err
	}
	sc, k := m.scale(weight.Options{}.Scheme(weight.Cosine)), m.counter()
	defer m.counters.Put(k)
	sums := map[uint32]float64{}
	for rank, hit := range top {
		trust := hit.Score / float64(rank+1) // the chance of being relevant falls fast with rank
		v := k.count(hit.Doc)
		k.weights, _ = sc.weigh(k.weights, v)
		for i, term := range v.terms {
			if m.df[term] > 1 && trust > 0 && k.weights[i] > 0 { // a term of one document finds no other
				sums[term] += trust * k.weights[i]
			}
		}
	}
	terms := best(slices.Collect(maps.Keys(sums)), expandTerms, func(a, b uint32) int { return cmp.Or(cmp.Compare(sums[b], sums[a]), m.compare(a, b)) })
	k.want(terms)
	for _, hit := range top {
		for doc := range p.members(hit.Doc) {
			k.look(doc)
		}
	}
	p.added = m.choose(terms, k.found(terms))
	words, shares := make([]syntax.Word, len(terms)), make([]float64, len(terms))
	for i, term := range terms {
		words[i], shares[i] = syntax.Word{Match: syntax.Inflected, Text: p.added[i], Key: m.spelled(term)}, sums[term]
		if p.joined != nil {
			p.joined[words[i].Key] = term
		}
	}
	p.query.Expand(words, shares, expandShare)
	clear(p.bindingBuf)
	err = p.bindAll()
	p.weigh(p.ranker)
	return err
}
