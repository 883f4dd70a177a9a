package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
)

func TestALabelIsTrueOfEachCount(t *testing.T) {
	early, late := strings.Repeat("internal affairs ", 19)+"international", strings.Repeat("international law ", 200)
	c := build(t, Settings{}, early, late)
	labelled := func(rows []KeyTerm, label string) bool {
		return slices.ContainsFunc(rows, func(row KeyTerm) bool { return row.Term == label })
	}
	if rows := must(c.Compare(t.Context(), CompareOptions{})).Rows; !labelled(rows, "international/internal") {
		t.Errorf("compare gives %v", rows)
	}
	// Of the corpus's 220, under a tenth are internal.
	if top := must(c.Vocab(t.Context(), VocabOptions{Limit: 1})).Rows[0]; top.Term != "international" {
		t.Errorf("vocab gives %v", top)
	}
	if shared := must(must(c.Similar(t.Context(), SimilarOptions{})).Collect())[0].Neighbours[0].Shared; shared[0].Term != "international/internal" {
		t.Errorf("similar gives %v", shared)
	}

	french := build(t, Settings{Analysis: analysis.Options{Lang: "french"}}, "chevaux chevaux cheval mer", "cheval cheval cheval ciel")
	if rows := must(french.Compare(t.Context(), CompareOptions{})).Rows; !labelled(rows, "cheval/chevaux") {
		t.Errorf("with no lemmas, compare gives %v", rows)
	}
}

func TestASearchTellsWhatItsStemsFind(t *testing.T) {
	c := build(t, Settings{}, "internal tariffs", "international tariff")
	for text, want := range map[string]string{
		"internment":   `"internment" is not in the corpus, but it has the same stem as internal, international`,
		"internal":     `internal also finds international; in quotes, as "internal", a word finds only itself`,
		`"internal"`:   "",
		"tariff":       "",
		"tea -interns": `"tea" is not in the corpus`,
	} {
		notes := strings.Join(must(c.Search(t.Context(), text, SearchOptions{})).Notes, "; ")
		if !strings.Contains(notes, want) || strings.Contains(notes, "stem") != strings.Contains(want, "intern") {
			t.Errorf("%s: got %q, want %q", text, notes, want)
		}
	}
	hits := must(c.Search(t.Context(), "internal", SearchOptions{Explain: true})).Hits
	if got := hits[0].Parts[0].Term + " " + hits[1].Parts[0].Term; got != "internal international" {
		t.Errorf("the parts are labelled %s", got)
	}
}

func TestManyCopiesKeepTheirNearest(t *testing.T) {
	texts := make([]string, 3000)
	for i := range texts {
		texts[i] = fmt.Sprint("the same form letter about harbour dues, signed by the citizen whose number is x", i)
	}
	c := build(t, Settings{}, append(texts, "tea")...)
	for i, d := range must(must(c.Similar(t.Context(), SimilarOptions{Limit: 1})).Collect())[:len(texts)] {
		want := "d1"
		if i == 0 {
			want = "d2"
		}
		if len(d.Neighbours) != 1 || d.Neighbours[0].ID != want || !d.Cut {
			t.Fatalf("%s has %v", d.ID, d.Neighbours)
		}
	}
	if groups := must(c.Duplicates(t.Context(), DuplicatesOptions{})).Rows; len(groups) != 1 || len(groups[0]) != len(texts) {
		t.Errorf("there are %d groups", len(groups))
	}
}

// cancelAfter is cancelled once it has been asked so many times, and counts the later askings.
type cancelAfter struct {
	context.Context
	left int
}

func (c *cancelAfter) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestASearchStopsInsideOneDocument(t *testing.T) {
	c := build(t, Settings{}, strings.Repeat("the ", 100_000))
	ctx := &cancelAfter{t.Context(), 50}
	_, err := c.Rank(ctx, `"the the the the"~1000`, SearchOptions{})
	if !errors.Is(err, context.Canceled) || ctx.left < -20 {
		t.Errorf("it ends with %v, after %d more steps", err, -ctx.left)
	}
}
