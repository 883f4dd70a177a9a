package table

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// The limits of a sheet in Excel.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
	maxCellLength   = 1<<15 - 1 // in UTF-16 units
)

const (
	xmlHeader   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas     = "http://schemas.openxmlformats.org/"
	sheetSchema = schemas + "spreadsheetml/2006/main"
	relations   = schemas + "officeDocument/2006/relationships"
	sheetType   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	openRels    = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

// Attributes that pick one of the cellXfs in styles.xml.
const (
	headerStyle      = ` s="1"`
	rightHeaderStyle = ` s="2"`
	beforeStyle      = ` s="3"`
)

// openWorkbook starts the zip archive with all its fixed parts. It returns the
// writer for the sheet's XML, and the function that completes the archive.
func openWorkbook(out io.Writer) (part io.Writer, finish func() error, err error) {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	for _, p := range []struct{ name, xml string }{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + sheetType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + sheetType + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + sheetType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", openRels +
			`<Relationship Id="rId1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relations + `">` +
			`<bookViews><workbookView/></bookViews><sheets><sheet name="salient" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", openRels +
			`<Relationship Id="rId1" Type="` + relations + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relations + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", `<styleSheet xmlns="` + sheetSchema + `"><fonts count="2">` +
			`<font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
			`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
			`<cellXfs count="4"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>` +
			`<xf xfId="0" fontId="1" applyFont="1" applyAlignment="1"><alignment horizontal="right"/></xf>` +
			`<xf xfId="0" applyAlignment="1"><alignment horizontal="right"/></xf></cellXfs>` +
			`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
		{"xl/worksheets/sheet1.xml", `<worksheet xmlns="` + sheetSchema + `"><sheetViews><sheetView workbookViewId="0">` +
			`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`},
	} {
		// A fixed date, so that the same table is the same file.
		date := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
		if part, err = archive.CreateHeader(&zip.FileHeader{Name: p.name, Method: zip.Deflate, Modified: date}); err != nil {
			return nil, nil, err
		}
		if _, err = io.WriteString(part, xmlHeader+p.xml); err != nil {
			return nil, nil, err
		}
	}
	return part, archive.Close, nil
}

// sheet encodes the rest of a worksheet. Its strings are inline, so that none
// is remembered, and they are never formulas.
type sheet struct {
	columns []Column
	rows    int
	// The widths precede the rows in the file, so the first rows are held
	// until they have been measured. Both are nil after that.
	widths []int
	held   []byte
}

func newSheet(columns []Column) (*sheet, error) {
	if len(columns) > maxSheetColumns {
		return nil, fmt.Errorf("the table has %d columns, and an xlsx sheet holds %d; ask for fewer, or write .csv",
			len(columns), maxSheetColumns)
	}
	s := &sheet{columns: columns, widths: make([]int, len(columns))}
	_, err := s.row(nil, names(columns))
	return s, err
}

func (*sheet) begin(buf []byte) []byte { return buf }

func (s *sheet) row(buf []byte, cells []Cell) ([]byte, error) {
	if s.rows++; s.rows > maxSheetRows {
		return buf, fmt.Errorf("the table has more than the %d rows that an xlsx sheet holds; ask for fewer, or write .csv",
			maxSheetRows-1)
	}
	for i := range cells {
		if text := cells[i].text; len(text) > maxCellLength && utf16Length(text) > maxCellLength {
			return buf, fmt.Errorf("%.40q in row %d has more than the %d characters that an xlsx cell holds; leave that column out, or write .csv",
				s.columns[i].Name, s.rows, maxCellLength)
		}
	}
	if s.widths == nil {
		return s.appendRow(buf, cells), nil
	}
	for i := range cells {
		width := displaywidth.String(cells[i].text)
		if cells[i].typ == floatCell {
			width = 11 // as many digits as a spreadsheet shows
		}
		s.widths[i] = max(s.widths[i], width)
	}
	s.held = s.appendRow(s.held, cells)
	if s.rows >= batchRows || s.rows > 1 && len(s.held) >= batchBytes {
		buf = s.release(buf)
	}
	return buf, nil
}

func utf16Length(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// release appends the columns' widths and the rows that were held for them.
func (s *sheet) release(buf []byte) []byte {
	buf = append(buf, "<cols>"...)
	for i, width := range s.widths {
		buf = fmt.Appendf(buf, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(max(width+2, 10), 80))
	}
	buf = append(append(buf, "</cols><sheetData>"...), s.held...)
	s.widths, s.held = nil, nil
	return buf
}

func (s *sheet) end(buf []byte, _ []string) []byte {
	if s.widths != nil {
		buf = s.release(buf)
	}
	return append(buf, "</sheetData></worksheet>"...)
}

func (s *sheet) appendRow(buf []byte, cells []Cell) []byte {
	var digits [8]byte
	number := strconv.AppendInt(digits[:0], int64(s.rows), 10)
	buf = append(append(append(buf, `<row r="`...), number...), `">`...)
	for i := range cells {
		c := &cells[i]
		if c.typ == missing {
			continue
		}
		buf = appendColumnLetters(append(buf, `<c r="`...), i)
		buf = append(append(append(buf, number...), '"'), s.style(i)...)
		if c.typ == textCell {
			buf = append(appendRichText(append(buf, ` t="inlineStr"><is>`...), c), "</is></c>"...)
		} else {
			buf = append(c.appendNumber(append(buf, "><v>"...)), "</v></c>"...)
		}
	}
	return append(buf, "</row>"...)
}

func (s *sheet) style(column int) string {
	switch kind := s.columns[column].Kind; {
	case s.rows == 1 && (kind.numeric() || kind == BeforeColumn):
		return rightHeaderStyle
	case s.rows == 1:
		return headerStyle
	case kind == BeforeColumn:
		return beforeStyle
	}
	return ""
}

// appendColumnLetters appends A for column 0, Z for 25 and AA for 26.
func appendColumnLetters(buf []byte, column int) []byte {
	if column >= 26 {
		buf = appendColumnLetters(buf, column/26-1)
	}
	return append(buf, 'A'+byte(column%26))
}

// appendRichText appends the cell's text, with its highlights in bold.
func appendRichText(buf []byte, c *Cell) []byte {
	if len(c.marks) == 0 {
		return appendSheetText(buf, c.text)
	}
	for piece, marked := range c.pieces() {
		buf = append(buf, "<r>"...)
		if marked {
			buf = append(buf, `<rPr><b/><sz val="11"/><rFont val="Calibri"/></rPr>`...)
		}
		buf = append(appendSheetText(buf, piece), "</r>"...)
	}
	return buf
}

func appendSheetText(buf []byte, s string) []byte {
	buf = append(buf, `<t xml:space="preserve">`...)
	for i, r := range s {
		switch {
		case r == '<':
			buf = append(buf, "&lt;"...)
		case r == '>':
			buf = append(buf, "&gt;"...)
		case r == '&':
			buf = append(buf, "&amp;"...)
		case r == '\t' || r == '\n' || r == '\r':
			buf = append(buf, byte(r))
		case r == '_' && sheetEscape(s[i:]):
			buf = append(buf, "_x005F_"...)
		default:
			buf = utf8.AppendRune(buf, inline(r))
		}
	}
	return append(buf, "</t>"...)
}

// sheetEscape reports whether s starts like _x0041_, which a sheet reads as A.
func sheetEscape(s string) bool {
	return len(s) >= 7 && s[1] == 'x' && s[6] == '_' && strings.Trim(s[2:6], hexDigits+"abcdef") == ""
}
