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
salient vocab --stop none --stem none -o words.csv`,
		Light:   true,
		Ignores: bm25Flags,
		Bind: func(f *Flags) Asker {
			limit := f.limit(10, "terms")
			sort := f.choice("sort", "count", "sort by this `COLUMN`, highest first: count, df, idf or mean", "count",
				"df", "idf", "mean")
			reverse := f.Bool("reverse", false, "put the lowest first")
			return func(ctx context.Context, c *query.Corpus, _ Request) (*Answer, error) {
				return askVocab(ctx, c, query.VocabOptions{Sort: *sort, Reverse: *reverse, Limit: limit.n})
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
		Rows: func(emit Emit) error {
			row := make([]table.Cell, 0, 5)
			for _, t := range ranking.Rows {
				err := emit(append(row, table.Text(t.Term), table.Int(t.Count), table.Int(t.DF), table.Float(t.IDF),
					table.Float(t.Mean))...)
				if err != nil {
					return err
				}
			}
			return nil
		},
		Caption: "mean = the average over all documents of " + ranking.Formula,
		Method:  weighing(ranking.Formula, c.Settings()) + " Its mean is the average of its weights over all documents.",
		Notes:   ranking.Notes, Cut: cut(len(ranking.Rows), ranking.Total, "term"),
	}
	for i := range a.Columns {
		a.Columns[i].Bar = a.Columns[i].Name == o.Sort
	}
	if ranking.Total == 0 {
		a.Notes = append(a.Notes, "there are no terms: the documents are empty, or all their words are dropped or pruned")
	}
	return a, nil
}
