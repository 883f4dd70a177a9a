package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/weight"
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
	mask     bitset.Set // the only documents that may be hits, or nil
	required []bool     // by clause
	// eager says that estimates may be far too high, as those of phrases are. Then
	// only exact scores can raise the threshold, so they are worked out as it goes.
	eager bool

	threshold float32 // for estimates, with room for their error
	kth       float64 // the k-th exact score so far
	estimates topk.Threshold[float32]
	exact     topk.Threshold[float64]
	many      topk.Histogram // takes the place of those two if k is large
	finalists []finalist     // to be scored exactly at the end
	found     []topk.Scored  // scored exactly

	// The segment at hand.
	seg, base  int
	cursors    []cursor
	window     window
	candidates []uint32  // ascending
	sums       []float32 // their estimates so far
	scores     []exactScore
}

type finalist struct {
	seg, doc uint32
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
		if len(p.clauses) == 1 && r.rankTerm(&p.clauses[0]) {
			continue
		}
		r.gather()
		if r.eager {
			r.scoreCandidates()
		} else {
			r.nominateCandidates()
		}
	}
	r.scoreFinalists()
	found := slices.DeleteFunc(r.found, func(s topk.Scored) bool { return s.Score < r.kth })
	r.plan, r.scorer, r.mask = nil, nil, nil
	clear(r.cursors[:cap(r.cursors)])
	return topk.SelectScored(found, k)
}

func (r *pruner) enter(seg int) { r.seg, r.base = seg, r.plan.searcher.ix.Base(seg) }

func (r *pruner) start(p *Plan, k int) {
	r.plan, r.k = p, k
	r.scorer = p.searcher.ix.Scorer(p.searcher.formulas, p.ranker)
	r.threshold, r.kth = 0, 0
	if k > topk.SmallK {
		r.many.Reset(k)
	} else {
		r.estimates.Reset(k)
		r.exact.Reset(k)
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
	if r.plan.ranker == weight.Cosine {
		score = min(score, 1)
	}
	if threshold := score * (1 - 2*index.Tolerance); threshold > r.threshold {
		r.threshold = threshold
	}
}

// rankTerm answers a query of one term, if its list is short or its best hits are
// stored. It reports whether it did.
func (r *pruner) rankTerm(c *clause) bool {
	b := &c.in[r.seg]
	switch {
	case b.loose || r.mask != nil || c.weight == 0:
		return false
	case b.list.Len == 0:
	case b.list.Len <= postings.BlockLen:
		r.rankShortList(c.weight, &b.list)
	case b.best == nil || !b.best.Complete() || r.k > index.BestLen:
		return false
	case float32(c.weight)*b.best.High >= r.threshold:
		r.rankBest(c.weight, b.best)
	}
	return true
}

func (r *pruner) rankShortList(w float64, list *postings.List) {
	scorer := r.scorer.Segment(r.seg)
	counts := r.gatherOne(&cursor{list: list, curve: r.scorer.Curve(w, list.Max)}, scorer.Sizes)
	for i, doc := range r.candidates {
		if r.sums[i] >= r.threshold {
			r.offer(doc, w*scorer.Impact(doc, counts[i]))
		}
	}
}

func (r *pruner) rankBest(w float64, best *index.Best) {
	scorer := r.scorer.Segment(r.seg)
	var scores [index.BestLen]float64 // all are worked out first, so that their reads from memory overlap
	for i := range r.k {
		scores[i] = w * scorer.Impact(best.Hit(i))
	}
	for i := 0; i < r.k && float32(scores[i]) >= r.threshold; i++ {
		doc, _ := best.Hit(i)
		r.offer(doc, scores[i])
	}
}

// nominate keeps a document for its exact score to be worked out at the end.
func (r *pruner) nominate(doc uint32, estimate float32) {
	r.finalists = append(r.finalists, finalist{uint32(r.seg), doc, estimate})
	if r.k > topk.SmallK {
		r.offerToMany(estimate)
	} else if kth, full := r.estimates.Offer(estimate); full {
		r.raise(kth)
	}
}

func (r *pruner) offerToMany(score float32) {
	if reached, full := r.many.Offer(score); full {
		r.raise(reached)
	}
}

func (r *pruner) nominateCandidates() {
	for i, estimate := range r.sums {
		if estimate >= r.threshold {
			r.nominate(r.candidates[i], estimate)
		}
	}
}

// offer notes the exact score of a document of the segment.
func (r *pruner) offer(doc uint32, score float64) {
	score = min(score, syntax.Cap(r.plan.ranker))
	if score < r.kth {
		return
	}
	r.found = append(r.found, topk.Scored{Doc: r.base + int(doc), Score: score})
	if r.k > topk.SmallK {
		r.offerToMany(float32(score))
	} else if kth, full := r.exact.Offer(score); full {
		r.kth = kth
		r.raise(float32(kth))
	}
}
