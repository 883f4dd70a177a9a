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
salient compare --target-matching suffrage --stop english -o suffrage.svg`,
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
			explain := f.Bool("explain", false,
				"add the column mostly_in, which names the one document that a term mostly comes from")
			f.ignoredIf("on a chart", inChart, "explain")
			return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
				o.DropStopWords = f.Changed("stop") || f.Changed("like")
				o.Limit = limit.n
				if r.Format == table.SVG {
					o.Limit = limit.or(chartedKeyTerms)
				}
				result, err := c.Compare(ctx, o)
				if err != nil {
					return nil, err
				}
				return comparison(c, result, r, o.DropStopWords, *explain), nil
			}
		},
	}
}

// chartedKeyTerms is how many terms a comparison's chart has by default.
const chartedKeyTerms = 30

func comparison(c *query.Corpus, result *query.Comparison, r Request, dropStopWords, explain bool) *Answer {
	unit := unitName(c)
	sides := fmt.Sprintf("%s against %s", describeSide(result.Target, unit), describeSide(result.Other, unit))
	a := &Answer{
		Columns: []table.Column{
			{Name: "term"},
			{Name: "count", Kind: table.IntColumn},
			{Name: "other_count", Kind: table.IntColumn},
			{Name: "docs", Kind: table.IntColumn},
			{Name: "other_docs", Kind: table.IntColumn},
			{Name: "g2", Kind: table.FloatColumn, Bar: true},
			{Name: "log_ratio", Kind: table.FloatColumn},
		},
		Caption: sides + "; " + result.Formula, Notes: result.Notes, Cut: cut(len(result.Rows), result.Total, "term"),
	}
	a.Method = "Terms were ranked by their log-likelihood for " + sides + ", with " + result.Formula + "."
	stopList := "The stop list was applied."
	if !dropStopWords {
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
		for _, t := range result.Rows {
			row := [...]table.Cell{table.Text(t.Term), table.Int(t.Count), table.Int(t.OtherCount), table.Int(t.Docs),
				table.Int(t.OtherDocs), table.Float(t.G2), table.Float(t.LogRatio), table.Text(t.Mostly)}
			if err := emit(row[:len(a.Columns)]...); err != nil {
				return err
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) {
		title := "Key terms of " + result.Target.Name + " against " + result.Other.Name
		caption := r.caption(title, "G²", "Dunning's G² for "+sides+". "+stopList)
		terms := make([]chart.Term, len(result.Rows))
		for i, t := range result.Rows {
			terms[i] = chart.Term{Text: t.Term, Score: t.G2}
			if t.Mostly != "" {
				terms[i].Mark = "*"
			}
		}
		if marked.first != nil {
			caption.Method += " * Mostly from one " + unit + "."
		}
		return chart.TwoSided(caption, result.Other.Name, result.Target.Name, terms), nil
	}
	return a
}

func describeSide(s query.Side, unit string) string {
	return fmt.Sprintf("%s (%s, %s)", s.Name, wording.Plural(s.Docs, unit), wording.Plural(s.Length, "term"))
}
