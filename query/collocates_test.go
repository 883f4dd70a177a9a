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

// spellings returns how often all units write a term in each way, and its count.
func (tw *twin) spellings(key string) (counts map[string]int, total int64) {
	counts = map[string]int{}
	for _, u := range tw.units {
		for shown, count := range u.shown[key] {
			counts[shown], total = counts[shown]+count, total+int64(count)
		}
	}
	return counts, total
}

// windows returns each term's count and spellings in the windows, the occurrences, and all the words.
func (tw *twin) windows(phrases []twinPhrase, o CollocatesOptions) (
	together map[string]int64, near map[string]map[string]int, x, all float64,
) {
	together, near = map[string]int64{}, map[string]map[string]int{}
	for _, u := range tw.units {
		for doc := range slices.Chunk(u.parts, 2) {
			words, title := slices.Concat(doc...), len(doc[0])
			if all += float64(len(words)); len(doc[1]) > 0 {
				words[title].broken = true
			}
			for part, start := range []int{0, title} {
				for _, span := range tw.spots(doc[part], phrases, o.AllForms) {
					from, to := start+span.Start, start+span.End
					for _, gram := range append(tw.grams(words[max(from-o.Window-o.Left, 0):from]), tw.grams(words[to:min(to+o.Window+o.Right, len(words))])...) {
						key, shown := spellGram(gram)
						if together[key]++; near[key] == nil {
							near[key] = map[string]int{}
						}
						near[key][shown]++
					}
					x++
				}
			}
		}
	}
	return together, near, x, all
}

func (tw *twin) collocates(phrases []twinPhrase, o CollocatesOptions) map[string]Collocate {
	together, near, x, all := tw.windows(phrases, o)
	rows := map[string]Collocate{}
	for key, count := range together {
		if count >= int64(o.MinCount) && !tw.pruned(key) {
			everywhere, total := tw.spellings(key)
			both, y := float64(count), float64(total)
			rows[tw.label(everywhere, near[key])] = Collocate{Together: count, Count: total, LogDice: 14 + math.Log2(2*both/(x+y)), MI: math.Log2(both / (x * y * float64(2*o.Window+o.Left+o.Right) / all))}
		}
	}
	return rows
}

func TestCollocatesEqualTheirTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 6 {
			phrases, text := drawPhrases(r)
			o := CollocatesOptions{AllForms: r.IntN(3) == 0, Window: anyOf(r, 1, 2, 5), MinCount: anyOf(r, 1, 3), Sort: anyOf(r, "", "mi", "together")}
			if r.IntN(2) == 0 {
				o.Window, o.Left = 0, r.IntN(3)
				o.Right = anyOf(r, 2-o.Left, 4)
			}
			got, want := must(c.Collocates(t.Context(), text, o)).Rows, tw.collocates(phrases, o)
			for _, row := range got {
				if w := want[row.Term]; row.Together != w.Together || row.Count != w.Count || !agree(row.LogDice, w.LogDice) || !agree(row.MI, w.MI) {
					t.Fatalf("%s %+v: got %+v, want %+v", text, o, row, w)
				}
			}
			ordered := slices.IsSortedFunc(got, func(a, b Collocate) int {
				return cmp.Or(map[string]int{"": cmp.Compare(b.LogDice, a.LogDice), "mi": cmp.Compare(b.MI, a.MI), "together": int(b.Together - a.Together)}[o.Sort], strings.Compare(a.Term, b.Term))
			})
			o.Limit = 4
			if cut := must(c.Collocates(t.Context(), text, o)); !ordered || len(got) != len(want) || cut.Total != len(got) || !slices.Equal(cut.Rows, got[:min(4, len(got))]) {
				t.Fatalf("%s %+v: got %v, cut to %v; want %v", text, o, got, cut.Rows, want)
			}
		}
	})
}

func (tw *twin) versus(a, b []twinPhrase, o CollocatesOptions) map[string]Contrast {
	var together [2]map[string]int64
	var near [2]map[string]map[string]int
	var length [2]float64
	for side, phrases := range [][]twinPhrase{a, b} {
		together[side], near[side], _, _ = tw.windows(phrases, o)
		for _, count := range together[side] {
			length[side] += float64(count)
		}
	}
	rows := map[string]Contrast{}
	for key := range tw.df {
		row := Contrast{Together: together[0][key], OtherTogether: together[1][key]}
		if max(row.Together, row.OtherTogether) < int64(max(o.MinCount, 1)) || tw.pruned(key) || min(length[0], length[1]) == 0 {
			continue
		}
		row.Term = tw.label(near[0][key], near[1][key])
		row.G2, row.LogRatio = twinKeyness([2]float64{float64(row.Together), float64(row.OtherTogether)}, length)
		rows[row.Term] = row
	}
	return rows
}

func TestVersusEqualsItsTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 6 {
			a, text := drawPhrases(r)
			b, other := drawPhrases(r)
			o := CollocatesOptions{AllForms: r.IntN(3) == 0, Left: r.IntN(3), Right: 1 + r.IntN(3), MinCount: anyOf(r, 0, 2)}
			got, want := must(c.Versus(t.Context(), text, other, o)).Rows, tw.versus(a, b, o)
			for _, row := range got {
				w := want[row.Term]
				if math.Abs(row.G2-w.G2) < 1e-9 && agree(row.LogRatio, w.LogRatio) {
					w.G2, w.LogRatio = row.G2, row.LogRatio
				}
				if row != w {
					t.Fatalf("%s against %s, %+v: got %+v, want %+v", text, other, o, row, w)
				}
			}
			if len(got) != len(want) || !slices.IsSortedFunc(got, func(a, b Contrast) int { return cmp.Compare(b.G2, a.G2) }) {
				t.Fatalf("%s against %s, %+v: got %v, want %v", text, other, o, got, want)
			}
		}
	})
}

func TestWhatCollocatesLists(t *testing.T) {
	for _, test := range []struct {
		s           Settings
		texts       []string
		query, want string
	}{
		{Settings{}, []string{"far the green tea", "rum"}, "tea", "green 1 14.00 0.32"},
		{Settings{Analysis: analysis.Options{Phrases: []string{"new york"}}}, []string{"new york tea", "new york or tea"}, "tea", "new york 1 13.00 -1.19"},
		{Settings{}, []string{"東京の茶を飲む"}, "茶", "を飲 1 14.00 0.81; 京の 1 14.00 0.81"},
		{Settings{}, []string{"the tea"}, "tea", "no term is near tea; widen `CollocatesOptions.Window`, or list stop words with `Settings.Analysis.Stop` none"},
		{Settings{}, []string{strings.Repeat("the tea of ", 40) + "rum"}, "tea", "left out 1 term found near it under 3 times; `CollocatesOptions.MinCount` 1 lists all"},
	} {
		result := must(build(t, test.s, test.texts...).Collocates(t.Context(), test.query, CollocatesOptions{Window: 2}))
		var got []string
		for _, row := range result.Rows {
			got = append(got, fmt.Sprintf("%s %d %.2f %.2f", row.Term, row.Together, row.LogDice, row.MI))
		}
		if got := strings.Join(append(got, result.Notes...), "; "); got != test.want {
			t.Errorf("%.30s: got %q, want %q", test.texts, got, test.want)
		}
	}
}
