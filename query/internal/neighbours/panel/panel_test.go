package panel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func draw(r *rand.Rand, size int) (terms []uint32, weights []float32) {
	for _, term := range r.Perm(size)[:r.IntN(size)] {
		terms, weights = append(terms, uint32(term)), append(weights, r.Float32()*float32(1-term%2*2))
	}
	return terms, weights
}

func TestMultiplyIsWithinRounding(t *testing.T) {
	const size = 40
	r, p := rand.New(rand.NewPCG(1, 1)), New(size)
	for range 200 {
		p.Reset()
		var dense [Width][size]float64
		var floors, fast, portable Lanes
		for lane := range r.IntN(Width + 1) {
			terms, weights := draw(r, size)
			p.Set(lane, terms, weights)
			for i, term := range terms {
				dense[lane][term] = float64(weights[i])
			}
			floors[lane] = 5 * r.Float32()
		}
		terms, weights := draw(r, size)
		floor := 5 * r.Float32()
		for sums, above := range map[*Lanes]uint64{
			&fast:     p.Multiply(&fast, terms, weights, &floors, floor),
			&portable: multiplyPortable(&portable, terms, weights, p.slots, p.rows, &floors, floor),
		} {
			for lane, sum := range sums {
				var want float64
				for i, term := range terms {
					want += float64(weights[i]) * dense[lane][term]
				}
				if math.Abs(float64(sum)-want) > want*Rounding || above>>lane&1 == 1 != (sum > min(floors[lane], floor)) {
					t.Fatalf("lane %d has %v, want %v; the bits are %x", lane, sum, want, above)
				}
			}
		}
	}
}
