package search

import (
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// ScoreAll is Top by the plain way: it scores every hit, one clause at a time. It
// serves for groups, n-grams, pruned vocabularies and all else that the pruner cannot.
func (p *Plan) ScoreAll(k int) ([]topk.Scored, error) {
	impact, err := p.impacts()
	if err != nil {
		return nil, err
	}
	hits := p.Hits()
	counts := newHitCounts(hits)
	sums := make([]weight.Sum, hits.Count())
	for i := 0; i < len(p.clauses) && !p.cancelled(); i++ {
		c := &p.clauses[i]
		if c.scores() {
			p.eachCount(c, counts, func(hit, unit int, count vectors.Count) {
				sums[hit].Add(float64(c.weight * impact(unit, count)))
			})
		}
	}
	scored := make([]topk.Scored, 0, len(sums))
	for unit := range hits.All() {
		score := min(sums[len(scored)].Value(), syntax.Cap(p.ranker))
		scored = append(scored, topk.Scored{Doc: int(unit), Score: score})
	}
	return topk.SelectScored(scored, k), nil
}

// impacts returns a function that gives a unit's part of the weight of a clause.
func (p *Plan) impacts() (func(unit int, count vectors.Count) float64, error) {
	s := p.searcher
	if p.stats == nil {
		scorer := s.ix.Scorer(s.formulas, p.ranker)
		return func(doc int, count vectors.Count) float64 {
			seg, local := s.ix.Locate(doc)
			return scorer.Segment(seg).Impact(uint32(local), uint32(count.All))
		}, nil
	}
	weights := p.stats.Weights(s.formulas.Scheme(p.ranker))
	lengthOf, err := p.stats.Lengths(p.ctx)
	if err != nil {
		return nil, err
	}
	norms, err := weights.Norms(p.ctx)
	return func(unit int, count vectors.Count) float64 {
		norm := 1.0
		if norms != nil {
			norm = norms[unit]
		}
		return weights.Impact(count, lengthOf(unit), norm)
	}, err
}

// hitCounts is where the counts of a clause in the members of each hit are added up.
type hitCounts struct {
	hits   bitset.Set
	number func(unit int) int // a hit's number among the hits
	counts []vectors.Count    // by that number; all 0 between clauses
	units  []int              // those with a count
}

func newHitCounts(hits bitset.Set) *hitCounts {
	return &hitCounts{hits: hits, number: hits.Ranks(), counts: make([]vectors.Count, hits.Count())}
}

// eachCount calls fn for each hit that has a clause, with its number among the hits.
func (p *Plan) eachCount(c *clause, h *hitCounts, fn func(hit, unit int, count vectors.Count)) {
	h.units = h.units[:0]
	for seg := range c.in {
		base := p.searcher.ix.Base(seg)
		docs, counts := p.exactCounts(c, seg)
		for i, doc := range docs {
			unit := p.searcher.scope.UnitOf(base + int(doc))
			if unit < 0 || !h.hits.Has(uint32(unit)) {
				continue
			}
			sum := &h.counts[h.number(unit)]
			if sum.All == 0 {
				h.units = append(h.units, unit)
			}
			sum.All += int(counts[i])
			sum.Title += p.titleCount(c, seg, int(doc))
		}
	}
	for _, unit := range h.units {
		hit := h.number(unit)
		fn(hit, unit, h.counts[hit])
		h.counts[hit] = vectors.Count{}
	}
}

// titleCount returns a clause's count in a title, if titles are weighed apart.
func (p *Plan) titleCount(c *clause, seg, doc int) int {
	if p.searcher.formulas.TitleWeight == nil {
		return 0
	}
	parts := p.segs[seg].Parts(doc)
	return len(p.finder.between(c, seg, parts.Start, parts.Body))
}

// A Part is what one word of a query adds to a score.
type Part struct {
	// Term is the word or, where its stem found other words, their label. Clause is
	// the phrase that it is in, or the word.
	Term, Clause string
	// Count is the clause's in the document.
	Count, DF int
	IDF       float64
	// Score is Weight, which comes from the query and includes IDF, times
	// Impact, which comes from Count and the document's length or norm.
	Weight, Impact, Score float64
}

// Sizes are the figures in a score that do not depend on the query.
type Sizes struct {
	N          int
	MeanLength float64
	// LengthOf gives a unit's number of terms.
	LengthOf func(unit int) int
}

// Sizes returns those of the plan, which has been weighed.
func (p *Plan) Sizes() (Sizes, error) {
	st := p.stats
	if st == nil {
		var err error
		st, err = p.searcher.space.Stats(p.ctx)
		if err != nil {
			return Sizes{}, err
		}
	}
	lengthOf, err := st.Lengths(p.ctx)
	return Sizes{
		N:          st.N,
		MeanLength: float64(st.Length) / float64(max(st.N, 1)),
		LengthOf:   func(unit int) int { return lengthOf(unit).All },
	}, err
}

// Explain returns, by unit, the parts that add up to the scores of some hits.
func (p *Plan) Explain(hits []topk.Scored) (map[int][]Part, error) {
	impactOf, err := p.impacts()
	if err != nil {
		return nil, err
	}
	units := bitset.New(p.searcher.scope.Len())
	for _, hit := range hits {
		units.Add(uint32(hit.Doc))
	}
	counts, parts := newHitCounts(units), map[int][]Part{}
	for i := range p.clauses {
		c := &p.clauses[i]
		label, err := p.labeller(c)
		if err != nil {
			return nil, err
		}
		p.eachCount(c, counts, func(_, unit int, count vectors.Count) {
			impact := impactOf(unit, count)
			for _, part := range c.Parts {
				parts[unit] = append(parts[unit], Part{
					Term: label(unit, part.Text), Clause: c.Text, Count: count.All, DF: part.DF, IDF: part.IDF,
					Weight: part.Weight, Impact: impact, Score: part.Weight * impact,
				})
			}
		})
	}
	return parts, nil
}
