package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// TextEnd follows each text in a list of them. It is a byte that UTF-8 never uses.
const TextEnd = 0xff

// A Frame gathers a table column by column, for the [Columnar] format. Unlike a
// [Writer] it holds all the rows, since a column's type depends on all its cells.
// Texts are kept exactly.
type Frame struct {
	columns []Column
	cells   []frameCells
}

// frameCells are the cells of one column.
type frameCells struct {
	types  []cellType
	values []byte // eight bytes for each cell: a number's bits, or a text's code
	has    [floatCell + 1]bool

	codes    map[string]uint64
	texts    []byte // each distinct one, in the order of their codes
	last     string
	lastCode uint64
}

// A Series is one column of a Frame. Numbers are little-endian.
type Series struct {
	Name string `json:"name"`
	// Type is "int", "float" or "text".
	Type string `json:"type"`
	// Kind and Field are those of the [Column].
	Kind  string `json:"kind"`
	Field string `json:"field,omitempty"`
	// Values has eight bytes for each row: an int64, a float64 that is NaN if it
	// is missing, or a text's index in Extra, which is -1 if it is missing.
	Values []byte `json:"-"`
	// Extra has the distinct texts, each followed by [TextEnd]. If some ints are
	// missing, it has a byte for each row, which is 1 for those.
	Extra []byte `json:"-"`
}

// Labels returns a column of texts that are known to be distinct, which is quicker than a Frame would.
func Labels(column Column, texts []string) Series {
	s := Series{Name: column.Name, Type: "text", Kind: column.Kind.String(), Values: make([]byte, 0, 8*len(texts))}
	for i, text := range texts {
		s.Values = binary.LittleEndian.AppendUint64(s.Values, uint64(i))
		s.Extra = appendText(s.Extra, text)
	}
	return s
}

// NewFrame starts a frame with no rows.
func NewFrame(columns []Column) *Frame {
	return &Frame{columns: columns, cells: make([]frameCells, len(columns))}
}

// Row adds one cell to each column. It keeps none of their memory.
func (f *Frame) Row(cells ...Cell) error {
	if len(cells) != len(f.cells) {
		return fmt.Errorf("table has %d columns, but a row has %d cells", len(f.cells), len(cells))
	}
	for i := range cells {
		f.cells[i].add(&cells[i])
	}
	return nil
}

func (c *frameCells) add(cell *Cell) {
	bits := cell.bits
	if cell.typ == textCell {
		bits = c.code(cell.text)
	}
	c.has[cell.typ] = true
	c.types = append(c.types, cell.typ)
	c.values = binary.LittleEndian.AppendUint64(c.values, bits)
}

// code returns a text's number among the distinct ones.
func (c *frameCells) code(text string) uint64 {
	if c.codes == nil {
		c.codes = map[string]uint64{}
	} else if text == c.last { // a document's rows come together
		return c.lastCode
	}
	code, ok := c.codes[text]
	if !ok {
		code = uint64(len(c.codes))
		text = strings.Clone(text)
		c.codes[text] = code
		c.texts = appendText(c.texts, text)
		c.last, c.lastCode = text, code
	}
	return code
}

func appendText(list []byte, text string) []byte {
	return append(append(list, strings.ToValidUTF8(text, "\uFFFD")...), TextEnd)
}

// Series ends the frame, and returns its columns. Each has the narrowest type
// that holds all its cells, so a field with the values 12 and 007 is text.
func (f *Frame) Series() []Series {
	series := make([]Series, len(f.columns))
	for i, name := range distinctNames(f.columns) {
		column, c := f.columns[i], &f.cells[i]
		s := Series{Name: name, Kind: column.Kind.String(), Field: column.Field, Values: c.values}
		hasNumbers := c.has[intCell] || c.has[floatCell]
		switch {
		case c.has[textCell] || !hasNumbers && !column.Kind.numeric():
			s.Type, s.Extra = "text", c.makeTexts()
		case c.has[floatCell] || column.Kind == FloatColumn:
			s.Type = "float"
			c.makeFloats()
		default:
			s.Type, s.Extra = "int", c.missing()
		}
		series[i] = s
	}
	return series
}

func (c *frameCells) cell(row int) Cell {
	return Cell{typ: c.types[row], bits: binary.LittleEndian.Uint64(c.values[8*row:])}
}

func (c *frameCells) set(row int, bits uint64) { binary.LittleEndian.PutUint64(c.values[8*row:], bits) }

// makeTexts gives every cell a code, and returns the texts.
func (c *frameCells) makeTexts() []byte {
	for row, typ := range c.types {
		if typ == missing {
			c.set(row, math.MaxUint64)
		} else if typ != textCell {
			number := c.cell(row)
			c.set(row, c.code(string(number.appendNumber(nil))))
		}
	}
	return c.texts
}

func (c *frameCells) makeFloats() {
	for row, typ := range c.types {
		switch typ {
		case missing:
			c.set(row, math.Float64bits(math.NaN()))
		case intCell:
			number := c.cell(row)
			c.set(row, math.Float64bits(number.value()))
		}
	}
}

// missing returns a 1 for each missing cell and a 0 for each other, or nil if none is missing.
func (c *frameCells) missing() []byte {
	if !c.has[missing] {
		return nil
	}
	mask := make([]byte, len(c.types))
	for row, typ := range c.types {
		if typ == missing {
			mask[row] = 1
		}
	}
	return mask
}
