package ask

import (
	"context"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

func vocab() Question {
	return Question{
		Name:    "vocab",
		Summary: "List the terms of the whole corpus",
		Help: `List the corpus's terms, each with its count, the number of documents that hold
it (df), its idf, and its mean weight. With -o the list is complete.`,
		Example: `salient vocab --sort mean -n 30
salient vocab --stop none --stem none -o words.csv
salient vocab --sort dp --reverse --min-df 20`,
		Light:   true,
		Ignores: bm25Flags,
		Bind: func(f *Flags) Asker {
			limit := f.limit(10, "terms")
			sort := f.choice("sort", "count", "sort by this `COLUMN`: "+
				"count, df, idf or mean, highest first, or dp, lowest first",
				"count", "df", "idf", "mean", "dp")
			reverse := f.Bool("reverse", false, "turn that order around")
			var dispersion bool
			f.dispersion(&dispersion)
			return func(ctx context.Context, c *query.Corpus, _ Request) (*Answer, error) {
				return askVocab(ctx, c, query.VocabOptions{
					Sort: *sort, Reverse: *reverse, Dispersion: dispersion || *sort == "dp", Limit: limit.n,
				})
			}
		},
	}
}

func askVocab(ctx context.Context, c *query.Corpus, o query.VocabOptions) (*Answer, error) {
	ranking, err := c.Vocab(ctx, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "term"},
			{Name: "count", Kind: table.IntColumn},
			{Name: "df", Kind: table.IntColumn},
			{Name: "idf", Kind: table.FloatColumn},
			{Name: "mean", Kind: table.FloatColumn},
		},
		Caption: "mean = the average over all documents of " + ranking.Formula,
		Method:  weighing(ranking.Formula, c.Settings()) + " Its mean is the average of its weights over all documents.",
		Notes:   ranking.Notes, Cut: cut(len(ranking.Rows), ranking.Total, "term"),
	}
	if o.Dispersion {
		a.Columns = append(a.Columns, table.Column{Name: "dp", Kind: table.FloatColumn})
		a.Caption += "; " + dpFormula
		a.Method += " " + dpMethod("the "+unitName(c)+"s")
	}
	a.Rows = func(emit Emit) error {
		row := make([]table.Cell, 0, 6)
		for _, t := range ranking.Rows {
			row = append(row[:0], table.Text(t.Term), table.Int(t.Count), table.Int(t.DF), table.Float(t.IDF),
				table.Float(t.Mean), table.Float(t.DP))
			if err := emit(row[:len(a.Columns)]...); err != nil {
				return err
			}
		}
		return nil
	}
	for i := range a.Columns {
		a.Columns[i].Bar = a.Columns[i].Name == o.Sort
	}
	if ranking.Total == 0 {
		a.Notes = append(a.Notes, "there are no terms: the documents are empty, or all their words are dropped or pruned")
	}
	return a, nil
}
