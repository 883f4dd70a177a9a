package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// must returns v, and fails the test by a panic if there is an error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// build returns a corpus of texts, with the ids d1, d2 and so on.
func build(t testing.TB, s Settings, texts ...string) *Corpus {
	t.Helper()
	docs := make([]corpus.Document, len(texts))
	for i, text := range texts {
		docs[i] = corpus.Document{ID: fmt.Sprint("d", i+1), Text: text}
	}
	return must(New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), s))
}

// stored writes an index to a file, opens it and checks it.
func stored(t testing.TB, change index.Change) *index.Index {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	if report := must(index.Update(t.Context(), path, change)); len(report.Failed) > 0 {
		t.Fatal(report.Failed)
	}
	ix := must(index.Open(path))
	t.Cleanup(func() { _ = ix.Close() })
	if err := ix.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	return ix
}

// corpora returns the path of a real corpus, or skips the test.
func corpora(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("SALIENT_CORPORA")
	if dir == "" {
		t.Skip("set SALIENT_CORPORA to test on real corpora")
	}
	return filepath.Join(dir, name)
}

func like(preset string) (s Settings) {
	if err := s.Like(preset); err != nil {
		panic(err)
	}
	return s
}

// agree reports whether two scores differ only by rounding.
func agree(a, b float64) bool { return math.Abs(a-b) <= 1e-11*max(1, math.Abs(a)) }

// listHits returns the ids and scores of a query's hits.
func listHits(t testing.TB, c *Corpus, text string, o SearchOptions) string {
	t.Helper()
	var out []string
	for _, h := range must(c.Search(t.Context(), text, o)).Hits {
		out = append(out, fmt.Sprintf("%s %.6f", h.ID, h.Score))
	}
	return strings.Join(out, ", ")
}

// listTerms returns each document's terms and their weights.
func listTerms(t testing.TB, c *Corpus, o TermsOptions) string {
	t.Helper()
	var docs []string
	for _, d := range must(must(c.Terms(t.Context(), o)).Collect()) {
		var terms []string
		for _, term := range d.Terms {
			terms = append(terms, fmt.Sprintf("%s %.6f", term.Term, term.Score))
		}
		docs = append(docs, d.ID+": "+strings.Join(terms, ", "))
	}
	return strings.Join(docs, "; ")
}

// lexis has stop words, inflections and near spellings, commonest first.
var lexis = strings.Fields(`the of king a tea to Kings rum The run be king's running tax ran sea spain Spain teas runs it's
	it ship ships shop let let's café cafe village villages general generous today day well known wellknown 102 7 zebra quay yak xylem`)

// drawWord draws from lexis, the early words far more often.
func drawWord(r *rand.Rand) string {
	return lexis[int(math.Pow(float64(len(lexis)+1), r.Float64()))-1]
}

func drawText(r *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		text.WriteString(drawWord(r))
		text.WriteString([]string{" ", " ", " ", " ", " ", " ", ", ", ".\n", "-", "  "}[r.IntN(10)])
	}
	return text.String()
}

// drawDocuments returns documents of very unequal lengths, some empty or alike.
func drawDocuments(r *rand.Rand, n int) []corpus.Document {
	docs := make([]corpus.Document, n)
	for i := range docs {
		d := &docs[i]
		d.ID, d.Text = fmt.Sprint("d", i), drawText(r, r.IntN(1+[]int{3, 12, 12, 40}[r.IntN(4)]))
		switch r.IntN(12) {
		case 0:
			d.Text = docs[r.IntN(i+1)].Text
		case 1, 2:
			d.Title = drawText(r, 1+r.IntN(4))
		case 3:
			if r.IntN(20) == 0 {
				d.Text = strings.Repeat(drawText(r, 3), 300)
			}
		}
		if group := r.IntN(8); group > 0 {
			d.Fields = []corpus.Field{{Name: "g", Value: fmt.Sprint(group)}}
		}
	}
	return docs
}
