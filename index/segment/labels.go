package segment

import (
	"cmp"
	"encoding/binary"
	"iter"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// idStep is the ids in a group. Each id but a group's first is stored as the
// length that it shares with the one before, and the rest.
const idStep = 32

// The first columns say where documents lie in their files. The rest are fields.
const (
	lineColumn = iota
	offsetColumn
	pageColumn
	rowColumn
	orderColumn // the value that lists a document's fields, if they are not in the order of names
	firstField
)

// Metadata are all that is known of documents besides their text.
type Metadata struct {
	ids     Strings // a string for each group
	names   Strings // of the fields
	values  Strings // of all fields; the first is ""
	columns Strings // a number for each document, as runs of equal steps

	decoded sync.Map // column number to []int
}

func (l *Metadata) bind(layout *store.Layout) {
	l.names.bind(layout)
	l.columns.bind(layout)
	l.values.bind(layout)
	l.ids.bind(layout)
}

// IDs yields the documents from first on, each with its id in a buffer that
// the next one overwrites.
func (l *Metadata) IDs(first int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		id := make([]byte, 0, 64)
		for group := first / idStep; group < l.ids.Len(); group++ {
			data := l.ids.padded(group, 0)
			for doc := group * idStep; len(data) > 0; doc++ {
				shared, a := binary.Uvarint(data)
				rest, b := binary.Uvarint(data[a:])
				if a <= 0 || b <= 0 {
					store.Damaged("an id is cut short")
				}
				data = data[a+b:]
				id, data = append(id[:shared], data[:rest]...), data[rest:]
				if doc >= first && !yield(doc, id) {
					return
				}
			}
		}
	}
}

// ID returns a document's id.
func (l *Metadata) ID(doc int) string {
	for _, id := range l.IDs(doc) {
		return string(id)
	}
	return ""
}

// FieldNames returns the names of the fields that any document has.
func (l *Metadata) FieldNames() []string {
	names := make([]string, l.names.Len())
	for i := range names {
		names[i] = strings.Clone(l.names.At(i))
	}
	return names
}

// A Column is one field of every document.
type Column struct {
	codes  []int
	values *Strings
}

// Column returns the named field, which is empty where a document lacks it.
func (l *Metadata) Column(name string) Column {
	for i := range l.names.Len() {
		if l.names.At(i) == name {
			return Column{l.column(firstField + i), &l.values}
		}
	}
	return Column{values: &l.values}
}

// Code returns a number that documents share if they share a value, or 0 for
// none. It is below Codes.
func (c Column) Code(doc int) int { return numberAt(c.codes, doc) }

// Codes returns the number of codes.
func (c Column) Codes() int { return c.values.Len() }

// Value returns the value that a code stands for.
func (c Column) Value(code int) string { return c.values.At(code) }

// Fields returns a copy of a document's fields.
func (l *Metadata) Fields(doc int) []corpus.Field {
	var fields []corpus.Field
	order := l.values.padded(l.number(orderColumn, doc), 0)
	for i := range cmp.Or(len(order)/4, l.names.Len()) {
		if len(order) > 0 {
			i = int(binary.LittleEndian.Uint32(order[4*i:]))
		}
		if code := l.number(firstField+i, doc); code != 0 {
			fields = append(fields, corpus.Field{Name: strings.Clone(l.names.At(i)), Value: strings.Clone(l.values.At(code))})
		}
	}
	return fields
}

// Place returns where a document starts in its file.
func (l *Metadata) Place(doc int) corpus.Place {
	at := func(column int) int { return l.number(column, doc) }
	return corpus.Place{Line: at(lineColumn), Offset: at(offsetColumn), Page: at(pageColumn), Row: at(rowColumn) != 0}
}

// numberAt reads a column, which leaves out the zeros at its end.
func numberAt(column []int, doc int) int {
	if doc < len(column) {
		return column[doc]
	}
	return 0
}

// number returns one number of a column. A column of few runs is not decoded.
func (l *Metadata) number(column, doc int) (number int) {
	data := l.columns.padded(column, 0)
	if len(data) > 64 {
		return numberAt(l.column(column), doc)
	}
	for step, repeat := range eachRun(data) {
		if doc < repeat {
			return number + step*(doc+1)
		}
		number, doc = number+step*repeat, doc-repeat
	}
	return 0
}

func (l *Metadata) column(i int) []int {
	if numbers, ok := l.decoded.Load(i); ok {
		return numbers.([]int)
	}
	numbers := decodeRuns(l.columns.padded(i, 0), l.ids.Len()*idStep)
	l.decoded.Store(i, numbers)
	return numbers
}

// runs encodes a column as pairs of varints: a step, and how many numbers in a
// row take it. Line numbers, and values that never change or never repeat,
// come to a few bytes in all.
type runs struct {
	data            []byte
	len, last, step int
	repeat          int
}

// set gives the next document with a number other than 0 its number.
func (r *runs) set(doc, number int) {
	if number == 0 {
		return
	}
	if r.len < doc {
		r.add(0, 1)
		r.add(0, doc-r.len)
	}
	r.add(number, 1)
}

// add appends number, n times; n is above 1 only if number is the last.
func (r *runs) add(number, n int) {
	if number-r.last != r.step {
		r.flush()
	}
	r.step, r.last = number-r.last, number
	r.repeat, r.len = r.repeat+n, r.len+n
}

func (r *runs) flush() []byte {
	if r.repeat > 0 {
		r.data, r.repeat = binary.AppendUvarint(binary.AppendVarint(r.data, int64(r.step)), uint64(r.repeat)), 0
	}
	return r.data
}

func eachRun(data []byte) iter.Seq2[int, int] {
	return func(yield func(step, repeat int) bool) {
		for len(data) > 0 {
			step, a := binary.Varint(data)
			repeat, b := binary.Uvarint(data[max(a, 0):])
			if a <= 0 || b <= 0 || repeat > MaxDocs {
				store.Damaged("a column is cut short")
			}
			if data = data[a+b:]; !yield(int(step), int(repeat)) {
				return
			}
		}
	}
}

func decodeRuns(data []byte, most int) []int {
	numbers, last := make([]int, 0, min(most, 1024*len(data))), 0
	for step, repeat := range eachRun(data) {
		if repeat > most-len(numbers) {
			store.Damaged("a column is too long")
		}
		for range repeat {
			last += step
			numbers = append(numbers, last)
		}
	}
	return numbers
}

// A labeller collects Metadata.
type labeller struct {
	docs          int
	ids           stringList
	lastID        string
	names, values interner
	columns       []runs
	recent        []recentField // the last document's, which the next mostly repeats
	order         []byte
}

type recentField struct {
	corpus.Field
	column, code int
}

func (b *labeller) reset() {
	*b = labeller{names: b.names, values: b.values, columns: make([]runs, firstField)}
	b.names.reset()
	b.values.reset()
	b.values.intern("")
}

func (b *labeller) add(d *corpus.Document) {
	b.addID(d.ID)
	b.columns[lineColumn].set(b.docs, d.Place.Line)
	b.columns[offsetColumn].set(b.docs, d.Place.Offset)
	b.columns[pageColumn].set(b.docs, d.Place.Page)
	b.columns[rowColumn].set(b.docs, int(kernel.One(d.Place.Row)))
	order, last, sorted := b.order[:0], 0, true
	for i, f := range d.Fields {
		if i == len(b.recent) {
			b.recent = append(b.recent, recentField{})
		}
		if f.Value == "" {
			continue
		}
		r := &b.recent[i]
		if r.column == 0 || r.Name != f.Name {
			if r.column = firstField + int(b.names.intern(f.Name)); r.column == len(b.columns) {
				b.columns = append(b.columns, runs{})
			}
		}
		if r.Value != f.Value {
			r.code = int(b.values.intern(f.Value))
		}
		r.Field = f
		if column := &b.columns[r.column]; column.len <= b.docs { // of two with one name, the first counts
			column.set(b.docs, r.code)
			order = binary.LittleEndian.AppendUint32(order, uint32(r.column-firstField))
			last, sorted = r.column, sorted && r.column > last
		}
	}
	if b.order = order; !sorted {
		b.columns[orderColumn].set(b.docs, int(b.values.intern(view(order))))
	}
	b.docs++
}

func (b *labeller) addID(id string) {
	if b.docs%idStep == 0 && b.docs > 0 {
		b.ids.end()
		b.lastID = ""
	}
	shared := 0
	for shared < min(len(id), len(b.lastID)) && id[shared] == b.lastID[shared] {
		shared++
	}
	b.ids.bytes = binary.AppendUvarint(binary.AppendUvarint(b.ids.bytes, uint64(shared)), uint64(len(id)-shared))
	b.ids.bytes, b.lastID = append(b.ids.bytes, id[shared:]...), id
}

func (b *labeller) finish(l *Metadata) {
	b.ids.end()
	var columns stringList
	for i := range b.columns {
		columns.add(view(b.columns[i].flush()))
	}
	l.ids, l.names, l.values, l.columns = b.ids.done(), b.names.done(), b.values.done(), columns.done()
}
