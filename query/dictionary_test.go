package query

import (
	"context"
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
	patterns := strings.Fields(`k* *s t?a* caf? *'s /t.*s/ /caf[eé]/ /(?i)KING.*/ king~ sjip~ vilage~2 a~ #tea #te* $7 xylom well-known to-day`)
	drawPiece := func(r *rand.Rand) string {
		return anyOf(r, drawWord(r), drawWord(r), drawWord(r), anyOf(r, patterns...), anyOf(r, odd...), "well known")
	}
	rounds(t, 4, func(t *testing.T, r *rand.Rand) {
		// Positions serve only for phrases of rare words, and filler makes them rare.
		docs, filler := make([]corpus.Document, 500), strings.Repeat(" sand", anyOf(r, 0, 1000, 1000))
		for i := range docs {
			text := drawText(r, r.IntN(20)) + anyOf(r, odd...) + " " + drawText(r, r.IntN(20)) + filler
			docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: text, Title: drawText(r, r.IntN(2))}
		}
		path := filepath.Join(t.TempDir(), "test.db")
		must(index.Update(t.Context(), path, index.Change{Put: slices.Values(docs), SegmentBytes: (50 + len(filler)/2) * len(docs)}))
		warm := must(index.Open(path))
		defer warm.Close()
		for _, s := range warm.Segments() {
			s.ListPositions()
		}
		for warm.DictionaryToSearch(t.Context()) == nil { //nolint:revive // each call brings the dictionary nearer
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

func TestACancelledSearchLeavesTheDictionaryToAnother(t *testing.T) {
	ix := build(t, Settings{}, "tea and teas", "a teapot").ix
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		if ix.DictionaryToSearch(cancelled) != nil {
			t.Fatal("a cancelled search made the dictionary")
		}
	}
	c := must(New(t.Context(), ix, Settings{}))
	for range 10 {
		if n := must(c.Count(t.Context(), "tea*", SearchOptions{})); n != 2 {
			t.Fatalf("tea* is in %d documents, want 2", n)
		}
	}
	if ix.DictionaryToSearch(cancelled) == nil {
		t.Error("ten wildcards made no dictionary")
	}
}

// Under -race, this shows that the cores share no pattern that is made on first use.
func TestARunOfCharactersIsTalliedOnAllCores(t *testing.T) {
	c := build(t, Settings{}, slices.Repeat([]string{"東京と大阪"}, 2000)...)
	if got := must(c.Tally(t.Context(), "東京|大阪", KwicOptions{})).Occurrences; got != 4000 {
		t.Errorf("%d occurrences, want 4000", got)
	}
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
