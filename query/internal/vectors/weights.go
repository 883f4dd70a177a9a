package vectors

import (
	"context"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/lazy"
)

// Weights are one weighting scheme, applied to a space's statistics.
type Weights struct {
	Stats  *Stats
	Scheme weight.Scheme

	idfs                      []float64 // by df
	mean, titleMean, bodyMean float64   // lengths
	norms                     lazy.Value[[]float64]
	totals                    lazy.Value[[]Total]
}

// Weights returns the weights under a scheme.
func (st *Stats) Weights(scheme weight.Scheme) *Weights {
	if w, ok := st.weights.Load(scheme); ok {
		return w.(*Weights)
	}
	w := &Weights{
		Stats: st, Scheme: scheme,
		idfs:      make([]float64, slices.Max(st.df)+1),
		mean:      weight.MeanLength(st.Length, st.N),
		titleMean: weight.MeanLength(st.titleLength, st.N),
		bodyMean:  weight.MeanLength(st.Length-st.titleLength, st.N),
	}
	for _, df := range st.df {
		if df > 0 && w.idfs[df] == 0 {
			w.idfs[df] = scheme.IDF(int(df), st.N)
		}
	}
	st.weights.Store(scheme, w)
	return w
}

// IDF returns a term's inverse document frequency.
func (w *Weights) IDF(term uint32) float64 { return w.idfs[w.Stats.df[term]] }

// Impact returns the unit's part of a weight: its tf over its norm.
func (w *Weights) Impact(count, length Count, norm float64) float64 {
	share := w.Stats.Formulas.TitleWeight
	if share == nil {
		return w.Scheme.Impact(count.All, length.All, w.mean, norm)
	}
	title := w.Scheme.Impact(count.Title, length.Title, w.titleMean, norm)
	body := w.Scheme.Impact(count.All-count.Title, length.All-length.Title, w.bodyMean, norm)
	return weight.Mix(*share, title, body)
}

// Weigh returns, in buf, the weight of each of a vector's terms, and the norm by
// which they were divided.
func (w *Weights) Weigh(buf []float64, v *Vector) (weights []float64, norm float64) {
	weights = w.WeighBy(buf, v, 1)
	if w.Scheme.Norm == weight.NoNorm {
		return weights, 1
	}
	var sum weight.Sum
	for _, x := range weights {
		w.Scheme.AddToNorm(&sum, x)
	}
	norm = w.Scheme.NormOf(sum)
	return w.WeighBy(weights, v, norm), norm
}

// WeighBy is Weigh with a given norm.
func (w *Weights) WeighBy(buf []float64, v *Vector, norm float64) []float64 {
	// Nearly all counts are small, so the impact of each of those is worked out
	// once. The table's other entries stay 0, and so does its last, which stands
	// for all larger counts.
	const large = 32
	var impacts [large + 1]float64
	for count := 1; count < min(large, v.Length.All/16+3); count++ {
		impacts[count] = w.Impact(Count{All: count}, v.Length, norm)
	}
	weights := kernel.Sized(buf, len(v.Terms))
	idfs, df, counts := w.idfs, w.Stats.df, v.Counts[:len(weights)]
	for i, term := range v.Terms[:len(weights)] {
		impact := impacts[min(counts[i], large)]
		if impact == 0 || len(v.titles) > 0 && v.titles[i] > 0 {
			impact = w.Impact(v.Count(i), v.Length, norm)
		}
		weights[i] = idfs[df[term]] * impact
	}
	return weights
}

// Norms returns every unit's norm, or nil if the scheme has none.
func (w *Weights) Norms(ctx context.Context) ([]float64, error) {
	switch {
	case w.Scheme.Norm == weight.NoNorm:
		return nil, nil
	case w.Stats.whole != nil:
		return w.Stats.whole.Norms, nil
	}
	return w.norms.Get(func() ([]float64, error) {
		norms := make([]float64, w.Stats.Scope.Len())
		_, err := Each(ctx, w.Stats, len(norms), func(k *Counter, buf *[]float64, unit int) {
			*buf, norms[unit] = w.Weigh(*buf, k.Count(unit))
		})
		return norms, err
	})
}

// A Total is the sum of a term's counts, and of its weights, over all units.
type Total struct {
	Count  int64
	Weight weight.Sum
}

// Totals returns each term's Total.
func (w *Weights) Totals(ctx context.Context) ([]Total, error) {
	type part struct {
		totals  []Total
		weights []float64
	}
	return w.totals.Get(func() ([]Total, error) {
		parts, err := Each(ctx, w.Stats, w.Stats.Scope.Len(), func(k *Counter, p *part, unit int) {
			if p.totals == nil {
				p.totals = make([]Total, w.Stats.Size())
			}
			v := k.Count(unit)
			p.weights, _ = w.Weigh(p.weights, v)
			for i, term := range v.Terms {
				p.totals[term].Count += int64(v.Counts[i])
				p.totals[term].Weight.Add(p.weights[i])
			}
		})
		if len(parts) == 0 {
			return make([]Total, w.Stats.Size()), err
		}
		sum := parts[0].totals
		for _, p := range parts[1:] {
			for term, t := range p.totals {
				sum[term].Count += t.Count
				sum[term].Weight.AddSum(t.Weight)
			}
		}
		return sum, err
	})
}
