package ask

import (
	"context"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func summary() Question {
	return Question{
		Name:    "summary",
		Summary: "Pick each document's most telling sentences",
		Help: `Pick the sentences that best cover each document's distinctive terms, and show
them in reading order, each with its line.`,
		Example: `salient summary --doc '*curie'
salient summary speeches --doc '1941*' -n 5 --fields offset`,
		Light:   true,
		Ignores: bm25Flags,
		Bind: func(f *Flags) Asker {
			s := &summarizer{docs: f.docs()}
			s.limit = f.limitEach(3, "sentences for each document", nil) // with every sentence, it would be no summary
			s.fields = f.citingFields()
			return s.ask
		},
	}
}

type summarizer struct {
	docs   *[]string
	limit  *number
	fields *fields
}

func (s *summarizer) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	rows, err := c.Summary(ctx, query.SummaryOptions{Docs: *s.docs, Limit: s.limit.n})
	if err != nil {
		return nil, err
	}
	a := &Answer{Caption: "score = " + rows.Formula, Notes: rows.Notes, Columns: []table.Column{
		{Name: "doc", Kind: table.IDColumn, Group: true},
		{Name: "line", Kind: table.IntColumn},
		{Name: "score", Kind: table.FloatColumn},
		{Name: "sentence", Kind: table.ProseColumn},
	}}
	a.Method = "Sentences were chosen one at a time, each the best by " + rows.Formula + "."
	grouped := isGrouped(c.Settings())
	if grouped { // a line means nothing without its document
		a.Columns = append(a.Columns, table.Column{Name: "source", Kind: table.IDColumn})
	}
	if r.Format == table.JSON { // the page marks this many characters
		a.Columns = append(a.Columns, table.Column{Name: "length", Kind: table.IntColumn, Quiet: true})
	}
	a.Rows = func(emit Emit) error {
		var empty unanswered
		for d, err := range rows.All {
			if err != nil {
				return err
			}
			for _, sentence := range d.Sentences {
				row := []table.Cell{table.Text(d.ID), placeCell(sentence.Place, "line"), table.Float(sentence.Score),
					excerpt(query.Snippet{Text: sentence.Text}, r)}
				if grouped {
					row = append(row, table.Text(sentence.Source))
				}
				if r.Format == table.JSON {
					row = append(row, table.Int(utf8.RuneCountInString(sentence.Text)))
				}
				if err := s.fields.emitAt(emit, d.Ref, sentence.Place, row...); err != nil {
					return err
				}
			}
			if len(d.Sentences) == 0 {
				empty.add(d.ID, d.Why)
			} else if d.Cut && a.Cut == "" {
				a.Cut = "Showing the best " + wording.Plural(s.limit.n, "sentence") + "; -n 0 shows all that add something."
			}
		}
		a.Notes = append(a.Notes, empty.notes("there is no summary either of ")...)
		return nil
	}
	return a, s.fields.addTo(a, c, r)
}
