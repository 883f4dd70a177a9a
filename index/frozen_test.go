package index_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// format1 is an index of the sample as version 0.1.0 wrote it: once a life to a
// document, and seven times a sentence, so that it has pair lists and best hits.
const format1 = "testdata/format1.db"

func frozenAnswers(t *testing.T, ix *index.Index) string {
	var out strings.Builder
	c := must(query.New(t.Context(), ix, query.Defaults(ix)))
	fmt.Fprintln(&out, ix.Len(), ix.Totals(), must(ix.Fields()))
	for _, text := range []string{"radium", "born", "+nobel +prize -peace", `"of the"`, `"was born in"`, "paint*", "title:darwin", `"curie radium"~60`} {
		for _, ranker := range []weight.Ranker{weight.BM25, weight.Cosine, weight.Match} {
			results := must(c.Search(t.Context(), text, query.SearchOptions{Ranker: ranker, Limit: 2}))
			fmt.Fprint(&out, text, " ", ranker, " ", results.Total)
			for _, h := range results.Hits {
				fmt.Fprintf(&out, " | %s %.9f line %d", h.ID, h.Score, h.Place.Line)
			}
			fmt.Fprintln(&out)
		}
	}
	for _, d := range must(must(c.Terms(t.Context(), query.TermsOptions{Docs: []string{"lives/18*"}, Limit: 2})).Collect()) {
		fmt.Fprintf(&out, "%s %s %.9f %s %.9f\n", d.ID, d.Terms[0].Term, d.Terms[0].Score, d.Terms[1].Term, d.Terms[1].Score)
	}
	texts := sha256.New()
	for doc := range ix.Len() {
		fmt.Fprintln(texts, must(ix.Document(doc)))
	}
	fmt.Fprintf(&out, "documents %x\n", texts.Sum(nil))
	return out.String()
}

func TestFormat1StillOpens(t *testing.T) {
	want := strings.ReplaceAll(string(must(os.ReadFile("testdata/format1.txt"))), "\r", "")
	use(format1, func(ix *index.Index) {
		check(ix.Check(t.Context()))
		if got := frozenAnswers(t, ix); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestFormat1CanBeUpdated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.db")
	check(os.WriteFile(path, must(os.ReadFile(format1)), 0o600))
	update(t, path, put(corpus.Document{ID: "new", Text: "radium"}))
	update(t, path, index.Change{Delete: []string{"new"}})
	use(format1, func(old *index.Index) {
		use(path, func(ix *index.Index) {
			if got, want := frozenAnswers(t, ix), frozenAnswers(t, old); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	})
}
