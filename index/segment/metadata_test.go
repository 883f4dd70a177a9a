package segment

import (
	"slices"
	"testing"

	"github.com/salient-search/salient/store"
)

// decodes reports whether fn got through its bytes, which have no checksum here.
func decodes(fn func()) bool {
	return (*store.File)(nil).Guard(func() error { fn(); return nil }) == nil
}

func listOf(data []byte) Strings {
	var list stringList
	list.add(string(data))
	return list.done()
}

func allIDs(l *Metadata) (ids []string) {
	for _, id := range l.IDs(0) {
		ids = append(ids, string(id))
	}
	return ids
}

// FuzzIDs holds that whatever decodes can be encoded and decoded again.
func FuzzIDs(f *testing.F) {
	f.Add([]byte("\x00\x03a/1\x02\x0210"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var ids []string
		if !decodes(func() { ids = allIDs(&Metadata{ids: listOf(data)}) }) {
			return
		}
		var b metadataBuilder
		for b.reset(); b.docs < len(ids); b.docs++ {
			b.addID(ids[b.docs])
		}
		var again Metadata
		if b.finish(&again); !slices.Equal(allIDs(&again), ids) {
			t.Errorf("got %q, want %q", allIDs(&again), ids)
		}
	})
}

// FuzzColumn holds reading one number equal to decoding all, and encodes them again.
func FuzzColumn(f *testing.F) {
	f.Add([]byte{2, 5, 0, 3, 9, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		l := Metadata{ids: listOf(nil), columns: listOf(data)}
		var numbers *numbers
		if !decodes(func() { numbers = l.column(0) }) {
			return
		}
		var r runs
		for doc := range idStep {
			r.set(doc, numbers.at(doc))
		}
		again := decodeRuns(r.flush(), idStep)
		for doc := range idStep {
			if want := numbers.at(doc); l.number(0, doc) != want || again.at(doc) != want {
				t.Fatalf("number %d of %v is %d alone, and all are %v when encoded again", doc, numbers, l.number(0, doc), again)
			}
		}
	})
}
