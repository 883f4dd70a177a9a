package query

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
)

// tally counts every run of words that fits a pattern, in which * is any word.
func (tw *twin) tally(pattern []string) []Match {
	fits := func(w twinWord, want string) bool {
		return want == "*" || segment.TrimPossessive(w.word) == segment.TrimPossessive(tw.a.Normalize(want))
	}
	matches := map[string]Match{}
	for _, u := range tw.units {
		counts := map[string]int{}
		for _, words := range u.parts {
			for i := 0; i+len(pattern) <= len(words); i++ {
				if run := words[i : i+len(pattern)]; slices.EqualFunc(run, pattern, fits) {
					_, shown := spellGram(run)
					counts[shown]++
				}
			}
		}
		for text, count := range counts {
			matches[text] = Match{Text: text, Count: matches[text].Count + count, Docs: matches[text].Docs + 1}
		}
	}
	return slices.SortedFunc(maps.Values(matches), func(a, b Match) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text))
	})
}

func TestTallyEqualsItsTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 8 {
			shape := anyOf(r, "W", "W *", "* W", "W * W", "* W *", "* W W", "W * *")
			pattern := strings.Fields(shape)
			for i := range pattern {
				if pattern[i] == "W" {
					pattern[i] = drawWord(r)
				}
			}
			text, o := `"`+strings.Join(pattern, " ")+`"`, KwicOptions{Limit: anyOf(r, 0, 3)}
			got, want := must(c.Tally(t.Context(), text, o)), tw.tally(pattern)
			if got.Total != len(want) || !slices.Equal(got.Rows, want[:min(cmp.Or(o.Limit, len(want)), len(want))]) {
				t.Fatalf("%s: got %v, of %d; want %v", text, got.Rows, got.Total, want)
			}
		}
	})
}
