package neighbours

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A direction is a vector's weights after the l2 norm, less those that are 0. Two
// weights of one term always have the same sign, so no product is negative.
type direction struct {
	terms   []uint32
	weights []float64
	// The first terms are those that other units have too. rough has their weights
	// again, for estimates.
	rough []float32
}

// linked returns the terms that other units have too.
func (d *direction) linked() []uint32 { return d.terms[:len(d.rough)] }

// A Worker is the memory of one goroutine. It works out exact cosines with the
// direction that it has loaded.
type Worker struct {
	loaded direction
	slots  vectors.Slots // of the loaded terms

	weights   []float64
	indexes   []int
	threshold topk.Threshold[float64]
	sums      []float32 // by unit, for an inversion; all 0 between calls
}

func (f *Finder) directionOf(w *Worker, v *vectors.Vector) direction {
	w.weights, _ = f.weights.Weigh(w.weights, v)
	return f.newDirection(w, v.Terms, w.weights)
}

func (f *Finder) newDirection(w *Worker, terms []uint32, weights []float64) direction {
	w.indexes = kernel.Sized(w.indexes, 2*len(terms))
	linked, own := w.indexes[:len(terms)], w.indexes[len(terms):]
	var links, owns uint32
	for i, term := range terms { // with no branch, as the processor could not foresee it
		weighs, alone := kernel.One(weights[i] != 0), kernel.One(f.stats.DF(term) == 1)
		linked[links], own[owns] = i, i
		links += weighs &^ alone
		owns += weighs & alone
	}
	d := direction{make([]uint32, links+owns), make([]float64, links+owns), make([]float32, links)}
	for j, i := range append(linked[:links], own[:owns]...) {
		d.terms[j], d.weights[j] = terms[i], weights[i]
	}
	for j := range d.rough {
		d.rough[j] = float32(d.weights[j])
	}
	return d
}

// directionsOf returns the directions of n units.
func (f *Finder) directionsOf(ctx context.Context, n int, unit func(i int) int) ([]direction, error) {
	directions := make([]direction, n)
	_, err := vectors.Each(ctx, f.stats, n, func(k *vectors.Counter, w *Worker, i int) {
		directions[i] = f.directionOf(w, k.Count(unit(i)))
	})
	return directions, err
}

func (f *Finder) allDirections(ctx context.Context) ([]direction, error) {
	return f.directions.Get(func() ([]direction, error) {
		return f.directionsOf(ctx, f.stats.Scope.Len(), func(unit int) int { return unit })
	})
}

// Table returns the cosine of each of units with each other.
func (f *Finder) Table(ctx context.Context, units []int) ([][]float64, error) {
	directions, err := f.directionsOf(ctx, len(units), func(i int) int { return units[i] })
	if err != nil {
		return nil, err
	}
	table := make([][]float64, len(units))
	for i := range table {
		table[i] = make([]float64, len(units))
	}
	_, err = vectors.Each(ctx, f.stats, len(units), func(_ *vectors.Counter, w *Worker, i int) {
		w.load(f.stats, directions[i])
		defer w.unload()
		for j := range i + 1 {
			cosine := w.cosine(&directions[j])
			table[i][j], table[j][i] = cosine, cosine
		}
	})
	return table, err
}

func (w *Worker) load(st *vectors.Stats, d direction) {
	w.loaded = d
	w.slots.Fill(st, d.terms)
}

func (w *Worker) unload() { w.slots.Clear(w.loaded.terms) }

// shared returns the indexes in other of the terms that the loaded direction has too.
func (w *Worker) shared(other *direction) []int {
	w.indexes = kernel.Sized(w.indexes, len(other.terms))
	indexes, slots, n := w.indexes, w.slots, uint32(0)
	for i, term := range other.terms {
		indexes[n] = i
		n += kernel.One(slots[term] != 0)
	}
	return indexes[:n]
}

// weight returns the loaded direction's weight for a term that it has.
func (w *Worker) weight(term uint32) float64 { return w.loaded.weights[w.slots[term]-1] }

func (w *Worker) cosine(other *direction) float64 {
	var sum weight.Sum
	for _, i := range w.shared(other) {
		sum.Add(float64(w.weight(other.terms[i]) * other.weights[i]))
	}
	if sum.Value() > 1-2e-15 { // only rounding parts it from 1
		return 1
	}
	return sum.Value()
}

// nearest returns the limit of others with the highest cosines above 0, or all of
// those if limit is 0.
func (w *Worker) nearest(others []int, limit int, directionOf func(unit int) *direction) []topk.Scored {
	scored := make([]topk.Scored, 0, len(others))
	for _, other := range others {
		if score := w.cosine(directionOf(other)); score > 0 {
			scored = append(scored, topk.Scored{Doc: other, Score: score})
		}
	}
	return topk.Select(scored, limit, topk.CompareScored)
}

// A SharedTerm is a term of two documents. Its Score, which is Weight ×
// OtherWeight, is what it adds to their cosine.
type SharedTerm struct {
	Term                       string // its label
	Weight, OtherWeight, Score float64

	term uint32
}

// weightiest returns the limit of the shared terms that add most, and any that tie
// with the last, with no labels yet. It also returns how many are shared in all.
func (w *Worker) weightiest(other *direction, limit int) (terms []SharedTerm, common int) {
	shared := w.shared(other)
	product := func(i int) float64 { return w.weight(other.terms[i]) * other.weights[i] }
	w.threshold.Reset(cmp.Or(limit, math.MaxInt))
	kept, least := shared[:0], 0.0
	for _, i := range shared {
		score := product(i)
		if score < least {
			continue
		}
		if kth, full := w.threshold.Offer(score); full {
			least = kth
		}
		kept = append(kept, i)
	}
	kept = slices.DeleteFunc(kept, func(i int) bool { return product(i) < least })
	terms = make([]SharedTerm, len(kept))
	for j, i := range kept {
		term := other.terms[i]
		terms[j] = SharedTerm{Weight: w.weight(term), OtherWeight: other.weights[i], Score: product(i), term: term}
	}
	return terms, len(shared)
}
