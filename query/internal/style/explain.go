package style

import (
	"cmp"
	"math"
	"slices"
)

// A Reason is a word's part in a distance.
type Reason struct {
	Word int
	// Z and OtherZ are its z-scores on the two sides.
	Z, OtherZ float64
	// Part is what it adds to the distance. The parts of all words add up to that.
	Part float64
}

// Explain gives the reasons for a point's mean distance to some texts. Together
// has the words that both sides use unusually much or unusually little, and apart
// those that add most to the distance: at most n of each, the strongest first.
func (m *Model) Explain(p Point, others []int, n int) (together, apart []Reason) {
	reasons := make([]Reason, len(m.centre))
	for word, z := range m.scores(p) {
		reasons[word] = Reason{Word: word, Z: z}
	}
	share := 1 / float64(len(others))
	for _, other := range others {
		q := m.texts[other]
		for word, z := range m.scores(q) {
			r := &reasons[word]
			r.OtherZ += share * z
			r.Part += share * m.part(r.Z, p.norm, z, q.norm)
		}
	}
	for _, r := range reasons {
		// A shared habit is one in which the two differ less than either does from the mean.
		if r.habit() > math.Abs(r.Z-r.OtherZ) {
			together = append(together, r)
		} else if r.Part > 0 {
			apart = append(apart, r)
		}
	}
	slices.SortStableFunc(together, func(a, b Reason) int { return cmp.Compare(b.habit(), a.habit()) })
	slices.SortStableFunc(apart, func(a, b Reason) int { return cmp.Compare(b.Part, a.Part) })
	return together[:min(n, len(together))], apart[:min(n, len(apart))]
}

// habit returns how far both sides lie from the mean.
func (r Reason) habit() float64 { return min(math.Abs(r.Z), math.Abs(r.OtherZ)) }

// part returns what one word adds to the distance between two texts. Cosine
// Delta is half the squared distance between z-scores that are scaled to length 1.
func (m *Model) part(z, norm, otherZ, otherNorm float64) float64 {
	switch {
	case m.burrows:
		return math.Abs(z-otherZ) / float64(len(m.centre))
	case norm == 0 || otherNorm == 0:
		return 1 / float64(len(m.centre))
	}
	return square(z/norm-otherZ/otherNorm) / 2
}
