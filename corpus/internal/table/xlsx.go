package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// XLSX opens a workbook's sheet, given by name or number, or else the first
// visible one with a wanted column, or else the longest: the first sheet is
// often only a cover. The wanted names also help to find the header.
//
// It does not use excelize, whose stream of rows misreads files. It ends a
// damaged sheet early with no error, and gives a cell only as it is displayed
// or with no style at all: 4 March 1915 is "04/03/15", 1234.567 is "1,235", and
// a date before 1900 is "-17845".
func XLSX(z *zip.Reader, sheet string, wanted []string) (*Table, error) {
	book, err := openWorkbook(z)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, s := range book.sheets {
		names = append(names, strconv.Quote(s.name))
	}
	candidates := slices.DeleteFunc(slices.Clone(book.sheets), func(s sheetEntry) bool { return s.hidden })
	if sheet != "" {
		i := slices.IndexFunc(book.sheets, func(s sheetEntry) bool { return SameName(s.name, sheet) })
		if n, err := strconv.Atoi(sheet); i < 0 && err == nil && n <= len(book.sheets) {
			i = n - 1
		}
		if i < 0 {
			return nil, fmt.Errorf("has no sheet %q; give `Options.Sheet` one of %s", sheet, strings.Join(names, ", "))
		}
		candidates = book.sheets[i : i+1]
	}
	best, bestName, bestScore := new(Table), "", 0
	for _, s := range candidates {
		part, err := office.Open(z, s.part)
		if err != nil {
			return nil, err
		}
		t := new(Table)
		t.read = (&sheetParser{workbook: book, part: part, table: t}).row
		if err := t.header(wanted); err != nil {
			return nil, err
		}
		score := len(t.Sample)
		if score > 0 && slices.ContainsFunc(t.Columns, func(name string) bool { return isWanted(name, wanted) }) {
			best, bestName = t, s.name
			break
		}
		if score > bestScore {
			best, bestName, bestScore = t, s.name, score
		}
	}
	if sheet == "" && bestName != "" && len(names) > 1 {
		best.Notes = append(best.Notes, fmt.Sprintf("read only the sheet %q of %s; `Options.Sheet` names another",
			bestName, strings.Join(names, ", ")))
	}
	return best, nil
}

type workbook struct {
	sheets   []sheetEntry
	from1904 bool
	shared   []byte // the shared strings, end to end
	ends     []int  // of each, after a 0
	styles   []numberFormat
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

func openWorkbook(z *zip.Reader) (*workbook, error) {
	main, links, err := office.Main(z, "xl")
	if err != nil {
		return nil, err
	}
	b := &workbook{ends: []int{0}}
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
		if b.styles, err = readStyles(z, part); err != nil {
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
			b.sheets = append(b.sheets, sheetEntry{
				name:   office.Attr(t, "name"),
				part:   targets[office.Attr(t, "id")],
				hidden: state != "" && state != "visible",
			})
		}
		return nil
	})
}

func (b *workbook) sharedString(p *office.Part, token xml.Token) (err error) {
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
	*workbook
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
			p.table.Notes = append(p.table.Notes, fmt.Sprintf(
				"formulas with no saved result, as in row %d, were read as empty; "+
					"open the file in a spreadsheet and save it", p.number))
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
		return []byte(strings.ToUpper(strconv.FormatBool(string(value) != "0"))), nil
	case "d":
		return bytes.TrimSuffix(bytes.TrimSuffix(value, []byte("Z")), []byte("T00:00:00")), nil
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
