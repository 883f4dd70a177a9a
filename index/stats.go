package index

import (
	"cmp"
	"math"
	"slices"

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
		return ix.statsOf(i, merged{ix.Vocabulary().IDs(i), ix.corpusDF(i)})
	})
}

func (ix *Index) statsOf(seg int, m merged) stats {
	s, st := ix.segs[seg], stats{ids: store.NewArray(m.ids)}
	st.setNorms(s, ix.defaultScale(weight.Cosine), m.df)
	ix.setBest(s, &st)
	return st
}

func (ix *Index) defaultScale(r weight.Ranker) *Scale {
	return ix.newScale(weight.Options{}.Scheme(r), ix.Len())
}

// setNorms finds each document's norm, given each entry's df in the corpus.
func (st *stats) setNorms(s *segment.Segment, sc *Scale, df []uint32) {
	sums := make([]weight.Sum, s.Docs())
	var tfs [256]float64
	for count := range tfs {
		tfs[count] = sc.Frequency(count, 1)
	}
	var docs, counts []uint32
	for entry := s.FirstTerm; int(entry) < len(df); entry++ {
		list, idf := s.Postings(entry), sc.IDF(int(df[entry]))
		docs, counts = list.Decode(docs, counts)
		for i, doc := range docs {
			tf := tfs[counts[i]%256]
			if counts[i] >= 256 || sc.TF == weight.Share {
				tf = sc.Frequency(int(counts[i]), s.LengthOf(int(doc)))
			}
			sc.AddToNorm(&sums[doc], tf*idf)
		}
	}
	norms := make([]float64, len(sums))
	for doc, sum := range sums {
		norms[doc] = sc.NormOf(sum)
	}
	st.norms = store.NewArray(norms)
}

// setBest finds the best hits of every long list. It needs the norms.
func (ix *Index) setBest(s *segment.Segment, st *stats) {
	var scales [len(rankers)]*SegmentScale
	for i, r := range rankers {
		scales[i] = ix.defaultScale(r).forSegment(s, st)
	}
	var (
		slots        = make([]uint32, s.Entries())
		best         []Best
		docs, counts []uint32
		finder       bestFinder
	)
	for entry, df := range s.DFs() {
		if df <= postings.BlockLen || entry < int(s.FirstTerm) {
			continue
		}
		list := s.Postings(uint32(entry))
		docs, counts = list.Decode(docs, counts)
		for _, ss := range scales {
			best = append(best, finder.find(ss, docs, counts, list.Max))
		}
		slots[entry] = uint32(len(best) / len(rankers))
	}
	st.slots, st.best = store.NewArray(slots), store.NewArray(best)
}

type bestFinder struct{ contenders []contender }

type contender struct {
	doc, count uint32
	impact     float64
}

func (f *bestFinder) find(ss *SegmentScale, docs, counts []uint32, most uint32) Best {
	// Estimates leave a few contenders, and only those are weighed exactly.
	var top [BestLen]uint32 // as bits, which sort as positive numbers do, with no branch
	var bar float32
	curve, sizes, list := ss.scale.Curve(1, most), ss.Sizes, f.contenders[:0]
	for i, doc := range docs {
		if estimate := curve.At(counts[i], sizes[doc]); estimate >= bar {
			list = append(list, contender{doc, counts[i], float64(estimate)})
			bits := math.Float32bits(estimate)
			for j, held := range top {
				top[j], bits = max(held, bits), min(held, bits)
			}
			bar = math.Float32frombits(top[BestLen-1]) * (1 - 2*Slack)
		}
	}
	f.contenders = list
	list = slices.DeleteFunc(list, func(c contender) bool { return c.impact < float64(bar) })
	for i := range list {
		list[i].impact = ss.Impact(list[i].doc, list[i].count)
	}
	slices.SortStableFunc(list, func(a, b contender) int { return cmp.Compare(b.impact, a.impact) })
	last := list[BestLen-1].impact
	best := Best{High: float32(list[0].impact), Low: float32(last)}
	if most >= 1<<bestCountBits || slices.ContainsFunc(list, func(c contender) bool {
		return c.impact != last && math.Abs(c.impact-last) < last*1e-12
	}) {
		return best
	}
	for i := range best.hits {
		best.hits[i] = list[i].doc<<bestCountBits | list[i].count
	}
	return best
}
