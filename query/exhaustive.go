package query

import (
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// An impacter returns a unit's part of the weight of a clause with that count.
type impacter func(unit int, count tally) float64

func (p *plan) impacter() (impacter, error) {
	if p.model == nil {
		scale := p.ix.Scorer(p.settings.Weights, p.ranker)
		return func(doc int, count tally) float64 {
			seg, local := p.ix.Locate(doc)
			return scale.Segment(seg).Impact(uint32(local), uint32(count.all))
		}, nil
	}
	sc := p.model.scale(p.settings.Weights.Scheme(p.ranker))
	lengths, err := sc.lengths(p.ctx)
	if err != nil {
		return nil, err
	}
	norms, err := sc.allNorms(p.ctx)
	return func(unit int, count tally) float64 {
		if norms == nil {
			return sc.impact(count, lengths(unit), 1)
		}
		return sc.impact(count, lengths(unit), norms[unit])
	}, err
}

// exhaust scores every hit, and returns the top k, or all if k is 0. It serves
// for groups, n-grams, pruned vocabularies and all else that the pruner cannot.
func (p *plan) exhaust(k int) ([]Scored, error) {
	impact, err := p.impacter()
	if err != nil {
		return nil, err
	}
	hits := p.hits()
	// A hit's place among the hits is the count of those before it.
	before := make([]int, len(hits)+1)
	for i := range hits {
		before[i+1] = before[i] + hits[i:i+1].count()
	}
	place := func(unit int) int { return before[unit/64] + bitset{hits[unit/64] & (1<<(unit%64) - 1)}.count() }
	sums, tallies := make([]weight.Sum, before[len(hits)]), make([]tally, before[len(hits)])
	var units []int
	for i := 0; i < len(p.clauses) && p.ctx.Err() == nil; i++ {
		c := &p.clauses[i]
		if units = units[:0]; len(c.Parts) == 0 {
			continue
		}
		p.eachTally(c, hits, func(unit int, count tally) {
			t := &tallies[place(unit)]
			if t.all == 0 {
				units = append(units, unit)
			}
			t.all, t.title = t.all+count.all, t.title+count.title
		})
		for _, unit := range units {
			at := place(unit)
			sums[at].Add(float64(c.weight * impact(unit, tallies[at])))
			tallies[at] = tally{}
		}
	}
	scored := make([]Scored, 0, len(sums))
	for unit := range hits.all() {
		scored = append(scored, Scored{int(unit), min(sums[len(scored)].Value(), syntax.Cap(p.ranker))})
	}
	return best(scored, k, compareScored), nil
}

// eachTally calls fn for each document that has a clause and is in one of units.
func (p *plan) eachTally(c *clause, units bitset, fn func(unit int, count tally)) {
	for seg := range c.in {
		docs, counts := p.exactCounts(c, seg)
		for i, doc := range docs {
			unit := p.ix.Base(seg) + int(doc)
			if p.units != nil {
				unit = int(p.unitOf()[unit])
			}
			if unit >= 0 && units.has(uint32(unit)) {
				fn(unit, tally{int(counts[i]), p.titleCount(c, seg, int(doc))})
			}
		}
	}
}

// titleCount returns a clause's count in a title, if titles are weighed apart.
func (p *plan) titleCount(c *clause, seg, doc int) int {
	if p.settings.Weights.TitleWeight == nil {
		return 0
	}
	parts := p.ix.Segments()[seg].Parts(doc)
	return len(p.find(c, seg, parts.Start, parts.Body))
}
