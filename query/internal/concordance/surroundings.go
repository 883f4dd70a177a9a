package concordance

import (
	"slices"

	"github.com/salient-search/salient/query/internal/scope"
)

// surroundings puts the rows or parts around each document among a run of spots.
// In the order of the text, as with grep, none is shown twice.
type surroundings struct {
	c    *Concordance
	last int // the document of the last spot, or -1
}

// add returns spots with their neighbours. Those after the last spot wait for the
// next call, unless this is the final one.
func (s *surroundings) add(spots []spot, final bool) (out []spot) {
	o := s.c.o
	if o.Before == 0 && o.After == 0 {
		return spots
	}
	for _, sp := range spots {
		if sp.doc != s.last {
			lastShown := -1
			if o.Sort == "" {
				out, lastShown = s.appendAfter(out, sp.doc)
			} else {
				out, _ = s.appendAfter(out, -1)
			}
			out = s.appendBefore(out, sp.doc, lastShown)
		}
		out = append(out, sp)
		s.last = sp.doc
	}
	if final {
		out, _ = s.appendAfter(out, -1)
	}
	return out
}

// appendAfter appends the documents after the last spot's, but stops short of next.
// It also returns the last document that has been shown.
func (s *surroundings) appendAfter(out []spot, next int) ([]spot, int) {
	doc := s.last
	for doc-s.last < s.c.o.After && doc+1 != next && s.c.runsOn(doc) {
		doc++
		out = append(out, spot{doc: doc})
	}
	return out, doc
}

// appendBefore appends the documents before doc that come after lastShown.
func (s *surroundings) appendBefore(out []spot, doc, lastShown int) []spot {
	first := doc
	for doc-first < s.c.o.Before && first-1 > lastShown && s.c.runsOn(first-1) {
		first--
	}
	for ; first < doc; first++ {
		out = append(out, spot{doc: first})
	}
	return out
}

// LacksNeighbours reports whether there are lines, and none has a row or part next to it.
func (c *Concordance) LacksNeighbours() bool {
	hasNeighbour := func(doc uint32) bool { return c.runsOn(int(doc)-1) || c.runsOn(int(doc)) }
	return len(c.docs) > 0 && !slices.ContainsFunc(c.docs, hasNeighbour)
}

// runsOn reports whether the next document is a later row or part of the same file.
func (c *Concordance) runsOn(doc int) bool {
	if doc < 0 || doc+1 >= c.scope.Index().Len() {
		return false
	}
	s, i := c.scope.Locate(doc)
	t, j := c.scope.Locate(doc + 1)
	a, b := s.Place(i), t.Place(j)
	later := b.Line > a.Line || b.Line == a.Line && b.Offset > a.Offset
	same := func(name string) bool { return scope.Stored(name).Of(s, i) == scope.Stored(name).Of(t, j) }
	return a.Line > 0 && later && same("file") && same("folder")
}
