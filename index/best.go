package index

import (
	"math"
	"math/bits"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// BestLen is how many best hits are stored: a page of results.
//
// It is plumbing, not for users.
const BestLen = 10

// Best has the postings with the highest impacts in a list longer than a block.
// They answer a query of one word, and give other queries their bounds.
//
// It is plumbing, not for users.
type Best struct {
	// High is about the highest impact, and Low about the last one's.
	High, Low float32
	hits      [BestLen]uint32 // a document, and its count in the low bits
}

const bestCountBits = 15

// Complete reports whether the hits are there. They are not if a count is too
// high to store, or if rounding could change which hits are best.
func (b *Best) Complete() bool { return b.hits[0] != 0 }

// Hit returns the i-th best posting.
func (b *Best) Hit(i int) (doc, count uint32) {
	return b.hits[i] >> bestCountBits, b.hits[i] % (1 << bestCountBits)
}

// An entrySet has a bit for each of 32 entries, and the number of bits that are set
// in all the sets before it.
type entrySet struct{ bits, before uint32 }

// bestOf returns an entry's best hits for one of rankers, or nil if it has none.
func (st *stats) bestOf(entry uint32, ranker int) *Best {
	set, bit := st.hasBest.At(int(entry/32)), uint32(1)<<(entry%32)
	if set.bits&bit == 0 {
		return nil
	}
	at := (int(set.before)+bits.OnesCount32(set.bits&(bit-1)))*len(rankers) + ranker
	best := st.best.Slice(at, at+1)
	kernel.Prefetch(best)
	return &best[0]
}

// setBest finds the best hits of every long list. It needs the norms.
func (ix *Index) setBest(s *segment.Segment, st, old *stats) {
	var scorers [len(rankers)]*SegmentScorer
	for i, r := range rankers {
		scorers[i] = ix.defaultScorer(r).forSegment(s, st)
	}
	var (
		sets   = make([]entrySet, s.Entries()/32+1)
		best   []Best
		finder bestFinder
	)
	for entry, df := range s.DFs(nil) {
		if entry%32 == 0 {
			sets[entry/32].before = uint32(len(best) / len(rankers))
		}
		if df <= postings.BlockLen || entry < int(s.FirstTerm) {
			continue
		}
		finder.load(s.Postings(uint32(entry)))
		for i, ss := range scorers {
			var was Best
			if old != nil {
				was = old.best.At(len(best))
			}
			// The matching score's impacts depend on no other document, so its old hits still hold.
			if rankers[i] != weight.Match || !was.Complete() {
				was = finder.find(ss, &was)
			}
			best = append(best, was)
		}
		sets[entry/32].bits |= 1 << (entry % 32)
	}
	st.hasBest, st.best = store.NewArray(sets), store.NewArray(best)
}

// A bestFinder finds the best hits of one list after another.
type bestFinder struct {
	list         postings.List
	docs, counts []uint32 // unless it is dense
	bytes        []byte   // the counts, if they fit
	sizes        []kernel.Size
	estimates    []float32
	contenders   []contender
}

type contender struct {
	doc, count uint32
	impact     float64
}

func (f *bestFinder) load(list postings.List) {
	f.list = list
	if list.Dense != nil {
		return
	}
	f.docs, f.counts = list.Decode(f.docs, f.counts)
	f.bytes = slices.Grow(f.bytes[:0], list.Len)[:list.Len]
	f.sizes = slices.Grow(f.sizes[:0], list.Len)[:list.Len]
	for i, count := range f.counts {
		f.bytes[i] = byte(count)
	}
}

// estimate returns an estimate for each posting, or if the list is dense, for
// each document.
func (f *bestFinder) estimate(ss *SegmentScorer) []float32 {
	curve := ss.scorer.Curve(1, f.list.Max)
	counts, sizes := f.list.Dense, ss.Sizes
	if counts == nil {
		counts, sizes = f.bytes, f.sizes
		for i, doc := range f.docs {
			sizes[i] = ss.Sizes[doc]
		}
	}
	f.estimates = append(f.estimates[:0], make([]float32, len(sizes))...)
	if f.list.Max <= math.MaxUint8 {
		kernel.AddDense(f.estimates, counts, sizes, &curve, 0)
		return f.estimates
	}
	for i, count := range f.counts {
		f.estimates[i] = curve.At(count, sizes[i])
	}
	return f.estimates
}

// shortlist returns, with their exact impacts, the postings whose estimates are
// among the best or within rounding of them. It skips those at or below threshold.
func (f *bestFinder) shortlist(ss *SegmentScorer, threshold float32) []contender {
	// top has the highest estimates so far. Positive floats sort as their bits do,
	// and min and max of integers need no branch.
	var top [BestLen]uint32
	estimates, list := f.estimate(ss), f.contenders[:0]
	for i := 0; ; i++ {
		i += kernel.NextAbove(estimates[i:], threshold)
		if i == len(estimates) {
			break
		}
		list = append(list, contender{doc: uint32(i)})
		next := math.Float32bits(estimates[i])
		for j := range top {
			top[j], next = max(top[j], next), min(top[j], next)
		}
		threshold = max(threshold, math.Float32frombits(top[BestLen-1])*(1-2*Tolerance))
	}
	f.contenders = list
	list = slices.DeleteFunc(list, func(c contender) bool { return estimates[c.doc] < threshold })
	for i := range list {
		c := &list[i]
		if f.list.Dense != nil {
			c.count = uint32(f.list.Dense[c.doc])
		} else {
			c.doc, c.count = f.docs[c.doc], f.counts[c.doc]
		}
		c.impact = ss.Impact(c.doc, c.count)
	}
	return list
}

// find returns the list's best hits. was has those of an earlier corpus, if any.
func (f *bestFinder) find(ss *SegmentScorer, was *Best) Best {
	var least float32 // the lowest estimate among the old hits, which the new ones must reach
	if was.Complete() {
		curve := ss.scorer.Curve(1, f.list.Max)
		least = math.MaxFloat32
		for i := range BestLen {
			doc, count := was.Hit(i)
			least = min(least, curve.At(count, ss.Sizes[doc]))
		}
	}
	list := f.shortlist(ss, least*(1-2*Tolerance))
	sortBest(list)
	last := list[BestLen-1].impact
	best := Best{High: float32(list[0].impact), Low: float32(last)}
	// Once multiplied by a query's weight, such an impact might tie with the last.
	nearTie := func(c contender) bool { return c.impact != last && math.Abs(c.impact-last) < last*1e-12 }
	if f.list.Max >= 1<<bestCountBits || slices.ContainsFunc(list, nearTie) {
		return best
	}
	for i := range best.hits {
		best.hits[i] = list[i].doc<<bestCountBits | list[i].count
	}
	return best
}

// sortBest moves the BestLen highest impacts to the front, in order, by insertion.
// Ties stay in the order of their documents.
func sortBest(list []contender) {
	for i := 1; i < len(list); i++ {
		j := min(i, BestLen)
		list[i], list[j] = list[j], list[i]
		for ; j > 0 && list[j].impact > list[j-1].impact; j-- {
			list[j], list[j-1] = list[j-1], list[j]
		}
	}
}
