package ask

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func terms() Question {
	return Question{
		Name:    "terms",
		Summary: "List each document's most distinctive terms",
		Help: `List the terms that set each document apart: those that it uses often and the
other documents seldom, by TF-IDF. With -o FILE.svg they are drawn.`,
		Example: `salient terms --doc '*curie'
salient terms a.txt b.txt c.txt --ngram 1-2 -o terms.xlsx
salient terms lines.csv --group-by speaker --top-groups 20 -o speakers.svg`,
		Formats: []table.Format{table.SVG}, PerDocument: true,
		Ignores: bm25Flags,
		BindAnywhere: func(f *Flags) AnywhereAsker {
			t := &termLister{docs: f.docs()}
			t.limit = f.limitEach(10, "terms for each document", func(ctx context.Context, c Corpus) bool {
				return t.overall || namesOne(ctx, c, *t.docs)
			})
			f.BoolVar(&t.overall, "overall", false, "rank the terms of all documents in one list")
			f.BoolVar(&t.explain, "explain", false, "show the arithmetic of each weight")
			t.chart = f.choice("chart", "", "the `KIND` of chart in an .svg file: bars (the default) or cloud",
				"bars", "cloud")
			t.fields = f.fields()
			f.ignoredIf("on a chart", inChart, "explain", "fields")
			return t.ask
		},
	}
}

type termLister struct {
	docs             *[]string
	limit            *number
	overall, explain bool
	chart            *string
	fields           *fields
}

func (t *termLister) ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	o := query.TermsOptions{Docs: *t.docs, Limit: t.limit.n}
	switch {
	case *t.chart != "" && r.Format != table.SVG && r.Format != table.JSON && r.Format != table.HTML:
		return nil, Usagef("--chart needs a file to draw in; add -o %s.svg", *t.chart)
	case r.PerDocument && t.overall:
		return nil, Usagef("--overall makes one list, and --out-dir one for each document; use -o FILE for the one")
	case r.PerDocument:
		o.Limit = t.limit.or(0)
	case *t.chart == "cloud":
		o.Limit, t.overall = t.limit.or(cloudTerms), true // its words share one scale
	}
	if t.overall && r.Format == table.SVG {
		o.Limit = min(cmp.Or(o.Limit, math.MaxInt), t.mostDrawn())
	}
	a := &Answer{Columns: t.columns()}
	lists, err := t.lists(ctx, c, r, o, a)
	if err != nil {
		return nil, err
	}
	if field := c.Settings().GroupBy; field != "" && c.Len() > 2 { // for two, the library says as much
		a.Notes = append(a.Notes, "each group is set against all the others, so large groups can have the same top terms; "+
			"for what divides two of them, run salient compare --target "+field+"=A --against "+field+"=B")
	}
	a.Rows = func(emit Emit) error {
		ranked := 0 // in one list of all documents' terms
		return each(lists, func(d query.DocTerms) error {
			err := t.emit(emit, &d, ranked)
			if t.overall {
				ranked++
			}
			return err
		})
	}
	a.EachDocument = func(write func(string, Rows) error) error {
		return each(lists, func(d query.DocTerms) error {
			return write(d.ID, func(emit Emit) error { return t.emit(emit, &d, 0) })
		})
	}
	a.Chart = func() ([]byte, error) {
		return t.draw(lists, r, a.Caption+", over "+wording.Plural(c.Len(), "document"))
	}
	return a, t.fields.addTo(a, c, r)
}

// termLists yields a list of terms for each document.
type termLists = iter.Seq2[query.DocTerms, error]

// lists returns the lists of terms, and fills in what a says about them.
func (t *termLister) lists(ctx context.Context, c Corpus, r Request, o query.TermsOptions, a *Answer) (termLists, error) {
	if t.overall {
		file, err := c.local("terms --overall")
		if err != nil {
			return nil, err
		}
		ranking, err := t.rank(ctx, file, r, o)
		if err != nil {
			return nil, err
		}
		a.Caption, a.Notes, a.Cut = "score = "+ranking.Formula, ranking.Notes, cut(len(ranking.Rows), ranking.Total, "term")
		a.Method = weighing(ranking.Formula, c.Settings()) + " The terms of all documents were ranked together."
		if *t.chart == "cloud" {
			a.Method += " Each word was taken once, at its highest weight."
		}
		if a.Cut != "" && (*t.chart == "cloud" || inChart(r)) {
			a.Cut = fmt.Sprintf("Showing the best %s; -n sets how many, and this chart holds up to %d.",
				wording.Plural(len(ranking.Rows), "term"), t.mostDrawn())
		}
		return func(yield func(query.DocTerms, error) bool) {
			for _, d := range ranking.Rows {
				if !yield(d, nil) {
					return
				}
			}
		}, nil
	}
	rows, err := c.Terms(ctx, o)
	if err != nil {
		return nil, err
	}
	a.Caption, a.Notes = "score = "+rows.Formula, rows.Notes
	a.Method = weighing(rows.Formula, c.Settings())
	return func(yield func(query.DocTerms, error) bool) {
		var empty unanswered
		docs, wasCut := 0, false
		for d, err := range rows.All {
			if !yield(d, err) {
				break
			}
			docs++
			if len(d.Terms) == 0 {
				empty.add(d.ID, d.Why)
			} else if !wasCut && d.Distinct > len(d.Terms) {
				a.Cut, wasCut = cut(len(d.Terms), d.Distinct, "term"), true
			}
		}
		if wasCut && docs > 1 {
			a.Cut = "Showing " + wording.Plural(o.Limit, "term") + " of each document; -n 0 shows all."
		}
		a.Notes = append(a.Notes, empty.notes("no terms are listed either for ")...)
	}, nil
}

func (t *termLister) columns() []table.Column {
	columns := []table.Column{
		{Name: "doc", Kind: table.IDColumn, Group: !t.overall},
		{Name: "rank", Kind: table.IntColumn},
		{Name: "term"},
		{Name: "score", Kind: table.FloatColumn, Bar: !t.explain},
		{Name: "count", Kind: table.IntColumn},
		{Name: "df", Kind: table.IntColumn},
	}
	if t.explain {
		columns = append(columns, []table.Column{
			{Name: "length", Kind: table.IntColumn},
			{Name: "tf", Kind: table.FloatColumn},
			{Name: "idf", Kind: table.FloatColumn},
			{Name: "norm", Kind: table.FloatColumn},
		}...)
	}
	return columns
}

// emit emits a list's rows, ranked after the given number of others.
func (t *termLister) emit(emit Emit, d *query.DocTerms, before int) error {
	var cells [10]table.Cell
	for i, term := range d.Terms {
		row := append(cells[:0], table.Text(d.ID), table.Int(before+i+1), table.Text(term.Term),
			table.Float(term.Score), table.Int(term.Count), table.Int(term.DF))
		if t.explain {
			row = append(row, table.Int(d.Length), table.Float(term.TF), table.Float(term.IDF), table.Float(d.Norm))
		}
		if err := t.fields.emit(emit, d.Ref, row...); err != nil {
			return err
		}
	}
	return nil
}
