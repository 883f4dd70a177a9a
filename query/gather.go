package query

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

var infinity = float32(math.Inf(1))

// gather sets the pruner's candidates to the documents of the segment that may
// reach the floor, and sums to their estimates.
func (r *pruner) gather() {
	r.candidates, r.sums = r.candidates[:0], r.sums[:0]
	if !r.open() {
		return
	}
	sizes := r.scale.Segment(r.seg).Sizes
	leads, added := r.arrange(len(sizes))
	cursors := r.cursors
	var rest float32
	for i := len(cursors) - 1; i >= 0; i-- {
		cursors[i].rest, rest = rest, rest+cursors[i].bound
	}
	switch {
	case rest < r.floor || leads == 0:
		return
	case added > 1 || cursors[0].list.Dense != nil:
		r.gatherMany(cursors[:added], leads, sizes)
	case len(cursors) > 1 && cursors[1].required:
		r.gatherBoth(&cursors[0], &cursors[1], sizes)
		added++
	default:
		r.gatherOne(&cursors[0], sizes)
		if len(cursors) > 1 {
			r.keep(r.floor - cursors[0].rest)
		}
	}
	if r.mask != nil {
		base := uint32(r.ix.Base(r.seg))
		for i, doc := range r.candidates {
			if !r.mask.has(base + doc) {
				r.sums[i] = -1
			}
		}
		r.keep(0)
	}
	for i := added; i < len(cursors) && len(r.candidates) > 0; i++ {
		r.probe(&cursors[i], sizes)
	}
}

// open makes a cursor for each clause that scores, and reports whether any
// document of the segment can match.
func (r *pruner) open() bool {
	r.cursors = r.cursors[:0]
	for i := range r.clauses {
		c := &r.clauses[i]
		b := &c.in[r.seg]
		if b.list.Len == 0 || c.weight == 0 {
			if r.required[i] {
				return false
			}
			continue
		}
		cur := cursor{list: &b.list, curve: r.scale.Curve(c.weight, b.list.Max), bound: infinity, required: r.required[i]}
		if b.best != nil {
			cur.bound = cur.curve.Weight * b.best.High
		} else if r.scale.BM25 {
			cur.bound = cur.curve.At(b.list.Max, 0)
		}
		if r.seg+1 < len(c.in) { // it will be here by the time that it is needed
			c.in[r.seg+1].list.Prefetch()
		}
		if r.seg == 0 {
			b.list.Prefetch()
		}
		r.cursors = append(r.cursors, cur)
	}
	return len(r.cursors) > 0
}

// arrange puts first the cursors whose lists bring documents up, then those that
// are added to them, and last those that are probed. It returns where the first
// two kinds end.
func (r *pruner) arrange(docs int) (leads, added int) {
	cursors := r.cursors
	if slices.ContainsFunc(cursors, func(c cursor) bool { return c.required }) {
		slices.SortFunc(cursors, func(a, b cursor) int {
			if a.required != b.required {
				return int(kernel.One(b.required)) - int(kernel.One(a.required))
			}
			return a.list.Len - b.list.Len
		})
		for leads < len(cursors) && cursors[leads].list.Dense != nil {
			leads++
		}
		return max(leads, 1), max(leads, 1)
	}
	// The lists that together cannot reach the floor bring nothing up. In one
	// window, a dense list costs less to add than to think about.
	leads, postings := len(cursors), 0
	for rest := float32(0); leads > 0; leads-- {
		weakest := -1
		for i := range cursors[:leads] {
			if c := &cursors[i]; (c.list.Dense == nil || docs > windowDocs) && (weakest < 0 || c.bound < cursors[weakest].bound) {
				weakest = i
			}
		}
		if weakest < 0 || rest+cursors[weakest].bound >= r.floor {
			break
		}
		rest += cursors[weakest].bound
		cursors[weakest], cursors[leads-1] = cursors[leads-1], cursors[weakest]
	}
	for i := range cursors[:leads] {
		postings += cursors[i].list.Len
	}
	// Probing pays for a list far longer than all those together.
	for added = len(cursors); added > leads && cursors[added-1].list.Len > probeRatio*postings; {
		added--
	}
	// Where many documents are brought up, asking whether one was costs more,
	// in branches guessed wrong, than adding to it.
	if postings*crowded > docs {
		leads = added
	}
	return leads, added
}

const (
	probeRatio = 24 // a list is probed if it is this many times as long as the leading ones
	crowded    = 32 // a window is crowded if one document in this many is brought up
)

// gatherOne takes the documents of one list, and leaves their counts in counts.
func (r *pruner) gatherOne(c *cursor, sizes []kernel.Size) {
	r.candidates, r.counts = c.list.Decode(r.candidates, r.counts)
	r.sums = sized(r.sums, len(r.candidates))
	counts, sums, curve := r.counts[:len(r.sums)], r.sums, c.curve
	for i, doc := range r.candidates[:len(sums)] {
		sums[i] = curve.At(counts[i], sizes[doc])
	}
}

// gatherBoth takes the documents that two lists share. Few of them do, so it
// estimates only those.
func (r *pruner) gatherBoth(a, b *cursor, sizes []kernel.Size) {
	r.candidates, r.counts = a.list.Decode(r.candidates, r.counts)
	at, counts := r.prober.Probe(b.list, r.candidates)
	docs, sums := r.candidates, sized(r.sums, len(at))
	for n, i := range at {
		doc := docs[i]
		docs[n], sums[n] = doc, a.curve.At(r.counts[i], sizes[doc])+b.curve.At(counts[n], sizes[doc])
	}
	r.candidates, r.sums = docs[:len(at)], sums
	r.keep(r.floor - b.rest)
}

// probe adds a list to the candidates' estimates, and drops those that lack a
// required clause or that the later lists cannot lift to the floor.
func (r *pruner) probe(c *cursor, sizes []kernel.Size) {
	at, counts := r.prober.Probe(c.list, r.candidates)
	docs, sums := r.candidates, r.sums
	for n, i := range at {
		sums[i] += c.curve.At(counts[n], sizes[docs[i]])
	}
	if c.required {
		for n, i := range at {
			docs[n], sums[n] = docs[i], sums[i]
		}
		r.candidates, r.sums = docs[:len(at)], sums[:len(at)]
	}
	r.keep(r.floor - c.rest)
}

// keep drops the candidates whose estimates are below limit.
func (r *pruner) keep(limit float32) {
	docs, sums, n := r.candidates, r.sums[:len(r.candidates)], uint32(0)
	for i, sum := range sums {
		docs[n], sums[n] = docs[i], sum
		n += kernel.One(sum >= limit)
	}
	r.candidates, r.sums = docs[:n], sums[:n]
}
