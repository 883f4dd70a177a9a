package lda

// Coherence tells whether some terms occur in the same documents. It is the mean,
// over their pairs, of normalised pointwise mutual information (NPMI): 1 for two
// terms that are always together, 0 for chance, and −1 for two that never are.
func (c *Counts) Coherence(terms []uint32) float64 {
	docs := float64(len(c.docs))
	total, pairs := 0.0, 0
	for i, a := range terms {
		for _, b := range terms[:i] {
			withA, withB := c.terms[a].Columns, c.terms[b].Columns
			total += npmi(float64(len(withA))/docs, float64(len(withB))/docs, float64(inBoth(withA, withB))/docs)
			pairs++
		}
	}
	return total / float64(max(pairs, 1))
}

// npmi is given the chances of two events, and of both.
func npmi(a, b, both float64) float64 {
	switch both {
	case 0:
		return -1
	case 1: // terms that are in every document tell nothing of each other
		return 0
	}
	return float64(log(both/(a*b)) / -log(both))
}

// inBoth returns how many numbers two ascending lists share.
func inBoth(a, b []uint32) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			n++
			a, b = a[1:], b[1:]
		}
	}
	return n
}
