package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// A pruner finds the exact top k without scoring every match exactly.
//
// It estimates scores in float32, a list at a time, and keeps a floor below
// which no document can make the top k. Lists that together cannot lift a
// document to the floor are only probed, for the documents that the others
// bring up: MaxScore (Turtle and Flood, 1995). The few documents whose
// estimates are near the top are then scored exactly.
//
// It needs the index's own statistics, and weights above 0.
type pruner struct {
	*plan
	scale    *index.Scale
	mask     bitset // the only documents that may be hits, or nil
	required []bool // by clause
	// eager says that estimates may be too high. Then only exact scores can
	// raise the floor, so they are worked out as it goes.
	eager bool
	floor float32
	least float64 // the k-th exact score so far

	estimates bar[float32]
	exact     bar[float64]
	finalists []finalist
	found     []Scored

	cursors    []cursor
	window     []float32 // an estimate for each document of a segment; 0 between uses
	touched    []uint32
	candidates []uint32  // ascending
	sums       []float32 // their estimates so far
	scores     []weight.Sum
	missing    []bool
}

type finalist struct {
	seg, doc uint32
	estimate float32
}

// A cursor is a clause's list in the segment at hand.
type cursor struct {
	list     *postings.List
	curve    kernel.Curve
	bound    float32 // the most that it adds to a score
	rest     float32 // the most that it and those after it add
	required bool
}

// prunable reports whether the pruner can rank for the plan.
func (p *plan) prunable() bool {
	for i := range p.clauses {
		if c := &p.clauses[i]; c.weight < 1e-12 && slices.ContainsFunc(c.Parts, func(p syntax.Part) bool { return p.DF > 0 }) {
			return false
		}
	}
	return p.model == nil && !p.query.Root.MatchesEmpty()
}

// prune returns the top k, or all hits if k is 0.
func (p *plan) prune(k int) []Scored {
	r := &p.pruner
	r.start(p, cmp.Or(k, math.MaxInt))
	for seg := 0; seg < len(p.ix.Segments()) && (seg%4 != 3 || p.ctx.Err() == nil); seg++ {
		if len(p.clauses) > 1 || !r.takeBest(seg) {
			r.gather(seg)
			r.admit(seg)
		}
	}
	for list := r.finalists; len(list) > 0; {
		seg := list[0].seg
		r.candidates = r.candidates[:0]
		for ; len(list) > 0 && list[0].seg == seg; list = list[1:] {
			if list[0].estimate >= r.floor {
				r.candidates = append(r.candidates, list[0].doc)
			}
		}
		r.settle(int(seg), r.candidates)
	}
	found := slices.DeleteFunc(r.found, func(s Scored) bool { return s.Score < r.least })
	r.plan, r.scale = nil, nil
	clear(r.cursors[:cap(r.cursors)])
	return slices.Clone(best(found, k, compareScored))
}

func (r *pruner) start(p *plan, k int) {
	r.plan, r.scale = p, p.ix.Scale(p.settings.Weights, p.ranker)
	r.mask, r.eager, r.floor, r.least = p.filter, false, 0, 0
	r.estimates.reset(k)
	r.exact.reset(k)
	r.finalists, r.found, r.required = r.finalists[:0], r.found[:0], sized(r.required, len(p.clauses))
	clear(r.required)
	// Anything but a plain list of clauses, some perhaps required, becomes a mask.
	if slices.ContainsFunc(p.query.Root.Nodes, func(n syntax.Node) bool { return n.Nodes != nil || n.Occur == syntax.MustNot }) {
		r.mask = p.hits()
	}
	seeded := r.mask == nil && k <= index.BestLen
	for _, n := range p.query.Root.Nodes {
		if n.Nodes == nil && n.Occur == syntax.Must {
			r.required[n.Clause], seeded = true, seeded && len(p.clauses) == 1
		}
	}
	for i := range p.clauses {
		c := &p.clauses[i]
		// Where only dropped words match, a document can have no length to divide by.
		r.eager = r.eager || c.Key == "" && !r.scale.BM25
		for seg := range c.in {
			b := &c.in[seg]
			r.eager = r.eager || b.loose
			if b.best = nil; b.entry == 0 || b.list.Len <= postings.BlockLen || c.Title {
				continue
			}
			// One term's k-th best already gives a floor.
			if b.best = r.scale.Segment(seg).Best(b.entry); b.best != nil && seeded {
				r.raise(float32(c.weight) * b.best.Low)
			}
		}
	}
}

// raise lifts the floor, now that k documents are estimated at score or more.
func (r *pruner) raise(score float32) {
	if r.ranker == weight.Cosine {
		score = min(score, 1)
	}
	if floor := score * (1 - 2*index.Slack); floor > r.floor {
		r.floor = floor
	}
}

// takeBest answers a query of one term from its stored best hits, if it can.
func (r *pruner) takeBest(seg int) bool {
	if len(r.clauses) == 0 {
		return true
	}
	c := &r.clauses[0]
	stored := c.in[seg].best
	if stored == nil || !stored.Complete() || r.mask != nil || r.exact.k > index.BestLen {
		return false
	}
	if float32(c.weight)*stored.High < r.floor {
		return true
	}
	scale, base := r.scale.Segment(seg), r.ix.Base(seg)
	for i := range r.exact.k {
		doc, count := stored.Hit(i)
		score := c.weight * scale.Impact(doc, count)
		if r.offer(base+int(doc), score); float32(score) < r.floor {
			break
		}
	}
	return true
}

// offer notes a document's exact score.
func (r *pruner) offer(doc int, score float64) {
	if score = min(score, syntax.Cap(r.ranker)); score < r.least {
		return
	}
	r.found = append(r.found, Scored{doc, score})
	if kth, full := r.exact.show(score); full {
		r.least = kth
		r.raise(float32(kth))
	}
}

// admit takes the candidates whose estimates reach the floor.
func (r *pruner) admit(seg int) {
	if r.eager { // a few at a time, as each batch may raise the floor
		batch := r.candidates[:0]
		for i, doc := range r.candidates {
			if r.sums[i] >= r.floor {
				batch = append(batch, doc)
			}
			if len(batch) == 16 || i == len(r.candidates)-1 {
				r.settle(seg, batch)
				batch = batch[:0]
			}
		}
		return
	}
	for i, estimate := range r.sums {
		if estimate >= r.floor {
			r.finalists = append(r.finalists, finalist{uint32(seg), r.candidates[i], estimate})
			if kth, full := r.estimates.show(estimate); full {
				r.raise(kth)
			}
		}
	}
}

// settle works out the exact scores of some of a segment's documents.
func (r *pruner) settle(seg int, docs []uint32) {
	if len(docs) == 0 {
		return
	}
	r.scores, r.missing = sized(r.scores, len(docs)), sized(r.missing, len(docs))
	clear(r.scores)
	matched := sized(r.touched, len(docs))
	clear(matched)
	clear(r.missing)
	scale := r.scale.Segment(seg)
	for i := range r.clauses {
		c := &r.clauses[i]
		if c.weight == 0 || c.in[seg].list.Len == 0 {
			continue
		}
		r.counts = c.in[seg].list.Probe(docs, r.counts)
		if c.in[seg].loose {
			r.ix.Segments()[seg].Touch(docs)
		}
		for j, count := range r.counts {
			if count > 0 && c.in[seg].loose {
				count = uint32(len(r.occurrences(c, seg, int(docs[j]))))
			}
			if count > 0 {
				r.scores[j].Add(float64(c.weight * scale.Impact(docs[j], count)))
				matched[j] = 1
			} else if r.required[i] {
				r.missing[j] = true
			}
		}
	}
	r.touched = matched
	for j, doc := range docs {
		if matched[j] != 0 && !r.missing[j] {
			r.offer(r.ix.Base(seg)+int(doc), r.scores[j].Value())
		}
	}
}
