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
// document to the floor only add to the documents that the others
// bring up: MaxScore (Turtle and Flood, 1995). The few documents whose
// estimates are near the top are then scored exactly.
//
// It needs the index's own statistics, and weights above 0.
type pruner struct {
	*plan
	scale    *index.Scorer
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

	seg        int // the segment at hand
	cursors    []cursor
	window     window
	candidates []uint32  // ascending
	sums       []float32 // their estimates so far
	scores     []weight.Sum
	held       []int32 // of each document being scored: how many required clauses it has, or -1 for no clause at all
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
	rest     float32 // the most that those after it add
	required bool
	// If the list is being added up, these have what is left of it, and the
	// documents that it brought up in the last window.
	docs, counts, added []uint32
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
	for seg := 0; seg < len(p.ix.Segments()) && (seg%8 != 7 || p.ctx.Err() == nil); seg++ {
		if r.seg = seg; len(p.clauses) != 1 || !r.rankTerm(&p.clauses[0]) {
			r.gather()
			r.admit()
		}
	}
	for list := r.finalists; len(list) > 0; {
		r.seg = int(list[0].seg)
		r.candidates = r.candidates[:0]
		for ; len(list) > 0 && int(list[0].seg) == r.seg; list = list[1:] {
			if list[0].estimate >= r.floor {
				r.candidates = append(r.candidates, list[0].doc)
			}
		}
		slices.Sort(r.candidates)
		r.settle(r.candidates)
	}
	found := slices.DeleteFunc(r.found, func(s Scored) bool { return s.Score < r.least })
	r.plan, r.scale = nil, nil
	clear(r.cursors[:cap(r.cursors)])
	return slices.Clone(best(found, k, compareScored))
}

func (r *pruner) start(p *plan, k int) {
	r.plan, r.scale = p, p.ix.Scorer(p.settings.Weights, p.ranker)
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
			b.best = r.scale.Segment(seg).Best(b.entry)
		}
	}
	for i := 0; i < len(p.clauses) && seeded; i++ { // one term's k-th best already gives a floor
		for seg := range p.clauses[i].in {
			if stored := p.clauses[i].in[seg].best; stored != nil {
				r.raise(float32(p.clauses[i].weight) * stored.Low)
			}
		}
	}
}

// raise lifts the floor, now that k documents are estimated at score or more.
func (r *pruner) raise(score float32) {
	if r.ranker == weight.Cosine {
		score = min(score, 1)
	}
	if floor := score * (1 - 2*index.Tolerance); floor > r.floor {
		r.floor = floor
	}
}

// rankTerm answers a query of one term, if its list is short or its best hits
// are stored.
func (r *pruner) rankTerm(c *clause) bool {
	b, base := &c.in[r.seg], r.ix.Base(r.seg)
	switch {
	case b.loose || r.mask != nil || c.weight == 0:
		return false
	case b.list.Len == 0:
	case b.list.Len <= postings.BlockLen:
		scale := r.scale.Segment(r.seg)
		r.gatherOne(&cursor{list: &b.list, curve: r.scale.Curve(c.weight, b.list.Max)}, scale.Sizes)
		for i, doc := range r.candidates {
			if r.sums[i] >= r.floor {
				r.offer(base+int(doc), c.weight*scale.Impact(doc, r.counts[i]))
			}
		}
	case b.best == nil || !b.best.Complete() || r.exact.k > index.BestLen:
		return false
	case float32(c.weight)*b.best.High >= r.floor:
		scale := r.scale.Segment(r.seg)
		var scores [index.BestLen]float64 // all first, so that their reads from memory overlap
		for i := range r.exact.k {
			scores[i] = c.weight * scale.Impact(b.best.Hit(i))
		}
		for i := 0; i < r.exact.k && float32(scores[i]) >= r.floor; i++ {
			doc, _ := b.best.Hit(i)
			r.offer(base+int(doc), scores[i])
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
func (r *pruner) admit() {
	if !r.eager {
		for i, estimate := range r.sums {
			if estimate >= r.floor {
				r.nominate(r.candidates[i], estimate)
			}
		}
		return
	}
	r.settleLikeliest()
	// A few at a time, as each batch may raise the floor. While one is being
	// checked, the text of the next is on its way from memory.
	var ready []uint32
	for i, end := 0, 0; i < len(r.candidates); {
		start := end
		for ; i < len(r.candidates) && end-start < 12; i++ {
			r.candidates[end] = r.candidates[i]
			end += int(kernel.One(r.sums[i] >= r.floor))
		}
		r.ix.Segments()[r.seg].PrefetchDocs(r.candidates[start:end])
		r.settle(ready)
		ready = r.candidates[start:end]
	}
	r.settle(ready)
}

// settleLikeliest scores the candidates with the highest estimates first, which
// lifts the floor far sooner than going in order does.
func (r *pruner) settleLikeliest() {
	if r.exact.k > smallBar || len(r.candidates) < 4*smallBar || r.floor > 0 && len(r.candidates) > 1<<12 {
		return
	}
	r.estimates.reset(smallBar)
	least := r.floor
	for _, estimate := range r.sums {
		if estimate > least {
			if kth, full := r.estimates.show(estimate); full {
				least = kth
			}
		}
	}
	var buf [2 * smallBar]uint32
	docs := buf[:0]
	for i, estimate := range r.sums {
		if estimate >= least && len(docs) < len(buf) {
			docs, r.sums[i] = append(docs, r.candidates[i]), -1
		}
	}
	r.ix.Segments()[r.seg].PrefetchDocs(docs)
	r.settle(docs)
}

// nominate keeps a document for its exact score to be worked out at the end.
func (r *pruner) nominate(doc uint32, estimate float32) {
	r.finalists = append(r.finalists, finalist{uint32(r.seg), doc, estimate})
	if kth, full := r.estimates.show(estimate); full {
		r.raise(kth)
	}
}

// settle works out the exact scores of some of the segment's documents.
func (r *pruner) settle(docs []uint32) {
	if len(docs) == 0 {
		return
	}
	r.scores, r.held = sized(r.scores, len(docs)), sized(r.held, len(docs))
	for i := range docs {
		r.scores[i], r.held[i] = weight.Sum{}, -1
	}
	scale, required := r.scale.Segment(r.seg), int32(0)
	for i := range r.clauses {
		c, must := &r.clauses[i], int32(kernel.One(r.required[i]))
		if required += must; c.weight == 0 {
			continue
		}
		at, counts := r.countsOf(c, docs)
		for n, j := range at {
			r.scores[j].Add(float64(c.weight * scale.Impact(docs[j], counts[n])))
			r.held[j] = max(r.held[j], 0) + must
		}
	}
	for i, doc := range docs {
		if r.held[i] == required {
			r.offer(r.ix.Base(r.seg)+int(doc), r.scores[i].Value())
		}
	}
}

// countsOf is countsIn for candidates.
func (r *pruner) countsOf(c *clause, docs []uint32) (at, counts []uint32) {
	if len(r.clauses) > 1 || !c.in[r.seg].loose {
		return r.countsIn(c, r.seg, docs)
	}
	r.docs, r.counts = sized(r.docs, len(docs)), sized(r.counts, len(docs))
	for i := range r.docs { // they all came from its list
		r.docs[i] = uint32(i)
	}
	return r.confirm(c, r.seg, docs, r.docs, r.counts)
}
