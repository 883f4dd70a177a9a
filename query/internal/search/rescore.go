package search

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/topk"
)

// This file has the pruner's second step: exact scores for the documents whose
// estimates reach the threshold.

// scoreFinalists scores, segment by segment, the finalists that still reach it.
func (r *pruner) scoreFinalists() {
	for rest := r.finalists; len(rest) > 0; {
		r.enter(int(rest[0].seg))
		r.candidates = r.candidates[:0]
		for ; len(rest) > 0 && int(rest[0].seg) == r.seg; rest = rest[1:] {
			switch f := &rest[0]; {
			case f.estimate < r.threshold:
			case f.count > 0:
				r.add(f.doc, r.plan.clauses[0].weight*r.own.Impact(f.doc, f.count))
			default:
				r.candidates = append(r.candidates, f.doc)
			}
		}
		slices.Sort(r.candidates)
		r.score(r.candidates)
	}
}

// scoreCandidates scores the candidates a few at a time, as each batch may raise
// the threshold. While one batch is being read, the text of the next is on its way
// from memory.
func (r *pruner) scoreCandidates() {
	const batch = 12
	r.scoreLikeliest()
	var ready []uint32
	for i, end := 0, 0; i < len(r.candidates); {
		start := end
		for ; i < len(r.candidates) && end-start < batch; i++ {
			r.candidates[end] = r.candidates[i]
			end += int(kernel.One(r.sums[i] >= r.threshold))
		}
		next := r.candidates[start:end]
		r.plan.segs[r.seg].PrefetchDocs(next)
		r.score(ready)
		ready = next
	}
	r.score(ready)
}

// scoreLikeliest scores the few candidates with the highest estimates, which lifts
// the threshold far sooner than going in order does.
func (r *pruner) scoreLikeliest() {
	const few, many = topk.SmallK, 1 << 12
	if r.k > few || len(r.candidates) < 4*few || r.threshold > 0 && len(r.candidates) > many {
		return
	}
	r.likeliest.Reset(few)
	least := r.threshold
	for _, estimate := range r.sums {
		if estimate <= least {
			continue
		}
		if kth, full := r.likeliest.Offer(estimate); full {
			least = kth
		}
	}
	var buf [2 * few]uint32
	docs := buf[:0]
	for i, estimate := range r.sums {
		if estimate >= least && len(docs) < len(buf) {
			docs = append(docs, r.candidates[i])
			r.sums[i] = ruledOut // so that it is not scored twice
		}
	}
	r.plan.segs[r.seg].PrefetchDocs(docs)
	r.score(docs)
}

// An exactScore is a document's score so far.
type exactScore struct {
	sum      weight.Sum
	required int32 // how many required clauses it has
	matched  bool  // it has any clause at all
}

// score works out the exact scores of some of the segment's documents, and adds
// those that match.
func (r *pruner) score(docs []uint32) {
	if len(docs) == 0 {
		return
	}
	r.scores = kernel.Sized(r.scores, len(docs))
	clear(r.scores)
	var allRequired int32
	for i := range r.plan.clauses {
		c := &r.plan.clauses[i]
		var required int32
		if r.required[i] {
			required = 1
		}
		allRequired += required
		if c.weight == 0 {
			continue
		}
		at, counts := r.countsIn(c, docs)
		for n, j := range at {
			s := &r.scores[j]
			s.sum.Add(float64(c.weight * r.own.Impact(docs[j], counts[n])))
			s.required += required
			s.matched = true
		}
	}
	for i, doc := range docs {
		if s := &r.scores[i]; s.matched && s.required == allRequired {
			r.add(doc, s.sum.Value())
		}
	}
}

// countsIn is the plan's countsIn. In a query of one clause, all the documents came
// from that clause's list, which then need not be probed again.
func (r *pruner) countsIn(c *clause, docs []uint32) (at, counts []uint32) {
	p := r.plan
	if len(p.clauses) > 1 || !c.in[r.seg].loose {
		return p.countsIn(c, r.seg, docs)
	}
	l := &p.lists
	l.docs, l.counts = kernel.Sized(l.docs, len(docs)), kernel.Sized(l.counts, len(docs))
	for i := range l.docs {
		l.docs[i] = uint32(i)
	}
	return p.confirm(c, r.seg, docs, l.docs, l.counts)
}
