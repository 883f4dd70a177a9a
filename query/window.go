package query

import (
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// windowDocs is the documents whose estimates are added up at a time: few
// enough to stay in the processor's nearest cache.
const windowDocs = 8192

// A window has an estimate for each of a run of documents. It is all 0 between uses.
type window [windowDocs]float32

// gatherMany adds lists up, a window at a time. The first leads of them bring
// documents up, and the others only add to those.
func (r *pruner) gatherMany(cursors []cursor, leads int, sizes []kernel.Size) {
	r.decode(cursors)
	rest := cursors[len(cursors)-1].rest
	final := len(cursors) == len(r.cursors) && !r.eager && r.mask == nil // so the floor can rise as we go
	for base := uint32(0); int(base) < len(sizes); base += windowDocs {
		near := sizes[base:min(int(base)+windowDocs, len(sizes))]
		window, brought := r.window[:len(near)], 0
		for i := range cursors {
			brought += cursors[i].add(&r.window, near, base, i < leads)
		}
		if brought == 0 || final && brought < len(window)/12 { // going through a few costs less than a scan
			for i := range cursors[:leads] {
				for _, doc := range cursors[i].added {
					if estimate := r.window[doc%windowDocs]; estimate > r.floor {
						r.nominate(doc, estimate)
					}
					r.window[doc%windowDocs] = 0
				}
			}
			continue
		}
		for at := 0; ; at++ {
			if at += kernel.NextAbove(window[at:], max(r.floor-rest, 0)); at == len(window) {
				break
			}
			if doc := base + uint32(at); final {
				r.nominate(doc, window[at])
			} else {
				r.candidates, r.sums = append(r.candidates, doc), append(r.sums, window[at])
			}
		}
		clear(window)
	}
}

// decode decodes the cursors' lists, but for dense ones.
func (r *pruner) decode(cursors []cursor) {
	n := 0
	for i := range cursors {
		n += (cursors[i].list.Len + postings.Spare) * int(kernel.One(cursors[i].list.Dense == nil))
	}
	r.docs, r.counts = sized(r.docs, n), sized(r.counts, n)
	for i := range cursors {
		if c := &cursors[i]; c.list.Dense == nil {
			end := n
			n -= c.list.Len + postings.Spare
			c.docs, c.counts = c.list.Decode(r.docs[n:n:end], r.counts[n:n:end])
		}
	}
}

// add adds the part of a list that lies in a window, given that window's sizes,
// and returns how many documents it may have brought up.
func (c *cursor) add(w *window, sizes []kernel.Size, base uint32, leads bool) int {
	if c.list.Dense != nil {
		var absent float32
		if c.required {
			absent = -infinity
		}
		kernel.AddDense(w[:len(sizes)], c.list.Dense[base:], sizes, &c.curve, absent)
		return len(sizes)
	}
	above := -float32(kernel.One(leads)) // only a lead adds to a document that has nothing yet
	n := kernel.AddSparse(w[:len(sizes)], sizes, c.docs, c.counts, base, above, &c.curve)
	c.added, c.docs, c.counts = c.docs[:n*int(kernel.One(leads))], c.docs[n:], c.counts[n:]
	return len(c.added)
}
