package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/salient-search/salient/corpus/internal/office"
)

// ODS opens an OpenDocument spreadsheet, and gives its values as [XLSX] does.
// The limit is on the bytes of a sheet's cells.
func ODS(z *zip.Reader, limit int64) (*Workbook, error) {
	if isLocked(z) {
		return nil, errors.New("locked with a password; open it and save it without one")
	}
	start := func() (nextSheet, error) {
		part, err := office.Open(z, "content.xml")
		return (&odsParser{part: part, hiddenStyles: map[string]bool{}}).nextSheet, err
	}
	return &Workbook{start: start, limit: limit}, nil
}

func isLocked(z *zip.Reader) (locked bool) {
	// A file with no manifest is not locked, and can still be read.
	_ = office.Walk(z, "META-INF/manifest.xml", func(_ *office.Part, token xml.Token) error {
		t, _ := token.(xml.StartElement)
		locked = locked || t.Name.Local == "encryption-data"
		return nil
	})
	return locked
}

// An odsParser reads content.xml, which has the styles and then every sheet.
type odsParser struct {
	part         *office.Part
	style        string          // the name of the last one that began
	hiddenStyles map[string]bool // those that hide a sheet

	table   *Table
	inSheet bool
	number  int    // of the last row
	cells   []Cell // of that row
	repeats int    // how many more times it stands
	scratch []byte
}

func (p *odsParser) nextSheet() (*sheet, error) {
	for {
		token, err := p.part.Next()
		if err != nil {
			return nil, err
		}
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "style":
			p.style = office.Attr(t, "name")
		case "table-properties":
			p.hiddenStyles[p.style] = office.Attr(t, "display") == "false"
		case "table-row", "shapes", "dde-links": // the rest of the last sheet, and tables that are not sheets
			if err := p.part.Skip(); err != nil {
				return nil, err
			}
		case "table":
			return &sheet{name: office.Attr(t, "name"), hidden: p.hiddenStyles[office.Attr(t, "style-name")], open: p.open}, nil
		}
	}
}

func (p *odsParser) open(t *Table) error {
	p.table, p.inSheet, p.number, p.repeats = t, true, 0, 0
	t.read = p.row
	return nil
}

func (p *odsParser) row(row *Row) error {
	for p.repeats == 0 {
		if err := p.nextRow(); err != nil {
			return err
		}
	}
	p.repeats--
	p.number++
	row.Number, row.Line = p.number, p.number
	row.Cells = append(row.Cells, p.cells...)
	return nil
}

// nextRow reads the sheet's next row element, which may stand for many rows.
func (p *odsParser) nextRow() error {
	for p.inSheet {
		token, err := p.part.Next()
		if err != nil {
			return err
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "table" {
			p.inSheet = false
		}
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "shapes":
			if err := p.part.Skip(); err != nil {
				return err
			}
		case "table-row":
			err := p.readCells()
			p.repeats = count(t, "number-rows-repeated")
			if len(p.cells) == 0 { // a sheet may end with a million empty rows
				p.number += p.repeats
				p.repeats = 0
			}
			return err
		}
	}
	return io.EOF
}

// count returns an attribute that says how many there are, which is 1 by default.
func count(t xml.StartElement, name string) int {
	given := office.Attr(t, name)
	if given == "" {
		return 1
	}
	n, _ := strconv.Atoi(given)
	return min(max(n, 1), 1<<24) // the most rows that LibreOffice allows
}

func (p *odsParser) readCells() error {
	p.cells, p.scratch = p.cells[:0], p.scratch[:0]
	column := 0
	return p.part.Within(func(token xml.Token) error {
		t, _ := token.(xml.StartElement)
		if t.Name.Local != "table-cell" && t.Name.Local != "covered-table-cell" {
			return nil
		}
		first := column
		column += count(t, "number-columns-repeated")
		value, err := p.cell(t)
		if err != nil || len(bytes.TrimSpace(value)) == 0 {
			return err
		}
		if column > MaxColumns {
			return errTooWide
		}
		for c := first; c < column; c++ {
			p.cells = append(p.cells, Cell{c, value})
		}
		rows, columns := count(t, "number-rows-spanned"), count(t, "number-columns-spanned")
		if rows > 1 || columns > 1 {
			merged := &p.table.merged
			merged.areas = append(merged.areas, area{p.number + 1, p.number + rows, first, first + columns - 1})
		}
		return nil
	})
}

// cell returns a cell's stored value, since the text that it shows may be rounded.
func (p *odsParser) cell(t xml.StartElement) ([]byte, error) {
	shown, err := p.cellText()
	if err != nil {
		return nil, err
	}
	switch office.Attr(t, "value-type") {
	case "float", "percentage", "currency":
		stored := office.Attr(t, "value")
		x, err := strconv.ParseFloat(stored, 64)
		padded := string(bytes.TrimLeft(shown, "0")) == stored         // as a postcode is
		logical := string(shown) == "TRUE" || string(shown) == "FALSE" // a formula's result may be stored as 1 or 0
		if err == nil && !padded && !logical {
			return numberFormat{}.show(x, []byte(stored), false), nil
		}
	case "date":
		return trimMidnight([]byte(office.Attr(t, "date-value"))), nil
	case "time":
		// PT13H30M00S is 13h30m00s.
		d, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(office.Attr(t, "time-value"), "PT")))
		if err == nil && d >= 0 {
			return appendClock(nil, int64(math.Round(d.Seconds()))), nil
		}
	case "boolean":
		return boolText(strings.EqualFold(office.Attr(t, "boolean-value"), "true")), nil
	}
	if len(shown) == 0 {
		return []byte(office.Attr(t, "string-value")), nil
	}
	return shown, nil
}

var errLongRow = errors.New("over the limit of 64 MB for the text of a row; save it as CSV")

// cellText returns a cell's paragraphs, and not those of its comment or pictures.
func (p *odsParser) cellText() ([]byte, error) {
	start, paragraphs := len(p.scratch), 0
	err := p.part.Within(func(token xml.Token) error {
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "":
			return nil
		case "p", "h":
			if paragraphs > 0 {
				p.scratch = append(p.scratch, '\n')
			}
			paragraphs++
			return p.part.Within(p.inParagraph)
		}
		return p.part.Skip()
	})
	return p.scratch[start:], err
}

func (p *odsParser) inParagraph(token xml.Token) error {
	if text, ok := token.(xml.CharData); ok {
		p.scratch = append(p.scratch, text...)
	}
	switch t, _ := token.(xml.StartElement); t.Name.Local {
	case "s":
		p.scratch = append(p.scratch, strings.Repeat(" ", min(count(t, "c"), 1000))...)
	case "tab":
		p.scratch = append(p.scratch, '\t')
	case "line-break":
		p.scratch = append(p.scratch, '\n')
	case "annotation", "ruby-text":
		return p.part.Skip()
	}
	if len(p.scratch) > 64<<20 {
		return errLongRow
	}
	return nil
}
