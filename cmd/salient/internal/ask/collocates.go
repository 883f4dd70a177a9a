package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func collocates() Question {
	return Question{
		Name: "collocates", Argument: "QUERY",
		Summary: "List the words that keep company with a word or phrase",
		Help: `List the terms that occur near a word or phrase, those that keep closest to it
first. The measure is logDice, which is 14 for two words that are always
together, and 1 less for two that meet half as often. The query is read as in
kwic. Stop words fill their places in a window, and --stop none lists them too.

With --against, list the company that each of two queries keeps more than the
other, by Dunning's G².`,
		Example: `salient collocates war
salient collocates 'free trade' --window 10 --sort mi --min-count 5
salient collocates she --against he --window 0,3`,
		Formats: []table.Format{table.SVG},
		Light:   true,
		Ignores: slices.Concat(weightFlags, groupFlags),
		Bind: func(f *Flags) Asker {
			allForms, limit := f.allForms(), f.limit(10, "terms")
			window := f.window("")
			against := f.String("against", "", "contrast its company with that of this `QUERY`")
			least := f.number("min-count", "", 0,
				"leave out terms found near it under `N` times (default 3, or less for a rare query; 1 with --against)")
			sort := f.choice("sort", "log_dice", "sort by this `COLUMN`, highest first: log_dice, mi or together",
				"log_dice", "mi", "together")
			f.ignoredIf("with --against", func(Request) bool { return f.Changed("against") }, "sort")
			return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
				if err := least.positive("min-count"); err != nil {
					return nil, err
				}
				o := query.CollocatesOptions{
					AllForms: *allForms, Left: window.left, Right: window.right,
					MinCount: least.n, Sort: *sort, Limit: limit.n,
				}
				if !f.Changed("against") {
					return askCollocates(ctx, c, r, o)
				}
				if inChart(r) {
					o.Limit = limit.or(chartedKeyTerms)
				}
				return askVersus(ctx, c, r, *against, o)
			}
		},
	}
}

func askCollocates(ctx context.Context, c *query.Corpus, r Request, o query.CollocatesOptions) (*Answer, error) {
	ranking, err := c.Collocates(ctx, r.Argument, o)
	if err != nil {
		return nil, err
	}
	return &Answer{
		Columns: []table.Column{
			{Name: "term"},
			{Name: "together", Kind: table.IntColumn, Bar: o.Sort == "together"},
			{Name: "count", Kind: table.IntColumn},
			{Name: "log_dice", Kind: table.FloatColumn, Bar: o.Sort == "log_dice"},
			{Name: "mi", Kind: table.FloatColumn, Bar: o.Sort == "mi"},
		},
		counted: &query.KwicOptions{AllForms: o.AllForms},
		Rows: func(emit Emit) error {
			for _, t := range ranking.Rows {
				err := emit(table.Text(t.Term), table.Int(t.Together), table.Int(t.Count), table.Float(t.LogDice),
					table.Float(t.MI))
				if err != nil {
					return err
				}
			}
			return nil
		},
		Chart: func() ([]byte, error) {
			terms := make([]chart.Term, len(ranking.Rows))
			for i, t := range ranking.Rows {
				terms[i] = chart.Term{Text: t.Term, Score: t.Score}
			}
			caption := r.caption("Words that keep company with "+r.Argument, o.Sort, ranking.Formula)
			return chart.Bars(caption, terms), nil
		},
		Method:  collocatesMethod(r.Argument, o, ranking.Formula),
		Caption: ranking.Formula, Notes: ranking.Notes, Cut: cut(len(ranking.Rows), ranking.Total, "term"),
	}, nil
}

func collocatesMethod(text string, o query.CollocatesOptions, formula string) string {
	measure := map[string]string{"log_dice": "logDice", "mi": "mutual information", "together": "that count"}[o.Sort]
	least := "3 times (2 for a query with under 40 occurrences, and 1 under 20)"
	if o.MinCount > 0 {
		least = wording.Plural(o.MinCount, "time")
	}
	return occurring(text, o.AllForms) + " Its collocates were the terms found at least " + least +
		" in the windows around its occurrences, where dropped words kept their positions. They were ranked by " +
		measure + ". With together as a term's count in the windows, and count as that in the corpus, " + formula + "."
}
