package query

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/panel"
)

// Neighbours are found in two steps. Every cosine is estimated in float32, and
// then those that could be among the best are worked out exactly.

// lowered returns a floor for estimates that are sums of so many products: a
// cosine estimated at or below it is truly less than one estimated at score.
// No product is negative, so past a panel's own, each rounding costs at most 2⁻²⁴ of the sum.
func lowered(score float32, products int) float32 {
	return score * max(0, 1-2*panel.Rounding-float32(products+16)/(1<<22))
}

// sizeRoundings is how many products' worth of error rounded sizes can make
// between two estimates.
const sizeRoundings = 2 * kernel.SizeError * (1 << 22)

// byPostings returns the documents that may be among the limit nearest to d,
// from the index's postings and norms. The view must be stored, and not pruned.
func (sc *scale) byPostings(d direction, self, limit int) (units []int) {
	stored, scores := sc.ix.Scorer(sc.settings.Weights, weight.Cosine), make([]float32, sc.len())
	parallel.For(parallel.Workers(), len(sc.ix.Segments()), func(_, seg int) {
		s, ids, sizes := sc.ix.Segments()[seg], sc.vocabulary.IDs(seg), stored.Segment(seg).Sizes
		sums := scores[sc.ix.Base(seg):][:s.Docs()]
		var docs, counts []uint32
		for i, term := range d.terms {
			entry, ok := slices.BinarySearch(ids, term)
			if !ok {
				continue
			}
			list := s.Postings(uint32(entry))
			curve := stored.Curve(d.weights[i]*sc.idf(term), list.Max)
			if list.Dense != nil {
				kernel.AddDense(sums, list.Dense, sizes, &curve, 0)
				continue
			}
			docs, counts = list.Decode(docs, counts)
			for j, doc := range docs {
				sums[doc] += curve.At(counts[j], sizes[doc])
			}
		}
	})
	list := shortlist{bar: bar[float32]{k: limit}}
	for unit, score := range scores {
		if score > list.floor() && unit != self {
			list.add(unit, score, len(d.terms)+sizeRoundings)
		}
	}
	return list.units()
}

// An inversion lists, for each term, the units that have it and their weights.
// It suits short texts, of which most pairs share no term.
type inversion struct {
	starts []int
	lists  []estimate
	sums   sync.Pool // of *[]float32, by unit; all 0
}

func (sc *scale) invert(all []direction) *inversion {
	x := &inversion{starts: make([]int, sc.size()+2)}
	x.sums.New = func() any { return new(make([]float32, len(all))) }
	for i := range all {
		for _, term := range all[i].linked() {
			x.starts[term+2]++
		}
	}
	for term := range sc.size() {
		x.starts[term+2] += x.starts[term+1]
	}
	x.lists = make([]estimate, x.starts[sc.size()+1])
	for unit, d := range all {
		for i, term := range d.linked() {
			x.lists[x.starts[term+1]] = estimate{int32(unit), d.rough[i]}
			x.starts[term+1]++
		}
	}
	return x
}

// near returns the units that may be among the limit nearest to a unit's own
// direction, or if limit is 0, all that share a term with it.
func (x *inversion) near(d direction, self, limit int) []int {
	pooled := x.sums.Get().(*[]float32)
	sums := *pooled
	for i, term := range d.linked() {
		w := d.rough[i]
		for _, e := range x.lists[x.starts[term]:x.starts[term+1]] {
			sums[e.unit] += w * e.score
		}
	}
	sums[self] = 0
	list := shortlist{bar: bar[float32]{k: cmp.Or(limit, math.MaxInt)}}
	for _, term := range d.linked() {
		for _, e := range x.lists[x.starts[term]:x.starts[term+1]] {
			if sums[e.unit] > list.floor() {
				list.add(int(e.unit), sums[e.unit], len(d.terms))
			}
			sums[e.unit] = 0
		}
	}
	x.sums.Put(pooled)
	return list.units()
}

// sparse reports whether an inversion finds the neighbours of some units sooner
// than panels would. The costs are rough times, in nanoseconds.
func (sc *scale) sparse(all []direction, units []int) bool {
	var postings, products float64
	for i := range all {
		postings += float64(len(all[i].rough))
	}
	for _, unit := range units {
		for _, term := range all[unit].linked() {
			products += float64(sc.df[term])
		}
	}
	sweeps := math.Ceil(float64(len(units)) / panel.Width)
	if len(units) == len(all) {
		sweeps /= 2
	}
	return 5*postings+2*products < sweeps*(3*postings+30*float64(len(all)))
}

// A shortlist has the units that may be among the nearest to one.
type shortlist struct {
	least atomic.Uint32 // the bits of the floor
	mu    sync.Mutex
	bar   bar[float32]
	kept  []estimate
}

type estimate struct {
	unit  int32
	score float32
}

// floor returns the highest estimate that is sure to be too low.
func (s *shortlist) floor() float32 { return math.Float32frombits(s.least.Load()) }

func (s *shortlist) add(unit int, score float32, products int) {
	if kth, full := s.bar.show(score); full {
		s.least.Store(math.Float32bits(lowered(kth, products)))
	}
	if len(s.kept) == cap(s.kept) {
		s.weed()
		s.kept = slices.Grow(s.kept, len(s.kept)+8)
	}
	s.kept = append(s.kept, estimate{int32(unit), score})
}

func (s *shortlist) weed() {
	floor := s.floor()
	s.kept = slices.DeleteFunc(s.kept, func(e estimate) bool { return e.score <= floor })
}

func (s *shortlist) units() []int {
	s.weed()
	units := make([]int, len(s.kept))
	for i, e := range s.kept {
		units[i] = int(e.unit)
	}
	return units
}

// A sweep multiplies the directions of some units, a panel at a time, by those
// of all. Where the some are all, each product serves both of its pair.
type sweep struct {
	*scale
	all      []direction
	lists    []shortlist // by unit
	limit    int
	products int // the most in one cosine
}

// byPanels returns, by unit, the shortlists of the given units, which ascend.
func (sc *scale) byPanels(ctx context.Context, all []direction, units []int, limit int) ([]shortlist, error) {
	s := &sweep{scale: sc, all: all, lists: make([]shortlist, len(all)), limit: limit}
	for _, unit := range units {
		s.lists[unit].bar.reset(limit)
		s.products = max(s.products, len(all[unit].terms))
	}
	panels := make([]*panel.Panel, parallel.Workers())
	runs := slices.Collect(slices.Chunk(units, panel.Width))
	parallel.For(len(panels), len(runs), func(worker, i int) {
		if panels[worker] == nil {
			panels[worker] = panel.New(int(sc.size()))
		}
		s.run(ctx, panels[worker], runs[len(runs)-1-i], len(units) == len(all)) // the longest first
	})
	return s.lists, ctx.Err()
}

func (s *sweep) run(ctx context.Context, p *panel.Panel, units []int, both bool) {
	if ctx.Err() != nil {
		return
	}
	var sums, floors panel.Lanes
	p.Reset()
	for lane, unit := range units {
		p.Set(lane, s.all[unit].linked(), s.all[unit].rough)
	}
	end := len(s.all)
	if both {
		end = units[len(units)-1]
	}
	// Going down meets the next documents first, which tend to raise the floors most.
	for other := end - 1; other >= 0 && (other%1024 != 0 || ctx.Err() == nil); other-- {
		floor := float32(math.MaxFloat32)
		if both {
			floor = s.lists[other].floor()
		}
		for above := p.Multiply(&sums, s.all[other].linked(), s.all[other].rough, &floors, floor); above != 0; above &= above - 1 {
			lane := bits.TrailingZeros64(above)
			unit := units[lane]
			if unit == other || both && unit < other {
				continue
			}
			if floors[lane] = s.offer(unit, other, sums[lane]); both {
				s.offer(other, unit, sums[lane])
			}
		}
	}
}

// offer shows other to a unit's shortlist, and returns the list's floor.
func (s *sweep) offer(unit, other int, score float32) float32 {
	list := &s.lists[unit]
	if score > list.floor() {
		list.mu.Lock()
		if list.add(other, score, s.products); len(list.kept) > 4*s.limit+64 {
			s.settle(unit)
		}
		list.mu.Unlock()
	}
	return list.floor()
}

// settle cuts a shortlist down by exact cosines. Estimates cannot part copies,
// and thousands of those would each list all the others.
func (s *sweep) settle(unit int) {
	k, list := s.counter(), &s.lists[unit]
	p := k.probe(s.all[unit])
	top := p.nearest(list.units(), s.limit, func(other int) *direction { return &s.all[other] })
	p.release()
	s.counters.Put(k)
	list.kept = list.kept[:0]
	for _, t := range top {
		list.kept = append(list.kept, estimate{int32(t.Doc), float32(t.Score)})
	}
}

// nearest returns the limit of others with the highest cosines above 0, or all
// of those if limit is 0.
func (p probe) nearest(others []int, limit int, of func(unit int) *direction) []Scored {
	scored := make([]Scored, 0, len(others))
	for _, other := range others {
		if score := p.cosine(of(other)); score > 0 {
			scored = append(scored, Scored{other, score})
		}
	}
	return best(scored, limit, compareScored)
}
