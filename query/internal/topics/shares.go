package topics

import "github.com/salient-search/salient/query/internal/scope"

// A mixture adds up the topics' shares of some pieces, each weighted by its length.
type mixture struct {
	sums  []float64 // by lda's numbers
	terms int
}

func (x *mixture) add(shares []float32, terms int) {
	if x.sums == nil {
		x.sums = make([]float64, len(shares))
	}
	for t, share := range shares {
		x.sums[t] += float64(float64(share) * float64(terms))
	}
	x.terms += terms
}

// mean returns the shares in the order of the topics, or nil if nothing was added.
func (x *mixture) mean(topics []Topic) []float64 {
	if x.terms == 0 {
		return nil
	}
	shares := make([]float64, len(topics))
	for t, topic := range topics {
		shares[t] = x.sums[topic.number] / float64(x.terms)
	}
	return shares
}

// Shares returns each topic's share of a unit, or nil if it has no modelled term.
func (m *Model) Shares(unit int) []float64 {
	var x mixture
	for i := m.firstPiece(unit); i < len(m.pieces) && m.pieces[i].unit == unit; i++ {
		if m.isModelled(i) {
			x.add(m.sharesOf(i), m.pieces[i].length())
		}
	}
	return x.mean(m.Topics)
}

// SharesIn returns each topic's share of each bin, or nil for one with no modelled
// term. A member of a group has the shares of the pieces that it lies in.
func (m *Model) SharesIn(bins *scope.Bins) [][]float64 {
	mixtures := make([]mixture, len(bins.Labels))
	for i, p := range m.pieces {
		for _, s := range p.stretches {
			if bin := bins.Of[s.doc]; bin >= 0 && m.isModelled(i) {
				mixtures[bin].add(m.sharesOf(i), int(s.terms))
			}
		}
	}
	shares := make([][]float64, len(mixtures))
	for bin := range mixtures {
		shares[bin] = mixtures[bin].mean(m.Topics)
	}
	return shares
}
