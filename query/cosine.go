package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
)

// A direction is a vector's weights after the l2 norm, less those that are 0.
// Two weights of one term have the same sign.
type direction struct {
	terms   []uint32
	weights []float64
	// The first terms are those that other units have too, and rough has their
	// weights again, for estimates.
	rough []float32
}

func (d *direction) linked() []uint32 { return d.terms[:len(d.rough)] }

func (sc *scale) direction(k *counter, v *vector) direction {
	k.weights, _ = sc.weigh(k.weights, v)
	k.places = sized(k.places, 2*len(v.terms))
	linked, own := k.places[:len(v.terms)], k.places[len(v.terms):]
	var links, owns uint32
	for i, term := range v.terms {
		weighs, alone := kernel.One(k.weights[i] != 0), kernel.One(sc.df[term] == 1)
		linked[links], own[owns] = i, i
		links, owns = links+weighs&^alone, owns+weighs&alone
	}
	d := direction{make([]uint32, links+owns), make([]float64, links+owns), make([]float32, links)}
	for j, i := range append(linked[:links], own[:owns]...) {
		d.terms[j], d.weights[j] = v.terms[i], k.weights[i]
	}
	for j := range d.rough {
		d.rough[j] = float32(d.weights[j])
	}
	return d
}

// allDirections returns every unit's direction.
func (sc *scale) allDirections(ctx context.Context) ([]direction, error) {
	return sc.directions.get(func() ([]direction, error) {
		all := make([]direction, sc.len())
		return all, sc.eachUnit(ctx, parallel.Workers(), len(all), func(_ int, k *counter, unit int) {
			all[unit] = sc.direction(k, k.count(unit))
		})
	})
}

// A probe works out exact cosines with one direction. It borrows a counter's
// memory, so the counter can count nothing until the probe is released.
type probe struct {
	*counter
	direction
}

func (k *counter) probe(d direction) probe {
	k.tally(nil, nil) // sizes seen
	for i, term := range d.terms {
		k.seen[term] = uint32(i + 1)
	}
	return probe{k, d}
}

func (p probe) release() {
	for _, term := range p.direction.terms {
		p.seen[term] = 0
	}
}

// shared returns the places in other of the terms that the two share.
func (p probe) shared(other *direction) []int {
	places, seen, n := sized(p.places, len(other.terms)), p.seen, uint32(0)
	for i, term := range other.terms {
		places[n] = i
		n += kernel.One(seen[term] != 0)
	}
	p.places = places
	return places[:n]
}

// weight returns the probe's own weight for a term that it has.
func (p probe) weight(term uint32) float64 { return p.direction.weights[p.seen[term]-1] }

func (p probe) cosine(other *direction) float64 {
	var sum weight.Sum
	for _, i := range p.shared(other) {
		sum.Add(float64(p.weight(other.terms[i]) * other.weights[i]))
	}
	if sum.Value() > 1-2e-15 { // only rounding parts it from 1
		return 1
	}
	return sum.Value()
}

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
func (c *Corpus) Cosines(ctx context.Context, docs []string) (table *Cosines, err error) {
	m, units, err := c.prepare(ctx, docs)
	if err != nil {
		return nil, err
	}
	if len(units) > MaxCosines {
		return nil, Usagef("a table of cosines holds at most %d documents, not %d; choose some with `SimilarOptions.Docs` or `Settings.Where`, or group them with `Settings.GroupBy`", MaxCosines, len(units))
	}
	err = c.ix.Guard(func() error {
		table, err = m.comparing().cosines(ctx, units)
		return err
	})
	return table, err
}

// comparing returns the scale for comparing documents.
func (m *model) comparing() *scale { return m.scale(m.settings.Weights.Scheme(weight.Cosine)) }

func (sc *scale) cosines(ctx context.Context, units []int) (*Cosines, error) {
	n := len(units)
	t, all := &Cosines{make([]Ref, n), make([][]float64, n), sc.formulaOf(weight.Cosine)}, make([]direction, n)
	if err := sc.eachUnit(ctx, parallel.Workers(), n, func(_ int, k *counter, i int) {
		t.Docs[i], t.Scores[i], all[i] = sc.ref(units[i]), make([]float64, n), sc.direction(k, k.count(units[i]))
	}); err != nil {
		return nil, err
	}
	return t, sc.eachUnit(ctx, parallel.Workers(), n, func(_ int, k *counter, i int) {
		p := k.probe(all[i])
		for j := range i + 1 {
			t.Scores[i][j] = p.cosine(&all[j])
			t.Scores[j][i] = t.Scores[i][j]
		}
		p.release()
	})
}

// Identical returns each set of documents whose cosines are all 1, as places in Docs.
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
	for _, set := range t.Identical() {
		ids := make([]string, len(set))
		for i, doc := range set {
			ids[i] = t.Docs[doc].ID
		}
		remarks = append(remarks, wording.Series(ids)+" are identical as bags of words: their cosine is 1")
	}
	var pairs [][2]int
	for i, row := range t.Scores {
		for j := i + 1; j < len(row); j++ {
			if row[j] < 1 && row[i] > 0 && t.Scores[j][j] > 0 {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	if len(pairs) < 2 {
		return remarks
	}
	score := func(p [2]int) float64 { return t.Scores[p[0]][p[1]] }
	order := func(a, b [2]int) int { return cmp.Compare(score(a), score(b)) }
	most, least, which := slices.MaxFunc(pairs, order), slices.MinFunc(pairs, order), "pair"
	if remarks != nil {
		which = "other pair"
	}
	if score(most) == score(least) {
		return append(remarks, fmt.Sprintf("every %s has a cosine of %.3g", which, score(most)))
	}
	name := func(p [2]int) string {
		return fmt.Sprintf("%s and %s (%.3g)", t.Docs[p[0]].ID, t.Docs[p[1]].ID, score(p))
	}
	return append(remarks, "the most similar "+which+" is "+name(most), "the least similar pair is "+name(least))
}
