package segment

import (
	"encoding/binary"

	"github.com/salient-search/salient/corpus"
)

// A metadataBuilder collects Metadata.
type metadataBuilder struct {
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

func (b *metadataBuilder) reset() {
	*b = metadataBuilder{names: b.names, values: b.values, columns: make([]runs, firstField)}
	b.names.reset()
	b.values.reset()
	b.values.intern("")
}

func (b *metadataBuilder) add(d *corpus.Document) {
	b.addID(d.ID)
	b.columns[lineColumn].set(b.docs, d.Place.Line)
	b.columns[offsetColumn].set(b.docs, d.Place.Offset)
	b.columns[pageColumn].set(b.docs, d.Place.Page)
	if d.Place.Row {
		b.columns[rowColumn].set(b.docs, 1)
	}
	if d.Cues != "" {
		b.columns[cuesColumn].set(b.docs, int(b.values.intern(d.Cues)))
	}
	b.addFields(d.Fields)
	b.docs++
}

func (b *metadataBuilder) addFields(fields []corpus.Field) {
	order := b.order[:0]
	for i, f := range fields {
		if i == len(b.recent) {
			b.recent = append(b.recent, recentField{})
		}
		if f.Value == "" {
			continue
		}
		r := &b.recent[i]
		if r.column == 0 || r.Name != f.Name {
			r.column = firstField + int(b.names.intern(f.Name))
			if r.column == len(b.columns) {
				b.columns = append(b.columns, runs{})
			}
		}
		if r.Value != f.Value {
			r.code = int(b.values.intern(f.Value))
		}
		r.Field = f
		column := &b.columns[r.column]
		if column.len > b.docs { // of two fields with one name, the first counts
			continue
		}
		column.set(b.docs, r.code)
		order = binary.LittleEndian.AppendUint32(order, uint32(r.column-firstField))
	}
	b.order = order
	b.columns[orderColumn].set(b.docs, int(b.values.intern(view(order))))
}

func (b *metadataBuilder) addID(id string) {
	if b.docs%idStep == 0 && b.docs > 0 {
		b.ids.end()
		b.lastID = ""
	}
	shared := 0
	for shared < min(len(id), len(b.lastID)) && id[shared] == b.lastID[shared] {
		shared++
	}
	b.ids.bytes = binary.AppendUvarint(b.ids.bytes, uint64(shared))
	b.ids.bytes = binary.AppendUvarint(b.ids.bytes, uint64(len(id)-shared))
	b.ids.bytes = append(b.ids.bytes, id[shared:]...)
	b.lastID = id
}

func (b *metadataBuilder) finish(m *Metadata) {
	b.ids.end()
	var columns stringList
	for i := range b.columns {
		columns.add(view(b.columns[i].flush()))
	}
	m.ids = b.ids.done()
	m.names = b.names.done()
	m.values = b.values.done()
	m.columns = columns.done()
}
