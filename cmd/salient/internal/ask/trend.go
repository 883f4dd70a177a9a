package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

func trend() Question {
	return Question{
		Name: "trend", Argument: "QUERY",
		Summary: "Follow the frequency of a word or phrase along a field",
		Help: `Count a query per million words in each slice of the corpus: by year, date, or
any other field. The query is read as in kwic. With -o FILE.svg it is drawn.`,
		Example: `salient trend slavery --by year
salient trend slavery --query tariff --by year --step decade -o trend.svg
salient trend freedom --by year --lines party --smooth 9 -o parties.svg
salient trend 'Darcy OR Bingley' --by doc novel.txt --split '^Chapter \d+'`,
		Formats: []table.Format{table.SVG},
		Ignores: slices.Concat(ngramFlags, pruningFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			var o query.TrendOptions
			f.StringVar(&o.By, "by", "", "slice by this `FIELD` of numbers, dates or categories")
			f.StringVar(&o.Step, "step", "", fmt.Sprintf("the `WIDTH` of a slice: day, month, year, "+
				"decade or a number (default the finest that gives up to %d)", query.MaxPoints))
			more := f.StringArray("query", nil, "count this `QUERY` too, as another line; repeatable")
			f.StringVar(&o.Lines, "lines", "", "count each value of this `FIELD` apart, as a line of its own")
			smooth := f.number("smooth", "", 0, "add a moving mean that is `N` steps wide")
			allForms := f.asWritten()
			return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
				if smooth.given && smooth.n < 2 {
					return nil, Usagef("--smooth is %d, and a mean takes at least two steps; give 2 or more", smooth.n)
				}
				o.AllForms, o.Smooth = *allForms, smooth.n
				return askTrend(ctx, c, append([]string{r.Argument}, *more...), o, r)
			}
		},
	}
}

// Up to fewQueries, memory is a small multiple of the documents.
const fewQueries = 9

func askTrend(ctx context.Context, c *query.Corpus, queries []string, o query.TrendOptions, r Request) (*Answer, error) {
	if len(queries) > fewQueries {
		if err := r.hold(c.Len() * len(queries)); err != nil {
			return nil, err
		}
	}
	t, err := c.Trend(ctx, queries, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "value", Kind: table.IDColumn, Group: true},
			{Name: "query", Quiet: len(t.Queries) == 1},
			{Name: "count", Kind: table.IntColumn},
			{Name: "words", Kind: table.IntColumn},
			{Name: "per_million", Kind: table.FloatColumn, Bar: true},
			{Name: "docs", Kind: table.IntColumn},
		},
		Caption: trendTitle(t) + "; " + t.Formula, Notes: t.Notes,
		Method: occurring(strings.Join(queries, " or of "), o.AllForms) +
			" Occurrences were counted " + trendSlices(t) + ", and " + t.Formula + ".",
		counted: &query.KwicOptions{AllForms: o.AllForms},
	}
	if o.Lines != "" {
		a.Columns = slices.Insert(a.Columns, 1, table.Column{Name: "line"})
	}
	if o.Smooth > 0 {
		a.Columns = append(a.Columns, table.Column{Name: "smoothed", Kind: table.FloatColumn})
	}
	a.Rows = func(emit Emit) error {
		var row []table.Cell
		for _, p := range t.Points {
			row = append(row[:0], valueCell(p.Value, r.forSheets()))
			if o.Lines != "" {
				row = append(row, valueCell(p.Line, r.forSheets()))
			}
			row = append(row, table.Text(p.Query), table.Int(p.Count), table.Int(p.Words), table.Float(p.PerMillion),
				table.Int(p.Docs), table.Float(p.Smoothed))
			if err := emit(row[:len(a.Columns)]...); err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) { return drawTrend(t, o.Smooth > 0, r), nil }
	return a, nil
}

func trendTitle(t *query.Trend) string {
	return strings.Join(t.Queries, ", ") + " " + trendSlices(t)
}

func trendSlices(t *query.Trend) string {
	if t.LineField == "" {
		return slicedBy(t.Field, t.Step)
	}
	return slicedBy(t.Field, t.Step) + ", for each " + t.LineField
}

func slicedBy(field, step string) string {
	if step != "" && step != field {
		return "by " + field + " (step: " + step + ")"
	}
	return "by " + field
}
