package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/vectors"
)

// MaxCosines is the most documents in a table of Cosines.
const MaxCosines = 1000

// Cosines are the similarities of a few documents, each with every other.
type Cosines struct {
	Docs []Ref
	// Scores[i][j] is the cosine of Docs[i] and Docs[j]. A document in which
	// nothing weighs anything scores 0, even with itself.
	Scores [][]float64
	// Formula says how the scores are reckoned.
	Formula string
}

// Cosines compares the named documents, or all if there are no names.
func (c *Corpus) Cosines(ctx context.Context, docs []string) (*Cosines, error) {
	return answer(ctx, c, noOptions{}, func() (*Cosines, error) {
		st, units, err := c.pickFew(ctx, docs)
		if err != nil {
			return nil, err
		}
		return c.cosines(ctx, st, units)
	})
}

// pickFew is pick, for a table of cosines.
func (c *Corpus) pickFew(ctx context.Context, docs []string) (*vectors.Stats, []int, error) {
	st, units, err := c.pick(ctx, docs)
	if len(units) > MaxCosines {
		return nil, nil, Usagef("a table of cosines holds at most %d documents, not %d; choose some with "+
			"`SimilarOptions.Docs` or `Settings.Where`, or group them with `Settings.GroupBy`", MaxCosines, len(units))
	}
	return st, units, err
}

func (c *Corpus) cosines(ctx context.Context, st *vectors.Stats, units []int) (*Cosines, error) {
	scores, err := c.finder(st).Table(ctx, units)
	t := &Cosines{Docs: make([]Ref, len(units)), Scores: scores, Formula: c.cosineFormula()}
	for i, unit := range units {
		t.Docs[i] = refTo(c.kept, unit)
	}
	return t, err
}

// Identical returns each set of documents whose cosines are all 1, as indexes into Docs.
func (t *Cosines) Identical() (sets [][]int) {
	for i, row := range t.Scores {
		var set []int
		for j, score := range row {
			if score == 1 {
				set = append(set, j)
			}
		}
		if len(set) > 1 && set[0] == i {
			sets = append(sets, set)
		}
	}
	return sets
}

// Remarks names the documents that are identical, and then the most and the
// least similar of the other pairs. It passes over documents with no weights.
func (t *Cosines) Remarks() (remarks []string) {
	which := "pair"
	for _, set := range t.Identical() {
		ids := make([]string, len(set))
		for i, doc := range set {
			ids[i] = t.Docs[doc].ID
		}
		remarks = append(remarks, wording.Series(ids)+" are identical as bags of words: their cosine is 1")
		which = "other pair"
	}
	type pair struct {
		a, b  string
		score float64
	}
	var pairs []pair
	for i, row := range t.Scores {
		for j := i + 1; j < len(row); j++ {
			if row[j] < 1 && row[i] > 0 && t.Scores[j][j] > 0 {
				pairs = append(pairs, pair{t.Docs[i].ID, t.Docs[j].ID, row[j]})
			}
		}
	}
	if len(pairs) < 2 {
		return remarks
	}
	byScore := func(p, q pair) int { return cmp.Compare(p.score, q.score) }
	most, least := slices.MaxFunc(pairs, byScore), slices.MinFunc(pairs, byScore)
	if most.score == least.score {
		return append(remarks, fmt.Sprintf("every %s has a cosine of %.3g", which, most.score))
	}
	name := func(p pair) string { return fmt.Sprintf("%s and %s (%.3g)", p.a, p.b, p.score) }
	return append(remarks, "the most similar "+which+" is "+name(most), "the least similar pair is "+name(least))
}
