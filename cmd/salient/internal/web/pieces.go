package web

import (
	"slices"

	"github.com/salient-search/salient/query"
)

// A piece is a run of text that is marked alike all through.
type piece struct {
	Text    string `json:"text"`
	Term    string `json:"term,omitempty"`    // it is one of the most distinctive
	Hit     bool   `json:"hit,omitempty"`     // it was searched for
	Match   int    `json:"match,omitempty"`   // the number of the query's match that it is in, from 1
	Here    bool   `json:"here,omitempty"`    // it is at the place that was asked for
	Dropped bool   `json:"dropped,omitempty"` // it is a stop word, in the playground
}

// A mark says something of some bytes of a text. Marks may overlap.
type mark struct {
	query.Span
	apply func(*piece)
}

// cutPieces cuts a stretch of text wherever a mark starts or ends.
func cutPieces(text string, within query.Span, marks []mark) []piece {
	clamp := func(at int) int { return min(max(at, within.Start), within.End) }
	cuts := []int{within.Start, within.End}
	for _, m := range marks {
		cuts = append(cuts, clamp(m.Start), clamp(m.End))
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	pieces := make([]piece, len(cuts)-1)
	for i := range pieces {
		pieces[i].Text = text[cuts[i]:cuts[i+1]]
	}
	for _, m := range marks {
		i, _ := slices.BinarySearch(cuts, clamp(m.Start))
		for ; cuts[i] < clamp(m.End); i++ {
			m.apply(&pieces[i])
		}
	}
	return pieces
}
