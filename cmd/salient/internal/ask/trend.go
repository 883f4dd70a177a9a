package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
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
salient trend 'Darcy OR Bingley' --by doc novel.txt --split '^Chapter \d+'`,
		Formats: []table.Format{table.SVG},
		Ignores: slices.Concat(ngramFlags, pruningFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			var o query.TrendOptions
			f.StringVar(&o.By, "by", "", "slice by this `FIELD` of numbers, dates or categories")
			f.StringVar(&o.Step, "step", "", fmt.Sprintf("the `WIDTH` of a slice: day, month, year, "+
				"decade or a number (default the finest that gives up to %d)", query.MaxPoints))
			more := f.StringArray("query", nil, "count this `QUERY` too, as another line; repeatable")
			allForms := f.asWritten()
			return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
				o.AllForms = *allForms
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
			" Occurrences were counted " + slicedBy(t.Field, t.Step) + ", and " + t.Formula + ".",
	}
	a.Rows = func(emit Emit) error {
		for _, p := range t.Points {
			err := emit(valueCell(p.Value, r.forSheets()), table.Text(p.Query), table.Int(p.Count), table.Int(p.Words),
				table.Float(p.PerMillion), table.Int(p.Docs))
			if err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) { return drawTrend(t, r), nil }
	return a, nil
}

func trendTitle(t *query.Trend) string {
	return strings.Join(t.Queries, ", ") + " " + slicedBy(t.Field, t.Step)
}

func slicedBy(field, step string) string {
	if step != "" && step != field {
		return "by " + field + " (step: " + step + ")"
	}
	return "by " + field
}

// fewCategories is the most that are drawn as bars. More are likely to be a sequence, such as chapters.
const fewCategories = 12

func drawTrend(t *query.Trend, r Request) []byte {
	caption := r.caption(trendTitle(t), "per million words", t.Formula)
	steps := slices.Collect(slices.Chunk(t.Points, len(t.Queries)))
	if t.Categories && len(steps) <= fewCategories && len(t.Queries) == 1 {
		bars := make([]chart.Term, len(t.Points))
		for i, p := range t.Points {
			bars[i] = chart.Term{Text: p.Value, Score: p.PerMillion}
		}
		return chart.Bars(caption, bars)
	}
	if t.Categories && len(steps) > query.MaxPoints {
		shown := fmt.Sprintf("Showing the %d of %s with most words.", query.MaxPoints, wording.Plural(len(steps), "value"))
		caption.Method += ". " + shown
		caption.Omitted(shown)
		slices.SortStableFunc(steps, func(a, b []query.Point) int { return cmp.Compare(b[0].Words, a[0].Words) })
		steps = steps[:query.MaxPoints]
		slices.SortFunc(steps, func(a, b []query.Point) int { return corpus.Compare(a[0].Value, b[0].Value) })
	}
	labels, lines := make([]string, len(steps)), make([]chart.Line, len(t.Queries))
	for i, points := range steps {
		for q, p := range points {
			labels[i], lines[q].Name, lines[q].Values = p.Value, p.Query, append(lines[q].Values, p.PerMillion)
		}
	}
	return chart.Trend(caption, t.Field, labels, lines)
}
