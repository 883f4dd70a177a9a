package index

import (
	"cmp"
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
//
// It is plumbing, not for users.
type Scorer struct {
	weight.Scheme
	// N is the number of documents, and MeanLength their mean length.
	N          int
	MeanLength float64

	segs   []func() *SegmentScorer
	table  atomic.Pointer[[]float32]
	ranker int // its index in rankers, or -1 if the index keeps no best hits for it
}

// rankers lists those whose default schemes have their statistics stored.
var rankers = [...]weight.Ranker{weight.BM25, weight.Cosine, weight.Match}

// newScale returns a scorer that knows nothing yet of any one document.
func (ix *Index) newScorer(scheme weight.Scheme, n int) *Scorer {
	return &Scorer{Scheme: scheme, N: n, MeanLength: weight.MeanLength(ix.Totals().Length, n), ranker: -1}
}

// Scorer returns the index's scorer for a ranker.
//
// It is plumbing, not for users.
func (ix *Index) Scorer(o weight.Options, ranker weight.Ranker) *Scorer {
	ranker = cmp.Or(ranker, weight.BM25)
	scheme := o.Scheme(ranker)
	n := o.N(ix.Len(), ix.Totals().Empty)
	hasStats := ix.countSearch()
	stored := -1
	if hasStats && n == ix.Len() && scheme == (weight.Options{}).Scheme(ranker) {
		stored = slices.Index(rankers[:], ranker)
	}
	suits := func(sc *Scorer) bool { return sc.Scheme == scheme && sc.N == n && sc.ranker == stored }
	sc, _ := ix.scorers.get(suits, func() (*Scorer, error) {
		sc := ix.newScorer(scheme, n)
		sc.ranker = stored
		ix.addSegments(sc)
		return sc, nil
	})
	return sc
}

// countSearch reports whether a search should use best hits. An index in memory
// starts with neither those nor postings, since one question is answered sooner
// without them. It makes each once enough searches have come to repay the work.
func (ix *Index) countSearch() bool {
	const beforePostings, beforeBestHits = 2, 1000
	if ix.stored {
		return true
	}
	searches := ix.searches.Add(1)
	if searches > beforePostings {
		ix.invert()
	}
	return searches > beforeBestHits
}

// addSegments gives a scorer its part for each segment, to be made on first use.
func (ix *Index) addSegments(sc *Scorer) {
	needsNorms := sc.ranker < 0 && sc.Norm != weight.NoNorm
	for i, s := range ix.segs {
		sc.segs = append(sc.segs, sync.OnceValue(func() *SegmentScorer {
			if sc.ranker >= 0 {
				return sc.forSegment(s, &ix.stats()[i])
			}
			var st stats
			if needsNorms {
				st.setNorms(s, sc, ix.corpusDF(i))
			}
			return sc.forSegment(s, &st)
		}))
	}
	if needsNorms { // they take a pass over the corpus, so use all cores
		parallel.For(parallel.Workers(), len(sc.segs), func(_, i int) { sc.Segment(i) })
	}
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
//
// It is plumbing, not for users.
const Tolerance = kernel.SizeError + 1.0/4096

// Curve returns an estimate of w × Impact, for counts up to most.
func (sc *Scorer) Curve(w float64, most uint32) kernel.Curve {
	c := kernel.Curve{Weight: float32(w), Slope: 1}
	switch {
	case sc.BM25:
		c.Soft = 1
		c.Base = float32(sc.K1 * (1 - sc.B))
		c.Slope = float32(sc.K1 * sc.B / sc.MeanLength)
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
	known := sc.table.Load()
	if known != nil && len(*known) > most {
		return *known
	}
	table := make([]float32, max(256, 2*most))
	for count := range table {
		table[count] = float32(sc.TF(count, 1))
	}
	sc.table.Store(&table)
	return table
}

// A SegmentScorer is a Scorer for the documents of one segment.
//
// It is plumbing, not for users.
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
	ss.norms = st.norms.All()
	ss.Sizes = make([]kernel.Size, s.Docs())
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
	// Each read of an array waits for memory, so this reads only what the scheme uses.
	length, norm := 0, 1.0
	if ss.norms == nil {
		length = int(ss.Sizes[doc].Float())
		if length >= kernel.ExactSizes {
			length = ss.seg.DocLength(int(doc))
		}
	} else {
		norm = ss.norms[doc]
		if ss.scorer.TFKind == weight.Share {
			length = ss.seg.DocLength(int(doc))
		}
	}
	return ss.scorer.Impact(int(count), length, ss.scorer.MeanLength, norm)
}

// Best returns a term's best hits in the segment, or nil if none are stored.
func (ss *SegmentScorer) Best(entry uint32) *Best {
	if ss.scorer.ranker < 0 {
		return nil
	}
	return ss.stats.bestOf(entry, ss.scorer.ranker)
}
