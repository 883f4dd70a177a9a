package format1

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/store"
)

// Documents yields every document in order. None points into the file.
func (ix *Index) Documents() iter.Seq[*corpus.Document] {
	return func(yield func(*corpus.Document) bool) {
		for _, blob := range ix.segments {
			var s segment
			blob.Load(s.bind)
			for doc := range len(s.starts) - 1 {
				if !yield(s.next(doc)) {
					return
				}
			}
		}
	}
}

// A segment reads the text layer of one blob from start to end.
type segment struct {
	names, values     list
	columns           []column
	ids               []byte // those still to read
	id                []byte // the last one read
	starts            []uint32
	forms, separators list
	irregular         []uint64
	breaks            stream[uint8]
	words             stream[uint16]
}

func (s *segment) bind(l *store.Layout) {
	const termsAndPostings = 14 // the arrays that come before the text
	for range termsAndPostings {
		store.Bind(l, new(store.Array[byte]))
	}
	s.names = readList(l)
	columns := readList(l)
	for i := range len(columns.starts) - 1 {
		s.columns = append(s.columns, column{runs: columns.at(i)})
	}
	s.values = readList(l)
	s.ids = readList(l).bytes
	s.starts = array[uint32](l)
	s.forms = readList(l)
	s.separators = readList(l)
	array[uint32](l) // ranks, which serve only to seek
	s.irregular = array[uint64](l)
	s.breaks = readStream[uint8](l)
	s.words = readStream[uint16](l)
}

// next reads a document. Call it for each in turn.
func (s *segment) next(doc int) *corpus.Document {
	d := &corpus.Document{ID: s.nextID()}
	d.Place.Line = s.columns[0].next()
	d.Place.Offset = s.columns[1].next()
	d.Place.Page = s.columns[2].next()
	d.Place.Row = s.columns[3].next() != 0
	d.Fields = s.nextFields()
	s.readText(d, int(s.starts[doc]), int(s.starts[doc+1]))
	return d
}

func (s *segment) nextID() string {
	shared := take(&s.ids, binary.Uvarint)
	rest := take(&s.ids, binary.Uvarint)
	s.id = append(s.id[:shared], s.ids[:rest]...)
	s.ids = s.ids[rest:]
	return string(s.id)
}

func (s *segment) nextFields() (fields []corpus.Field) {
	const orderColumn, firstField = 4, 5
	add := func(i int) {
		code := s.columns[firstField+i].value
		if code != 0 {
			fields = append(fields, corpus.Field{Name: string(s.names.at(i)), Value: string(s.values.at(code))})
		}
	}
	for i := firstField; i < len(s.columns); i++ {
		s.columns[i].next()
	}
	order := s.values.at(s.columns[orderColumn].next())
	if len(order) == 0 {
		for i := range len(s.columns) - firstField {
			add(i)
		}
	}
	for ; len(order) > 0; order = order[4:] {
		add(int(binary.LittleEndian.Uint32(order)))
	}
	return fields
}

// readText restores the title and text from the words at start up to end.
func (s *segment) readText(d *corpus.Document, start, end int) {
	const bodyMark, titleMark, headingMark = 0, 1, 2
	var text strings.Builder
	text.Grow(6 * (end - start))
	first, body := 0, 0
	for position := start; position < end; position++ {
		form := s.words.next()
		if position == start {
			first = form
		}
		if form == bodyMark {
			body = text.Len()
		}
		separator := 0
		if s.irregular[position/64]>>(position%64)&1 != 0 {
			separator = s.breaks.next()
		}
		text.Write(s.forms.at(form))
		text.Write(s.separators.at(separator))
	}
	d.Text = text.String()
	switch first {
	case titleMark:
		d.Title, d.Text = d.Text[:body], d.Text[body:]
	case headingMark:
		d.Title, d.Heading = strings.TrimSpace(d.Text[:body]), body
	}
}

// A list is strings, end to end.
type list struct {
	starts []uint32
	bytes  []byte
}

func readList(l *store.Layout) list { return list{array[uint32](l), array[byte](l)} }

func (l list) at(i int) []byte { return l.bytes[l.starts[i]:l.starts[i+1]] }

// A stream reads a patched array in order.
type stream[T uint8 | uint16] struct {
	wide  []uint32 // the numbers that do not fit in a T
	codes []T
}

func readStream[T uint8 | uint16](l *store.Layout) stream[T] {
	array[uint32](l) // where the wide numbers are, which serves only to seek
	return stream[T]{array[uint32](l), array[T](l)}
}

func (s *stream[T]) next() int {
	code := s.codes[0]
	s.codes = s.codes[1:]
	if code != ^T(0) {
		return int(code)
	}
	wide := s.wide[0]
	s.wide = s.wide[1:]
	return int(wide)
}

// A column reads a number for each document, from runs of equal steps.
type column struct {
	runs              []byte
	value, step, left int
}

func (c *column) next() int {
	if c.left == 0 {
		if len(c.runs) == 0 { // the zeros at the end are left out
			c.value = 0
			return 0
		}
		c.step = int(take(&c.runs, binary.Varint))
		c.left = int(take(&c.runs, binary.Uvarint))
	}
	c.left--
	c.value += c.step
	return c.value
}

// take reads a varint from the front of data.
func take[T any](data *[]byte, read func([]byte) (T, int)) T {
	value, n := read(*data)
	if n <= 0 {
		store.Damaged("a number is cut short")
	}
	*data = (*data)[n:]
	return value
}
