package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// unitVectors has the mean direction of each kept unit's passages. Those of a unit
// with no text are zeros, and so are its cosines.
type unitVectors []meaning.Vector

func (c *Corpus) unitVectors(ctx context.Context) (unitVectors, error) {
	v, err := c.completeVectors()
	if err != nil {
		return nil, err
	}
	return remember(c, func() (unitVectors, error) {
		means := make(unitVectors, c.kept.Len())
		sums := make([][]float64, parallel.Workers())
		for worker := range sums {
			sums[worker] = make([]float64, v.Size)
		}
		err := parallel.Each(ctx, len(sums), len(means), func(worker, unit int) {
			sum := sums[worker]
			clear(sum)
			for doc := range c.kept.Members(unit) {
				seg, local := c.ix.Locate(doc)
				for i, end := v.Tables[seg].Span(local); i < end; i++ {
					v.Tables[seg].Vector(i).AddTo(sum)
				}
			}
			means[unit] = meaning.Round(sum)
		})
		return means, err
	})
}

// cosine hides the rounding by which a vector's cosine with itself may miss 1.
func cosine(a, b meaning.Vector) float64 {
	if a.Scale != 0 && a.Scale == b.Scale && slices.Equal(a.Numbers, b.Numbers) {
		return 1
	}
	return a.Cosine(b)
}

// nearest lists the units that are closest to a vector, but for the unit self.
func (c *Corpus) nearest(means unitVectors, ref Ref, target meaning.Vector, self, limit int) DocNeighbours {
	var scored []Scored
	for unit, mean := range means {
		score := cosine(target, mean)
		if unit != self && score > 0 {
			scored = append(scored, Scored{Doc: unit, Score: score})
		}
	}
	d := DocNeighbours{Ref: ref, Cut: limit > 0 && len(scored) > limit, empty: target.Scale == 0, byMeaning: true}
	for _, other := range topk.SelectScored(scored, limit) {
		d.Neighbours = append(d.Neighbours, Neighbour{Ref: refTo(c.kept, other.Doc), Score: other.Score})
	}
	return d
}

func (c *Corpus) similarByMeaning(ctx context.Context, o SimilarOptions) (*Rows[DocNeighbours], error) {
	means, err := c.unitVectors(ctx)
	if err != nil {
		return nil, err
	}
	st, units, err := c.pick(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	all := vectors.Stream(ctx, st, units, func(_ *vectors.Counter, _ *struct{}, unit int) DocNeighbours {
		d := c.nearest(means, refTo(c.kept, unit), means[unit], unit, o.Limit)
		d.alone = c.Len() == 1
		return d
	})
	return &Rows[DocNeighbours]{All: all, Formula: c.meansFormula()}, nil
}

func (c *Corpus) similarToByMeaning(ctx context.Context, id, text string, limit int) (*Rows[DocNeighbours], error) {
	means, err := c.unitVectors(ctx)
	if err != nil {
		return nil, err
	}
	v, outside := c.ix.Vectors(), &corpus.Document{Text: text}
	sum := make([]float64, v.Size)
	for passages := range slices.Chunk(meaning.Cut(outside), meaning.Batch) {
		var texts []string
		for _, p := range passages {
			texts = append(texts, p.Input(outside))
		}
		embedded, err := c.embed(ctx, v, texts...)
		if err != nil {
			return nil, err
		}
		for _, vector := range embedded {
			vector.AddTo(sum)
		}
	}
	d := c.nearest(means, Ref{ID: id}, meaning.Round(sum), -1, limit)
	oneRow := func(yield func(DocNeighbours, error) bool) { yield(d, nil) }
	return &Rows[DocNeighbours]{All: oneRow, Formula: c.meansFormula()}, nil
}

// CosinesByMeaning is Cosines by the vectors of an index that has a model.
func (c *Corpus) CosinesByMeaning(ctx context.Context, docs []string) (*Cosines, error) {
	return answer(ctx, c, noOptions{}, func() (*Cosines, error) {
		means, err := c.unitVectors(ctx)
		if err != nil {
			return nil, err
		}
		_, units, err := c.pickFew(ctx, docs)
		if err != nil {
			return nil, err
		}
		t := &Cosines{Formula: c.meansFormula()}
		for _, unit := range units {
			row := make([]float64, len(units))
			for i, other := range units {
				row[i] = cosine(means[unit], means[other])
			}
			t.Docs = append(t.Docs, refTo(c.kept, unit))
			t.Scores = append(t.Scores, row)
		}
		return t, nil
	})
}

func (c *Corpus) meansFormula() string {
	return "cosine of the mean vectors of their passages, by the model " + c.ix.Vectors().Name
}
