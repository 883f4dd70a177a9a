// Package table reads CSV, JSON, Parquet and spreadsheet files as streams of rows.
package table

import (
	"bytes"
	"cmp"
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
	Sheet   string   // the name of a workbook's sheet
	Listed  bool     // the rows are the elements of a JSON array

	read   func(*Row) error // fills in the next row, perhaps with no cells
	atEnd  func() error     // if set, is called once after the last row
	row    Row
	closed bool // a cell outside the header is an error
	merged mergedCells

	// A few bytes of a workbook can stand for a million equal rows. If limit is
	// above 0, it bounds size, which counts the bytes of the cells so far.
	limit, size int64
}

// Of returns a table with a known header. read fills in the next row, or returns io.EOF.
// A row may have cells beyond the header.
func Of(columns []string, read func(*Row) error) (*Table, error) {
	t := &Table{Columns: columns, read: read}
	return t, t.sample()
}

var errExpands = errors.New("its cells hold far more than a file of its size should; if you trust it, save it as CSV")

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Next returns the next row, which is valid until the next call, or io.EOF.
func (t *Table) Next() (*Row, error) {
	if err := t.advance(); err != nil {
		if atEnd := t.atEnd; atEnd != nil && errors.Is(err, io.EOF) {
			t.atEnd = nil
			err = cmp.Or(atEnd(), err)
		}
		return nil, err
	}
	if last := t.row.last(); last >= len(t.Columns) {
		if t.closed {
			return nil, fmt.Errorf("line %d has %d cells, but the header has %d; "+
				"put quotes around cells that hold the separator, or name every column", t.row.Line, last+1, len(t.Columns))
		}
		t.widen(last + 1)
	}
	own := len(t.row.Cells)
	err := t.merged.fill(&t.row, len(t.Columns))
	if err == nil && len(t.row.Cells) > own {
		err = t.charge()
	}
	return &t.row, err
}

// advance sets row to the next one.
func (t *Table) advance() error {
	if len(t.Sample) == 0 {
		return t.fill()
	}
	t.row, t.Sample = t.Sample[0], t.Sample[1:]
	return nil
}

func (r *Row) last() int { return r.Cells[len(r.Cells)-1].Column }

func (t *Table) widen(n int) {
	t.Columns = append(t.Columns, make([]string, max(0, n-len(t.Columns)))...)
}

// fill reads the next row that has a cell.
func (t *Table) fill() error {
	if t.read == nil { // a workbook with no rows on any sheet
		return io.EOF
	}
	t.row.Cells = t.row.Cells[:0]
	for len(t.row.Cells) == 0 {
		if err := t.read(&t.row); err != nil {
			return err
		}
		if err := t.charge(); err != nil {
			return err
		}
	}
	return nil
}

// charge counts the current row against the limit, if there is one.
func (t *Table) charge() error {
	if t.limit == 0 {
		return nil
	}
	const perRow, perCell = 32, 4 // so that tiny ones are not free
	t.size += perRow
	for _, c := range t.row.Cells {
		t.size += int64(len(c.Value)) + perCell
	}
	if t.size > t.limit {
		return errExpands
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

// Clean returns a column's name with each run of spaces and line ends as one space.
func Clean(name string) string { return strings.Join(strings.Fields(name), " ") }

// SameName reports whether two names differ only in case and spacing.
func SameName(a, b string) bool { return strings.EqualFold(Clean(a), Clean(b)) }
