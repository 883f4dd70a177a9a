package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func matrix() Question {
	return Question{
		Name:    "matrix",
		Summary: "Write the document-term matrix",
		Help: `Write the weight of every term in every document, in one of three shapes:

  wide    a column for each term: the default on screen, in CSV and in xlsx
  long    a row for each term of each document: the default in TSV and JSON
  sparse  with -o X.mtx: Matrix Market, labelled by X.docs.txt and X.terms.txt,
          and with any --fields in X.fields.tsv

For plain counts, give --tf count --idf none.`,
		Example: `salient matrix - --split line --like textbook < three-sentences.txt
salient matrix --max-terms 500 -o weights.csv
salient matrix --like sklearn -o weights.mtx`,
		Formats: []table.Format{table.MTX},
		Ignores: bm25Flags,
		Bind: func(f *Flags) Asker {
			m := &matrixWriter{docs: f.docs()}
			f.BoolVar(&m.wide, "wide", false, "give each term a column")
			f.BoolVar(&m.long, "long", false, "give each term of each document a row, with its count and weight")
			m.fields = f.fields()
			return m.ask
		},
	}
}

type matrixWriter struct {
	docs       *[]string
	wide, long bool
	fields     *fields
}

// The limits of a wide table.
const (
	sheetColumns  = 16_384 // the most that a spreadsheet opens
	screenColumns = 200
	wideCells     = 20_000_000
)

func (m *matrixWriter) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	switch {
	case m.wide && m.long:
		return nil, Usagef("a matrix cannot be both wide and long; give --wide or --long")
	case r.Format == table.MTX && (m.wide || m.long):
		return nil, Usagef("a Matrix Market file holds only weights; " +
			"leave out --wide and --long, or write a .csv file")
	}
	x, err := c.Matrix(ctx, *m.docs)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Caption: "weight = " + x.Formula, Notes: x.Notes, Columns: []table.Column{{Name: "doc", Kind: table.IDColumn}},
	}
	a.Method = weighing(x.Formula, c.Settings())
	if r.Format == table.MTX || r.Format == table.Columnar && !m.wide && !m.long {
		return a, m.sparse(a, c, x)
	}
	if m.wide || !m.long && (r.laidOut() || r.Format == table.CSV || r.Format == table.XLSX) {
		if err := m.fields.addTo(a, c, r); err != nil {
			return nil, err
		}
		return a, m.widen(a, x, r)
	}
	a.Columns[0].Group = true
	a.Columns = append(a.Columns, table.Column{Name: "term"}, table.Column{Name: "count", Kind: table.IntColumn},
		table.Column{Name: "weight", Kind: table.FloatColumn})
	a.Rows = func(emit Emit) error {
		for row, err := range x.All {
			for i := 0; i < len(row.Cells) && err == nil; i++ {
				cell := row.Cells[i]
				err = m.fields.emit(emit, row.Ref, table.Text(row.ID), table.Text(x.Columns[cell.Column].Term),
					table.Int(cell.Count), table.Float(cell.Weight))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return a, m.fields.addTo(a, c, r)
}

// widen gives an answer a column for each term, after those that it has.
func (m *matrixWriter) widen(a *Answer, x *query.Matrix, r Request) error {
	lead, most := len(a.Columns), sheetColumns
	if r.laidOut() {
		most = screenColumns
	}
	if lead+len(x.Columns) > most || x.Len*len(x.Columns) > wideCells {
		fit := max(1, min(most-lead, wideCells/max(x.Len, 1)))
		sparse := "write the sparse form with -o FILE.mtx"
		if r.Format == table.Columnar {
			sparse = "take the sparse form without --wide"
		}
		return Usagef("a wide table of %s by %s is too large to use; "+
			"%s, or rows with --long, or keep fewer terms with --max-terms %d",
			wording.Plural(x.Len, "document"), wording.Plural(len(x.Columns), "term"), sparse, fit)
	}
	for _, column := range x.Columns {
		name := column.Term
		if slices.ContainsFunc(a.Columns[:lead], func(c table.Column) bool { return c.Name == name }) {
			name += " (term)"
		}
		a.Columns = append(a.Columns, table.Column{Name: name, Kind: table.FloatColumn})
	}
	a.Rows = func(emit Emit) error {
		zeros := slices.Repeat([]table.Cell{table.Float(0)}, len(a.Columns))
		cells := slices.Clone(zeros)
		for row, err := range x.All {
			if err != nil {
				return err
			}
			copy(cells, zeros)
			for _, cell := range row.Cells {
				cells[lead+cell.Column] = table.Float(cell.Weight)
			}
			if err := m.fields.emit(func(labels ...table.Cell) error {
				copy(cells, labels)
				return emit(cells...)
			}, row.Ref, table.Text(row.ID)); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

// sparse gives an answer its Matrix and, if fields were asked for, the table of those.
func (m *matrixWriter) sparse(a *Answer, c *query.Corpus, x *query.Matrix) error {
	var refs []query.Ref
	a.Matrix = func(file table.Entries) (docs, terms []string, err error) {
		docs = make([]string, 0, x.Len)
		err = each(x.All, func(row query.MatrixRow) error {
			if m.fields.names != nil {
				refs = append(refs, row.Ref)
			}
			docs = append(docs, row.ID)
			return addWeights(file, len(docs)-1, row)
		})
		for _, column := range x.Columns {
			terms = append(terms, column.Term)
		}
		return docs, terms, err
	}
	if m.fields.names == nil {
		return nil
	}
	a.MatrixFields = &Answer{Columns: slices.Clone(a.Columns), Rows: func(emit Emit) error {
		for _, ref := range refs {
			if err := m.fields.emit(emit, ref, table.Text(ref.ID)); err != nil {
				return err
			}
		}
		return nil
	}}
	return m.fields.addTo(a.MatrixFields, c, Request{Format: table.TSV})
}

// addWeights adds those of a row's weights that are not 0 to a file.
func addWeights(file table.Entries, number int, row query.MatrixRow) error {
	for _, cell := range row.Cells {
		if cell.Weight == 0 {
			continue
		}
		if err := file.Add(number, cell.Column, cell.Weight); err != nil {
			return err
		}
	}
	return nil
}
