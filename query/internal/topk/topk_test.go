package topk

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// drawScores returns scores of either sign, many of them equal or too close for a float32.
func drawScores(r *rand.Rand) []Scored {
	items := make([]Scored, r.IntN([]int{30, 1500}[r.IntN(2)]))
	for i, doc := range r.Perm(len(items)) {
		score := math.Round(r.NormFloat64()*50)/10 + float64(r.IntN(3))*1e-12
		items[i] = Scored{doc, []float64{score, score, 0, math.Copysign(0, -1), -1e-60}[r.IntN(5)]}
	}
	return items
}

func TestSelectingEqualsSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		items, k := drawScores(r), []int{0, 1, 10, 200, 1000}[r.IntN(5)]
		want := slices.SortedFunc(slices.Values(items), CompareScored)
		if k > 0 {
			want = want[:min(k, len(want))]
		}
		if got := SelectScored(items, k); !slices.Equal(got, want) {
			t.Fatalf("the top %d of %d differ", k, len(items))
		}
	}
}

func TestThresholdsFollowTheKthScore(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 1))
	var exact Threshold[float32]
	var rough Histogram
	for range 50 {
		k := 1 + r.IntN(40)
		exact.Reset(k)
		rough.Reset(k)
		var seen []float32
		for range 200 {
			score := float32(r.ExpFloat64())
			seen = append(seen, score)
			slices.Sort(seen)
			kth, full := exact.Offer(score)
			reached, roughFull := rough.Offer(score)
			if full != (len(seen) >= k) || roughFull != full {
				t.Fatalf("after %d of %d, full is %v and %v", len(seen), k, full, roughFull)
			}
			if full && (kth != seen[len(seen)-k] || reached > kth || reached < 0.99*kth) {
				t.Fatalf("got %v and %v, want %v", kth, reached, seen[len(seen)-k])
			}
		}
	}
}
