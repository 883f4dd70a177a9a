package query

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
)

func (u *twinUnit) words() float64 { return float64(len(slices.Concat(u.parts...))) }

// dp is Gries's measure as he defines it, over the units that are chosen. It is 0 if they lack the term.
func (tw *twin) dp(key string, chosen func(*twinUnit) bool) (dp float64) {
	units := slices.DeleteFunc(slices.Clone(tw.units), func(u *twinUnit) bool { return !chosen(u) })
	var count, words float64
	for _, u := range units {
		count += float64(u.counts[key][inAll])
		words += u.words()
	}
	if count == 0 {
		return 0
	}
	for _, u := range units {
		dp += math.Abs(float64(u.counts[key][inAll])/count-u.words()/words) / 2
	}
	return dp
}

func TestDPEqualsItsTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		want := map[string]float64{}
		for key := range tw.df {
			if spellings, count := tw.spellings(key); count > 0 && !tw.pruned(key) {
				want[tw.label(spellings)] = tw.dp(key, func(*twinUnit) bool { return true })
			}
		}
		got := must(c.Vocab(t.Context(), VocabOptions{Sort: "dp"})).Rows
		for i, row := range got {
			if !agree(row.DP, want[row.Term]) || len(got) != len(want) || i > 0 && got[i-1].DP > row.DP {
				t.Fatalf("term %d of %d is %+v; want %v, of %d", i, len(got), row, want[row.Term], len(want))
			}
		}
	})
}

func TestWorkedDP(t *testing.T) {
	// The documents have a half, a quarter and a quarter of the words.
	c := build(t, Settings{}, "tea tea rum the", "tea gin", "tea the")
	got := ""
	for _, row := range must(c.Vocab(t.Context(), VocabOptions{Sort: "dp"})).Rows {
		got += fmt.Sprint(row.Term, " ", row.DP, "; ")
	}
	if want := "tea 0; rum 0.5; gin 0.75; "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// strip finds each occurrence in a unit, and gives it to the first phrase that matches all of it.
func (tw *twin) strip(u *twinUnit, phrases []twinPhrase, allForms bool) (positions [][]int, count int) {
	positions = make([][]int, len(phrases))
	before := 0
	for _, words := range u.parts {
		for _, span := range tw.spots(words, phrases, allForms) {
			whole := []Span{{End: span.End - span.Start}}
			i := slices.IndexFunc(phrases, func(p twinPhrase) bool {
				return slices.Equal(tw.spots(words[span.Start:span.End], []twinPhrase{p}, allForms), whole)
			})
			positions[i] = append(positions[i], before+span.Start)
			count++
		}
		before += len(words)
	}
	return positions, count
}

func TestDispersionEqualsItsTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 6 {
			_, text := drawPhrases(r)
			o := KwicOptions{AllForms: r.IntN(3) == 0, Limit: anyOf(r, 0, 3, 30)}
			got := must(c.Dispersion(t.Context(), text, o))
			var phrases []twinPhrase // the query's own, less any that it repeats
			for _, alternative := range got.Alternatives {
				phrases = append(phrases, strings.Fields(strings.Trim(alternative, `"`)))
			}
			var want []Strip
			for _, u := range tw.units {
				strip := Strip{Ref: Ref{ID: u.id}, Words: int64(u.words())}
				strip.Positions, strip.Count = tw.strip(u, phrases, o.AllForms)
				if strip.Count > 0 || o.Limit == 0 || len(tw.units) <= o.Limit {
					want = append(want, strip)
				}
			}
			fullest := slices.SortedStableFunc(slices.Values(want), func(a, b Strip) int { return b.Count - a.Count })
			for _, cut := range fullest[min(cmp.Or(o.Limit, len(want)), len(want)):] {
				want = slices.DeleteFunc(want, func(s Strip) bool { return s.ID == cut.ID })
			}
			same := slices.EqualFunc(got.Strips, want, func(a, b Strip) bool {
				return fmt.Sprint(a.ID, a.Words, a.Count, a.Positions) == fmt.Sprint(b.ID, b.Words, b.Count, b.Positions)
			})
			if !same || got.Total != must(c.Kwic(t.Context(), text, o)).Total {
				t.Fatalf("%s %+v: got %+v, want %+v", text, o, got, want)
			}
		}
	})
}

func TestAlternativesAreThoseOfTheQuery(t *testing.T) {
	c := build(t, Settings{}, "she was tired and he was not")
	for text, want := range map[string]string{
		`she|he`:           `[she he] [[0] [4]]`,
		`he OR she -tea`:   `[he she] [[4] [0]]`,
		`"she|he was"`:     `["she was" "he was"] [[0] [4]]`,
		`was OR "was not"`: `[was "was not"] [[1] [5]]`,
	} {
		d := must(c.Dispersion(t.Context(), text, KwicOptions{}))
		if got := fmt.Sprint(d.Alternatives, d.Strips[0].Positions); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
