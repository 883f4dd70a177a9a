package vectors

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/topk"
)

// A Term is a term of one document, with the arithmetic of its weight: Score is
// TF × IDF / the document's norm.
type Term struct {
	Term      string // its label in the document
	Score     float64
	Count, DF int
	TF, IDF   float64
}

// CompareTerms orders terms from the weightiest.
func CompareTerms(a, b Term) int { return topk.ByScore(a.Score, b.Score, a.Term, b.Term) }

// Distinctive are the weightiest terms of a unit.
type Distinctive struct {
	Terms []Term
	// Distinct is how many terms weigh anything, and Length counts all, with repeats.
	Distinct, Length int
	Norm             float64
}

// A Lister lists the distinctive terms of one unit after another, for one goroutine.
type Lister struct {
	weights   []float64
	chosen    []int // indexes into the vector
	threshold topk.Threshold[float64]
}

// List returns at most limit of a unit's terms, or all if limit is 0. It leaves out
// those that weigh nothing, or less than least.
func (l *Lister) List(k *Counter, w *Weights, unit, limit int, least float64) Distinctive {
	v := k.Count(unit)
	d := Distinctive{Length: v.Length.All}
	l.weights, d.Norm = w.Weigh(l.weights, v)
	d.Distinct, least = l.choose(limit, least)
	if limit > 0 && len(l.chosen) > 3*limit {
		l.thinTies(k, v, unit, limit, least)
	}
	terms := make([]uint32, len(l.chosen))
	d.Terms = make([]Term, len(l.chosen))
	for j, i := range l.chosen {
		term, count := v.Terms[i], v.Count(i)
		terms[j] = term
		d.Terms[j] = Term{
			Score: l.weights[i], Count: count.All, DF: w.Stats.DF(term),
			TF: w.Impact(count, v.Length, 1), IDF: w.IDF(term),
		}
	}
	if len(terms) > 0 {
		for j, label := range k.Labels(terms, unit) {
			d.Terms[j].Term = label
		}
	}
	d.Terms = topk.Select(d.Terms, limit, CompareTerms)
	return d
}

// choose keeps the limit highest weights, and any that tie with the last. It
// returns how many weights are not 0, and the threshold that they had to reach.
func (l *Lister) choose(limit int, least float64) (distinct int, threshold float64) {
	weights, chosen := l.weights, l.chosen[:0]
	l.threshold.Reset(cmp.Or(limit, math.MaxInt))
	for i, w := range weights {
		distinct += int(kernel.One(w != 0))
		if w < least || w == 0 {
			continue
		}
		if kth, full := l.threshold.Offer(w); full {
			least = max(least, kth)
		}
		chosen = append(chosen, i)
	}
	l.chosen = slices.DeleteFunc(chosen, func(i int) bool { return weights[i] < least })
	return distinct, least
}

// thinTies drops some of the terms that tie for last place. Ties go by label, and
// hundreds of n-grams can tie. Their first letters are enough to put most of them
// past the limit, which spares spelling them all out.
func (l *Lister) thinTies(k *Counter, v *Vector, unit, limit int, least float64) {
	var tied []int
	var terms []uint32
	above := l.chosen[:0]
	for _, i := range l.chosen {
		if l.weights[i] == least {
			tied = append(tied, i)
			terms = append(terms, v.Terms[i])
		} else {
			above = append(above, i)
		}
	}
	low, high := k.initials(unit, terms)
	cutoff := slices.Max(topk.Select(high, limit-len(above), cmp.Compare))
	l.chosen = above
	for j, i := range tied {
		if low[j] <= cutoff {
			l.chosen = append(l.chosen, i)
		}
	}
}

// initials returns, for each of terms, the lowest and the highest that the
// segment.Prefix of its label's first word can be.
func (k *Counter) initials(unit int, terms []uint32) (low, high []uint64) {
	low = slices.Repeat([]uint64{math.MaxUint64}, len(terms))
	high = make([]uint64, len(terms))
	wanted := &k.speller.wanted
	wanted.Fill(k.stats, terms)
	defer wanted.Clear(terms)
	for doc := range k.members(unit) {
		t := k.Read(doc)
		for i, term := range t.Terms {
			at := int((*wanted)[term]) - 1
			switch {
			case at < 0:
			case !t.segment.Plain(): // a label may not start with a whole form
				low[at], high[at] = 0, math.MaxUint64
			default:
				first := t.segment.Form(t.formAt(t.Span(i).Start))
				prefix := segment.Prefix(k.stats.Analyzer.Display(first))
				low[at], high[at] = min(low[at], prefix), max(high[at], prefix)
			}
		}
	}
	return low, high
}
