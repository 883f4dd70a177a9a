package search

import (
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// windowDocs is how many documents have their estimates added up at a time: few
// enough to stay in the processor's nearest cache.
const windowDocs = 8192

// A window has an estimate for each of a run of documents. It is all 0 between uses.
type window [windowDocs]float32

// gatherMany adds lists up, a window at a time. The essential ones come first, and
// bring documents up. The others only add to those.
func (r *pruner) gatherMany(cursors []cursor, essential int, sizes []kernel.Size) {
	const sparse = 12 // with under one document in so many, visiting each is quicker than a scan
	r.decodeCursors(cursors)
	rest := cursors[len(cursors)-1].rest
	// If these are all the lists, each estimate is final, and the threshold can rise as we go.
	final := len(cursors) == len(r.cursors) && !r.eager && r.mask == nil
	for base := 0; base < len(sizes); base += windowDocs {
		own := sizes[base:min(base+windowDocs, len(sizes))]
		brought := 0
		for i := range cursors {
			brought += cursors[i].addTo(&r.window, own, uint32(base), i < essential)
		}
		if brought == 0 || final && brought < len(own)/sparse {
			r.visitWindow(cursors[:essential])
		} else {
			r.scanWindow(r.window[:len(own)], uint32(base), rest, final)
		}
	}
}

// visitWindow nominates from the documents that some cursors brought up, and clears them.
func (r *pruner) visitWindow(cursors []cursor) {
	for i := range cursors {
		for _, doc := range cursors[i].brought {
			if estimate := r.window[doc%windowDocs]; estimate > r.threshold {
				r.nominate(doc, 0, estimate)
			}
			r.window[doc%windowDocs] = 0
		}
	}
}

// scanWindow takes the documents that rest could lift to the threshold, and clears the window.
func (r *pruner) scanWindow(window []float32, base uint32, rest float32, final bool) {
	for at := 0; ; at++ {
		at += kernel.NextAbove(window[at:], max(r.threshold-rest, 0))
		if at == len(window) {
			break
		}
		doc := base + uint32(at)
		if final {
			r.nominate(doc, 0, window[at])
		} else {
			r.candidates = append(r.candidates, doc)
			r.sums = append(r.sums, window[at])
		}
	}
	clear(window)
}

// decodeCursors decodes the lists that are not dense, side by side in one buffer.
func (r *pruner) decodeCursors(cursors []cursor) {
	size := 0
	for i := range cursors {
		if list := cursors[i].list; list.Dense == nil {
			size += list.Len + postings.Spare
		}
	}
	l := &r.plan.lists
	l.docs, l.counts = kernel.Sized(l.docs, size), kernel.Sized(l.counts, size)
	start := 0
	for i := range cursors {
		if c := &cursors[i]; c.list.Dense == nil {
			end := start + c.list.Len + postings.Spare
			c.docs, c.counts = c.list.Decode(l.docs[start:start:end], l.counts[start:start:end])
			start = end
		}
	}
}

// addTo adds the part of a list that lies in a window, given the sizes of that
// window's documents. It returns how many documents it may have brought up.
func (c *cursor) addTo(w *window, sizes []kernel.Size, base uint32, essential bool) int {
	estimates := w[:len(sizes)]
	if c.list.Dense != nil {
		var absent float32
		if c.required {
			absent = -infinity
		}
		kernel.AddDense(estimates, c.list.Dense[base:], sizes, &c.curve, absent)
		return len(sizes)
	}
	// The list adds only to estimates above this. Only an essential one adds to a 0.
	var above float32
	if essential {
		above = -1
	}
	n := kernel.AddSparse(estimates, sizes, c.docs, c.counts, base, above, &c.curve)
	c.brought = nil
	if essential {
		c.brought = c.docs[:n]
	}
	c.docs, c.counts = c.docs[n:], c.counts[n:]
	return len(c.brought)
}
