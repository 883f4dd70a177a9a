// Package table writes rows of results: as a readable table for a terminal, or
// as a file for a spreadsheet, a script or the web page.
//
// A command declares its columns once, and streams the same rows whatever the
// [Format]:
//
//	w, err := table.New(os.Stdout, table.CSV, []table.Column{
//		{Name: "doc", Kind: table.IDColumn, Group: true},
//		{Name: "term"},
//		{Name: "score", Kind: table.FloatColumn, Bar: true},
//	}, table.Options{Caption: "score = share × idf"})
//	...
//	defer w.Discard()
//	err = w.Row(table.Text(id), table.Text(term), table.Float(score))
//	...
//	err = w.Close("Showing 10 terms of each document; -n 0 shows all.")
//
// Memory does not grow with the number of rows.
// Text is always treated as data: it cannot drive a terminal or run as a
// formula. The JSON formats keep it exactly; the others show control
// characters as [Safe] does.
package table

import (
	"fmt"
	"io"
)

// A Kind says what a column holds, which decides how a readable table aligns
// it and what gives way when the terminal is narrow.
type Kind uint8

// The kinds of column.
const (
	TextColumn   Kind = iota // a term, title or field: cut at its end if it must be
	IDColumn                 // a name that the user may type again: never cut
	IntColumn                // aligned right
	FloatColumn              // aligned right, and rounded alike all the way down
	ProseColumn              // a snippet or sentence: wrapped, beside its row or under it
	BeforeColumn             // a concordance's left context: aligned right, cut at its start
	MatchColumn              // a concordance's match: highlighted whole when in colour
	AfterColumn              // a concordance's right context: cut at its end
)

// String returns the kind's name in the [JSON] format.
func (k Kind) String() string {
	return [...]string{"text", "id", "int", "float", "prose", "before", "match", "after"}[k]
}

func (k Kind) numeric() bool { return k == IntColumn || k == FloatColumn }

// A Column describes one cell of every row. Files take only its name; the rest
// shapes the readable table, and is passed on to the web page.
type Column struct {
	Name  string
	Kind  Kind
	Group bool // show a run of equal values once, as a heading if room is short
	Bar   bool // draw a small bar beside each number
	Quiet bool // leave the column out of a readable table
	// Field names the documents' field that the column shows, if it is one.
	Field string
}

// Options hold what a table needs besides its columns.
type Options struct {
	// Caption goes above a readable table and into JSON, to name the formula.
	Caption string
	// Command, if not empty, goes into JSON: the command line that gives the table.
	Command string
	// Width is the terminal's, in cells. With 0, as for a pipe, nothing is cut
	// or wrapped and each row is one line.
	Width int
	// Color allows escape codes in a readable table. Without it, highlights
	// stand between « and ».
	Color bool
	// About records the question, as pairs of a label and a text. A workbook
	// puts it on a second sheet, above the notes, and a web page at its end.
	About [][2]string
	// Page is for a web page alone.
	Page Page
}

// An encoder appends one format's bytes to a buffer. It may hold rows back.
type encoder interface {
	begin(buf []byte) []byte
	row(buf []byte, cells []Cell) ([]byte, error)
	end(buf []byte, notes []string) []byte
}

// flushSize is how many bytes gather before a write.
const flushSize = 32 << 10

// A Writer streams the rows of one table. It buffers its output, so it must be
// closed. After an error it writes nothing more, and every call returns that
// error. It is not safe for concurrent use.
type Writer struct {
	out   io.Writer
	enc   encoder
	cells []Cell
	buf   []byte
	err   error
}

// New starts a table on out. It fails, with nothing written, if the format
// cannot hold these columns.
func New(out io.Writer, format Format, columns []Column, opts Options) (*Writer, error) {
	w := &Writer{out: out, cells: make([]Cell, len(columns))}
	var err error
	switch format {
	case Readable:
		w.enc = newReadable(columns, opts)
	case CSV:
		w.enc = &delimited{columns: columns, separator: ','}
	case TSV:
		w.enc = &delimited{columns: columns, separator: '\t'}
	case JSONL:
		w.enc = newJSONLines(columns)
	case JSON:
		w.enc = &jsonDocument{columns: columns, caption: opts.Caption, command: opts.Command}
	case HTML:
		w.enc = &webPage{columns: columns, options: opts}
	case TREC:
		w.enc, err = newTREC(columns)
	case XLSX:
		w.enc, err = newWorkbook(columns, opts.About)
	default:
		err = fmt.Errorf("format %q does not hold a table; use %s", format, either(Streams()))
	}
	if err != nil {
		return nil, err
	}
	w.buf = w.enc.begin(nil)
	return w, nil
}

// Row writes one cell for each column. It keeps none of them, so the caller
// may reuse their memory.
func (w *Writer) Row(cells ...Cell) error {
	if w.err != nil {
		return w.err
	}
	if len(cells) != len(w.cells) {
		w.err = fmt.Errorf("table has %d columns, but a row has %d cells", len(w.cells), len(cells))
		return w.err
	}
	// Handed to an interface, the caller's own slice would move to the heap.
	copy(w.cells, cells)
	w.buf, w.err = w.enc.row(w.buf, w.cells)
	if w.err == nil && len(w.buf) >= flushSize {
		w.flush()
	}
	return w.err
}

// Close ends the table, and leaves the underlying writer open. The notes, such
// as that the list was cut, go under a readable table or a page's, and into JSON; the other
// formats hold rows alone, but for [Options.About]. A readable table with no
// rows is only its notes.
func (w *Writer) Close(notes ...string) error {
	defer w.Discard()
	if w.err != nil {
		return w.err
	}
	w.buf = w.enc.end(w.buf, notes)
	if book, ok := w.enc.(*workbook); ok {
		w.err = book.save(w.out)
	} else {
		w.flush()
	}
	return w.err
}

// Discard removes the temporary file, if any, of a table that will not be
// finished. After Close it does nothing, so it can be deferred.
func (w *Writer) Discard() {
	if book, ok := w.enc.(*workbook); ok {
		_ = book.file.Close() // a file that will not go is no reason to fail the answer
	}
}

func (w *Writer) flush() {
	_, w.err = w.out.Write(w.buf)
	w.buf = w.buf[:0]
}
