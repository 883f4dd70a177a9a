package neighbours

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/neighbours/panel"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A sweep multiplies the directions of some units, a panel of them at a time, by
// those of all units.
type sweep struct {
	stats      *vectors.Stats
	all        []direction
	shortlists []shortlist // by unit
	limit      int
	products   int // the most in one cosine
	// mutual says that all units want neighbours. Each cosine then serves both of its
	// pair, so a panel is multiplied only by the units before it.
	mutual bool
}

// byPanels returns, by unit, the shortlists of the given units, which ascend.
func (f *Finder) byPanels(ctx context.Context, all []direction, units []int, limit int) ([]shortlist, error) {
	s := &sweep{
		stats: f.stats, all: all, shortlists: make([]shortlist, len(all)), limit: limit, mutual: len(units) == len(all),
	}
	for _, unit := range units {
		s.shortlists[unit].top.Reset(limit)
		s.products = max(s.products, len(all[unit].terms))
	}
	runs := slices.Collect(slices.Chunk(units, panel.Width))
	slices.Reverse(runs) // the last have most to do, so they start first
	panels := make([]*panel.Panel, parallel.Workers())
	workers := make([]Worker, len(panels))
	err := parallel.EachBy(ctx, len(panels), len(runs), 1, func(worker, i int) {
		if panels[worker] == nil {
			panels[worker] = panel.New(int(f.stats.Size()))
		}
		s.run(ctx, &workers[worker], panels[worker], runs[i])
	})
	return s.shortlists, err
}

func (s *sweep) run(ctx context.Context, w *Worker, p *panel.Panel, units []int) {
	p.Reset()
	for lane, unit := range units {
		p.Set(lane, s.all[unit].linked(), s.all[unit].rough)
	}
	end := len(s.all)
	if s.mutual {
		end = units[len(units)-1]
	}
	var sums, tooLow panel.Lanes
	// Documents that stand close together tend to be alike, so going backwards raises the thresholds soonest.
	for other := end - 1; other >= 0; other-- {
		if other%1024 == 0 && ctx.Err() != nil {
			return
		}
		tooLowForOther := float32(math.MaxFloat32)
		if s.mutual {
			tooLowForOther = s.shortlists[other].tooLow()
		}
		d := &s.all[other]
		for lanes := p.Multiply(&sums, d.linked(), d.rough, &tooLow, tooLowForOther); lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros64(lanes)
			unit := units[lane]
			if unit == other || s.mutual && unit < other {
				continue
			}
			tooLow[lane] = s.offer(w, unit, other, sums[lane])
			if s.mutual {
				s.offer(w, other, unit, sums[lane])
			}
		}
	}
}

// offer shows other to a unit's shortlist, and returns what is now too low for that list.
func (s *sweep) offer(w *Worker, unit, other int, score float32) float32 {
	list := &s.shortlists[unit]
	if score > list.tooLow() {
		list.mu.Lock()
		defer list.mu.Unlock()
		list.add(other, score, s.products)
		if len(list.kept) > 4*s.limit+64 {
			s.settle(w, unit)
		}
	}
	return list.tooLow()
}

// settle cuts a shortlist down by exact cosines. Estimates cannot part texts that
// tie, and thousands of those would each list all the others.
func (s *sweep) settle(w *Worker, unit int) {
	list := &s.shortlists[unit]
	w.load(s.stats, s.all[unit])
	defer w.unload()
	top := w.nearest(list.units(), s.limit, func(other int) *direction { return &s.all[other] })
	list.kept = list.kept[:0]
	for _, t := range top {
		list.kept = append(list.kept, estimate{int32(t.Doc), float32(t.Score)})
	}
}
