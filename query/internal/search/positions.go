package search

import (
	"slices"

	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
)

// Once a segment has listed its words' positions, a phrase starts from those of its
// rarest word. It sifts them by the positions of its other words, and looks at the
// stream only beside the few that are left.

// A visit to one position in the stream, which is seldom in the processor's cache, costs
// about as much as going through so many in a list.
const visitCost = 24

// byPositions returns the postings of a phrase from the list of positions, if there is
// one and that is the quicker way. For words near each other, slop is not negative, and
// the postings are only an upper bound.
func (p *Plan) byPositions(s *segment.Segment, words []match, slop int) (list postings.List, ok bool) {
	listed := s.PositionList()
	if listed == nil {
		return list, false
	}
	var known []listedWord
	for i := range words {
		if count, ok := listed.Count(words[i].forms.Forms); ok {
			known = append(known, listedWord{i, count})
		}
	}
	slices.SortFunc(known, func(a, b listedWord) int { return a.count - b.count })
	reach := slop + len(words) - 1
	if !paysToList(s, known, slop >= 0, reach) {
		return list, false
	}
	rarest := known[0].index
	positions := p.lists.positionsOf(listed, words[rarest].forms.Forms)
	for _, word := range known[1:] {
		from, to := -reach, reach
		if slop < 0 {
			from, to = word.index-rarest, word.index-rarest
		}
		if word.count < visitCost*len(positions) {
			positions = p.lists.sieve.Keep(positions, listed, words[word.index].forms.Forms, from, to)
		}
	}
	for i := range words {
		switch {
		case i == rarest:
		case slop < 0:
			positions = s.KeepBeside(positions, &words[i].forms, i-rarest)
		default:
			positions = s.KeepNear(positions, &words[i].forms, reach)
		}
	}
	listed.Documents(p.lists.pile.Ones(len(positions)), positions)
	return p.lists.sumPile(s), true
}

// A listedWord is a word of a phrase whose positions are in the list.
type listedWord struct{ index, count int }

// paysToList reports whether positions are quicker than the postings and the stream. A
// phrase of common words is better served by the postings of its pairs, which let the
// pruner skip most documents. Words near each other have no such postings.
func paysToList(s *segment.Segment, known []listedWord, near bool, reach int) bool {
	const phraseShare = 200 // of the stream: what the other way usually costs, in steps through a list
	switch {
	case len(known) == 0:
		return false
	case near:
		return known[0].count*reach < s.Positions()
	}
	cost := visitCost * known[0].count
	if len(known) > 1 {
		cost = min(cost, known[0].count+known[1].count)
	}
	return cost < s.Positions()/phraseShare
}

// positionsOf returns the positions of some forms, in no set order, until the next call.
func (l *lists) positionsOf(listed *segment.PositionList, forms []uint32) []uint32 {
	l.positions = l.positions[:0]
	for _, form := range forms {
		l.positions = append(l.positions, listed.Of(form)...)
	}
	return l.positions
}
