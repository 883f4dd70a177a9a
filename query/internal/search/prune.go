package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
)

// A pruner finds the exact top k without scoring every match exactly.
//
// It estimates scores in float32, a list at a time, and keeps a threshold below
// which no document can make the top k. Lists that together cannot lift a document
// to the threshold only add to the documents that the others bring up: MaxScore
// (Turtle and Flood, 1995). The few documents whose estimates are near the top are
// then scored exactly.
//
// It needs the index's own statistics, and weights above 0.
type pruner struct {
	plan     *Plan
	scorer   *index.Scorer
	k        int
	highest  float64    // of the ranker's scores
	mask     bitset.Set // the only documents that may be hits, or nil
	required []bool     // by clause
	// eager says that estimates may be far too high, as those of phrases are. Then
	// only exact scores can raise the threshold, so they are worked out as it goes.
	eager bool

	threshold float32                 // for estimates, with room for their error
	few       topk.Threshold[float32] // follows the k-th score so far, if k is small
	many      topk.Histogram          // does so if k is large
	likeliest topk.Threshold[float32] // see scoreLikeliest
	finalists []finalist              // to be scored exactly at the end
	found     []topk.Scored           // scored exactly

	// The segment at hand.
	seg, base  int
	own        *index.SegmentScorer // its part of scorer
	cursors    []cursor
	window     window
	candidates []uint32  // ascending
	sums       []float32 // their estimates so far
	scores     []exactScore
}

type finalist struct {
	seg, doc uint32
	count    uint32 // of the query's only clause, or 0 if that is not known
	estimate float32
}

// Prunable reports whether Top can skip documents.
func (p *Plan) Prunable() bool {
	const leastWeight = 1e-12
	occurs := func(part syntax.Part) bool { return part.DF > 0 }
	for i := range p.clauses {
		c := &p.clauses[i]
		if c.weight < leastWeight && slices.ContainsFunc(c.Parts, occurs) {
			return false
		}
	}
	return p.stats == nil && !p.query.Root.MatchesEmpty()
}

// top returns the plan's k best hits, or all if k is 0.
func (r *pruner) top(p *Plan, k int) []topk.Scored {
	r.start(p, cmp.Or(k, math.MaxInt))
	for seg := range p.segs {
		if seg%8 == 7 && p.cancelled() {
			break
		}
		r.enter(seg)
		if len(p.clauses) == 1 && r.nominateFromList(&p.clauses[0]) {
			continue
		}
		r.gather()
		if r.eager {
			r.scoreCandidates()
		} else {
			r.nominateCandidates(nil)
		}
	}
	r.scoreFinalists()
	found := slices.DeleteFunc(r.found, func(s topk.Scored) bool { return float32(s.Score) < r.threshold })
	r.plan, r.scorer, r.own, r.mask = nil, nil, nil, nil
	clear(r.cursors[:cap(r.cursors)])
	return topk.SelectScored(found, k)
}

func (r *pruner) enter(seg int) {
	r.seg, r.base, r.own = seg, r.plan.searcher.ix.Base(seg), r.scorer.Segment(seg)
}

func (r *pruner) start(p *Plan, k int) {
	r.plan, r.k, r.highest = p, k, syntax.Cap(p.ranker)
	r.scorer = p.searcher.ix.Scorer(p.searcher.formulas, p.ranker)
	r.threshold = 0
	if k > topk.SmallK {
		r.many.Reset(k)
	} else {
		r.few.Reset(k)
	}
	r.finalists, r.found = r.finalists[:0], r.found[:0]

	// The pruner itself handles a plain list of clauses, some perhaps required.
	// Anything more is worked out first, as a mask.
	nodes := p.query.Root.Nodes
	r.mask = p.filter
	if slices.ContainsFunc(nodes, func(n syntax.Node) bool { return !n.IsClause() || n.Occur == syntax.MustNot }) {
		r.mask = p.Hits()
	}
	r.required = kernel.Sized(r.required, len(p.clauses))
	clear(r.required)
	for _, n := range nodes {
		if n.IsClause() && n.Occur == syntax.Must {
			r.required[n.Clause] = true
		}
	}
	r.inspectClauses()
	// If any document with a term is a hit, that term's tenth best gives a threshold at once.
	if r.mask == nil && k <= index.BestLen && (len(p.clauses) == 1 || !slices.Contains(r.required, true)) {
		r.seedThreshold()
	}
}

// inspectClauses sets eager, and looks up the best hits that are stored for common terms.
func (r *pruner) inspectClauses() {
	r.eager = false
	for i := range r.plan.clauses {
		c := &r.plan.clauses[i]
		// Where only dropped words match, a document can have no length to divide by.
		r.eager = r.eager || !c.isTerm() && !r.scorer.BM25
		for seg := range c.in {
			b := &c.in[seg]
			r.eager = r.eager || b.loose
			b.best = nil
			if b.entry != 0 && b.list.Len > postings.BlockLen && !c.Title {
				b.best = r.scorer.Segment(seg).Best(b.entry)
			}
		}
	}
}

func (r *pruner) seedThreshold() {
	for i := range r.plan.clauses {
		c := &r.plan.clauses[i]
		for seg := range c.in {
			if best := c.in[seg].best; best != nil {
				r.raise(float32(c.weight) * best.Low)
			}
		}
	}
}

// raise lifts the threshold, now that k documents are estimated at score or more.
func (r *pruner) raise(score float32) {
	if float64(score) > r.highest {
		score = float32(r.highest)
	}
	if threshold := score * (1 - 2*index.Tolerance); threshold > r.threshold {
		r.threshold = threshold
	}
}

// nominateFromList answers a query of one clause straight from its list, or from its
// stored best hits. It reports whether it could.
func (r *pruner) nominateFromList(c *clause) bool {
	b := &c.in[r.seg]
	switch {
	case r.eager || r.mask != nil || c.weight == 0:
		return false
	case b.list.Len == 0:
	case b.best != nil && float32(c.weight)*b.best.High < r.threshold:
	case b.best != nil && b.best.Complete() && r.k <= index.BestLen:
		r.nominateBest(b.best, r.scorer.Curve(c.weight, b.list.Max))
	case b.list.Dense != nil:
		return false
	default:
		r.nominateCandidates(r.gatherOne(&cursor{list: &b.list, curve: r.scorer.Curve(c.weight, b.list.Max)}))
	}
	return true
}

func (r *pruner) nominateBest(best *index.Best, curve kernel.Curve) {
	var estimates [index.BestLen]float32 // all are worked out first, so that their reads from memory overlap
	for i := range r.k {
		doc, count := best.Hit(i)
		estimates[i] = curve.At(count, r.own.Sizes[doc])
	}
	for i := 0; i < r.k && estimates[i] >= r.threshold; i++ {
		doc, count := best.Hit(i)
		r.nominate(doc, count, estimates[i])
	}
}

// nominateCandidates nominates those that reach the threshold. counts may be nil.
func (r *pruner) nominateCandidates(counts []uint32) {
	for i := 0; i < len(r.sums); i++ {
		if r.sums[i] < r.threshold {
			i += kernel.NextAbove(r.sums[i:], r.threshold)
		}
		switch {
		case i == len(r.sums):
		case counts == nil:
			r.nominate(r.candidates[i], 0, r.sums[i])
		default:
			r.nominate(r.candidates[i], counts[i], r.sums[i])
		}
	}
}

// nominate keeps a document for its exact score to be worked out at the end.
func (r *pruner) nominate(doc, count uint32, estimate float32) {
	r.finalists = append(r.finalists, finalist{uint32(r.seg), doc, count, estimate})
	r.follow(estimate)
}

// follow counts one more document's score or estimate towards the threshold.
func (r *pruner) follow(score float32) {
	var reached float32
	var full bool
	if r.k > topk.SmallK {
		reached, full = r.many.Offer(score)
	} else {
		reached, full = r.few.Offer(score)
	}
	if full {
		r.raise(reached)
	}
}

// add notes the exact score of a document of the segment.
func (r *pruner) add(doc uint32, score float64) {
	score = min(score, r.highest)
	if float32(score) < r.threshold {
		return
	}
	r.found = append(r.found, topk.Scored{Doc: r.base + int(doc), Score: score})
	if r.eager { // otherwise its estimate has been counted
		r.follow(float32(score))
	}
}
