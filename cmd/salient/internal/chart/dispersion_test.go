package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnyStripsMakeASoundChart(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		terms := awkward[:r.IntN(12)]
		strips := make([]Strip, r.IntN(12))
		for i := range strips {
			s := &strips[i]
			s.Doc, s.Words = awkward[r.IntN(len(awkward))], r.Int64N(1e6)*r.Int64N(2)
			for range terms {
				positions := r.Perm(r.IntN(1 + r.IntN(2)*2000))
				slices.Sort(positions)
				s.Positions = append(s.Positions, positions)
			}
		}
		check(t, Dispersion(Caption{Title: "title", Measure: "position", Width: 340 * int(seed%2)}, terms, strips))
	}
}

func TestTicksAreWhereTheirWordsAre(t *testing.T) {
	svg := Dispersion(Caption{}, []string{"tea", "rum"}, []Strip{{Doc: "a", Words: 10, Positions: [][]int{{0, 9}, {2}}}})
	frame, lanes := marks(t, svg, "rect")[0].bounds(), marks(t, svg, "path")
	var got []string
	for _, lane := range lanes {
		for tick := range strings.SplitSeq(lane.attrs["d"][1:], "M") {
			var x, y float64
			if _, err := fmt.Sscanf(tick, "%f %fv", &x, &y); err != nil {
				t.Fatal(err)
			}
			percent := math.Round(100 * (x - frame.left) / (frame.right - frame.left))
			got = append(got, fmt.Sprint(lane.mark.attrs["data-term"], " ", lane.attrs["class"], " ", percent, " ", y-frame.top))
		}
	}
	if want := []string{"tea series-0 5 0", "tea series-0 95 0", "rum series-1 25 16"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASmoothedLineLeavesItsPoints(t *testing.T) {
	line := Line{Name: "tea", Values: []float64{0, 8, 0}, Smoothed: []float64{4, 4, 4}}
	svg := Trend(Caption{}, "x", strings.Fields("1 2 3"), []Line{line})
	dots := marks(t, svg, "circle")
	middle := fmt.Sprintf(" %.1f", (dots[0].number("cy")+dots[1].number("cy"))/2)
	if path := marks(t, svg, "path")[0].attrs["d"]; strings.Count(path, middle) != 3 {
		t.Errorf("the line %s is not level at%s", path, middle)
	}
}
