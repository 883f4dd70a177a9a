package index

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
)

// A Scorer is a weighting scheme applied to a corpus: it has all that a score
// depends on besides a term's df and count. Use it inside Guard.
type Scorer struct {
	weight.Scheme
	// N is the number of documents, and MeanLength their mean length.
	N          int
	MeanLength float64

	segs   []func() *SegmentScorer
	table  atomic.Pointer[[]float32]
	ranker int // its place in rankers, or -1 if the index keeps no best hits for it
}

// rankers lists those whose default schemes have their statistics stored.
var rankers = [...]weight.Ranker{weight.BM25, weight.Cosine, weight.Match}

// newScale returns a scorer that knows nothing yet of any one document.
func (ix *Index) newScorer(scheme weight.Scheme, n int) *Scorer {
	return &Scorer{Scheme: scheme, N: n, MeanLength: weight.MeanLength(ix.Totals().Length, n), ranker: -1}
}

// Scorer returns the index's scorer for a ranker.
func (ix *Index) Scorer(o weight.Options, ranker weight.Ranker) *Scorer {
	ranker = cmp.Or(ranker, weight.BM25)
	scheme, n := o.Scheme(ranker), o.N(ix.Len(), ix.Totals().Empty)
	// In memory, postings repay their making after a few searches, and best hits
	// after a thousand.
	ranked, searches := -1, int64(math.MaxInt64)
	if !ix.stored {
		if searches = ix.searches.Add(1); searches > 2 {
			ix.invert()
		}
	}
	if n == ix.Len() && searches > 1000 {
		ranked = slices.IndexFunc(rankers[:], func(r weight.Ranker) bool { return r == ranker && weight.Options{}.Scheme(r) == scheme })
	}
	sc, _ := ix.scorers.get(func(sc *Scorer) bool { return sc.Scheme == scheme && sc.N == n && sc.ranker == ranked }, func() (*Scorer, error) {
		sc := ix.newScorer(scheme, n)
		sc.ranker = ranked
		for i, s := range ix.segs {
			sc.segs = append(sc.segs, sync.OnceValue(func() *SegmentScorer {
				if sc.ranker >= 0 {
					return sc.forSegment(s, &ix.stats()[i])
				}
				var st stats
				if sc.Norm != weight.NoNorm {
					st.setNorms(s, sc, ix.corpusDF(i))
				}
				return sc.forSegment(s, &st)
			}))
		}
		if ranked < 0 && sc.Norm != weight.NoNorm {
			parallel.For(parallel.Workers(), len(sc.segs), func(_, i int) { sc.Segment(i) })
		}
		return sc, nil
	})
	return sc
}

// corpusDF returns the df in the whole corpus of each of a segment's entries.
func (ix *Index) corpusDF(seg int) []uint32 {
	v := ix.Vocabulary()
	df := slices.Clone(v.IDs(seg))
	for entry, id := range df {
		df[entry] = v.DF[id]
	}
	return df
}

// Tolerance bounds how far, as a share, a sum of Curves can be from the exact
// score: the rounding of sizes, and of float32 for a few thousand terms.
const Tolerance = kernel.SizeError + 1.0/4096

// Curve returns an estimate of w × Impact, for counts up to most.
func (sc *Scorer) Curve(w float64, most uint32) kernel.Curve {
	c := kernel.Curve{Weight: float32(w), Slope: 1}
	switch {
	case sc.BM25:
		c.Soft, c.Base, c.Slope = 1, float32(sc.K1*(1-sc.B)), float32(sc.K1*sc.B/sc.MeanLength)
	case sc.Norm == weight.NoNorm && sc.TFKind != weight.Share:
		c.Base, c.Slope = 1, 0
	}
	if sc.TFKind == weight.Log || sc.TFKind == weight.Binary {
		c.Table = sc.frequencies(int(most))
	}
	return c
}

// frequencies returns the tf of every count up to most, and perhaps more.
func (sc *Scorer) frequencies(most int) []float32 {
	if table := sc.table.Load(); table != nil && len(*table) > most {
		return *table
	}
	table := make([]float32, max(256, 2*most))
	for count := range table {
		table[count] = float32(sc.TF(count, 1))
	}
	sc.table.Store(&table)
	return table
}

// A SegmentScorer is a Scorer for the documents of one segment.
type SegmentScorer struct {
	// Sizes has each document's size, for a Curve.
	Sizes []kernel.Size

	scorer *Scorer
	seg    *segment.Segment
	stats  *stats
	norms  []float64 // nil if there is no norm
}

// Segment returns the scorer for one segment.
func (sc *Scorer) Segment(seg int) *SegmentScorer { return sc.segs[seg]() }

func (sc *Scorer) forSegment(s *segment.Segment, st *stats) *SegmentScorer {
	ss := &SegmentScorer{scorer: sc, seg: s, stats: st}
	if sc.Norm == weight.NoNorm {
		ss.Sizes = s.Sizes()
		return ss
	}
	ss.norms, ss.Sizes = st.norms.All(), make([]kernel.Size, s.Docs())
	for doc, norm := range ss.norms {
		if sc.TFKind == weight.Share {
			norm *= float64(s.DocLength(doc))
		}
		ss.Sizes[doc] = kernel.SizeOf(norm)
	}
	return ss
}

// Impact returns a document's part of the weight of a term with that count.
func (ss *SegmentScorer) Impact(doc, count uint32) float64 {
	length, norm := 0, 1.0 // each read waits for memory, so only what counts is read
	if ss.norms != nil {
		if norm = ss.norms[doc]; ss.scorer.TFKind == weight.Share {
			length = ss.seg.DocLength(int(doc))
		}
	} else if length = int(ss.Sizes[doc].Float()); length >= kernel.ExactSizes {
		length = ss.seg.DocLength(int(doc))
	}
	return ss.scorer.Impact(int(count), length, ss.scorer.MeanLength, norm)
}

// Best returns a term's best hits in the segment, or nil if none are stored.
func (ss *SegmentScorer) Best(entry uint32) *Best {
	if ss.scorer.ranker < 0 {
		return nil
	}
	slot := int(ss.stats.slots.At(int(entry)))
	if slot == 0 {
		return nil
	}
	at := (slot-1)*len(rankers) + ss.scorer.ranker
	best := ss.stats.best.Slice(at, at+1)
	kernel.Prefetch(best)
	return &best[0]
}
