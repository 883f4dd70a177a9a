package neighbours

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/query/internal/neighbours/panel"
)

// An inversion lists, for each term, the units that have it and their weights. It
// suits short texts, of which most pairs share no term.
type inversion struct {
	units    int
	starts   []int // by term, where its list starts in postings; then the end
	postings []estimate
}

func (f *Finder) invert(all []direction) *inversion {
	x := &inversion{units: len(all), starts: make([]int, f.stats.Size()+1)}
	for i := range all {
		for _, term := range all[i].linked() {
			x.starts[term+1]++
		}
	}
	for term := range f.stats.Size() {
		x.starts[term+1] += x.starts[term]
	}
	x.postings = make([]estimate, x.starts[f.stats.Size()])
	next := slices.Clone(x.starts)
	for unit, d := range all {
		for i, term := range d.linked() {
			x.postings[next[term]] = estimate{int32(unit), d.rough[i]}
			next[term]++
		}
	}
	return x
}

func (x *inversion) list(term uint32) []estimate { return x.postings[x.starts[term]:x.starts[term+1]] }

// near returns the units that may be among the limit nearest to a unit's own
// direction or, if limit is 0, all that share a term with it.
func (x *inversion) near(w *Worker, d direction, self, limit int) []int {
	if w.sums == nil {
		w.sums = make([]float32, x.units)
	}
	sums := w.sums
	for i, term := range d.linked() {
		weight := d.rough[i]
		for _, p := range x.list(term) {
			sums[p.unit] += weight * p.score
		}
	}
	sums[self] = 0
	var list shortlist
	list.top.Reset(cmp.Or(limit, math.MaxInt))
	for _, term := range d.linked() {
		for _, p := range x.list(term) {
			if sums[p.unit] > list.tooLow() {
				list.add(int(p.unit), sums[p.unit], len(d.terms))
			}
			sums[p.unit] = 0
		}
	}
	return list.units()
}

// prefersInversion reports whether an inversion would find the neighbours of some
// units sooner than panels. The costs are rough times, in nanoseconds.
func (f *Finder) prefersInversion(all []direction, units []int) bool {
	var postings, products float64
	for i := range all {
		postings += float64(len(all[i].rough))
	}
	for _, unit := range units {
		for _, term := range all[unit].linked() {
			products += float64(f.stats.DF(term))
		}
	}
	sweeps := math.Ceil(float64(len(units)) / panel.Width)
	if len(units) == len(all) {
		sweeps /= 2
	}
	return 5*postings+2*products < sweeps*(3*postings+30*float64(len(all)))
}
