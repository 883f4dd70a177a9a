package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON opens UTF-8 text that holds objects, one after another or in an array.
// The keys of inner objects become columns such as "user.name", a list of
// plain values is joined with ", ", and any other list stays JSON.
//
// It does not use jsontext, which refuses the NaN that Python writes for a
// missing number, and takes three times as long (138 ms against 47 for 83 MB),
// which would add about a tenth to the cost of indexing JSON Lines.
func JSON(r io.Reader) (*Table, error) {
	t := new(Table)
	p := &jsonParser{window: window{r: r}, table: t, line: 1, columns: map[string]int{}}
	t.read = func(row *Row) error { return p.parse(row, p.row) }
	return t, t.sample()
}

const (
	maxDepth = 100
	maxKey   = 4096
)

var errEndsEarly = errors.New("the JSON ends too early; check that the file is complete")

type jsonParser struct {
	window
	table   *Table
	columns map[string]int
	seen    []int // for each column, the last attempt that stored a value in it
	attempt int   // counts the calls of row
	column  int   // of the last value stored

	line, number int
	inArray      bool

	// The state of one attempt to parse a row.
	i, breaks int    // the position in data, and the line ends before it
	path      []byte // the keys that lead to the value, such as user.name
	scratch   []byte // the strings that had escapes
}

func (p *jsonParser) row(row *Row) error {
	p.i, p.breaks, p.path, p.scratch = 0, 0, p.path[:0], p.scratch[:0]
	p.attempt++
	p.column = -1
	c := p.peek()
	row.Line = p.line + p.breaks
	var err error
	switch {
	case p.i == len(p.data) && !p.eof:
		err = errShort
	case p.i == len(p.data) && !p.inArray:
		return io.EOF
	case c == '{':
		// A line's number is its row's, but the elements of an array are counted.
		row.Number = p.number + 1
		if !p.inArray {
			row.Number = max(row.Number, row.Line)
		}
		err = p.object(row, 0)
		if err == nil {
			p.number = row.Number
		}
	case c == '[' && !p.inArray:
		p.inArray, p.table.Listed = true, true
		p.i++
	case c == ']' && p.inArray:
		p.inArray = false
		p.i++
	case c == ',':
		p.i++
	default:
		err = p.expected(`an object such as {"text": "..."}`)
	}
	if errors.Is(err, errShort) && p.eof {
		return fmt.Errorf("line %d: %w", row.Line, errEndsEarly)
	}
	if err == nil {
		p.data = p.data[p.i:]
		p.line += p.breaks
	}
	return err
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.i < len(p.data); p.i++ {
		switch c := p.data[p.i]; c {
		case ' ', '\t':
		case '\n':
			p.breaks++
		case '\r':
			if !bytes.HasPrefix(p.data[p.i+1:], []byte("\n")) {
				p.breaks++
			}
		default:
			return c
		}
	}
	return 0
}

func (p *jsonParser) expected(what string) error {
	if p.i >= len(p.data) {
		return errShort
	}
	found, _ := utf8.DecodeRune(p.data[p.i:])
	return fmt.Errorf("line %d: found %q where JSON needs %s; correct that line", p.line+p.breaks, found, what)
}

// next steps over the opening bracket or comma before an item, or else over
// the closing bracket, and reports whether there is an item.
func (p *jsonParser) next(first bool, closing byte, depth int) (bool, error) {
	if depth > maxDepth {
		return false, fmt.Errorf("line %d: over the limit of %d levels of nesting; flatten the data",
			p.line+p.breaks, maxDepth)
	}
	if first || p.peek() == ',' {
		p.i++
	} else if p.peek() != closing {
		return false, p.expected("a comma or " + string(closing))
	}
	if p.peek() == closing {
		p.i++
		return false, nil
	}
	return true, nil
}

// object adds an object's values to row, or only passes them if row is nil.
func (p *jsonParser) object(row *Row, depth int) error {
	prefix := len(p.path)
	for first := true; ; first = false {
		p.path = p.path[:prefix]
		if more, err := p.next(first, '}', depth); !more {
			return err
		}
		key, err := p.key()
		if err != nil {
			return err
		}
		p.path = append(p.path, key...)
		if p.peek() == '{' {
			p.path = append(p.path, '.')
			err = p.object(row, depth+1)
		} else {
			var value []byte
			value, err = p.value(depth)
			if err == nil && row != nil {
				err = p.store(row, value)
			}
		}
		if err != nil {
			return err
		}
	}
}

// key reads a key and its colon.
func (p *jsonParser) key() ([]byte, error) {
	if p.peek() != '"' {
		return nil, p.expected("a key in double quotes")
	}
	key, err := p.text()
	if err != nil {
		return nil, err
	}
	if p.peek() != ':' {
		return nil, p.expected("a colon")
	}
	p.i++
	return key, nil
}

// store puts a value in the column named by path.
func (p *jsonParser) store(row *Row, value []byte) error {
	// Keys mostly come in the same order in every row, which saves looking them up.
	p.column++
	if p.column >= len(p.table.Columns) || p.table.Columns[p.column] != string(p.path) {
		if err := p.findColumn(); err != nil {
			return err
		}
	}
	if p.seen[p.column] == p.attempt {
		return fmt.Errorf("line %d: the key %q comes twice in one object; remove or rename one", p.line+p.breaks, p.path)
	}
	p.seen[p.column] = p.attempt
	row.add(p.column, value)
	return nil
}

// findColumn sets column to the one named by path, which it adds if it is new.
func (p *jsonParser) findColumn() error {
	if column, ok := p.columns[string(p.path)]; ok {
		p.column = column
		return nil
	}
	p.column = len(p.table.Columns)
	if p.column == MaxColumns {
		return errTooWide
	}
	if len(p.path) > maxKey {
		return fmt.Errorf("line %d: over the limit of %d bytes for a key; store text as a value", p.line+p.breaks, maxKey)
	}
	name := string(p.path)
	p.table.Columns = append(p.table.Columns, name)
	p.seen = append(p.seen, 0)
	p.columns[name] = p.column
	return nil
}

// value reads anything but an object.
func (p *jsonParser) value(depth int) ([]byte, error) {
	switch p.peek() {
	case '"':
		return p.text()
	case '[':
		return p.list(depth + 1)
	}
	end := p.i
	for end < len(p.data) && strings.IndexByte(",}] \t\r\n\"{[:", p.data[end]) < 0 {
		end++
	}
	if end == len(p.data) && (!p.eof || end == p.i) {
		return nil, errShort
	}
	word := p.data[p.i:end]
	switch string(word) {
	case "null", "NaN": // Python writes a missing number as NaN
		word = nil
	case "true", "false", "Infinity", "-Infinity":
	default:
		if len(word) == 0 || len(bytes.TrimLeft(word, "0123456789+-.eE")) > 0 {
			return nil, p.expected("a value")
		}
	}
	p.i = end
	return word, nil
}

func (p *jsonParser) list(depth int) ([]byte, error) {
	start, plain := p.i, true
	var joined []byte
	for first := true; ; first = false {
		more, err := p.next(first, ']', depth)
		if !more {
			if !plain {
				joined = p.data[start:p.i]
			}
			return joined, err
		}
		var item []byte
		c := p.peek()
		plain = plain && c != '{' && c != '['
		if c == '{' {
			err = p.object(nil, depth+1)
		} else {
			item, err = p.value(depth)
		}
		if err != nil {
			return nil, err
		}
		if plain && len(item) > 0 {
			if len(joined) > 0 {
				joined = append(joined, ", "...)
			}
			joined = append(joined, item...)
		}
	}
}

// text reads a string. One with no escapes is a slice of the window.
func (p *jsonParser) text() ([]byte, error) {
	data, start, quote := p.data, len(p.scratch), 0
	p.i++
	for {
		if quote < p.i {
			n := bytes.IndexByte(data[p.i:], '"')
			if n < 0 {
				return nil, errShort
			}
			quote = p.i + n
		}
		run := data[p.i:quote]
		n := bytes.IndexByte(run, '\\')
		if n < 0 {
			p.i = quote + 1
			if len(p.scratch) == start {
				return run, nil
			}
			p.scratch = append(p.scratch, run...)
			return p.scratch[start:], nil
		}
		p.scratch = append(p.scratch, run[:n]...)
		p.i += n + 1
		switch c := data[p.i]; c {
		case '"', '\\', '/':
			p.scratch = append(p.scratch, c)
		case 'n':
			p.scratch = append(p.scratch, '\n')
		case 'r', 't', 'b', 'f':
			p.scratch = append(p.scratch, "\r\t\b\f"[strings.IndexByte("rtbf", c)])
		default:
			r := codeUnit(data[p.i-1 : quote])
			if r < 0 {
				return nil, p.expected(`an escape such as \n, \\ or \u00e9`)
			}
			p.i += 4
			if utf16.IsSurrogate(r) {
				r = utf16.DecodeRune(r, codeUnit(data[p.i+1:quote]))
				if r != utf8.RuneError {
					p.i += 6
				}
			}
			p.scratch = utf8.AppendRune(p.scratch, r)
		}
		p.i++
	}
}

// codeUnit reads the \uXXXX at the start of b, or returns -1.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	n, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(n)
}
