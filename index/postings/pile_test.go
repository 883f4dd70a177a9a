package postings_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salient-search/salient/index/postings"
)

func TestPileEqualsAMap(t *testing.T) {
	r, p := rand.New(rand.NewPCG(2, 0)), new(postings.Prober)
	var pile postings.Pile
	var arena postings.Arena
	for round := range 1000 {
		total, sums := []int{1, 9, 700, 40_000}[r.IntN(4)], map[uint32]uint32{}
		for range r.IntN(5) {
			docs, most := drawDocs(r, total), []uint32{1, 3, 150, 70_000}[r.IntN(4)]
			counts := make([]uint32, len(docs))
			for i, doc := range docs {
				counts[i] = 1 + r.Uint32N(most)
				sums[doc] += counts[i]
			}
			switch {
			case most == 1:
				copy(pile.Ones(len(docs)), docs)
			case r.IntN(2) == 0:
				pile.Add(arena.New(docs, counts, total))
			default:
				pile.Add(postings.New(docs, counts, total))
			}
		}
		docs := slices.Sorted(maps.Keys(sums))
		counts := make([]uint32, len(docs))
		for i, doc := range docs {
			counts[i] = sums[doc]
		}
		sum := pile.Sum(&arena, total)
		if most := slices.Max(append([]uint32{0}, counts...)); sum.Max > most {
			sum.Max = most // it need only be a bound
		}
		compare(t, p, sum, docs, counts, drawDocs(r, total))
		if round%3 == 0 {
			arena.Reset()
		}
	}
}
