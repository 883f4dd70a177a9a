package lda

// The two loops that take nearly all the time. Each has a twin in assembly that
// does the same operations in the same order, so that a processor with AVX2 and
// one without give the same bits. For that reason, here and in the rest of the
// package, a product that is then added to is wrapped in a conversion: it stops
// the compiler from fusing the two steps, which would round once and not twice.

// lanes is how many numbers a vector register holds.
const lanes = 8

// combinePortable sets out to a weighted sum of a table's rows.
func combinePortable(out []float32, t table, weights Row) {
	for at := 0; at < t.width; at += lanes { // eight sums fit in registers
		var a, b, c, d, e, f, g, h float32
		for i, row := range weights.Columns {
			w, x := weights.Values[i], (*[lanes]float32)(t.cells[int(row)*t.width+at:])
			a, b, c, d = a+float32(w*x[0]), b+float32(w*x[1]), c+float32(w*x[2]), d+float32(w*x[3])
			e, f, g, h = e+float32(w*x[4]), f+float32(w*x[5]), g+float32(w*x[6]), h+float32(w*x[7])
		}
		*(*[lanes]float32)(out[at:]) = [lanes]float32{a, b, c, d, e, f, g, h}
	}
}

// An update has what is needed to count one document's topics anew, given those
// of its terms, or one term's, given those of its documents. All the slices have
// a number for each topic, and counts include their priors.
type update struct {
	own, ownPrior []float32 // the counts so far
	otherPrior    []float32
	perTotal      []float32 // 1 over each topic's count in the whole corpus
	ownPerTotal   []float32 // own × perTotal
	odds          []float32 // scratch
	counts        []float32 // the new counts, which are added to
}

// assignPortable shares out each of the cells among the topics. The odds of a
// topic are its count in the document times its count for the term, over its total.
//
// A word must not vote for itself, or rare words and short documents would stay
// where they started. So the odds are reckoned twice: the first time tells what the
// word has put into the counts, and the second leaves that out.
func assignPortable(u *update, others table, cells Row) {
	for i, column := range cells.Columns {
		other := others.row(int(column))
		for k, count := range other {
			u.odds[k] = u.ownPerTotal[k] * count
		}
		perSum := 1 / sumByLanes(u.odds)
		for k, count := range other {
			itself := float32(u.odds[k] * perSum)
			u.odds[k] = atLeast(u.own[k]-itself, u.ownPrior[k]) * u.perTotal[k] * atLeast(count-itself, u.otherPrior[k])
		}
		perSum = cells.Values[i] / sumByLanes(u.odds)
		for k, odds := range u.odds {
			u.counts[k] += float32(odds * perSum)
		}
	}
}

// atLeast is max, without its costly care for NaN and for the sign of zero.
func atLeast(x, floor float32) float32 {
	if x > floor {
		return x
	}
	return floor
}

// sumByLanes adds values up in the order that vector registers do.
func sumByLanes(values []float32) float32 {
	var a, b, c, d, e, f, g, h float32
	for ; len(values) >= lanes; values = values[lanes:] {
		a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
		e, f, g, h = e+values[4], f+values[5], g+values[6], h+values[7]
	}
	return ((a + e) + (c + g)) + ((b + f) + (d + h))
}
