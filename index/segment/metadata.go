package segment

import (
	"encoding/binary"
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/store"
)

// idStep is the ids in a group. Each id but a group's first is stored as the
// length that it shares with the one before, and the rest.
const idStep = 32

// The first columns say where documents lie in their files, and which fields they
// have. The rest are those fields.
const (
	lineColumn = iota
	offsetColumn
	pageColumn
	rowColumn
	cuesColumn  // the value that holds a document's Cues
	orderColumn // the value that lists a document's fields, in order
	firstField
)

// Metadata is all that is known of documents besides their text.
type Metadata struct {
	ids     Strings // a string for each group
	names   Strings // of the fields
	values  Strings // of all fields; the first is ""
	columns Strings // a number for each document, as runs of equal steps

	decoded sync.Map // column number to *numbers

	numberOf atomic.Pointer[map[string]int] // each of names, once a column has been asked for
}

func (m *Metadata) bind(layout *store.Layout) {
	m.names.bind(layout)
	m.columns.bind(layout)
	m.values.bind(layout)
	m.ids.bind(layout)
}

// IDs yields the documents from first on, each with its id in a buffer that
// the next one overwrites.
func (m *Metadata) IDs(first int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		id := make([]byte, 0, 64)
		for group := first / idStep; group < m.ids.Len(); group++ {
			data := m.ids.bytesAt(group)
			for doc := group * idStep; len(data) > 0; doc++ {
				shared, a := binary.Uvarint(data)
				rest, b := binary.Uvarint(data[a:])
				if a <= 0 || b <= 0 {
					store.Damaged("an id is cut short")
				}
				data = data[a+b:]
				id = append(id[:shared], data[:rest]...)
				data = data[rest:]
				if doc >= first && !yield(doc, id) {
					return
				}
			}
		}
	}
}

// ID returns a document's id.
func (m *Metadata) ID(doc int) string {
	for _, id := range m.IDs(doc) {
		return string(id)
	}
	return ""
}

// FieldNames returns the names of the fields that any document has.
func (m *Metadata) FieldNames() []string {
	names := make([]string, m.names.Len())
	for i := range names {
		names[i] = strings.Clone(m.names.At(i))
	}
	return names
}

// Column returns the named field, which is empty where a document lacks it.
func (m *Metadata) Column(name string) Column {
	if m.numberOf.Load() == nil {
		numberOf := make(map[string]int, m.names.Len())
		for i := range m.names.Len() {
			numberOf[m.names.At(i)] = i
		}
		m.numberOf.Store(&numberOf)
	}
	i, ok := (*m.numberOf.Load())[name]
	if !ok {
		return Column{new(numbers), &m.values}
	}
	return Column{m.column(firstField + i), &m.values}
}

// Fields returns a copy of a document's fields.
func (m *Metadata) Fields(doc int) []corpus.Field {
	var fields []corpus.Field
	for order := m.values.bytesAt(m.number(orderColumn, doc)); len(order) > 0; order = order[4:] {
		i := int(binary.LittleEndian.Uint32(order))
		name, value := m.names.At(i), m.values.At(m.number(firstField+i, doc))
		fields = append(fields, corpus.Field{Name: strings.Clone(name), Value: strings.Clone(value)})
	}
	return fields
}

// Cues returns a copy of a document's Cues.
func (m *Metadata) Cues(doc int) string {
	return strings.Clone(m.values.At(m.number(cuesColumn, doc)))
}

// Place returns where a document starts in its file.
func (m *Metadata) Place(doc int) corpus.Place {
	at := func(column int) int { return m.number(column, doc) }
	return corpus.Place{Line: at(lineColumn), Offset: at(offsetColumn), Page: at(pageColumn), Row: at(rowColumn) != 0}
}

// number returns one number of a column. A column of few runs is not decoded.
func (m *Metadata) number(column, doc int) (number int) {
	data := m.columns.bytesAt(column)
	if len(data) > 64 {
		return m.column(column).at(doc)
	}
	for step, repeat := range eachRun(data) {
		if doc < repeat {
			return number + step*(doc+1)
		}
		number += step * repeat
		doc -= repeat
	}
	return 0
}

func (m *Metadata) column(i int) *numbers {
	if known, ok := m.decoded.Load(i); ok {
		return known.(*numbers)
	}
	decoded := decodeRuns(m.columns.bytesAt(i), m.ids.Len()*idStep)
	m.decoded.Store(i, decoded)
	return decoded
}
