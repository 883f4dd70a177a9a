package query

import (
	"math"
	"math/bits"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// probeShare is how much of the floor the probed lists may make up. At the
// whole of it, as in plain MaxScore, nearly every document of the other lists
// becomes a candidate, and a probe costs more than adding a posting.
const probeShare = 0.45

var infinity = float32(math.Inf(1))

// gather sets the pruner's candidates to the documents of the segment that may
// reach the floor, and sums to their estimates.
func (r *pruner) gather() {
	r.candidates, r.sums = r.candidates[:0], r.sums[:0]
	if !r.open() {
		return
	}
	sizes := r.scale.Segment(r.seg).Sizes
	leads := r.arrange(len(sizes))
	cursors := r.cursors
	var rest float32
	for i := len(cursors) - 1; i >= 0; i-- {
		cursors[i].rest, rest = rest, rest+cursors[i].bound
	}
	if rest < r.floor || leads == 0 {
		return
	}
	switch limit := r.floor - cursors[leads-1].rest; {
	case leads > 1 || cursors[0].list.Dense != nil:
		r.gatherMany(cursors[:leads], sizes, max(limit, 0))
	case len(cursors) > 1 && cursors[1].required:
		r.gatherBoth(&cursors[0], &cursors[1], sizes)
		leads++
	default:
		r.gatherOne(&cursors[0], sizes)
		if len(cursors) > 1 {
			r.keep(limit)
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
	for i := leads; i < len(cursors) && len(r.candidates) > 0; i++ {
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

// arrange puts first the cursors whose lists are to be read whole, and returns
// how many they are. The rest are in the order in which to probe them.
func (r *pruner) arrange(docs int) (leads int) {
	cursors := r.cursors
	if slices.ContainsFunc(cursors, func(c cursor) bool { return c.required }) {
		slices.SortFunc(cursors, func(a, b cursor) int {
			if a.required != b.required {
				return int(one(b.required)) - int(one(a.required))
			}
			return a.list.Len - b.list.Len
		})
		for leads < len(cursors) && cursors[leads].list.Dense != nil {
			leads++
		}
		return max(leads, 1)
	}
	// Where a segment is small, a dense list costs less to add than to think about.
	cheap := func(c *cursor) bool {
		return c.list.Len <= postings.BlockLen || c.list.Dense != nil && docs <= 1<<13
	}
	leads = len(cursors)
	for rest := float32(0); leads > 0; leads-- {
		weakest := -1
		for i := range cursors[:leads] {
			if c := &cursors[i]; !cheap(c) && (weakest < 0 || c.bound < cursors[weakest].bound) {
				weakest = i
			}
		}
		if weakest < 0 || rest+cursors[weakest].bound >= probeShare*r.floor {
			break
		}
		rest += cursors[weakest].bound
		cursors[weakest], cursors[leads-1] = cursors[leads-1], cursors[weakest]
	}
	return leads
}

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

// gatherMany adds lists up in the window, and takes the documents above limit.
func (r *pruner) gatherMany(leads []cursor, sizes []kernel.Size, limit float32) {
	if len(r.window) < len(sizes) {
		r.window = make([]float32, len(sizes))
	}
	window := r.window[:len(sizes)]
	_, marked := r.zeroed(len(sizes))
	dense := slices.ContainsFunc(leads, func(c cursor) bool { return c.list.Dense != nil })
	r.touched = r.touched[:0]
	for i := range leads {
		c := &leads[i]
		if c.list.Dense != nil {
			var absent float32
			if c.required {
				absent = -infinity
			}
			kernel.AddDense(window, c.list.Dense, sizes, &c.curve, absent)
			continue
		}
		at := len(r.touched)
		r.touched = slices.Grow(r.touched, c.list.Len+postings.Spare)[:at+c.list.Len]
		_, r.counts = c.list.Decode(r.touched[at:], r.counts)
		addSparse(window, sizes, r.touched[at:], r.counts, c.curve)
	}
	if dense {
		final := len(leads) == len(r.cursors) && !r.eager && r.mask == nil // so the limit can rise as we go
		for doc := kernel.NextAbove(window, limit); doc < len(window); doc += 1 + kernel.NextAbove(window[doc+1:], limit) {
			if final {
				r.nominate(uint32(doc), window[doc])
				limit = r.floor
			} else {
				r.candidates, r.sums = append(r.candidates, uint32(doc)), append(r.sums, window[doc])
			}
		}
		clear(window)
		return
	}
	r.sums = sized(r.sums, len(r.touched))
	n := drain(window, r.touched, r.sums, limit)
	for i, doc := range r.touched[:n] {
		window[doc] = r.sums[i]
		marked.add(doc)
	}
	r.sums = r.sums[:0]
	for i, word := range marked {
		for ; word != 0; word &= word - 1 {
			doc := i*64 + bits.TrailingZeros64(word)
			r.candidates, r.sums, window[doc] = append(r.candidates, uint32(doc)), append(r.sums, window[doc]), 0
		}
	}
	clear(marked)
}

// drain clears the window at docs. It moves to the front those that were above
// limit, each once, puts their estimates in sums, and returns how many they are.
func drain(window []float32, docs []uint32, sums []float32, limit float32) (n uint32) {
	for _, doc := range docs {
		sum := window[doc]
		window[doc], docs[n], sums[n] = 0, doc, sum
		n += one(sum > limit)
	}
	return n
}

// addSparse adds a list to the window. Nothing in the loop hangs on what it
// reads, so the processor can wait for many sizes at once.
func addSparse(window []float32, sizes []kernel.Size, docs, counts []uint32, curve kernel.Curve) {
	counts, sizes = counts[:len(docs)], sizes[:len(window)]
	for i, doc := range docs {
		window[doc] += curve.At(counts[i], sizes[doc])
	}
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
		n += one(sum >= limit)
	}
	r.candidates, r.sums = docs[:n], sums[:n]
}
