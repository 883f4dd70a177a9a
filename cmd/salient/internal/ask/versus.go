package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// askVersus answers collocates --against.
func askVersus(ctx context.Context, c *query.Corpus, r Request, other string, o query.CollocatesOptions) (*Answer, error) {
	ranking, err := c.Versus(ctx, r.Argument, other, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "term"},
			{Name: "together", Kind: table.IntColumn},
			{Name: "other_together", Kind: table.IntColumn},
			{Name: "g2", Kind: table.FloatColumn, Bar: true},
			{Name: "log_ratio", Kind: table.FloatColumn},
		},
		Caption: ranking.Formula, Notes: ranking.Notes, Cut: cut(len(ranking.Rows), ranking.Total, "term"),
		counted: &query.KwicOptions{AllForms: o.AllForms},
	}
	a.Method = occurring(r.Argument+" or of "+other, o.AllForms) + " Terms were counted in the windows around each, " +
		"where dropped words kept their positions, and ranked by their log-likelihood, with " + ranking.Formula + "."
	if o.MinCount > 1 {
		a.Method += " A term was listed if it was found at least " + wording.Plural(o.MinCount, "time") +
			" beside one of them."
	}
	if ranking.Total > 0 && !slices.ContainsFunc(ranking.Rows, func(t query.Contrast) bool { return t.G2 != 0 }) {
		a.Notes = append(a.Notes, "no term sets the two apart")
	}
	a.Rows = func(emit Emit) error {
		for _, t := range ranking.Rows {
			err := emit(table.Text(t.Term), table.Int(t.Together), table.Int(t.OtherTogether), table.Float(t.G2),
				table.Float(t.LogRatio))
			if err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) {
		terms := make([]chart.Term, len(ranking.Rows))
		for i, t := range ranking.Rows {
			terms[i] = chart.Term{Text: t.Term, Score: t.G2}
		}
		caption := r.caption("The company of "+r.Argument+" against that of "+other, "G²", ranking.Formula)
		return chart.TwoSided(caption, other, r.Argument, terms), nil
	}
	return a, nil
}
