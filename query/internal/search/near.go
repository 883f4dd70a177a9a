package search

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
)

// addNear finds, from left to right, stretches that do not overlap and that hold
// one form of each set, with at most slop other words among them.
func (f *finder) addNear(s *segment.Segment, b *binding, slop, start, end int) {
	// Each stretch has the rarest word, so only the text around that is read.
	reach := slop + len(b.near) - 1
	rarest := f.locate(s, &b.patterns[0], start, end)
	for len(rarest) > 0 {
		first, last := rarest[0], rarest[0]
		for len(rarest) > 0 && rarest[0]-last <= 2*reach+1 {
			last, rarest = rarest[0], rarest[1:]
		}
		f.readNear(s, b.near, slop, max(first-reach, start), min(last+reach+1, end))
	}
}

func (f *finder) readNear(s *segment.Segment, sets []segment.FormSet, slop, start, end int) {
	n := &f.near
	n.sets, n.window = sets, n.window[:0]
	f.buf = s.Forms(f.buf, start, end)
	for i, form := range f.buf {
		if form < segment.FirstForm { // a title or a document ends
			n.window = n.window[:0]
			continue
		}
		if !n.wants(form) {
			continue
		}
		if f.ctx.Err() != nil {
			return
		}
		if first, ok := n.add(nearWord{start + i, form}, slop+len(sets)); ok {
			f.spans = append(f.spans, Span{Start: first, End: start + i + 1})
		}
	}
}

// A nearness has the words lately seen that belong to any of its sets.
type nearness struct {
	sets   []segment.FormSet
	window []nearWord
	owners []uint32 // for each set, the form that has it, or 0
	tried  []bool
}

type nearWord struct {
	position int
	form     uint32
}

func (n *nearness) wants(form uint32) bool {
	for j := range n.sets {
		if n.sets[j].Has(form) {
			return true
		}
	}
	return false
}

// add reports whether a word completes a stretch of at most width positions, and
// where the shortest such stretch starts.
func (n *nearness) add(word nearWord, width int) (first int, ok bool) {
	n.window = append(n.window, word)
	for word.position-n.window[0].position >= width {
		n.window = slices.Delete(n.window, 0, 1)
	}
	if len(n.window) < len(n.sets) {
		return 0, false
	}
	n.owners = kernel.Sized(n.owners, len(n.sets))
	n.tried = kernel.Sized(n.tried, len(n.sets))
	clear(n.owners)
	assigned := 0
	for i := len(n.window) - 1; i >= 0; i-- {
		clear(n.tried)
		if !n.assign(n.window[i].form) {
			n.window = slices.Delete(n.window, i, i+1) // later words will always serve instead
			continue
		}
		assigned++
		if assigned == len(n.sets) {
			first = n.window[i].position
			n.window = n.window[:0]
			return first, true
		}
	}
	return 0, false
}

// assign gives a form a set of its own. Sets can overlap, as in "tea te*"~3, so it
// moves other forms if it must: the augmenting path of a bipartite matching.
func (n *nearness) assign(form uint32) bool {
	for j := range n.sets {
		if n.owners[j] == 0 && n.sets[j].Has(form) {
			n.owners[j] = form
			return true
		}
	}
	for j := range n.sets {
		if n.tried[j] || n.owners[j] == form || !n.sets[j].Has(form) {
			continue
		}
		n.tried[j] = true
		if n.assign(n.owners[j]) {
			n.owners[j] = form
			return true
		}
	}
	return false
}
