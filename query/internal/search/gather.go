package search

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// This file has the pruner's first step: estimates for the documents of one segment.

var infinity = float32(math.Inf(1))

// ruledOut is an estimate that is below every threshold.
const ruledOut = -1

// A cursor is a clause's list in the segment at hand.
type cursor struct {
	list     *postings.List
	curve    kernel.Curve
	bound    float32 // the most that it adds to a score
	rest     float32 // the most that the cursors after it add
	required bool
	// If the list is being added up in windows, these have what is left of it, and
	// the documents that it brought up in the last window.
	docs, counts, brought []uint32
}

// gather sets the candidates to the documents of the segment that may reach the
// threshold, and sums to their estimates.
func (r *pruner) gather() {
	r.candidates, r.sums = r.candidates[:0], r.sums[:0]
	if !r.openCursors() {
		return
	}
	sizes := r.own.Sizes
	essential, added := r.arrange(len(sizes))
	cursors := r.cursors
	var most float32
	for i := len(cursors) - 1; i >= 0; i-- {
		cursors[i].rest = most
		most += cursors[i].bound
	}
	switch {
	case most < r.threshold || essential == 0:
		return
	case added > 1 || cursors[0].list.Dense != nil:
		r.gatherMany(cursors[:added], essential, sizes)
	case len(cursors) > 1 && cursors[1].required:
		r.gatherBoth(&cursors[0], &cursors[1], sizes)
		added++
	default:
		r.gatherOne(&cursors[0])
		if len(cursors) > 1 {
			r.keep(r.threshold - cursors[0].rest)
		}
	}
	if r.mask != nil {
		r.applyMask()
	}
	for i := added; i < len(cursors) && len(r.candidates) > 0; i++ {
		r.probe(&cursors[i], sizes)
	}
}

// openCursors makes a cursor for each clause that scores, and reports whether any
// document of the segment can match.
func (r *pruner) openCursors() bool {
	r.cursors = r.cursors[:0]
	for i := range r.plan.clauses {
		c := &r.plan.clauses[i]
		b := &c.in[r.seg]
		if b.list.Len == 0 || c.weight == 0 {
			if r.required[i] {
				return false
			}
			continue
		}
		cur := cursor{list: &b.list, curve: r.scorer.Curve(c.weight, b.list.Max), bound: infinity, required: r.required[i]}
		if b.best != nil {
			cur.bound = cur.curve.Weight * b.best.High
		} else if r.scorer.BM25 {
			cur.bound = cur.curve.At(b.list.Max, 0)
		}
		if r.seg == 0 {
			b.list.Prefetch()
		}
		if r.seg+1 < len(c.in) { // it will have come from memory by the time that it is needed
			c.in[r.seg+1].list.Prefetch()
		}
		r.cursors = append(r.cursors, cur)
	}
	return len(r.cursors) > 0
}

// arrange sorts the cursors into three kinds, and returns where the first two end.
// First come the essential lists, which bring documents up. Then come those that
// are read whole but only add to such documents, and last those that are probed.
func (r *pruner) arrange(docs int) (essential, added int) {
	if slices.ContainsFunc(r.cursors, func(c cursor) bool { return c.required }) {
		essential = r.arrangeRequired()
		return essential, essential
	}
	const (
		probeRatio = 24 // a list is probed if it is this many times as long as the essential ones
		crowded    = 32 // a segment is crowded if one document in this many is brought up
	)
	essential = r.arrangeOptional(docs)
	brought := 0
	for i := range r.cursors[:essential] {
		brought += r.cursors[i].list.Len
	}
	added = len(r.cursors)
	for added > essential && r.cursors[added-1].list.Len > probeRatio*brought {
		added--
	}
	// In a crowd, asking whether a document was brought up costs more, in branches
	// that the processor guesses wrong, than adding to it regardless.
	if brought*crowded > docs {
		essential = added
	}
	return essential, added
}

// arrangeRequired puts the required lists first, from the shortest. That one is
// essential, and if it is dense, so are the dense ones after it.
func (r *pruner) arrangeRequired() (essential int) {
	slices.SortFunc(r.cursors, func(a, b cursor) int {
		switch {
		case a.required == b.required:
			return a.list.Len - b.list.Len
		case a.required:
			return -1
		}
		return 1
	})
	for essential < len(r.cursors) && r.cursors[essential].list.Dense != nil {
		essential++
	}
	return max(essential, 1)
}

// arrangeOptional moves the weakest lists to the end, for as long as all those
// together cannot reach the threshold. In a segment of one window, a dense list is
// so quick to add up that it always stays essential.
func (r *pruner) arrangeOptional(docs int) (essential int) {
	cursors := r.cursors
	var rest float32
	for essential = len(cursors); essential > 0; essential-- {
		weakest := -1
		for i := range cursors[:essential] {
			movable := cursors[i].list.Dense == nil || docs > windowDocs
			if movable && (weakest < 0 || cursors[i].bound < cursors[weakest].bound) {
				weakest = i
			}
		}
		if weakest < 0 || rest+cursors[weakest].bound >= r.threshold {
			break
		}
		rest += cursors[weakest].bound
		cursors[weakest], cursors[essential-1] = cursors[essential-1], cursors[weakest]
	}
	return essential
}

// decodeCandidates makes the documents of a list the candidates, and returns their counts.
func (r *pruner) decodeCandidates(list *postings.List) []uint32 {
	l := &r.plan.lists
	r.candidates, l.counts = list.Decode(r.candidates, l.counts)
	return l.counts
}

// gatherOne takes the documents of one list, and returns their counts.
func (r *pruner) gatherOne(c *cursor) []uint32 {
	counts := r.decodeCandidates(c.list)
	r.sums = kernel.Sized(r.sums, len(counts))
	sums, curve, sizes := r.sums[:len(counts)], c.curve, r.own.Sizes
	for i, doc := range r.candidates[:len(counts)] {
		sums[i] = curve.At(counts[i], sizes[doc])
	}
	return counts
}

// gatherBoth takes the documents that two lists share. Few of them do, so it
// estimates only those.
func (r *pruner) gatherBoth(a, b *cursor, sizes []kernel.Size) {
	countsA := r.decodeCandidates(a.list)
	at, countsB := r.plan.lists.prober.Probe(b.list, r.candidates)
	docs, sums := r.candidates, kernel.Sized(r.sums, len(at))
	for n, i := range at {
		doc := docs[i]
		docs[n] = doc
		sums[n] = a.curve.At(countsA[i], sizes[doc]) + b.curve.At(countsB[n], sizes[doc])
	}
	r.candidates, r.sums = docs[:len(at)], sums
	r.keep(r.threshold - b.rest)
}

// probe adds a list to the candidates' estimates, and drops those that lack a
// required clause, or that the later lists cannot lift to the threshold.
func (r *pruner) probe(c *cursor, sizes []kernel.Size) {
	at, counts := r.plan.lists.prober.Probe(c.list, r.candidates)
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
	r.keep(r.threshold - c.rest)
}

func (r *pruner) applyMask() {
	for i, doc := range r.candidates {
		if !r.mask.Has(uint32(r.base) + doc) {
			r.sums[i] = ruledOut
		}
	}
	r.keep(0)
}

// keep drops the candidates whose estimates are below least.
func (r *pruner) keep(least float32) {
	docs, sums, n := r.candidates, r.sums[:len(r.candidates)], uint32(0)
	for i, sum := range sums {
		docs[n], sums[n] = docs[i], sum
		n += kernel.One(sum >= least)
	}
	r.candidates, r.sums = docs[:n], sums[:n]
}
