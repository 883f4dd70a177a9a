package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
)

// A scale is a weighting scheme applied to a model.
type scale struct {
	*model
	weight.Scheme
	idfs                      []float64 // by df
	mean, titleMean, bodyMean float64
	norms                     lazy[[]float64] // of each unit
	sums                      lazy[[]termTotal]
	directions                lazy[[]direction]
}

func (m *model) scale(scheme weight.Scheme) *scale {
	if sc, ok := m.scales.Load(scheme); ok {
		return sc.(*scale)
	}
	sc := &scale{model: m, Scheme: scheme, idfs: make([]float64, slices.Max(m.df)+1)}
	sc.mean, sc.titleMean, sc.bodyMean = weight.MeanLength(m.length, m.n), weight.MeanLength(m.titleLength, m.n), weight.MeanLength(m.length-m.titleLength, m.n)
	for _, df := range m.df {
		if df > 0 && sc.idfs[df] == 0 {
			sc.idfs[df] = scheme.IDF(int(df), m.n)
		}
	}
	m.scales.Store(scheme, sc)
	return sc
}

func (sc *scale) idf(term uint32) float64 { return sc.idfs[sc.df[term]] }

// A tally is a count in a unit, and the part of it that is in titles.
type tally struct{ all, title int }

// impact returns the unit's part of a weight.
func (sc *scale) impact(count, length tally, norm float64) float64 {
	share := sc.settings.Weights.TitleWeight
	if share == nil {
		return sc.Impact(count.all, length.all, sc.mean, norm)
	}
	return weight.Mix(*share,
		sc.Impact(count.title, length.title, sc.titleMean, norm),
		sc.Impact(count.all-count.title, length.all-length.title, sc.bodyMean, norm))
}

// weigh returns the weight of each of a vector's terms, in buf, and its norm.
func (sc *scale) weigh(buf []float64, v *vector) (weights []float64, norm float64) {
	weights = sc.weighWith(buf, v, 1)
	if sc.Norm == weight.NoNorm {
		return weights, 1
	}
	var sum weight.Sum
	for _, w := range weights {
		sc.AddToNorm(&sum, w)
	}
	norm = sc.NormOf(sum)
	return sc.weighWith(weights, v, norm), norm
}

func (sc *scale) weighWith(buf []float64, v *vector, norm float64) []float64 {
	weights, length := sized(buf, len(v.terms)), tally{v.length, v.titleLength}
	var small [32]float64 // nearly all counts are, and each is worked out once
	for count := 1; count < min(len(small), v.length/16+3); count++ {
		small[count] = sc.impact(tally{all: count}, length, norm)
	}
	idfs, df, counts := sc.idfs, sc.df, v.counts[:len(weights)]
	for i, term := range v.terms[:len(weights)] {
		impact := small[min(counts[i], uint32(len(small)))%uint32(len(small))]
		if impact == 0 || v.title(i) > 0 {
			impact = sc.impact(tally{int(counts[i]), int(v.title(i))}, length, norm)
		}
		weights[i] = idfs[df[term]] * impact
	}
	return weights
}

// allNorms returns every unit's norm, or nil if the scheme has none.
func (sc *scale) allNorms(ctx context.Context) ([]float64, error) {
	if sc.Norm == weight.NoNorm {
		return nil, nil
	}
	return sc.norms.get(func() ([]float64, error) {
		norms, bufs := make([]float64, sc.len()), make([][]float64, parallel.Workers())
		return norms, sc.eachUnit(ctx, len(bufs), sc.len(), func(worker int, k *counter, unit int) {
			bufs[worker], norms[unit] = sc.weigh(bufs[worker], k.count(unit))
		})
	})
}
