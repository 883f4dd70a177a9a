package neighbours

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
)

// sizeRoundings is how many products' worth of error the index's rounded norms can
// make between two estimates.
const sizeRoundings = 2 * kernel.SizeError * (1 << 22)

// byPostings returns the documents that may be among the limit nearest to d, from
// the index's postings and norms. The space must be as it was indexed.
func (f *Finder) byPostings(d direction, self, limit int) []int {
	ix := f.stats.Scope.Index()
	formulas := f.stats.Formulas
	formulas.IDF = f.weights.Scheme.IDFKind // comparing has its own default
	scorer := ix.Scorer(formulas, weight.Cosine)
	scores := make([]float32, ix.Len())
	parallel.For(parallel.Workers(), len(ix.Segments()), func(_, seg int) {
		s, termOfEntry, sizes := ix.Segments()[seg], ix.Vocabulary().IDs(seg), scorer.Segment(seg).Sizes
		sums := scores[ix.Base(seg):][:s.Docs()]
		var docs, counts []uint32
		for i, term := range d.terms {
			entry, ok := slices.BinarySearch(termOfEntry, term)
			if !ok {
				continue
			}
			list := s.Postings(uint32(entry))
			curve := scorer.Curve(d.weights[i]*f.weights.IDF(term), list.Max)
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
	var list shortlist
	list.top.Reset(limit)
	for doc, score := range scores {
		if score > list.tooLow() && doc != self {
			list.add(doc, score, len(d.terms)+sizeRoundings)
		}
	}
	return list.units()
}
