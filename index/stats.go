package index

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// stats are the facts about a segment that depend on the whole corpus. They
// move whenever N or a df does, so every update writes them all again.
type stats struct {
	ids   store.Array[uint32]  // each entry's number in the Vocabulary
	norms store.Array[float64] // each document's, for the default cosine
	slots store.Array[uint32]  // for each entry with best hits, their place from 1
	best  store.Array[Best]    // at each place, one for each of rankers
}

func (st *stats) bind(l *store.Layout) {
	store.Bind(l, &st.slots)
	store.Bind(l, &st.best)
	store.Bind(l, &st.ids)
	store.Bind(l, &st.norms)
}

// statsSize returns the most bytes that a segment's stats can take.
func statsSize(s *segment.Segment) int64 {
	lists := min(int64(s.Entries()), int64(s.Length)/postings.BlockLen)
	return 8*int64(s.Entries()+s.Docs()) + lists*int64(len(rankers))*4*(BestLen+2)
}

// BestLen is how many best hits are stored: a page of results.
const BestLen = 10

// Best has the postings with the highest impacts in a list longer than a block.
// They answer a query of one word, and give other queries their bounds.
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

func (ix *Index) computeStats() []stats {
	return parallel.Map(len(ix.segs), func(i int) stats {
		return ix.statsOf(i, merged{ix.Vocabulary().IDs(i), ix.corpusDF(i)}, nil)
	})
}

// statsOf returns a segment's stats. old, if not nil, has those that the same
// segment had in an earlier corpus, which only saves time.
func (ix *Index) statsOf(seg int, m merged, old *stats) stats {
	s, st := ix.segs[seg], stats{ids: store.NewArray(m.ids)}
	s.Invert()
	st.setNorms(s, ix.defaultScale(weight.Cosine), m.df)
	ix.setBest(s, &st, old)
	return st
}

func (ix *Index) defaultScale(r weight.Ranker) *Scorer {
	return ix.newScorer(weight.Options{}.Scheme(r), ix.Len())
}

// setNorms finds each document's norm, given each entry's df in the corpus.
func (st *stats) setNorms(s *segment.Segment, sc *Scorer, df []uint32) {
	sums := make([]weight.Sum, s.Docs())
	var tfs [256]float64
	for count := range tfs {
		tfs[count] = sc.TF(count, 1)
	}
	tf := func(doc, count uint32) float64 {
		if count >= 256 || sc.TFKind == weight.Share {
			return sc.TF(int(count), s.DocLength(int(doc)))
		}
		return tfs[count]
	}
	idfs := make([]float64, len(df))
	for entry := s.FirstTerm; int(entry) < len(df); entry++ {
		idfs[entry] = sc.IDF(int(df[entry]), sc.N)
	}
	if s.Inverted() {
		var docs, counts []uint32
		for entry := s.FirstTerm; int(entry) < len(df); entry++ {
			list := s.Postings(entry)
			docs, counts = list.Decode(docs, counts)
			for i, doc := range docs {
				sc.AddToNorm(&sums[doc], tf(doc, counts[i])*idfs[entry])
			}
		}
	} else { // reading the text takes a third as long as inverting it
		c := s.NewCounter()
		for doc := range sums {
			c.Count(doc)
			for _, term := range c.Terms {
				sc.AddToNorm(&sums[doc], tf(uint32(doc), c.Counts[term])*idfs[term])
			}
		}
	}
	norms := make([]float64, len(sums))
	for doc, sum := range sums {
		norms[doc] = sc.NormOf(sum)
	}
	st.norms = store.NewArray(norms)
}

// setBest finds the best hits of every long list. It needs the norms.
func (ix *Index) setBest(s *segment.Segment, st, old *stats) {
	var scorers [len(rankers)]*SegmentScorer
	for i, r := range rankers {
		scorers[i] = ix.defaultScale(r).forSegment(s, st)
	}
	var (
		slots  = make([]uint32, s.Entries())
		best   []Best
		finder bestFinder
	)
	for entry, df := range s.DFs() {
		if df <= postings.BlockLen || entry < int(s.FirstTerm) {
			continue
		}
		finder.load(s.Postings(uint32(entry)))
		for i, ss := range scorers {
			var was Best
			if old != nil {
				was = old.best.At(len(best))
			}
			// The matching score's impacts owe nothing to the corpus, so its hits stand.
			if rankers[i] != weight.Match || !was.Complete() {
				was = finder.find(ss, &was)
			}
			best = append(best, was)
		}
		slots[entry] = uint32(len(best) / len(rankers))
	}
	st.slots, st.best = store.NewArray(slots), store.NewArray(best)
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
	if f.list = list; list.Dense == nil {
		f.docs, f.counts = list.Decode(f.docs, f.counts)
		f.bytes, f.sizes = slices.Grow(f.bytes[:0], list.Len)[:list.Len], slices.Grow(f.sizes[:0], list.Len)[:list.Len]
		for i, count := range f.counts {
			f.bytes[i] = byte(count)
		}
	}
}

// estimate returns an estimate for each posting, or if the list is dense, for
// each document.
func (f *bestFinder) estimate(ss *SegmentScorer) []float32 {
	curve, counts, sizes := ss.scorer.Curve(1, f.list.Max), f.list.Dense, ss.Sizes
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

// shortlist returns the postings whose estimates are near the top or in it.
// None is at bar or below.
func (f *bestFinder) shortlist(ss *SegmentScorer, bar float32) []contender {
	var top [BestLen]uint32 // as bits, which sort as positive numbers do, with no branch
	estimates, list := f.estimate(ss), f.contenders[:0]
	for i := kernel.NextAbove(estimates, bar); i < len(estimates); i += 1 + kernel.NextAbove(estimates[i+1:], bar) {
		list = append(list, contender{doc: uint32(i)})
		bits := math.Float32bits(estimates[i])
		for j := range top {
			top[j], bits = max(top[j], bits), min(top[j], bits)
		}
		bar = max(bar, math.Float32frombits(top[BestLen-1])*(1-2*Tolerance))
	}
	f.contenders = list
	list = slices.DeleteFunc(list, func(c contender) bool { return estimates[c.doc] < bar })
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

func (f *bestFinder) find(ss *SegmentScorer, was *Best) Best {
	var least float32 // of the hits that were best, which the new ones must reach
	if curve := ss.scorer.Curve(1, f.list.Max); was.Complete() {
		least = math.MaxFloat32
		for i := range BestLen {
			doc, count := was.Hit(i)
			least = min(least, curve.At(count, ss.Sizes[doc]))
		}
	}
	list := f.shortlist(ss, least*(1-2*Tolerance))
	for i := 1; i < len(list); i++ { // sorts the first few only; ties stay in order
		j := min(i, BestLen)
		list[i], list[j] = list[j], list[i]
		for ; j > 0 && list[j].impact > list[j-1].impact; j-- {
			list[j], list[j-1] = list[j-1], list[j]
		}
	}
	last := list[BestLen-1].impact
	best := Best{High: float32(list[0].impact), Low: float32(last)}
	if f.list.Max >= 1<<bestCountBits || slices.ContainsFunc(list, func(c contender) bool {
		return c.impact != last && math.Abs(c.impact-last) < last*1e-12
	}) {
		return best
	}
	for i := range best.hits {
		best.hits[i] = list[i].doc<<bestCountBits | list[i].count
	}
	return best
}
