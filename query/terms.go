package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
)

// TermsOptions say which terms to list.
type TermsOptions struct {
	// Docs names the documents to report on, or is empty for all. A name is an
	// id, a file name with or without its extension, or a glob.
	Docs []string
	// Limit is how many terms, or 0 for all.
	Limit int
}

// A Term is a term of one document, with the arithmetic of its weight:
// Score is TF × IDF / the document's Norm.
type Term struct {
	Term      string // as the document most often writes it
	Score     float64
	Count, DF int
	TF, IDF   float64
}

// DocTerms are a document's most distinctive terms, best first.
type DocTerms struct {
	Ref
	Terms []Term
	// Distinct is how many terms weigh anything, and so would be listed with no limit.
	Distinct int
	// Length counts all its terms, repeats too.
	Length int
	Norm   float64
}

// Why explains an empty list of terms.
func (d *DocTerms) Why() string {
	if d.Length == 0 {
		return d.ID + " has no terms: it is empty, or all its words are dropped"
	}
	return "no term of " + d.ID + " weighs anything: each is in too many documents, or is pruned; `Settings.Weights.IDF` smooth lists words that all documents share"
}

// Terms lists each document's most distinctive terms. Terms that weigh nothing
// are left out.
func (c *Corpus) Terms(ctx context.Context, o TermsOptions) (*Rows[DocTerms], error) {
	m, units, err := c.prepare(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	sc := m.scale(c.listing())
	rows := &Rows[DocTerms]{Formula: c.formula(sc.Scheme), Notes: sc.notes()}
	if m.n == 2 && sc.IDFKind == weight.Plain {
		rows.Notes = append(rows.Notes, "with two documents, the words that both use weigh nothing; salient compare weighs how much more each uses them")
	}
	rows.All = stream(ctx, m, units, func(k *counter, unit int) DocTerms { return sc.topTerms(k, unit, o.Limit, math.Inf(-1)) })
	return rows, nil
}

// notes says what is odd about the scale's weights.
func (sc *scale) notes() []string {
	if sc.n == 1 && sc.IDFKind != weight.NoIDF && !sc.BM25 {
		return []string{"there is only one document, so idf is 1 and terms rank by frequency; add documents, or cut this one up with `corpus.Options.Split`"}
	}
	return nil
}

// topTerms returns a unit's best terms, of those that weigh floor or more.
func (sc *scale) topTerms(k *counter, unit, limit int, floor float64) DocTerms {
	v := k.count(unit)
	d := DocTerms{Ref: sc.ref(unit), Length: v.length}
	k.weights, d.Norm = sc.weigh(k.weights, v)
	weights, places := k.weights, k.places[:0]
	k.bar.reset(cmp.Or(limit, math.MaxInt))
	for i, w := range weights {
		if d.Distinct += int(kernel.One(w != 0)); w >= floor && w != 0 {
			if kth, full := k.bar.show(w); full {
				floor = max(floor, kth)
			}
			places = append(places, i)
		}
	}
	k.places = places
	places = slices.DeleteFunc(places, func(i int) bool { return weights[i] < floor })
	if limit > 0 && len(places) > 3*limit {
		places = k.thinTies(unit, places, limit, floor)
	}
	terms := make([]uint32, len(places))
	d.Terms = make([]Term, len(places))
	for j, i := range places {
		term, count := v.terms[i], tally{int(v.counts[i]), int(v.title(i))}
		terms[j] = term
		d.Terms[j] = Term{Score: weights[i], Count: count.all, DF: int(sc.df[term]), TF: sc.impact(count, tally{v.length, v.titleLength}, 1), IDF: sc.idf(term)}
	}
	if len(terms) > 0 {
		for j, name := range k.names(unit, terms) {
			d.Terms[j].Term = name
		}
	}
	d.Terms = best(d.Terms, limit, compareTerms)
	return d
}

// thinTies drops, from places in the counter's vector, those of the terms that
// weigh least whose first words alone put them past the limit. Hundreds of
// n-grams can tie, and this spares spelling them all out.
func (k *counter) thinTies(unit int, places []int, limit int, least float64) []int {
	var tied []uint32
	for _, i := range places {
		if k.weights[i] == least {
			tied = append(tied, k.vector.terms[i])
		}
	}
	low, high := k.initials(unit, tied)
	cutoff := slices.Max(best(high, limit-(len(places)-len(tied)), cmp.Compare))
	j := -1
	return slices.DeleteFunc(places, func(i int) bool {
		j += int(kernel.One(k.weights[i] == least))
		return k.weights[i] == least && low[j] > cutoff
	})
}

func compareTerms(a, b Term) int { return byScore(a.Score, b.Score, a.Term, b.Term) }

// shortDocument is the length below which one chance word outweighs all that
// longer documents have to say.
const shortDocument = 20

// Overall ranks all pairs of a document and a term together. Each row has one
// term. Documents of under 20 terms are left out, unless all are that short.
func (c *Corpus) Overall(ctx context.Context, o TermsOptions) (*Ranking[DocTerms], error) {
	m, units, err := c.prepare(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	sc := m.scale(c.listing())
	result := &Ranking[DocTerms]{Formula: c.formula(sc.Scheme), Notes: sc.notes()}
	long, err := m.longUnits(ctx, units)
	if err != nil {
		return nil, err
	}
	if len(long) > 0 && len(long) < len(units) {
		result.Notes = append(result.Notes, fmt.Sprintf("left out %s of under %d terms", wording.Plural(len(units)-len(long), "document"), shortDocument))
		units = long
	}
	order := func(a, b DocTerms) int {
		return cmp.Or(cmp.Compare(b.Terms[0].Score, a.Terms[0].Score), a.unit-b.unit, compareTerms(a.Terms[0], b.Terms[0]))
	}
	var floor atomic.Pointer[float64] // spares naming the terms that cannot make the list
	floor.Store(new(math.Inf(-1)))
	for d, err := range stream(ctx, m, units, func(k *counter, unit int) DocTerms { return sc.topTerms(k, unit, o.Limit, *floor.Load()) }) {
		if err != nil {
			return nil, err
		}
		result.Total += d.Distinct
		for term := range slices.Chunk(d.Terms, 1) {
			d.Terms = term
			result.Rows = append(result.Rows, d)
		}
		if o.Limit > 0 && len(result.Rows)/2 >= o.Limit {
			result.Rows = best(result.Rows, o.Limit, order)
			floor.Store(new(result.Rows[o.Limit-1].Terms[0].Score))
		}
	}
	result.Rows = best(result.Rows, o.Limit, order)
	return result, nil
}

// longUnits returns those of units that are not short documents.
func (m *model) longUnits(ctx context.Context, units []int) (long []int, err error) {
	err = m.ix.Guard(func() error {
		lengths, err := m.lengths(ctx)
		for _, unit := range units {
			if err == nil && lengths(unit).all >= shortDocument {
				long = append(long, unit)
			}
		}
		return err
	})
	return long, err
}
