package index_test

import (
	"os"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// format2 is an index as version 0.2.0 wrote it, in three segments. It has the
// sample, its sentences, a table and subtitles, all with the toy model's vectors,
// and then 150 lines in Chinese and Russian, with none. format2Sum is the hash
// that wantDocuments gave under that version.
const (
	format2    = "testdata/format2.db"
	format2Sum = "bf80c936cca04b552f0040664d4b8b66cd38b2d977c83ac77851437a12d3d7fb"
)

func TestFormat2OpensUnchanged(t *testing.T) {
	frozen := must(os.ReadFile(format2))
	project(t, db, string(frozen))
	use(db, func(ix *index.Index) {
		wantDocuments(t, ix, format2Sum, 4)
		c := must(query.New(t.Context(), ix, query.Defaults(ix)))
		for text, want := range map[string]int{"北京": 150, `"北京的图书馆"`: 50, "книга": 150} {
			if got := must(c.Count(t.Context(), text, query.SearchOptions{})); got != want {
				t.Errorf("%s is in %d documents, want %d", text, got, want)
			}
		}
	})
	if has, lacks := embedded(t); len(has) != 204 || len(lacks) != 12 {
		t.Errorf("%d distinct passages have vectors, and %d have none", len(has), len(lacks))
	}
	wantBytes(t, db, frozen)
}

func TestFormat2CanBeUpdated(t *testing.T) {
	project(t, db, string(must(os.ReadFile(format2))))
	update(t, db, put(corpus.Document{ID: "new", Text: "radium"}))
	update(t, db, index.Change{Delete: []string{"new"}})
	use(db, func(ix *index.Index) { wantDocuments(t, ix, format2Sum, 4) })
}
