package index

import (
	"encoding/binary"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// stats are the facts about a segment that depend on the whole corpus. They
// move whenever N or a df does, so every update writes them all again.
type stats struct {
	steps   store.Array[byte]     // from each entry's number in the Vocabulary to the next one's, as varints
	norms   store.Array[float64]  // each document's, for the default cosine
	hasBest store.Array[entrySet] // the entries with best hits
	best    store.Array[Best]     // for each such entry, one for each of rankers
}

func (st *stats) bind(l *store.Layout) {
	store.Bind(l, &st.hasBest)
	store.Bind(l, &st.best)
	store.Bind(l, &st.steps)
	store.Bind(l, &st.norms)
}

func stepsOf(ids []uint32) []byte {
	steps := make([]byte, 0, len(ids)+len(ids)/8)
	var last uint32
	for _, id := range ids {
		steps = binary.AppendUvarint(steps, uint64(id-last))
		last = id
	}
	return steps
}

// ids returns the number in the Vocabulary of each of the segment's entries.
func (st *stats) ids(entries int) []uint32 {
	ids, steps := make([]uint32, entries), st.steps.All()
	var id uint32
	for entry := range ids {
		step, size := binary.Uvarint(steps)
		if size <= 0 {
			store.Damaged("it numbers fewer terms than it has")
		}
		id += uint32(step)
		ids[entry], steps = id, steps[size:]
	}
	return ids
}

// statsSize returns the most bytes that a segment's stats can take.
func statsSize(s *segment.Segment) int64 {
	lists := min(int64(s.Entries()), int64(s.Length)/postings.BlockLen)
	return 8*int64(s.Entries()+s.Docs()) + lists*int64(len(rankers))*4*(BestLen+2)
}

func (ix *Index) computeStats() []stats {
	return parallel.Map(len(ix.segs), func(i int) stats {
		return ix.statsOf(i, merged{ix.Vocabulary().IDs(i), ix.corpusDF(i)}, nil)
	})
}

// statsOf returns a segment's stats. old, if not nil, has those that the same
// segment had in an earlier corpus, which only saves time.
func (ix *Index) statsOf(seg int, m merged, old *stats) stats {
	s := ix.segs[seg]
	st := stats{steps: store.NewArray(stepsOf(m.ids))}
	s.Invert()
	st.setNorms(s, ix.defaultScorer(weight.Cosine), m.df)
	ix.setBest(s, &st, old)
	return st
}

func (ix *Index) defaultScorer(r weight.Ranker) *Scorer {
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
