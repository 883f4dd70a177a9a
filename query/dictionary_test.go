package query

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// An index that has just been opened scans its forms and its text. One that has been
// searched for long has a dictionary and lists of positions instead.
func TestTablesInMemoryEqualScans(t *testing.T) {
	odd := strings.Fields(`#tea $7 KING'S Café CAFE tea's's well-known ship’s spain's l'été`)
	odd = append(odd, "well-\nknown", "to-\nday's", "vil-\nlages")
	patterns := strings.Fields(`k* *s t?a* caf? *'s /t.*s/ /caf[eé]/ /(?i)KING.*/ king~ sjip~ vilage~2 a~ #tea #te* $7 xylom`)
	drawPiece := func(r *rand.Rand) string {
		return anyOf(r, drawWord(r), drawWord(r), drawWord(r), anyOf(r, patterns...), anyOf(r, odd...), "well known")
	}
	rounds(t, 4, func(t *testing.T, r *rand.Rand) {
		docs := make([]corpus.Document, anyOf(r, 100, 3000))
		for i := range docs {
			text := drawText(r, r.IntN(20)) + anyOf(r, odd...) + " " + drawText(r, r.IntN(20))
			docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: text, Title: drawText(r, r.IntN(2))}
		}
		path := filepath.Join(t.TempDir(), "test.db")
		must(index.Update(t.Context(), path, index.Change{Put: slices.Values(docs), SegmentBytes: 50 * len(docs)}))
		warm := must(index.Open(path))
		defer warm.Close()
		for _, s := range warm.Segments() {
			s.ListPositions()
		}
		for warm.DictionaryToSearch() == nil { //nolint:revive // each call brings the dictionary nearer
		}
		for range 120 {
			phrase := `"` + drawPiece(r) + " " + drawPiece(r) + anyOf(r, "", "", " "+drawPiece(r)) + `"`
			text := anyOf(r, anyOf(r, patterns...), phrase, fmt.Sprint(phrase, "~", r.IntN(6)), "+"+anyOf(r, patterns...)+" "+phrase)
			fresh := must(index.Open(path))
			got, want := describeSearch(t, warm, text), describeSearch(t, fresh, text)
			_ = fresh.Close()
			if got != want {
				t.Fatalf("%s:\n got %s\nwant %s", text, got, want)
			}
		}
	})
}

func describeSearch(t *testing.T, ix *index.Index, text string) string {
	c := must(New(t.Context(), ix, Settings{}))
	results := must(c.Search(t.Context(), text, SearchOptions{Limit: 10}))
	description := fmt.Sprint(results.Total, results.Notes)
	for _, h := range results.Hits {
		description += fmt.Sprintln(h.ID, h.Score, h.Snippet)
	}
	return description
}
