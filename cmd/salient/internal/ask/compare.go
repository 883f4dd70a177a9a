package ask

import (
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func compare() Question {
	return Question{
		Name:    "compare",
		Summary: "List the terms that set some documents apart from others",
		Help: `List the terms that the target uses more, and less, than the other documents do,
by Dunning's G². Two documents or groups need no target: it is the first. Stop
words are kept unless you give --stop or --like. With -o FILE.svg it is drawn.`,
		Example: `salient compare a.txt b.txt
salient compare --target party=d --against party=r --where 'year>=1950'
salient compare --target-matching suffrage --stop english -o suffrage.svg
salient compare --target author=Austen --names drop --dispersion`,
		Formats: []table.Format{table.SVG},
		Light:   true,
		Ignores: weightFlags,
		Bind: func(f *Flags) Asker {
			var o query.CompareOptions
			f.StringArrayVar(&o.Target, "target", nil,
				"the target is the documents that meet `COND`, such as party=d; repeatable")
			f.StringVar(&o.TargetMatching, "target-matching", "", "the target is the documents that `QUERY` finds")
			f.StringArrayVar(&o.Docs, "doc", nil,
				"the target is the document with this id, file `NAME` or glob; repeatable")
			f.StringArrayVar(&o.Against, "against", nil,
				"compare with the documents that meet `COND` (default the rest); repeatable")
			limit := f.limit(10, "terms, half from each side")
			sort := f.choice("sort", "g2", "choose and sort each side's terms by this `COLUMN`: g2, log_ratio, "+
				"or dp for the most evenly spread", "g2", "log_ratio", "dp")
			f.dispersion(&o.Dispersion)
			explain := f.Bool("explain", false,
				"add the column mostly_in, which names the one document that a term mostly comes from")
			f.ignoredIf("on a chart", inChart, "explain", "dispersion")
			return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
				o.DropStopWords = f.Changed("stop") || f.Changed("like")
				o.Sort, o.Limit = *sort, limit.n
				o.Dispersion = o.Dispersion && !inChart(r) || o.Sort == "dp"
				if r.Format == table.SVG {
					o.Limit = limit.or(chartedKeyTerms)
				}
				result, err := c.Compare(ctx, o)
				if err != nil {
					return nil, err
				}
				return comparison(c, result, r, o, *explain), nil
			}
		},
	}
}

// chartedKeyTerms is how many terms a comparison's chart has by default.
const chartedKeyTerms = 30

func comparison(c *query.Corpus, result *query.Comparison, r Request, o query.CompareOptions, explain bool) *Answer {
	unit := unitName(c)
	sides := fmt.Sprintf("%s against %s", describeSide(result.Target, unit), describeSide(result.Other, unit))
	a := &Answer{
		Columns: []table.Column{
			{Name: "term"},
			{Name: "count", Kind: table.IntColumn},
			{Name: "other_count", Kind: table.IntColumn},
			{Name: "docs", Kind: table.IntColumn},
			{Name: "other_docs", Kind: table.IntColumn},
			{Name: "g2", Kind: table.FloatColumn, Bar: o.Sort != "log_ratio"},
			{Name: "log_ratio", Kind: table.FloatColumn, Bar: o.Sort == "log_ratio"},
		},
		Caption: sides + "; " + result.Formula, Notes: result.Notes, Cut: cut(len(result.Rows), result.Total, "term"),
	}
	measure := map[string]string{
		"g2": "log-likelihood", "log_ratio": "log ratio", "dp": "dispersion on the side that favoured them,",
	}
	a.Method = "Terms were ranked by their " + measure[o.Sort] + " for " + sides + ", with " + result.Formula + "."
	if o.Dispersion {
		a.Columns = append(a.Columns, table.Column{Name: "dp", Kind: table.FloatColumn},
			table.Column{Name: "other_dp", Kind: table.FloatColumn})
		a.Caption += "; " + dpFormula
		a.Method += " " + dpMethod("each side's "+unit+"s")
	}
	stopList := "The stop list was applied."
	if !o.DropStopWords {
		words := c.Settings().Analysis
		words.Stop, words.StopWords = analysis.None, nil
		a.Words, stopList = &words, "Stop words were kept."
		a.Method = stopList + " " + a.Method
	}
	var marked some
	for _, t := range result.Rows {
		if t.Mostly != "" {
			marked.add(t.Term + " (" + t.Mostly + ")")
		}
	}
	if explain || r.forPeople() && marked.first != nil {
		a.Columns = append(a.Columns, table.Column{Name: "mostly_in"})
	} else {
		a.Notes = append(a.Notes, marked.note("mostly from one "+unit+", as --explain shows in a column: ")...)
	}
	if !slices.ContainsFunc(result.Rows, func(t query.KeyTerm) bool { return t.G2 != 0 }) {
		a.Notes = append(a.Notes, "no term sets the two sides apart")
	}
	a.Rows = func(emit Emit) error {
		var row []table.Cell
		for _, t := range result.Rows {
			row = append(row[:0], table.Text(t.Term), table.Int(t.Count), table.Int(t.OtherCount), table.Int(t.Docs),
				table.Int(t.OtherDocs), table.Float(t.G2), table.Float(t.LogRatio))
			if o.Dispersion {
				row = append(row, dpCell(t.DP, t.Count), dpCell(t.OtherDP, t.OtherCount))
			}
			row = append(row, table.Text(t.Mostly))
			if err := emit(row[:len(a.Columns)]...); err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) {
		title := "Key terms of " + result.Target.Name + " against " + result.Other.Name
		caption := r.caption(title, "G²", "Dunning's G² for "+sides+". "+stopList)
		switch o.Sort {
		case "log_ratio":
			caption.Measure, caption.Method = "log ratio", "Hardie's log ratio for "+sides+". "+stopList
		case "dp":
			caption.Method += " Each side's terms are its most evenly spread, by Gries's DP."
		}
		if marked.first != nil {
			caption.Method += " * Mostly from one " + unit + "."
		}
		return chart.TwoSided(caption, result.Other.Name, result.Target.Name, keyBars(result.Rows, o.Sort)), nil
	}
	return a
}

// dpCell returns a term's DP on one side. It has none where it does not occur.
func dpCell(dp float64, count int64) table.Cell {
	if count == 0 {
		return table.Cell{}
	}
	return table.Float(dp)
}

func keyBars(rows []query.KeyTerm, sort string) []chart.Term {
	terms := make([]chart.Term, len(rows))
	for i, t := range rows {
		terms[i] = chart.Term{Text: t.Term, Score: t.G2}
		if sort == "log_ratio" {
			terms[i].Score = t.LogRatio
		}
		if t.Mostly != "" {
			terms[i].Mark = "*"
		}
	}
	return terms
}

func describeSide(s query.Side, unit string) string {
	return fmt.Sprintf("%s (%s, %s)", s.Name, wording.Plural(s.Docs, unit), wording.Plural(s.Length, "term"))
}
