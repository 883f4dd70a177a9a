// Package table reads CSV, JSON and Excel files as streams of rows.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MaxColumns is the most columns that a table may have. It is Excel's limit.
const MaxColumns = 16384

var errTooWide = fmt.Errorf("over the limit of %d columns; save it with only the columns that you need", MaxColumns)

// A Cell is a value that is not blank, and the index of its column.
type Cell struct {
	Column int
	Value  []byte
}

// A Row is one record, with at least one cell.
type Row struct {
	Number int // as a spreadsheet would show it
	Line   int // of the file, where the row starts
	Cells  []Cell
	width  int // of a CSV row, with its blank cells
}

func (r *Row) add(column int, value []byte) {
	if len(bytes.TrimSpace(value)) > 0 {
		r.Cells = append(r.Cells, Cell{column, value})
	}
}

// Value returns the row's cell in a column, or nil.
func (r *Row) Value(column int) []byte {
	for _, c := range r.Cells {
		if c.Column == column {
			return c.Value
		}
	}
	return nil
}

// A Table is an open stream of rows.
type Table struct {
	Columns []string // as written, perhaps blank or repeated; grows when a later row brings a new one
	Sample  []Row    // the rows that Next will return first
	Notes   []string // what was left out
	Listed  bool     // the rows are the elements of a JSON array

	read   func(*Row) error // fills in the next row, perhaps with no cells
	row    Row
	closed bool // a cell outside the header is an error
}

// Next returns the next row, which is valid until the next call, or io.EOF.
func (t *Table) Next() (*Row, error) {
	if len(t.Sample) > 0 {
		t.row, t.Sample = t.Sample[0], t.Sample[1:]
	} else if err := t.fill(); err != nil {
		return nil, err
	}
	if last := t.row.last(); last >= len(t.Columns) {
		if t.closed {
			return nil, fmt.Errorf("line %d has %d cells, but the header has %d; "+
				"put quotes around cells that hold the separator, or name every column", t.row.Line, last+1, len(t.Columns))
		}
		t.widen(last + 1)
	}
	return &t.row, nil
}

func (r *Row) last() int { return r.Cells[len(r.Cells)-1].Column }

func (t *Table) widen(n int) {
	t.Columns = append(t.Columns, make([]string, max(0, n-len(t.Columns)))...)
}

func (t *Table) fill() error {
	t.row.Cells = t.row.Cells[:0]
	for len(t.row.Cells) == 0 {
		if err := t.read(&t.row); err != nil {
			return err
		}
	}
	return nil
}

// sample keeps the first rows, from which the header and the text are chosen.
func (t *Table) sample() error {
	for size := 0; len(t.Sample) < 1000 && (size < 1<<20 || len(t.Sample) < 3); {
		if err := t.fill(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		row := t.row
		row.Cells = slices.Clone(row.Cells)
		for i, c := range row.Cells {
			row.Cells[i].Value = bytes.Clone(c.Value)
			size += len(c.Value)
		}
		t.Sample = append(t.Sample, row)
	}
	return nil
}

// header takes the columns' names from the first row that is no title.
// A row that holds one of the wanted names is never a title.
func (t *Table) header(wanted []string) error {
	if err := t.sample(); err != nil || len(t.Sample) == 0 {
		return err
	}
	at := headerIndex(t.Sample, wanted)
	head := t.Sample[at]
	if at > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("took row %d as the header, and left out what is above it", head.Number))
	}
	t.Sample = t.Sample[at+1:]
	t.widen(max(head.width, head.last()+1))
	for _, c := range head.Cells {
		t.Columns[c.Column] = string(c.Value)
	}
	if !t.closed {
		for _, row := range t.Sample {
			t.widen(row.last() + 1)
		}
	}
	return nil
}

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// headerIndex passes over titles and comments, which have few cells for the
// table, or stand above a row with a wanted name.
func headerIndex(rows []Row, wanted []string) int {
	counts := make([]int, len(rows))
	for i, row := range rows {
		counts[i] = len(row.Cells)
	}
	slices.Sort(counts)
	usual := counts[len(counts)*3/4]
	for i, row := range rows[:min(len(rows)-1, maxTitleRows)] {
		n, next := len(row.Cells), rows[i+1]
		apart := next.Number > row.Number+1
		narrower := n < len(next.Cells)
		comment := row.Cells[0].Value[0] == '#' && len(row.Cells[0].Value) > 1
		sparse := n < usual && (n == 1 || 2*n <= usual || apart && narrower || comment)
		aboveHeader := (narrower || apart || comment) && next.names(wanted)
		if !sparse && !aboveHeader || row.names(wanted) {
			return i
		}
	}
	if last := len(rows) - 1; rows[last].names(wanted) {
		return last
	}
	return 0
}

// names reports whether one of the row's cells is a wanted name.
func (r *Row) names(wanted []string) bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool {
		return len(c.Value) < 1000 && isWanted(string(c.Value), wanted)
	})
}

func isWanted(name string, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(w string) bool { return SameName(name, w) })
}

// Clean returns a column's name with each run of spaces and line ends as one space.
func Clean(name string) string { return strings.Join(strings.Fields(name), " ") }

// SameName reports whether two names differ only in case and spacing.
func SameName(a, b string) bool { return strings.EqualFold(Clean(a), Clean(b)) }
