package table

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/clipperhouse/displaywidth"
	"github.com/xuri/excelize/v2"
)

const (
	rowsSheet  = "salient"
	aboutSheet = "About"

	maxSheetRows    = excelize.TotalRows
	maxSheetColumns = excelize.MaxColumns
	maxCellLength   = excelize.TotalCellChars // in UTF-16 units
)

// A workbook encodes XLSX. A zip archive cannot be added to row by row, so it
// appends nothing to the Writer's buffer: excelize gathers the rows, in a
// temporary file if they are many, and save writes them all.
type workbook struct {
	file    *excelize.File
	stream  *excelize.StreamWriter
	columns []Column
	about   [][2]string
	styles  struct{ header, rightHeader, right, label, wrapped int }
	rows    int // with the header

	// The widths precede the rows in the file, so the first rows are held
	// until they have been measured. Both slices are nil after that.
	widths    []int
	held      [][]any
	heldBytes int
}

func newWorkbook(columns []Column, about [][2]string) (*workbook, error) {
	if len(columns) > maxSheetColumns {
		return nil, fmt.Errorf("the table has %d columns, and an xlsx sheet holds %d; ask for fewer, or write .csv",
			len(columns), maxSheetColumns)
	}
	b := &workbook{file: excelize.NewFile(), columns: columns, about: about, widths: make([]int, len(columns))}
	err := errors.Join(b.file.SetSheetName("Sheet1", rowsSheet), b.addStyles(),
		b.file.SetDocProps(&excelize.DocProperties{Creator: "salient"}))
	if err != nil {
		return nil, err
	}
	b.stream, err = b.file.NewStreamWriter(rowsSheet)
	if err != nil {
		return nil, err
	}
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if err := b.stream.SetPanes(frozenHeader); err != nil {
		return nil, err
	}
	_, err = b.row(nil, names(columns))
	return b, err
}

func boldFont() *excelize.Font { return &excelize.Font{Bold: true, Family: "Calibri", Size: 11} }

func (b *workbook) addStyles() (err error) {
	add := func(font *excelize.Font, alignment excelize.Alignment) int {
		id, failure := b.file.NewStyle(&excelize.Style{Font: font, Alignment: &alignment})
		err = errors.Join(err, failure)
		return id
	}
	b.styles.header = add(boldFont(), excelize.Alignment{})
	b.styles.rightHeader = add(boldFont(), excelize.Alignment{Horizontal: "right"})
	b.styles.right = add(nil, excelize.Alignment{Horizontal: "right"})
	b.styles.label = add(boldFont(), excelize.Alignment{Vertical: "top"})
	b.styles.wrapped = add(nil, excelize.Alignment{Vertical: "top", WrapText: true})
	return err
}

func (*workbook) begin(buf []byte) []byte { return buf }

func (b *workbook) row(buf []byte, cells []Cell) ([]byte, error) {
	b.rows++
	if b.rows > maxSheetRows {
		return buf, fmt.Errorf("the table has more than the %d rows that an xlsx sheet holds; ask for fewer, or write .csv",
			maxSheetRows-1)
	}
	values := make([]any, len(cells))
	for i := range cells {
		c := &cells[i]
		// excelize would cut such a text short in silence.
		if len(c.text) > maxCellLength && utf16Length(c.text) > maxCellLength {
			return buf, fmt.Errorf("%.40q in row %d has more than the %d characters that an xlsx cell holds; "+
				"leave that column out, or write .csv", b.columns[i].Name, b.rows, maxCellLength)
		}
		values[i] = sheetValue(c)
		if style := b.style(i); style != 0 {
			values[i] = excelize.Cell{StyleID: style, Value: values[i]}
		}
	}
	if b.widths == nil {
		return buf, b.setRow(b.rows, values)
	}
	b.hold(cells, values)
	if b.rows >= batchRows || b.rows > 1 && b.heldBytes >= batchBytes {
		return buf, b.release()
	}
	return buf, nil
}

func utf16Length(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func (b *workbook) style(column int) int {
	switch kind := b.columns[column].Kind; {
	case b.rows == 1 && (kind.numeric() || kind == BeforeColumn):
		return b.styles.rightHeader
	case b.rows == 1:
		return b.styles.header
	case kind == BeforeColumn:
		return b.styles.right
	}
	return 0
}

func (b *workbook) setRow(number int, values []any) error {
	return b.stream.SetRow("A"+strconv.Itoa(number), values)
}

// hold keeps a row back, and widens the columns to fit it.
func (b *workbook) hold(cells []Cell, values []any) {
	for i := range cells {
		width := displaywidth.String(cells[i].text)
		if cells[i].typ == floatCell {
			width = 11 // as many digits as a spreadsheet shows
		}
		b.widths[i] = max(b.widths[i], width)
		b.heldBytes += len(cells[i].text) + 8
	}
	b.held = append(b.held, values)
}

// release writes the columns' widths and the rows that were held for them.
func (b *workbook) release() error {
	// Each call costs time for every column set before it, so a table of thousands keeps the default after these.
	const measured = 256
	// excelize lists the columns in the reverse of the order in which they were set.
	for i, width := range slices.Backward(b.widths[:min(len(b.widths), measured)]) {
		if err := b.stream.SetColWidth(i+1, i+1, float64(min(max(width+2, 10), 80))); err != nil {
			return err
		}
	}
	for i, values := range b.held {
		if err := b.setRow(i+1, values); err != nil {
			return err
		}
	}
	b.widths, b.held = nil, nil
	return nil
}

func (b *workbook) end(buf []byte, notes []string) []byte {
	if len(b.about) > 0 {
		for _, note := range notes {
			b.about = append(b.about, [2]string{"Note", note})
		}
	}
	return buf
}

// save writes the finished workbook.
func (b *workbook) save(out io.Writer) error {
	if err := errors.Join(b.release(), b.stream.Flush(), b.addAbout()); err != nil {
		return err
	}
	// Left to itself, excelize builds the whole archive in memory, at a slower level of compression.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(out)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(w, flate.BestSpeed)
		})
		return archive
	})
	return b.file.Write(io.Discard)
}

// addAbout adds the sheet that records the question, if there is a record.
func (b *workbook) addAbout() error {
	if len(b.about) == 0 {
		return nil
	}
	f := b.file
	_, err := f.NewSheet(aboutSheet)
	err = errors.Join(err,
		f.SetColWidth(aboutSheet, "A", "A", 16), f.SetColStyle(aboutSheet, "A", b.styles.label),
		f.SetColWidth(aboutSheet, "B", "B", 100), f.SetColStyle(aboutSheet, "B", b.styles.wrapped))
	for i, entry := range b.about {
		values := []string{sheetText(entry[0]), sheetText(entry[1])}
		err = errors.Join(err, f.SetSheetRow(aboutSheet, "A"+strconv.Itoa(i+1), &values))
	}
	return err
}

// sheetValue returns a cell as excelize takes it, with highlights in bold.
// A string is stored as text, so it never runs as a formula.
func sheetValue(c *Cell) any {
	switch {
	case c.typ == missing:
		return nil
	case c.typ == intCell:
		return int64(c.bits)
	case c.typ == floatCell:
		return c.value()
	case len(c.marks) == 0:
		return sheetText(c.text)
	}
	var runs []excelize.RichTextRun
	for piece, marked := range c.pieces() {
		run := excelize.RichTextRun{Text: sheetText(piece)}
		if marked {
			run.Font = boldFont()
		}
		runs = append(runs, run)
	}
	return runs
}

// sheetText returns a copy of s, whose memory the caller may reuse, with no
// control characters but tabs and line ends.
func sheetText(s string) string {
	return strings.Clone(strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return r
		}
		return inline(r)
	}, s))
}
