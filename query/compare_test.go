package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
)

func TestWorkedKeyness(t *testing.T) {
	c := build(t, Settings{}, strings.Repeat("tea ", 10)+strings.Repeat("the ", 990), strings.Repeat("tea ", 5)+strings.Repeat("the ", 3995))
	for target, want := range map[string]string{"": "tea 15.3863 3.0000; the -15.3863 -0.0127", "doc=d2": "the 15.3863 0.0127; tea -15.3863 -3.0000"} {
		var got []string
		for _, row := range must(c.Compare(t.Context(), CompareOptions{Target: strings.Fields(target)})).Rows {
			got = append(got, fmt.Sprintf("%s %.4f %.4f", row.Term, row.G2, row.LogRatio))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func twinKeyness(count, length [2]float64) (g2, logRatio float64) {
	share := (count[0] + count[1]) / (length[0] + length[1])
	for side := range 2 {
		for _, cell := range [][2]float64{{count[side], length[side] * share}, {length[side] - count[side], length[side] * (1 - share)}} {
			if cell[0] > 0 {
				g2 += 2 * cell[0] * math.Log(cell[0]/cell[1])
			}
		}
	}
	if count[0]/length[0] < count[1]/length[1] {
		g2 = -g2
	}
	return g2, math.Log2(max(count[0], 0.5) / length[0] / (max(count[1], 0.5) / length[1]))
}

// compare sets the units whose g is above 5 against the rest.
func (tw *twin) compare() map[string]KeyTerm {
	rows := map[string]KeyTerm{}
	for key := range tw.df {
		var count, docs, units, length, most [2]float64
		var mostly [2]string
		spellings := []map[string]int{{}, {}}
		for _, u := range tw.units {
			side, n := kernel.One(u.group <= "5"), float64(u.counts[key][inAll])
			count[side], docs[side], units[side], length[side] = count[side]+n, docs[side]+min(n, 1), units[side]+1, length[side]+float64(u.length[inAll])
			for shown, n := range u.shown[key] {
				spellings[side][shown] += n
			}
			if n > most[side] {
				most[side], mostly[side] = n, u.id
			}
		}
		if strings.HasPrefix(key, "·") || tw.pruned(key) {
			continue
		}
		row := KeyTerm{Count: int64(count[0]), OtherCount: int64(count[1]), Docs: int(docs[0]), OtherDocs: int(docs[1])}
		row.Term = tw.label(spellings...)
		row.G2, row.LogRatio = twinKeyness(count, length)
		row.DP = tw.dp(key, func(u *twinUnit) bool { return u.group > "5" })
		row.OtherDP = tw.dp(key, func(u *twinUnit) bool { return u.group <= "5" })
		side := kernel.One(count[0]/length[0] < count[1]/length[1])
		if units[side] > 2 && most[side] > count[side]/2 || units[side] == 2 && most[side] > count[side]*3/4 {
			row.Mostly = mostly[side]
		}
		rows[row.Term] = row
	}
	return rows
}

func TestCompareEqualsItsTwin(t *testing.T) {
	rounds(t, 30, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		o := CompareOptions{Target: []string{"g>5"}, DropStopWords: r.IntN(4) == 0, Dispersion: true}
		if r.IntN(3) == 0 { // these share stems with words that are kept, and with each other
			s.Analysis.StopWords = []string{"kings", "the", "running", "runs", "teas", "tea"}
		}
		c := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s))
		if !o.DropStopWords {
			s.Analysis.Stop, s.Analysis.StopWords = analysis.None, nil
		}
		got, want := must(c.Compare(t.Context(), o)).Rows, newTwin(docs, s).compare()
		for _, row := range got {
			w := want[row.Term]
			if math.Abs(row.G2-w.G2) < 1e-9 && agree(row.LogRatio, w.LogRatio) {
				w.G2, w.LogRatio = row.G2, row.LogRatio
			}
			if agree(row.DP, w.DP) && agree(row.OtherDP, w.OtherDP) {
				w.DP, w.OtherDP = row.DP, row.OtherDP
			}
			if row != w {
				t.Fatalf("got %+v, want %+v", row, w)
			}
		}
		o.Limit = 5
		cut := must(c.Compare(t.Context(), o))
		if len(got) != len(want) || cut.Total != len(got) || len(cut.Rows) != min(5, len(got)) {
			t.Fatalf("got %d terms, cut to %d of %d; want %d", len(got), len(cut.Rows), cut.Total, len(want))
		}
		if n := len(got); n > 5 && got[2].G2 >= 0 && got[n-2].G2 < 0 {
			if !slices.Equal(cut.Rows[:3], got[:3]) || cut.Rows[3].G2 != got[n-2].G2 || cut.Rows[4].G2 != got[n-1].G2 {
				t.Fatalf("%v is not both ends of %v", cut.Rows, got)
			}
		}
	})
}

func TestCompareSortsBothSides(t *testing.T) {
	rounds(t, 6, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c := must(New(t.Context(), segmented(t, docs, 2, analysis.Options{}), s))
		all := must(c.Compare(t.Context(), CompareOptions{Target: []string{"g>5"}, Dispersion: true})).Rows
		for sort, strength := range map[string]func(KeyTerm) [2]float64{ // on each side
			"log_ratio": func(k KeyTerm) [2]float64 { return [2]float64{k.LogRatio, -k.LogRatio} },
			"dp":        func(k KeyTerm) [2]float64 { return [2]float64{-k.DP, -k.OtherDP} },
		} {
			var want []KeyTerm
			for side := range 2 {
				own := slices.DeleteFunc(slices.Clone(all), func(k KeyTerm) bool { return (k.G2 < 0) != (side == 1) })
				slices.SortFunc(own, func(a, b KeyTerm) int {
					return cmp.Or(cmp.Compare(strength(b)[side], strength(a)[side]), strings.Compare(a.Term, b.Term))
				})
				want = append(want, own[:min(2, len(own))]...)
			}
			if sort == "log_ratio" {
				slices.SortFunc(want, func(a, b KeyTerm) int {
					return cmp.Or(cmp.Compare(b.LogRatio, a.LogRatio), strings.Compare(a.Term, b.Term))
				})
			}
			o := CompareOptions{Target: []string{"g>5"}, Dispersion: sort != "dp", Sort: sort, Limit: 4}
			if got := must(c.Compare(t.Context(), o)).Rows; !slices.Equal(got, want) {
				t.Errorf("by %s: got %v, want %v", sort, got, want)
			}
		}
	})
}

func TestCompareChoosesSides(t *testing.T) {
	c := build(t, Settings{}, "tea", "tea rum", "gin gin gin", "")
	for _, test := range []struct {
		c    *Corpus
		o    CompareOptions
		want string
	}{
		{c, CompareOptions{TargetMatching: "tea"}, "{those matching tea 2 3} {the rest 2 3} []"},
		{c, CompareOptions{Docs: []string{"d1"}, Against: []string{"doc=d1,d3"}}, "{d1 1 1} {doc=d1,d3 1 3} [counted in the target alone: 1 document"},
		{c, CompareOptions{Against: []string{"doc=d3"}}, "{the rest 3 3} {doc=d3 1 3} []"},
		{build(t, Settings{Merge: "doc=d1,d2"}, "tea", "tea", "rum"), CompareOptions{}, "{doc=d1,d2 1 2} {d3 1 1} []"},
		{c, CompareOptions{}, "there are 4 documents or groups, so say which"},
		{c, CompareOptions{Target: []string{"doc=d9"}}, "one side is empty: no document has doc=d9"},
		{c, CompareOptions{TargetMatching: "ale"}, "the target is empty"},
		{c, CompareOptions{Target: []string{"doc=d*"}}, "there is nothing to compare doc=d* with"},
		{c, CompareOptions{Target: []string{"doc=d4"}}, "there is nothing to compare: doc=d4 has no terms"},
		{build(t, Settings{Matching: "ale"}, "tea"), CompareOptions{}, `there is nothing to compare: no document matches "ale"`},
		{build(t, Settings{}, "tea"), CompareOptions{}, "a comparison needs two documents or groups, and the corpus has 1"},
	} {
		result, err := test.c.Compare(t.Context(), test.o)
		got := fmt.Sprint(err)
		if !errors.Is(err, ErrUsage) {
			got = fmt.Sprintf("%v %v %v", result.Target, result.Other, result.Notes)
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %q, want %q", test.o, got, test.want)
		}
	}
}
