package query

import (
	"slices"

	"github.com/salient-search/salient/index/segment"
)

// findNear finds, from left to right, stretches that do not overlap and hold
// one form of each set with at most slack other words among them.
func (p *plan) findNear(s *segment.Segment, b *binding, slack, start, end int) {
	// Each has the rarest word, so only the places around that are read.
	reach := slack + len(b.near) - 1
	p.places = s.FindPattern(p.places[:0], &b.patterns[0].Pattern, start, end)
	for places := p.places; len(places) > 0; {
		first, last := places[0], places[0]
		for ; len(places) > 0 && places[0]-last <= 2*reach+1; places = places[1:] {
			last = places[0]
		}
		p.readNear(s, b.near, slack, max(first-reach, start), min(last+reach+1, end))
	}
}

func (p *plan) readNear(s *segment.Segment, sets []segment.FormSet, slack, start, end int) {
	n := &p.nearness
	n.sets, n.window = sets, n.window[:0]
	p.forms = s.Forms(p.forms, start, end)
	for i, form := range p.forms {
		if form < segment.FirstForm { // a title or a document ends
			n.window = n.window[:0]
			continue
		}
		for j := range sets {
			if !sets[j].Has(form) {
				continue
			}
			if first, ok := n.add(nearWord{start + i, form}, slack+len(sets)); ok {
				p.spans = append(p.spans, segment.Span{Start: first, End: start + i + 1})
			}
			break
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
	place int
	form  uint32
}

// add reports whether a word completes a stretch of at most width places, and
// where the shortest such stretch starts.
func (n *nearness) add(word nearWord, width int) (first int, ok bool) {
	n.window = append(n.window, word)
	for word.place-n.window[0].place >= width {
		n.window = slices.Delete(n.window, 0, 1)
	}
	if len(n.window) < len(n.sets) {
		return 0, false
	}
	n.owners, n.tried = sized(n.owners, len(n.sets)), sized(n.tried, len(n.sets))
	clear(n.owners)
	for i, placed := len(n.window)-1, 0; i >= 0; i-- {
		if clear(n.tried); !n.place(n.window[i].form) {
			n.window = slices.Delete(n.window, i, i+1) // later words will always serve instead
		} else if placed++; placed == len(n.sets) {
			first, n.window = n.window[i].place, n.window[:0]
			return first, true
		}
	}
	return 0, false
}

// place gives a form a set of its own, moving other forms if it must, since
// sets can overlap: "tea te*"~3.
func (n *nearness) place(form uint32) bool {
	for j := range n.sets {
		if n.tried[j] || !n.sets[j].Has(form) {
			continue
		}
		if n.tried[j] = true; n.owners[j] == 0 || n.place(n.owners[j]) {
			n.owners[j] = form
			return true
		}
	}
	return false
}
