package chart

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAnyFlowsMakeASoundChart(t *testing.T) {
	name := func(i int) string { return awkward[i] }
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		flows := make([]Flow, r.IntN(int(seed)+1))
		for i := range flows {
			amount := []float64{0, math.NaN(), 20, float64(r.IntN(1e6))}[r.IntN(4)]
			flows[i] = Flow{r.IntN(len(awkward)), r.IntN(len(awkward)), amount}
		}
		check(t, Flows(Caption{Title: "title", Measure: "words", Width: 340 * int(seed%2)}, name(r.IntN(20)), name(r.IntN(20)), flows, name))
	}
}

func TestRibbonsAreAsThickAsTheirAmounts(t *testing.T) {
	svg := Flows(Caption{}, "from", "to", []Flow{{0, 1, 100}, {0, 2, 300}}, func(i int) string { return awkward[i] })
	ribbons := marks(t, svg, "path")
	if len(ribbons) != 2 || 3*ribbons[0].number("stroke-width") != ribbons[1].number("stroke-width") ||
		ribbons[1].mark.attrs["data-doc"] != "jig" || ribbons[1].mark.attrs["data-other"] != "tea" {
		t.Errorf("got\n%s", svg)
	}
}
