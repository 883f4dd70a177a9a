package search

import (
	"strings"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/topk"
)

// This file has what a search by meaning needs of a plan.

// Allowed returns the units that the filter keeps, and that have all that the query
// requires and nothing that it excludes. They need have none of its other words.
// It must come before Expand.
func (p *Plan) Allowed() bitset.Set {
	if p.query.Required {
		return p.Hits()
	}
	units := p.restrict(bitset.Full(p.searcher.scope.Len()), p.query.Root.Nodes)
	if p.filter != nil {
		units.Intersect(p.filter)
	}
	return units
}

// ScoreUnfiltered scores every unit that the query matches, whatever the filter, best first.
func (p *Plan) ScoreUnfiltered() ([]topk.Scored, error) {
	filter := p.filter
	p.filter = nil
	scored, err := p.ScoreAll(0)
	p.filter = filter
	return scored, err
}

// DescribePassage is Describe with a given snippet: some bytes of the text of
// doc, which is a member of the unit. Its Place is where it starts.
func (p *Plan) DescribePassage(unit, doc int, passage Span) (title string, highlights []Span, sn Snippet) {
	s, local := p.searcher.scope.Locate(doc)
	parts, marks := s.Parts(local), p.marks(doc)
	if p.searcher.scope.IsGroup(unit) {
		sn.Source = s.ID(local)
	} else if parts.Body > parts.Start {
		title, highlights = highlight(s, Span{Start: parts.Start, End: parts.Body}, marks)
		title, _ = trim(title, highlights)
	}
	text, matches := highlight(s, Span{Start: parts.Text, End: parts.End}, marks)
	for _, m := range matches {
		if m.End > passage.Start && m.Start < passage.End {
			sn.Highlights = append(sn.Highlights, Span{Start: max(m.Start, passage.Start), End: min(m.End, passage.End)})
		}
	}
	shift(sn.Highlights, passage.Start)
	sn.Text, sn.Start = strings.Clone(text[passage.Start:passage.End]), passage.Start
	sn.Place = offsets.Of(text[:passage.Start]).After(s.Place(local)).WithTime(s.Cues(local))
	return title, highlights, sn
}
