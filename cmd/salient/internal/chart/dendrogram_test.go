package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestAnyTreeMakesASoundChart(t *testing.T) {
	check(t, Dendrogram(Caption{}, nil))
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		var branches []*Branch
		for i := range 1 + r.IntN(70) {
			branches = append(branches, &Branch{Doc: awkward[r.IntN(len(awkward))], Value: fmt.Sprint(awkward[i%len(awkward)], i)})
		}
		for height := 0.0; len(branches) > 1; height += r.Float64() * float64(seed%3) {
			branches = append(branches[2:], &Branch{Children: branches[:2:2], Height: height})
		}
		check(t, Dendrogram(Caption{Title: "title", Measure: "height", Width: 340 * int(seed%2)}, branches[0]))
	}
}

func TestDendrogramJoinsAtHeightsAndColoursWhatAgrees(t *testing.T) {
	pair := &Branch{Height: 1, Children: []*Branch{{Doc: "a", Value: "x"}, {Doc: "b", Value: "x"}}}
	svg := Dendrogram(Caption{}, &Branch{Height: 4, Children: []*Branch{pair, {Doc: "c"}}})
	var joins []*element
	for _, e := range named(parse(t, svg), "line") {
		if e.attrs["class"] != "grid" && e.number("y2")-e.number("y1") >= leafPitch {
			joins = append(joins, e)
		}
	}
	leafX := marks(t, svg, "text")[0].number("x") - 20
	if len(joins) != 2 || math.Abs(4*(leafX-joins[0].number("x1"))-(leafX-joins[1].number("x1"))) > 0.5 {
		t.Fatalf("the joins are misplaced:\n%s", svg)
	}
	if joins[0].attrs["class"] != "series-0" || joins[1].attrs["class"] != "axis" || len(marks(t, svg, "path")) != 2 {
		t.Errorf("the colours are wrong:\n%s", svg)
	}
}
