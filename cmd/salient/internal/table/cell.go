package table

import (
	"iter"
	"math"
	"strconv"
	"unicode/utf8"
)

// A Cell is a text or a number. The zero Cell is a missing value: blank in a
// table and null in JSON. Files record a cell by its own type, whatever its
// column's kind, so a column of fields may mix the two.
type Cell struct {
	text  string
	marks []Span
	bits  uint64
	typ   cellType
}

type cellType uint8

const (
	missing cellType = iota
	textCell
	intCell
	floatCell
)

// A Span is the range of bytes text[Start:End].
type Span struct{ Start, End int }

// Text returns a cell that holds s.
func Text(s string) Cell { return Cell{typ: textCell, text: s} }

// Marked returns a cell that holds s with highlights, which are in order of
// their starts. They show in the readable table, in JSON and in xlsx.
func Marked(s string, marks []Span) Cell { return Cell{typ: textCell, text: s, marks: marks} }

// Int returns a cell that holds n.
func Int[T ~int | ~int32 | ~int64 | ~uint32](n T) Cell {
	return Cell{typ: intCell, bits: uint64(n)}
}

// Float returns a cell that holds x, or a missing value if x is not finite.
func Float(x float64) Cell {
	if !(math.Abs(x) <= math.MaxFloat64) {
		return Cell{}
	}
	return Cell{typ: floatCell, bits: math.Float64bits(x + 0)} // -0 + 0 is 0
}

// value returns the cell's number, or 0 if it has none.
func (c *Cell) value() float64 {
	if c.typ == intCell {
		return float64(int64(c.bits))
	}
	return math.Float64frombits(c.bits)
}

// appendNumber appends the cell's number, if it has one, in the fewest digits
// that read back as the same value.
func (c *Cell) appendNumber(buf []byte) []byte {
	switch c.typ {
	case intCell:
		switch n := c.bits; { // most ranks and counts are small, and strconv copies twice
		case n < 10:
			return append(buf, '0'+byte(n))
		case n < 100:
			return append(buf, '0'+byte(n/10), '0'+byte(n%10))
		case n < 1000:
			return append(buf, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
		}
		return strconv.AppendInt(buf, int64(c.bits), 10)
	case floatCell:
		return appendFloat(buf, math.Float64frombits(c.bits))
	}
	return buf
}

func appendFloat(buf []byte, x float64) []byte {
	format := byte('f')
	if size := math.Abs(x); size != 0 && size < 1e-6 || size >= 1e21 {
		format = 'e'
	}
	return strconv.AppendFloat(buf, x, format, -1, 64)
}

// pieces yields the whole text in pieces that are plain and highlighted by
// turns, starting and ending with a plain one, which may be empty. Marks that
// overlap, leave the text or split a character are trimmed.
func (c *Cell) pieces() iter.Seq2[string, bool] {
	return func(yield func(piece string, marked bool) bool) {
		done := 0
		for _, m := range c.marks {
			start, end := c.boundary(m.Start, done), c.boundary(m.End, done)
			if start >= end {
				continue
			}
			if !yield(c.text[done:start], false) || !yield(c.text[start:end], true) {
				return
			}
			done = end
		}
		yield(c.text[done:], false)
	}
}

// boundary returns the first place between characters at or after i and least.
func (c *Cell) boundary(i, least int) int {
	i = min(max(i, least), len(c.text))
	for i < len(c.text) && !utf8.RuneStart(c.text[i]) {
		i++
	}
	return i
}
