package neighbours

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/query/internal/neighbours/panel"
	"github.com/salient-search/salient/query/internal/topk"
)

// A shortlist has the units whose estimates say that they may be among the nearest to one.
type shortlist struct {
	top   topk.Threshold[float32]
	kept  []estimate
	floor atomic.Uint32 // the bits of what tooLow returns
	mu    sync.Mutex    // for a list that several goroutines add to
}

type estimate struct {
	unit  int32
	score float32
}

// tooLow returns the highest estimate that is sure not to be among the nearest.
func (s *shortlist) tooLow() float32 { return math.Float32frombits(s.floor.Load()) }

// add adds a unit, whose estimate is a sum of at most so many products.
func (s *shortlist) add(unit int, score float32, products int) {
	if kth, full := s.top.Offer(score); full {
		s.floor.Store(math.Float32bits(surelyBelow(kth, products)))
	}
	if len(s.kept) == cap(s.kept) {
		s.weed()
		s.kept = slices.Grow(s.kept, len(s.kept)+8)
	}
	s.kept = append(s.kept, estimate{int32(unit), score})
}

// surelyBelow allows for rounding: a cosine that is estimated at or below its result
// is truly less than one that is estimated at score. No product is negative, so apart
// from a panel's own rounding, each costs at most 2⁻²⁴ of the sum.
func surelyBelow(score float32, products int) float32 {
	return score * max(0, 1-2*panel.Rounding-float32(products+16)/(1<<22))
}

func (s *shortlist) weed() {
	tooLow := s.tooLow()
	s.kept = slices.DeleteFunc(s.kept, func(e estimate) bool { return e.score <= tooLow })
}

func (s *shortlist) units() []int {
	units, tooLow := make([]int, 0, len(s.kept)), s.tooLow()
	for _, e := range s.kept {
		if e.score > tooLow {
			units = append(units, int(e.unit))
		}
	}
	return units
}
