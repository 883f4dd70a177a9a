package neighbours

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/vectors"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// drawFinder returns a finder over 400 short texts, of which many may be copies.
func drawFinder(t *testing.T, r *rand.Rand) *Finder {
	docs := make([]corpus.Document, 400)
	for i := range docs {
		var text strings.Builder
		for range r.IntN(30) {
			fmt.Fprint(&text, "w", int(math.Pow(60, r.Float64())), " ")
		}
		docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: text.String()}
	}
	for range 250 * r.IntN(2) { // enough ties to overflow a shortlist
		docs[r.IntN(len(docs))].Text = "w1 w2 w3 " + strings.Repeat("w9", r.IntN(2))
	}
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs), SegmentBytes: 8000})
	formulas := weight.Options{TF: weight.TFs()[r.IntN(4)], IDF: weight.IDFs()[r.IntN(5)]}
	space := vectors.NewSpace(scope.All(must(ix, err)), must(analysis.New(analysis.Options{})), formulas, nil)
	return New(must(space.Stats(t.Context())), formulas.Scheme(weight.Cosine))
}

// A search chooses among the three ways by their cost, so each is tried here.
func TestEveryEstimateKeepsTheNearest(t *testing.T) {
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 1))
		f, limit := drawFinder(t, r), []int{1, 4, 11}[r.IntN(3)]
		all := must(f.allDirections(t.Context()))
		every := bitset.Full(len(all)).Ints()
		units := every[r.IntN(2)*len(every)/2:]
		shortlists, inversion := must(f.byPanels(t.Context(), all, units, limit)), f.invert(all)
		directionOf := func(unit int) *direction { return &all[unit] }
		var w Worker
		for _, unit := range units {
			d := all[unit]
			ways := [][]int{shortlists[unit].units(), inversion.near(&w, d, unit, limit), f.byPostings(d, unit, limit)}
			w.load(f.stats, d)
			want := w.nearest(slices.Concat(every[:unit], every[unit+1:]), limit, directionOf)
			for way, candidates := range ways {
				if got := w.nearest(candidates, limit, directionOf); !slices.Equal(got, want) {
					t.Fatalf("seed %d: way %d gives %d the neighbours %v, want %v", seed, way, unit, got, want)
				}
			}
			w.unload()
		}
	}
}
