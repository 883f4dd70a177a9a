package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/query/internal/dispersion"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/topk"
)

// A Strip says where a query occurs in one document or group.
type Strip struct {
	Ref
	// Words counts all its words, dropped ones too, and Count the occurrences.
	Words int64
	Count int
	// Positions has, for each alternative, how many words come before each of its occurrences.
	Positions [][]int
}

// A Dispersion says where in each text a query occurs.
type Dispersion struct {
	// Alternatives are the words and phrases that the query asks for, as in a|b or a OR b.
	Alternatives []string
	// Strips are in the order of the corpus.
	Strips []Strip
	// Total counts all the occurrences. Docs is how many documents or groups have any,
	// and Searched how many were looked in.
	Total, Docs, Searched int
	Notes                 []string
}

// Dispersion finds the positions of the occurrences that Kwic would list. Of the options
// that shape lines, only Limit applies: it counts strips. If there are more documents than
// that, those with no occurrence are left out, and then those with the fewest.
func (c *Corpus) Dispersion(ctx context.Context, text string, o KwicOptions) (*Dispersion, error) {
	return answer(ctx, c, o, func() (*Dispersion, error) {
		oc, err := c.kwicOccurrences(ctx, text, o)
		if err != nil {
			return nil, err
		}
		if err := c.noteMatches(ctx, text, oc); err != nil {
			return nil, err
		}
		searched, err := c.kept.Pick(o.Docs)
		if err != nil {
			return nil, err
		}
		holders := oc.Holders(c.kept)
		d := &Dispersion{
			Alternatives: oc.Alternatives(), Notes: oc.Notes,
			Total: oc.Total, Docs: len(holders), Searched: searched.Count(),
		}
		if o.Limit == 0 || d.Searched <= o.Limit {
			for _, h := range holders {
				searched.Remove(uint32(h.Unit))
			}
			for unit := range searched.All() {
				holders = append(holders, search.Holder{Unit: int(unit)})
			}
		}
		mostFirst := func(a, b search.Holder) int { return cmp.Or(b.Count-a.Count, a.Unit-b.Unit) }
		holders = topk.Select(holders, o.Limit, mostFirst)
		slices.SortFunc(holders, func(a, b search.Holder) int { return a.Unit - b.Unit })
		d.Strips = make([]Strip, len(holders))
		_, err = search.Each(ctx, oc, len(holders), func(l *search.Locator, _ *struct{}, i int) {
			h := holders[i]
			d.Strips[i] = Strip{
				Ref: refTo(c.kept, h.Unit), Words: c.kept.UnitWords(h.Unit, nil), Count: h.Count,
				Positions: dispersion.Positions(l, c.kept, h, len(d.Alternatives)),
			}
		})
		return d, err
	})
}
