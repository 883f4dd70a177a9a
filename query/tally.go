package query

import (
	"context"

	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/topk"
)

// MaxMatches is the most distinct matches that Tally takes.
const MaxMatches = search.MaxMatches

// A Match is one of the distinct things that a query finds.
type Match struct {
	// Text is its words, in lower case unless case is kept, and with no punctuation.
	Text string
	// Docs is how many documents or groups have any of its Count occurrences.
	Count, Docs int
}

// A Tally lists a query's distinct matches, from the commonest.
type Tally struct {
	Ranking[Match]
	// Occurrences is the count of all the matches together, and Docs how many documents
	// or groups have any.
	Occurrences, Docs int
}

// Tally counts what fills a pattern such as "she was *". It takes the occurrences that
// Kwic would. Of the options that shape lines, only Limit applies: it counts matches.
func (c *Corpus) Tally(ctx context.Context, text string, o KwicOptions) (*Tally, error) {
	return answer(ctx, c, o, func() (*Tally, error) {
		oc, err := c.kwicOccurrences(ctx, text, o)
		if err != nil {
			return nil, err
		}
		fillers, err := oc.Tally(ctx, c.kept)
		t := &Tally{Occurrences: oc.Total, Docs: c.unitsWith(oc)}
		t.Total, t.Notes = len(fillers), oc.Notes
		for _, f := range topk.Select(fillers, o.Limit, search.CompareFillers) {
			t.Rows = append(t.Rows, Match{Text: f.Text, Count: f.Count, Docs: f.Units})
		}
		return t, err
	})
}
