package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// XLSX opens an Excel workbook. The limit is on the bytes of a sheet's cells.
//
// It does not use excelize, whose stream of rows misreads files. It ends a
// damaged sheet early with no error, and gives a cell only as it is displayed
// or with no style at all: 4 March 1915 is "04/03/15", 1234.567 is "1,235", and
// a date before 1900 is "-17845".
func XLSX(z *zip.Reader, limit int64) (*Workbook, error) {
	book, err := openExcel(z)
	if err != nil {
		return nil, err
	}
	start := func() (nextSheet, error) {
		rest := book.sheets
		return func() (*sheet, error) {
			if len(rest) == 0 {
				return nil, io.EOF
			}
			s := &rest[0]
			rest = rest[1:]
			return s, nil
		}, nil
	}
	return &Workbook{start: start, limit: limit}, nil
}

// An excelBook is what the sheets of an Excel workbook share.
type excelBook struct {
	zip      *zip.Reader
	sheets   []sheet
	from1904 bool
	shared   []byte // the shared strings, end to end
	ends     []int  // of each, after a 0
	styles   []numberFormat
}

func openExcel(z *zip.Reader) (*excelBook, error) {
	main, links, err := office.Main(z, "xl")
	if err != nil {
		return nil, err
	}
	b := &excelBook{zip: z, ends: []int{0}}
	targets := map[string]string{}
	for _, l := range links {
		targets[l.ID], targets["type "+l.Type] = l.Target, l.Target
	}
	if part := targets["type sharedStrings"]; part != "" {
		if err := office.Walk(z, part, b.sharedString); err != nil {
			return nil, err
		}
	}
	if part := targets["type styles"]; part != "" {
		b.styles, err = readStyles(z, part)
		if err != nil {
			return nil, err
		}
	}
	return b, office.Walk(z, main, func(_ *office.Part, token xml.Token) error {
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "workbookPr":
			if on, err := strconv.ParseBool(office.Attr(t, "date1904")); err == nil {
				b.from1904 = on
			}
		case "sheet":
			state := office.Attr(t, "state")
			part := targets[office.Attr(t, "id")]
			b.sheets = append(b.sheets, sheet{
				name:   office.Attr(t, "name"),
				hidden: state != "" && state != "visible",
				open:   func(t *Table) error { return b.openSheet(part, t) },
			})
		}
		return nil
	})
}

func (b *excelBook) openSheet(name string, t *Table) error {
	part, err := office.Open(b.zip, name)
	t.read = (&sheetParser{excelBook: b, part: part, table: t}).row
	t.merged.find = func() ([]area, error) { return mergedAreas(b.zip, name) }
	return err
}

// mergedAreas lists a sheet's merged cells. They come after all its rows, so
// it passes over those by their angle brackets, far faster than parsing them.
func mergedAreas(z *zip.Reader, name string) ([]area, error) {
	content, err := office.OpenBytes(z, name)
	if err != nil {
		return nil, err
	}
	var areas []area
	for tags := bufio.NewReaderSize(content, 64<<10); ; {
		tag, err := tags.ReadSlice('>')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return areas, nil // the parser of the rows reports any damage
		}
		tag = tag[bytes.LastIndexByte(tag, '<')+1:]
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		token, _ := xml.NewDecoder(strings.NewReader("<" + string(tag))).RawToken()
		if t, _ := token.(xml.StartElement); t.Name.Local == "mergeCell" {
			from, to, _ := strings.Cut(office.Attr(t, "ref"), ":")
			areas = append(areas, area{top: rowOf(from), bottom: rowOf(to), left: columnOf(from), right: columnOf(to)})
		}
	}
}

func (b *excelBook) sharedString(p *office.Part, token xml.Token) (err error) {
	if t, _ := token.(xml.StartElement); t.Name.Local == "si" {
		b.shared, err = appendString(b.shared, p)
		b.ends = append(b.ends, len(b.shared))
	}
	if len(b.shared) > decode.MaxText {
		return errors.New("over the limit of 1 GB of text in a workbook; save it as CSV")
	}
	return err
}

// appendString appends the runs of a string, less its phonetic guide.
func appendString(b []byte, p *office.Part) ([]byte, error) {
	start := len(b)
	err := p.Within(func(token xml.Token) (err error) {
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "t":
			b, err = p.AppendText(b)
		case "rPh":
			err = p.Skip()
		}
		return err
	})
	return unescape(b, start), err
}

// unescape rewrites each _x000D_ of b[start:] in place as its character.
func unescape(b []byte, start int) []byte {
	out, rest := b[:start], b[start:]
	for {
		i := bytes.Index(rest, []byte("_x"))
		if i < 0 || i+7 > len(rest) {
			return append(out, rest...)
		}
		if r, err := strconv.ParseUint(string(rest[i+2:i+6]), 16, 16); err == nil && rest[i+6] == '_' {
			out, rest = utf8.AppendRune(append(out, rest[:i]...), rune(r)), rest[i+7:]
		} else {
			out, rest = append(out, rest[:i+2]...), rest[i+2:]
		}
	}
}

type sheetParser struct {
	*excelBook
	part       *office.Part
	table      *Table
	number     int
	scratch    []byte
	uncomputed bool // a formula with no saved result has been noted
}

func (p *sheetParser) row(row *Row) error {
	for {
		token, err := p.part.Next()
		if err != nil {
			return err
		}
		if t, _ := token.(xml.StartElement); t.Name.Local == "row" {
			given, _ := strconv.Atoi(office.Attr(t, "r"))
			p.number = max(p.number+1, min(given, 1<<30))
			break
		}
	}
	row.Number, row.Line = p.number, p.number
	p.scratch = p.scratch[:0]
	column, size := -1, 0
	return p.part.Within(func(token xml.Token) error {
		t, _ := token.(xml.StartElement)
		if t.Name.Local != "c" {
			return nil
		}
		column = max(column+1, columnOf(office.Attr(t, "r")))
		if column >= MaxColumns {
			return errTooWide
		}
		value, err := p.cell(office.Attr(t, "t"), office.Attr(t, "s"))
		size += len(value)
		if size > decode.MaxText {
			return decode.ErrTooLong
		}
		row.add(column, value)
		return err
	})
}

// rowOf returns 7 for "A7", or 0.
func rowOf(ref string) int {
	n, _ := strconv.Atoi(strings.TrimLeftFunc(ref, unicode.IsLetter))
	return n
}

// columnOf returns 0 for "A1" and 26 for "AA1", or -1.
func columnOf(ref string) int {
	n := 0
	for i := 0; i < len(ref) && 'A' <= ref[i] && ref[i] <= 'Z' && n <= MaxColumns; i++ {
		n = 26*n + int(ref[i]-'A') + 1
	}
	return n - 1
}

func (p *sheetParser) cell(kind, style string) ([]byte, error) {
	start, formula := len(p.scratch), false
	err := p.part.Within(func(token xml.Token) (err error) {
		switch t, _ := token.(xml.StartElement); t.Name.Local {
		case "v":
			p.scratch, err = p.part.AppendText(p.scratch)
			p.scratch = unescape(p.scratch, start)
		case "is":
			p.scratch, err = appendString(p.scratch, p.part)
		case "f":
			formula = true
		}
		return err
	})
	value := p.scratch[start:]
	if err != nil || len(value) == 0 {
		if formula && kind != "str" && !p.uncomputed {
			p.uncomputed = true
			p.table.note("formulas with no saved result, as in row %d, were read as empty; "+
				"open the file in a spreadsheet and save it", p.number)
		}
		return nil, err
	}
	switch kind {
	case "s":
		i, err := strconv.Atoi(string(value))
		if err != nil || i < 0 || i >= len(p.ends)-1 {
			return nil, p.part.Damaged(fmt.Errorf("row %d has lost a string", p.number))
		}
		return p.shared[p.ends[i]:p.ends[i+1]], nil
	case "b":
		return boolText(string(value) != "0" && string(value) != "false"), nil
	case "d":
		return trimMidnight(value), nil
	case "", "n":
		if x, err := strconv.ParseFloat(string(value), 64); err == nil {
			var format numberFormat
			if i, _ := strconv.Atoi(style); 0 <= i && i < len(p.styles) {
				format = p.styles[i]
			}
			return format.show(x, value, p.from1904), nil
		}
	}
	return value, nil
}
