// Package panel multiplies sparse vectors by 64 others at a time, in float32.
//
// The 64 are laid out densely, a row for each term that any of them has. Then
// each term of another vector costs eight vector instructions, and no branch.
// The rows of common terms stay in the processor's cache, and the terms that
// the panel lacks all share one row of zeros.
package panel

import "math"

// Width is the number of vectors in a panel. Each has a lane.
const Width = 64

// Lanes holds a number for each vector of a panel.
type Lanes [Width]float32

// Rounding bounds, as a share, how far a weight moves when it is put in a panel.
const Rounding = 1.0 / 256

// A row has one term's weight in each lane, cut to the high 16 bits of a
// float32, since fetching rows takes longer than multiplying them. Each eight
// words hold 16 lanes: eight in their low halves, and the next in their high.
type row [Width / 2]uint32

// A Panel holds up to Width vectors. It is for one goroutine.
type Panel struct {
	slots []uint32 // by term: its place in rows, or 0
	rows  []row
	terms []uint32 // those that have a row
}

// New returns an empty panel. Every term that it is given must be below terms.
func New(terms int) *Panel { return &Panel{slots: make([]uint32, terms), rows: make([]row, 1)} }

// Reset empties the panel.
func (p *Panel) Reset() {
	for _, term := range p.terms {
		p.slots[term] = 0
	}
	p.rows, p.terms = p.rows[:1], p.terms[:0]
}

// Set puts a vector in an empty lane.
func (p *Panel) Set(lane int, terms []uint32, weights []float32) {
	for i, term := range terms {
		if p.slots[term] == 0 {
			p.slots[term] = uint32(len(p.rows))
			p.rows, p.terms = append(p.rows, row{}), append(p.terms, term)
		}
		p.rows[p.slots[term]][lane/16*8+lane%8] |= (math.Float32bits(weights[i]) + 1<<15) >> 16 << (lane & 8 * 2)
	}
}

// Multiply sets sums to a vector's dot product with each lane. It returns a
// bit for each lane whose sum is above its own floor, or above floor.
func (p *Panel) Multiply(sums *Lanes, terms []uint32, weights []float32, floors *Lanes, floor float32) uint64 {
	return multiply(sums, terms, weights[:len(terms)], p.slots, p.rows, floors, floor)
}

func multiplyPortable(
	sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []row, floors *Lanes, floor float32,
) (above uint64) {
	for lane := 0; lane < Width; lane += 8 { // eight sums fit in registers
		var a, b, c, d, e, f, g, h float32
		for i, term := range terms {
			w, words := weights[i], (*[8]uint32)(rows[slots[term]][lane/16*8:])
			at := func(j int) float32 { return math.Float32frombits(words[j] >> (lane & 8 * 2) << 16) }
			a, b, c, d = a+w*at(0), b+w*at(1), c+w*at(2), d+w*at(3)
			e, f, g, h = e+w*at(4), f+w*at(5), g+w*at(6), h+w*at(7)
		}
		*(*[8]float32)(sums[lane:]) = [8]float32{a, b, c, d, e, f, g, h}
	}
	for lane, sum := range sums {
		if sum > floors[lane] || sum > floor {
			above |= 1 << lane
		}
	}
	return above
}
