package index

import (
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// Check verifies every stored byte against its checksum. Then it restores every
// document, works out every posting, df, length, norm and score bound again, and
// compares. An error wraps store.ErrDamaged unless ctx was cancelled.
func (ix *Index) Check(ctx context.Context) error {
	return ix.Guard(func() error {
		for _, blob := range slices.Concat(ix.blobs, ix.converted) {
			blob.Verify()
		}
		ix.checkCatalog()
		if err := ix.checkIDs(func(int) bool { return true }); err != nil {
			store.Damaged("two documents share an id")
		}
		stems := segment.NewStems(ix.analyzer)
		return ix.eachMerged(ctx, func(seg int, m merged) error {
			ix.segs[seg].Verify(stems)
			ix.checkStats(seg, m)
			ix.checkVectors(seg)
			s := ix.uncached(seg)
			for doc := range s.Docs() {
				s.Document(doc) // which reports any damage
			}
			return nil
		})
	})
}

func (ix *Index) checkCatalog() {
	listed := 0
	for _, s := range newPlan(ix).sources {
		docs := 0
		for _, f := range s.files {
			docs += int(f.record.docs)
		}
		listed += docs
		if docs != s.Documents {
			store.Damaged("its files do not add up to the documents of %s", s.Name)
		}
	}
	if listed != ix.Len() {
		store.Damaged("its sources have %d documents, and its segments %d", listed, ix.Len())
	}
}

func (ix *Index) checkStats(seg int, m merged) {
	stored := &ix.stats()[seg]
	if !slices.Equal(stored.ids(len(m.ids)), m.ids) {
		store.Damaged("its terms are wrongly numbered")
	}
	var fresh stats
	fresh.setNorms(ix.segs[seg], ix.defaultScorer(weight.Cosine), m.df)
	// Processors differ in the last bit of a logarithm.
	agree := func(a, b float64) bool { return math.Abs(a-b) <= b*1e-14 }
	if !slices.EqualFunc(stored.norms.All(), fresh.norms.All(), agree) {
		store.Damaged("its norms do not agree with its postings")
	}
	fresh.norms = stored.norms
	ix.setBest(ix.segs[seg], &fresh, nil)
	if !slices.Equal(stored.hasBest.All(), fresh.hasBest.All()) || !slices.Equal(stored.best.All(), fresh.best.All()) {
		store.Damaged("its score bounds do not agree with its postings")
	}
}
