package query

import (
	"context"
	"fmt"
	"math"

	"github.com/salient-search/salient/query/internal/collocation"
	"github.com/salient-search/salient/query/internal/keyness"
)

// A Contrast is a term, and how much more it keeps company with one query than with another.
type Contrast struct {
	Term string // its label: see [LabelParts]
	// Together counts it in the windows of the query, and OtherTogether in those of the other.
	Together, OtherTogether int64
	// G2 and LogRatio are negative if it keeps more to the other.
	G2, LogRatio float64
}

// Versus lists the company that each of two queries keeps more than the other does, from the
// highest G² to the lowest. It compares their windows as Compare does two sets of documents.
//
// Half of o.Limit goes to each query. o.MinCount is what a term needs beside one of them, and
// is 1 by default, as G² already discounts rare terms. o.Sort plays no part.
func (c *Corpus) Versus(ctx context.Context, text, other string, o CollocatesOptions) (*Ranking[Contrast], error) {
	return answer(ctx, c, o, func() (*Ranking[Contrast], error) {
		usage, err := c.space.Usage(ctx, false)
		if err != nil {
			return nil, err
		}
		window := windowOf(o.Window, o.Left, o.Right)
		result := new(Ranking[Contrast])
		var sides [2]*keyness.Side
		var described [2]string
		empty := false
		for i, query := range [2]string{text, other} {
			oc, err := c.occurrences(ctx, query, o.AllForms)
			if err != nil {
				return nil, err
			}
			windows := collocation.Windows{Stats: usage.Stats, Occurrences: oc, Window: window}
			counts, err := windows.Count(ctx)
			if err != nil {
				return nil, err
			}
			sides[i] = keyness.SideOf(usage, counts, windows.Spellings)
			described[i] = fmt.Sprintf("the %d terms %s", sides[i].Length, window.Around(query))
			result.Notes = append(result.Notes, oc.Notes...)
			if sides[i].Length == 0 && oc.Total > 0 {
				result.Notes = append(result.Notes, noTermNear(query))
			}
			empty = empty || sides[i].Length == 0
		}
		result.Formula = "g2 = Dunning's G² over all four cells, for " + described[0] + " against " + described[1] +
			"; log_ratio = log2 of the ratio of a term's shares, with 0.5 for a count of 0"
		if empty {
			return result, nil
		}
		keys := keyness.Compare(usage, sides[0], sides[1], int64(o.MinCount))
		result.Total = keys.Len()
		top, err := keys.Top(ctx, o.Limit, func(term uint32) float64 { return math.Abs(keys.G2(term)) })
		for _, t := range keyness.Descending(top, keys.G2) {
			result.Rows = append(result.Rows, Contrast{
				Term: t.Label, Together: sides[0].Tallies[t.Term].Count, OtherTogether: sides[1].Tallies[t.Term].Count,
				G2: keys.G2(t.Term), LogRatio: keys.LogRatio(t.Term),
			})
		}
		return result, err
	})
}
