package table

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/wording"
)

// delimited encodes CSV and TSV.
type delimited struct {
	columns   []Column
	separator byte
}

func (d *delimited) begin(buf []byte) []byte {
	buf, _ = d.row(buf, names(d.columns)) // row never fails
	return buf
}

// names returns the header as a row.
func names(columns []Column) []Cell {
	cells := make([]Cell, len(columns))
	for i, c := range columns {
		cells[i] = Text(c.Name)
	}
	return cells
}

func (d *delimited) row(buf []byte, cells []Cell) ([]byte, error) {
	start := len(buf)
	for i := range cells {
		if i > 0 {
			buf = append(buf, d.separator)
		}
		switch c := &cells[i]; {
		case c.typ != textCell:
			buf = c.appendNumber(buf)
		case ordinary(c.text):
			buf = append(buf, c.text...)
		default:
			buf = d.appendText(buf, c.text)
		}
	}
	if len(buf) == start {
		buf = append(buf, `""`...) // readers skip an empty line
	}
	return append(buf, '\n'), nil
}

func (*delimited) end(buf []byte, _ []string) []byte { return buf }

// ordinary reports whether appendText is sure to leave s as it is.
func ordinary(s string) bool {
	const special uint64 = (1<<' ' - 1) | 1<<'"' | 1<<',' | 1<<';' // a bit for each byte
	for i := range len(s) {
		if b := s[i]; b > '~' || b <= ';' && special>>b&1 != 0 {
			return false
		}
	}
	return s == "" || s[0] > '@' || '0' <= s[0] && s[0] <= '9'
}

func (d *delimited) appendText(buf []byte, s string) []byte {
	tsv := d.separator == '\t'
	// Spreadsheets, pandas and R heed quotes in TSV too, where a lone one would
	// swallow the next rows. A spreadsheet may also split at every separator it
	// knows, which must not lay bare a formula.
	quoted := strings.Contains(s, `"`) ||
		strings.ContainsAny(s, ",;\t\r\n") && (!tsv || strings.Contains(s, "="))
	if quoted {
		buf = append(buf, '"')
	}
	if formula(s) {
		buf = append(buf, '\'')
	}
	for _, r := range s {
		switch {
		case r == '"':
			buf = append(buf, `""`...)
		case !tsv && (r == '\t' || r == '\r' || r == '\n'):
			buf = append(buf, byte(r))
		default:
			buf = utf8.AppendRune(buf, inline(r))
		}
	}
	if quoted {
		buf = append(buf, '"')
	}
	return buf
}

// inline is harmless for running text, where a tab or break is only a space.
func inline(r rune) rune {
	safe := harmless(r)
	if safe != r && unicode.IsSpace(r) {
		return ' '
	}
	return safe
}

// formula reports whether a spreadsheet might run s. A signed number, such as
// a field's "-5", is left to be a number.
func formula(s string) bool {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	if !wording.StartsFormula(s) {
		return false
	}
	signed := s[0] == '+' || s[0] == '-'
	return !signed || strings.TrimLeft(s[1:], "0123456789.") != ""
}
