// Package neighbours finds the documents that are most like another, by the cosine
// of their weights.
//
// It takes two steps. Cosines are first estimated in float32, in one of three ways:
// from the index's postings for a few documents, from an inversion for short texts,
// or by panels for long ones. Those that could be among the best are then worked
// out exactly, so all three ways give the same answer.
package neighbours

import (
	"context"
	"slices"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/lazy"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Finder compares the units of a space. It is safe for concurrent use, and keeps
// every unit's direction once a search has needed them all.
type Finder struct {
	stats      *vectors.Stats
	weights    *vectors.Weights
	directions lazy.Value[[]direction]
}

// New returns a finder that compares under a scheme with the l2 norm.
func New(st *vectors.Stats, scheme weight.Scheme) *Finder {
	return &Finder{stats: st, weights: st.Weights(scheme)}
}

// A Search finds the neighbours of some units, in the way that suits their number.
type Search struct {
	finder        *Finder
	limit, shared int
	wanted        int // one more than the limit, to tell whether it cuts; 0 for all

	all []direction // nil if the index's postings serve
	// These two find candidates in the pool. With no pool, every unit is one.
	pool       *pool
	shortlists []shortlist
	inversion  *inversion
}

const (
	// fewUnits is the most units for which reading their terms' postings is quicker
	// than weighing every unit.
	fewUnits = 48
	// maxShortlisted bounds the neighbours that are held at once.
	maxShortlisted = 1 << 24
)

func (f *Finder) newSearch(limit, shared int) *Search {
	s := &Search{finder: f, limit: limit, shared: shared}
	if limit > 0 && limit < f.stats.Scope.Len() {
		s.wanted = limit + 1
	}
	return s
}

// Search prepares to find limit neighbours of each of units, which ascend, and to
// list so many of the terms that each pair shares. For both, 0 is all.
func (f *Finder) Search(ctx context.Context, units []int, limit, shared int) (s *Search, err error) {
	s = f.newSearch(limit, shared)
	if s.wanted > 0 && len(units) <= fewUnits && f.stats.AsIndexed() {
		return s, nil
	}
	s.all, err = f.allDirections(ctx)
	if err != nil || len(units) <= 2 {
		return s, err
	}
	s.pool = newPool(f.stats, s.all, s.wanted)
	pooled, asking := s.pool.directions, s.pool.indexes(units)
	if s.wanted == 0 || len(asking) > maxShortlisted/s.wanted || f.prefersInversion(pooled, asking) {
		s.inversion = f.invert(pooled)
	} else {
		s.shortlists, err = f.byPanels(ctx, pooled, asking, s.wanted)
	}
	return s, err
}

// SearchByNorms is Search among a few units whose norms are given, as the
// statistics lack some of their terms.
func (f *Finder) SearchByNorms(k *vectors.Counter, norms []float64, limit, shared int) *Search {
	s := f.newSearch(limit, shared)
	for unit, norm := range norms {
		v := k.Count(unit)
		s.all = append(s.all, f.newDirection(new(Worker), v.Terms, f.weights.WeighBy(nil, v, norm)))
	}
	return s
}

// A Neighbour is a unit that is like another.
type Neighbour struct {
	Unit  int
	Score float64
	// Shared has the terms that add most to Score, and Common counts all that the two share.
	Shared []SharedTerm
	Common int
}

// A Result has the neighbours of a unit or a text, from the nearest.
type Result struct {
	Neighbours []Neighbour
	// Cut says that the limit left out some that score above 0, and Empty that there
	// were no terms to compare by.
	Cut, Empty bool
}

// outside stands for a text that is no unit.
const outside = -1

// OfUnit returns the neighbours of one of the search's units.
func (s *Search) OfUnit(k *vectors.Counter, w *Worker, unit int) Result {
	var d direction
	if s.all != nil {
		d = s.all[unit]
	} else {
		d = s.finder.directionOf(w, k.Count(unit))
	}
	r := s.find(k, w, unit, d)
	r.Empty = len(d.terms) == 0 && k.Count(unit).Length.All == 0
	s.labelShared(k, unit, r.Neighbours)
	return r
}

// OfText returns the neighbours of a text from outside the corpus. Shared terms
// are labelled as each neighbour writes them.
func (s *Search) OfText(k *vectors.Counter, w *Worker, text string) Result {
	tokens := syntax.Terms(text, s.finder.stats.Analyzer)
	r := s.find(k, w, outside, s.finder.directionOf(w, k.CountText(tokens)))
	r.Empty = true
	for _, t := range tokens {
		r.Empty = r.Empty && t.Dropped()
	}
	s.labelShared(k, outside, r.Neighbours)
	return r
}

func (s *Search) find(k *vectors.Counter, w *Worker, self int, d direction) (r Result) {
	candidates, directionOf := s.candidates(k, w, self, d)
	w.load(s.finder.stats, d)
	defer w.unload()
	top := w.nearest(candidates, s.wanted, directionOf)
	if s.limit > 0 && len(top) > s.limit {
		top, r.Cut = top[:s.limit], true
	}
	r.Neighbours = make([]Neighbour, len(top))
	for i, t := range top {
		shared, common := w.weightiest(directionOf(t.Doc), s.shared)
		r.Neighbours[i] = Neighbour{Unit: t.Doc, Score: t.Score, Shared: shared, Common: common}
	}
	return r
}

// candidates returns units among which the nearest are, and their directions.
func (s *Search) candidates(k *vectors.Counter, w *Worker, self int, d direction) ([]int, func(unit int) *direction) {
	var units []int
	switch {
	case s.all == nil:
		units = s.finder.byPostings(d, self, s.wanted)
		weighed := make(map[int]*direction, len(units))
		for _, unit := range units {
			weighed[unit] = new(s.finder.directionOf(w, k.Count(unit)))
		}
		return units, func(unit int) *direction { return weighed[unit] }
	case s.shortlists != nil:
		units = s.pool.candidates(self, s.shortlists[s.pool.standIn[self]].units())
	case s.inversion != nil:
		units = s.pool.candidates(self, s.inversion.near(w, d, int(s.pool.standIn[self]), s.wanted))
	default:
		for unit := range s.all {
			if unit != self {
				units = append(units, unit)
			}
		}
	}
	return units, func(unit int) *direction { return &s.all[unit] }
}

// labelShared labels the terms that some neighbours share with self, so that each
// label is true of both of a pair. Labels break ties, so only now can each list be
// cut to its length.
func (s *Search) labelShared(k *vectors.Counter, self int, neighbours []Neighbour) {
	// Self is read just once, for the terms that it shares with any.
	var all []uint32
	for _, n := range neighbours {
		for _, t := range n.Shared {
			all = append(all, t.term)
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	var own vectors.Spellings
	if self != outside {
		own = slices.Clone(k.Spellings(all, self))
	}
	var terms []uint32
	for i, n := range neighbours {
		terms = terms[:0]
		for _, t := range n.Shared {
			terms = append(terms, t.term)
		}
		for j, label := range s.finder.stats.Label(terms, own.Only(all, terms), k.Spellings(terms, n.Unit)) {
			n.Shared[j].Term = label
		}
		neighbours[i].Shared = topk.Select(n.Shared, s.shared, func(a, b SharedTerm) int {
			return topk.ByScore(a.Score, b.Score, a.Term, b.Term)
		})
	}
}
