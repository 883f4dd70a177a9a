package query

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/query/internal/shingles"
)

func TestDuplicates(t *testing.T) {
	const letter, other = "We ask that you keep the library open on Sundays for all. ", "one two three four five six seven eight nine ten"
	c := build(t, Settings{}, other, letter+"Ann", "too short", strings.ToUpper(other), letter+"Bo Li", "too short", letter+"Ann")
	for _, test := range []struct {
		o    DuplicatesOptions
		want string
	}{
		{DuplicatesOptions{}, "d2 1.00 d5 0.77 d7 1.00; d1 1.00 d4 1.00; 2"},
		{DuplicatesOptions{Threshold: 10.0 / 13, Limit: 1}, "d2 1.00 d5 0.77 d7 1.00; 2"},
		{DuplicatesOptions{Threshold: 0.77}, "d1 1.00 d4 1.00; d2 1.00 d7 1.00; 2"},
		{DuplicatesOptions{Docs: []string{"d4"}}, "d1 1.00 d4 1.00; 1"},
	} {
		result, got := must(c.Duplicates(t.Context(), test.o)), ""
		for _, group := range result.Rows {
			for _, d := range group {
				got += fmt.Sprintf("%s %.2f ", d.ID, d.Score)
			}
			got = strings.TrimSpace(got) + "; "
		}
		if got += fmt.Sprint(result.Total); got != test.want || !slices.Equal(result.Notes, []string{"left out 2 documents of under 10 words"}) {
			t.Errorf("%+v: got %s and %q, want %s", test.o, got, result.Notes, test.want)
		}
	}
}

func TestDuplicatesEqualTheirTwin(t *testing.T) {
	rounds(t, 20, func(t *testing.T, r *rand.Rand) {
		docs, s, threshold := drawDocuments(r, 120), drawComparing(r), anyOf(r, 0.02, 0.4, 0.7, 1)
		for i := range docs {
			if r.IntN(3) == 0 {
				docs[i].Text = drawText(r, r.IntN(3)) + docs[r.IntN(i+1)].Text + drawText(r, r.IntN(4))
			}
		}
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		sets, got, want := map[string]map[[3]string]bool{}, map[string]float64{}, map[string]float64{}
		for _, u := range tw.units {
			if len(slices.Concat(u.parts...)) < shingles.ShortText {
				continue
			}
			sets[u.id] = map[[3]string]bool{}
			for _, words := range u.parts {
				for i := 2; i < len(words); i++ {
					sets[u.id][[3]string{words[i-2].word, words[i-1].word, words[i].word}] = true
				}
			}
		}
		for id, a := range sets {
			for otherID, b := range sets {
				common := 0
				for triple := range a {
					common += int(kernel.One(b[triple]))
				}
				if score := float64(common) / float64(len(a)+len(b)-common); id != otherID && score >= threshold {
					want[id] = max(want[id], score)
				}
			}
		}
		for _, d := range slices.Concat(must(c.Duplicates(t.Context(), DuplicatesOptions{Threshold: threshold})).Rows...) {
			got[d.ID] = d.Score
		}
		if !maps.Equal(got, want) {
			t.Fatalf("at %v under %+v:\n got %v\nwant %v", threshold, s, got, want)
		}
	})
}
