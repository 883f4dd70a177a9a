package ask

import (
	"context"
	"fmt"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// askTally answers kwic --tally.
func (k *concordance) askTally(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	const listedMatches = 20
	o := k.options()
	if !r.Saved || inChart(r) || r.Format == table.HTML { // a saved table is whole
		o.Limit = k.limit.or(listedMatches)
	}
	tally, err := c.Tally(ctx, r.Argument, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "match"},
			{Name: "count", Kind: table.IntColumn, Bar: true},
			{Name: "docs", Kind: table.IntColumn},
		},
		Caption: k.found(c, r, tally.Occurrences, tally.Docs),
		Method:  k.method(r) + " Occurrences with the same words, punctuation aside, were counted as one match.",
		Notes:   tally.Notes,
		counted: &o,
	}
	if len(tally.Rows) < tally.Total {
		a.Cut = fmt.Sprintf("Showing %s of %s distinct matches; -n 0 shows all.",
			wording.Thousands(len(tally.Rows)), wording.Thousands(tally.Total))
	}
	a.Rows = func(emit Emit) error {
		for _, m := range tally.Rows {
			if err := emit(table.Text(m.Text), table.Int(m.Count), table.Int(m.Docs)); err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) {
		terms := make([]chart.Term, len(tally.Rows))
		for i, m := range tally.Rows {
			terms[i] = chart.Term{Text: m.Text, Score: float64(m.Count)}
		}
		return chart.Bars(r.caption("The commonest matches of "+r.Argument, "count", a.Caption+"."), terms), nil
	}
	return a, nil
}
