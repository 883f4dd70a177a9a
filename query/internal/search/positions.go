package search

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
)

// Once a segment has listed its words' positions, a phrase starts from those of its
// rarest word. It sifts them by the positions of its other words, and looks at the
// stream only beside the few that are left.

// Costs are in steps, each of which looks for one position in a list.
const (
	visitCost      = 32 // of reading the stream at one position, which is seldom in the processor's cache
	skippedPerStep = 16 // positions of the list that is searched
)

// byPositions returns the postings of a phrase from the list of positions, if there is
// one and that is the quicker way. For words near each other, slop is not negative, and
// the postings are only an upper bound.
func (p *Plan) byPositions(s *segment.Segment, words []match, slop int) (list postings.List, ok bool) {
	listed := s.PositionList()
	if listed == nil {
		return list, false
	}
	all := make([]listedWord, len(words))
	for i := range words {
		count, ok := listed.Count(words[i].forms.Forms)
		if !ok {
			count = unlisted
		}
		all[i] = listedWord{i, count}
	}
	slices.SortFunc(all, func(a, b listedWord) int { return a.count - b.count })
	reach := min(slop, s.Positions()) + len(words) - 1
	if !paysToList(s, all, slop >= 0, reach) {
		return list, false
	}
	rarest := all[0].index
	for _, form := range words[rarest].forms.Forms {
		positions := append(p.lists.positions[:0], listed.Of(form)...)
		p.lists.positions = positions
		for _, word := range all[1:] {
			from, to := -reach, reach
			if slop < 0 {
				from, to = word.index-rarest, word.index-rarest
			}
			set := &words[word.index].forms
			switch {
			case len(positions) == 0:
			case word.siftsSooner(len(set.Forms), len(positions)):
				positions = p.lists.sieve.Keep(positions, listed, set.Forms, from, to)
			case slop < 0:
				positions = s.KeepBeside(positions, set, from)
			default:
				positions = s.KeepNear(positions, set, reach)
			}
		}
		listed.Documents(p.lists.pile.Ones(len(positions)), positions)
	}
	return p.lists.sumPile(s), true
}

// A listedWord is a word of a phrase, with the number of its positions in the list.
type listedWord struct{ index, count int }

// unlisted is the count of a word that the list lacks.
const unlisted = math.MaxInt32

// siftsSooner reports whether searching the word's positions is quicker than reading the stream
// beside so many others.
func (w listedWord) siftsSooner(forms, positions int) bool {
	return w.count != unlisted && forms*(positions+visitCost/2)+w.count/skippedPerStep < visitCost*positions
}

// paysToList reports whether positions are quicker than the postings and the stream. A
// phrase of common words is better served by the postings of its pairs, which let the
// pruner skip most documents. Words near each other have no such postings.
func paysToList(s *segment.Segment, words []listedWord, near bool, reach int) bool {
	const phraseShare = 100 // of the stream: what the other way usually costs, in steps
	rarest := words[0].count
	switch {
	case rarest == unlisted:
		return false
	case near:
		return rarest*reach < s.Positions()
	}
	cost := visitCost * rarest
	if len(words) > 1 && words[1].count != unlisted {
		cost = 2*rarest + words[1].count/skippedPerStep
	}
	return cost < s.Positions()/phraseShare
}
