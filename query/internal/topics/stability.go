package topics

import (
	"context"
	"slices"

	"github.com/salient-search/salient/query/internal/topics/lda"
)

const (
	// OtherSeeds is how many more models Stability fits.
	OtherSeeds = 4
	// StableTerms is how many of each topic's first terms it compares.
	StableTerms = 20
)

// Stability fits the model again under the next few seeds. For each topic it returns
// the share of its first terms that the likest topic of another fit has among its
// own first terms, as a mean over the fits. It calls step lda.Steps times for each.
func (m *Model) Stability(ctx context.Context, step func()) ([]float64, error) {
	own := make([][]uint32, len(m.Topics))
	for t, topic := range m.Topics {
		own[t] = m.lda.Top(topic.number, StableTerms)
	}
	recurring := make([]int, len(own))
	for i := range uint64(OtherSeeds) {
		other, err := lda.Fit(ctx, m.counts, m.lda.K, m.Options.Seed+1+i, step)
		if err != nil {
			return nil, err
		}
		best := make([]int, len(own))
		for u := range other.K {
			theirs := other.Top(u, StableTerms)
			for t := range own {
				best[t] = max(best[t], shared(own[t], theirs))
			}
		}
		for t := range own {
			recurring[t] += best[t]
		}
	}
	stability := make([]float64, len(own))
	for t := range own {
		stability[t] = float64(recurring[t]) / float64(OtherSeeds*len(own[t]))
	}
	return stability, nil
}

func shared(a, b []uint32) (n int) {
	for _, term := range a {
		if slices.Contains(b, term) {
			n++
		}
	}
	return n
}
