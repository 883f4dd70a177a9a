package table

import (
	"bytes"
	"fmt"
	"io"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// CSV opens UTF-8 text separated by commas, semicolons, tabs or bars,
// preferring sep. The wanted names help to find the header.
//
// It does not use encoding/csv, which either refuses a stray quote or lets it
// swallow the rows that follow.
func CSV(r io.Reader, sep byte, wanted []string) (*Table, error) {
	t, err := openCSV(r, sep, wanted)
	if err != nil {
		return nil, err
	}
	return t, t.header(wanted)
}

// openCSV finds the separator, and leaves the header among the rows.
func openCSV(r io.Reader, sep byte, wanted []string) (*Table, error) {
	t := &Table{closed: true}
	p := &csvParser{window: window{r: r}, table: t, line: 1}
	if err := p.more(1); err != nil {
		return nil, err
	}
	if !p.declared() {
		p.sep = p.separator(sep, wanted)
	}
	t.read = func(row *Row) error { return p.parse(row, p.row) }
	return t, nil
}

// oneColumn is the separator of a table that has none.
const oneColumn = '\n'

type csvParser struct {
	window
	table        *Table // for notes; nil while separators are tried
	sep          byte
	line, number int
	scratch      []byte // the current row's cells that had doubled quotes

	width   int  // of the widest row so far
	quoting bool // a cell has shown that the file's writer quotes cells
	noted   bool // that a pair of quotes was read as text
}

// declared consumes Excel's first line "sep=;", if there is one.
func (p *csvParser) declared() bool {
	end := bytes.IndexAny(p.data, "\r\n")
	line := bytes.Trim(p.data[:max(end, 0)], `"`)
	if len(line) < 5 || !bytes.EqualFold(line[:4], []byte("sep=")) || len(bytes.Trim(line[5:], " ,;")) > 0 {
		return false
	}
	p.sep = line[4]
	p.data = p.data[afterBreak(p.data, end):]
	p.line++
	return true
}

// separator returns the one that cuts the most of the first rows to one width.
func (p *csvParser) separator(preferred byte, wanted []string) byte {
	best, bestScore := byte(oneColumn), 0
	for _, sep := range []byte{preferred, '\t', ';', ',', '|'} {
		if score := p.try(sep, wanted); score > bestScore {
			best, bestScore = sep, score
		}
	}
	if bestScore == 0 && !p.eof && decode.Breaks(p.data) < 4 {
		return preferred // the rows are too long to tell
	}
	return best
}

// try reads the first rows with a separator, and scores how much they look like
// a table. The best sign is rows as wide as a header with a wanted name, then
// rows as wide as the first, then a block of equal rows under a title.
func (p *csvParser) try(sep byte, wanted []string) (score int) {
	trial := csvParser{window: window{data: p.data, eof: p.eof}, sep: sep}
	var row Row
	rowsOfWidth := map[int]int{}
	rows, firstWidth, headerWidth := 0, 0, 0
	for ; rows < 100 && trial.row(&row) == nil; row.Cells = row.Cells[:0] {
		if len(row.Cells) == 0 {
			continue
		}
		rows++
		if rows == 1 {
			firstWidth = row.width
		}
		if headerWidth == 0 && rows <= maxTitleRows && row.names(wanted) {
			headerWidth = row.width
		}
		rowsOfWidth[row.width]++
	}
	for width, n := range rowsOfWidth {
		switch {
		case width == 1 || headerWidth == 1: // it separates nothing
		case width == headerWidth:
			score = max(score, 1000+n)
		case width == firstWidth:
			score = max(score, 2*n+1)
		case n >= 2 && 2*n >= rows && (rows-n <= 5 || 10*n >= 8*rows):
			score = max(score, 2*n)
		}
	}
	return score
}

// afterBreak returns the position after the line end at data[i].
func afterBreak(data []byte, i int) int {
	if bytes.HasPrefix(data[i:], []byte("\r\n")) {
		return i + 2
	}
	return min(i+1, len(data))
}

func (p *csvParser) row(row *Row) error {
	data := p.data
	row.Line, row.Number = p.line, p.number+1
	if p.eof && (len(data) == 0 || string(data) == "\x1A") { // DOS ends a file with Ctrl-Z
		return io.EOF
	}
	p.scratch = p.scratch[:0]
	line, i := p.line, 0
	for column := 0; ; column++ {
		if column == MaxColumns {
			return errTooWide
		}
		value, end, breaks, err := p.cell(i, line)
		if err != nil {
			return err
		}
		if end+1 >= len(data) && !p.eof {
			return errShort
		}
		row.add(column, value)
		line += breaks
		if end == len(data) || data[end] == '\n' || data[end] == '\r' {
			row.width = column + 1
			p.width = max(p.width, row.width)
			p.data = data[afterBreak(data, end):]
			p.line, p.number = line+1, row.Number
			return nil
		}
		i = end + 1
	}
}

// cell reads the cell at data[i], up to the separator or line end at data[end].
func (p *csvParser) cell(i, line int) (value []byte, end, breaks int, err error) {
	data := p.data
	for i < len(data) && data[i] == ' ' && p.sep != ' ' {
		i++
	}
	plainFrom := i
	if i < len(data) && data[i] == '"' {
		closing, doubled := closingQuote(data, i+1)
		if closing+1 >= len(data) && !p.eof {
			return nil, 0, 0, errShort
		}
		value = data[i+1 : closing]
		breaks = decode.Breaks(value)
		end = p.plainEnd(min(closing+1, len(data)))
		enclosed := closing < len(data) && len(bytes.TrimSpace(data[closing+1:end])) == 0
		if enclosed && p.sep == '\t' && !p.quoting {
			lineEnd := closing + bytes.IndexAny(data[closing:], "\r\n")
			if lineEnd < closing && !p.eof {
				return nil, 0, 0, errShort
			} else if lineEnd < closing {
				lineEnd = len(data)
			}
			enclosed = doubled || !p.hidesCells(value, data[:lineEnd], line)
			p.quoting = enclosed && (doubled || breaks > 0)
		}
		switch {
		case enclosed:
			if doubled {
				value = p.undouble(value)
			}
			return value, end, breaks, nil
		case p.sep == '\t': // most programs write tabs with no quoting, so the quote is text
		case breaks == 0 && closing < len(data): // as in: "Hi" he said
			plainFrom = closing
		default:
			return nil, 0, 0, fmt.Errorf(`line %d: a cell starts with a quote but does not end with one; `+
				`close it, and write a quote inside it as ""`, line)
		}
	}
	end = p.plainEnd(plainFrom)
	return bytes.TrimRight(data[i:end], " "), end, 0, nil
}

// hidesCells reports whether the quotes around a value are more likely two
// stray ones, in a file of tabs with no quoting. That is so if the value holds
// tabs, and the lines that it touches are already whole rows as they stand.
func (p *csvParser) hidesCells(value, lines []byte, line int) bool {
	if bytes.IndexByte(value, '\t') < 0 {
		return false
	}
	whole := false
	for text := range bytes.FieldsFuncSeq(lines, func(r rune) bool { return r == '\r' || r == '\n' }) {
		width := bytes.Count(text, []byte("\t")) + 1
		indented := text[0] == '\t' && width == 2 // a paragraph, and not a row
		if width == 1 || width > p.width || indented {
			return false
		}
		whole = whole || width == p.width // others may leave off blank cells at the end
	}
	if whole && p.table != nil && !p.noted {
		p.noted = true
		p.table.note("read the quote on line %d as text, since it would join cells that look separate", line)
	}
	return whole
}

func (p *csvParser) plainEnd(i int) int {
	sep := p.sep
	for n, c := range p.data[i:] {
		if c == sep || c <= '\r' && (c == '\n' || c == '\r') {
			return i + n
		}
	}
	return len(p.data)
}

// closingQuote finds the first quote from i that is not doubled, or len(data).
func closingQuote(data []byte, i int) (at int, doubled bool) {
	for {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 {
			return len(data), doubled
		}
		i += n
		if i+1 == len(data) || data[i+1] != '"' {
			return i, doubled
		}
		i, doubled = i+2, true
	}
}

func (p *csvParser) undouble(value []byte) []byte {
	start := len(p.scratch)
	for {
		n := bytes.IndexByte(value, '"')
		if n < 0 {
			p.scratch = append(p.scratch, value...)
			return p.scratch[start:]
		}
		p.scratch = append(p.scratch, value[:n+1]...)
		value = value[n+2:]
	}
}
