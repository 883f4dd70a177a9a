package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

func reuse() Question {
	return Question{
		Name:    "reuse",
		Summary: "Find the passages that documents share",
		Help: `List quotations, borrowings and formulas, through changed words and scanning
errors. Copies of one passage make a group, and the largest group comes first.
Where there is a year or a date, doc is the later document and other the earlier.
With -o FILE.svg it draws who borrows from whom.`,
		Example: `salient reuse --min-words 8
salient reuse --across author -o borrowing.svg
salient reuse --to essay.docx -o borrowed.xlsx`,
		Formats: []table.Format{table.SVG},
		Ignores: slices.Concat(stopFlags, stemFlags, ngramFlags, pruningFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			p := &passageLister{docs: f.docs(), limit: f.limit(30, "groups")}
			p.to = f.file("to", "find the passages of `FILE`, which stays outside the corpus")
			f.StringVar(&p.across, "across", "", "keep the pairs that differ in `FIELD`, such as author")
			p.minWords = f.number("min-words", "", query.DefaultMinWords, "find passages of `N` words or more")
			return p.ask
		},
	}
}

type passageLister struct {
	docs            *[]string
	limit, minWords *number
	to              *file
	across          string
}

func (p *passageLister) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	if p.minWords.n == 0 {
		return nil, Usagef("--min-words is 0; give %d or more", query.LeastMinWords)
	}
	to, err := p.to.outside(ctx)
	if err != nil {
		return nil, err
	}
	o := query.ReuseOptions{Docs: *p.docs, To: to, Across: p.across, MinWords: p.minWords.n, Limit: p.limit.n}
	o.Differences = r.forPeople() || r.Format == table.XLSX
	if r.Format == table.SVG {
		o.Limit = p.limit.or(0)
	}
	found, err := c.Reuse(ctx, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: passageColumns(isGrouped(c.Settings())),
		Caption: "score = " + found.Formula,
		Method:  found.Method,
		Notes:   found.Notes,
		Cut:     cut(found.Listed, found.Groups, "group"),
	}
	a.Chart = func() ([]byte, error) { return drawBorrowings(found, r), nil }
	a.Rows = func(emit Emit) error {
		return each(found.All, func(passage query.Passage) error {
			doc, other := &passage.Later, &passage.Earlier
			row := [...]table.Cell{
				table.Int(passage.Group),
				table.Text(doc.ID), table.Int(doc.Place.Offset), table.Int(doc.End),
				table.Text(other.ID), table.Int(other.Place.Offset), table.Int(other.End),
				table.Int(passage.Words), table.Float(passage.Score),
				quotationCell(doc), quotationCell(other),
				table.Text(doc.Source.ID), table.Text(other.Source.ID),
			}
			return emit(row[:len(a.Columns)]...)
		})
	}
	return a, nil
}

// passageColumns returns the columns. For groups they also name the documents in
// which the offsets count.
func passageColumns(grouped bool) []table.Column {
	columns := []table.Column{
		{Name: "group", Kind: table.IntColumn, Group: true},
		{Name: "doc", Kind: table.IDColumn},
		{Name: "offset", Kind: table.IntColumn},
		{Name: "end", Kind: table.IntColumn, Quiet: true},
		{Name: "other", Kind: table.IDColumn},
		{Name: "other_offset", Kind: table.IntColumn},
		{Name: "other_end", Kind: table.IntColumn, Quiet: true},
		{Name: "words", Kind: table.IntColumn},
		{Name: "score", Kind: table.FloatColumn},
		{Name: "text", Kind: table.ProseColumn},
		{Name: "other_text", Kind: table.ProseColumn},
	}
	if grouped {
		columns = append(columns,
			table.Column{Name: "source", Kind: table.IDColumn},
			table.Column{Name: "other_source", Kind: table.IDColumn})
	}
	return columns
}

func quotationCell(q *query.Quotation) table.Cell {
	marks := make([]table.Span, len(q.Differences))
	for i, span := range q.Differences {
		marks[i] = table.Span(span)
	}
	return table.Marked(q.Text, marks)
}

func drawBorrowings(found *query.Reuse, r Request) []byte {
	borrowings, names := found.Borrowings()
	flows := make([]chart.Flow, len(borrowings))
	for i, b := range borrowings {
		flows[i] = chart.Flow{From: b.Earlier, To: b.Later, Amount: float64(b.Words)}
	}
	caption := r.caption("Who borrows from whom", "words",
		"A ribbon is as thick as the number of unchanged words in the passages that two share. The figures add those up.")
	from, to := "Earlier", "Later"
	if !found.Dated {
		caption.Title, from, to = "Who shares passages with whom", "", ""
	}
	return chart.Flows(caption, from, to, flows, func(i int) string { return names[i] })
}
