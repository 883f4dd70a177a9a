package query

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// SimilarOptions say which neighbours to list.
type SimilarOptions struct {
	// Docs names the documents to report on, as in TermsOptions.
	Docs []string
	// Limit is how many neighbours of each, or 0 for all that score above 0.
	Limit int
	// Shared is how many of the terms that a pair shares to list, or 0 for all.
	Shared int
}

// A SharedTerm is a term of two documents. Its Score, which is Weight ×
// OtherWeight, is what it adds to their cosine.
type SharedTerm struct {
	Term                       string // as the first of the two most often writes it
	Weight, OtherWeight, Score float64

	term uint32
}

// A Neighbour is a document that is like another.
type Neighbour struct {
	Ref
	// Score is the cosine, which is the sum over all the terms that they share.
	Score float64
	// Shared has the terms that add most, and Common counts them all.
	Shared []SharedTerm
	Common int
}

// DocNeighbours are the documents most like one, nearest first. For an outside
// text, Ref has only an ID, and has no fields.
type DocNeighbours struct {
	Ref
	Neighbours []Neighbour
	// Cut says whether the limit left out any that score above 0.
	Cut bool

	alone, empty bool
}

// Why explains an empty list of neighbours.
func (d *DocNeighbours) Why() string {
	switch {
	case d.alone:
		return d.ID + " is the only document, so there is nothing to compare it with; add documents, or cut this one up with `corpus.Options.Split`"
	case d.empty:
		return (&DocTerms{Ref: d.Ref}).Why()
	}
	return d.ID + " shares no term that weighs anything with another document"
}

const (
	// smallSet is the most documents among which Similar names the notable pairs.
	smallSet = 30
	// fewDocs is the most documents for which reading their terms' postings
	// is quicker than weighing every document.
	fewDocs = 48
	// maxShortlisted bounds the neighbours that are held at once.
	maxShortlisted = 1 << 24
)

// Similar lists the documents nearest to each, by the cosine of their weights.
// For a small set, the notes have its Cosines.Remarks.
func (c *Corpus) Similar(ctx context.Context, o SimilarOptions) (*Rows[DocNeighbours], error) {
	m, units, err := c.prepare(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	f := newFinder(m, o)
	rows := &Rows[DocNeighbours]{Formula: f.formulaOf(weight.Cosine)}
	if err := c.ix.Guard(func() error {
		if len(units) > 1 && len(units) <= smallSet {
			table, err := f.cosines(ctx, units)
			if err != nil {
				return err
			}
			rows.Notes = table.Remarks()
		}
		return f.prepare(ctx, units)
	}); err != nil {
		return nil, err
	}
	rows.All = stream(ctx, m, units, func(k *counter, unit int) DocNeighbours {
		if f.all != nil && len(f.all[unit].rough) > 0 {
			return f.find(k, f.ref(unit), f.all[unit])
		}
		v := k.count(unit)
		empty := v.length == 0
		d := f.find(k, f.ref(unit), f.direction(k, v))
		d.alone, d.empty = m.len() == 1, empty
		return d
	})
	return rows, nil
}

// SimilarTo lists the documents nearest to a text from outside the corpus, in
// one row that has the given id. The text changes no statistic, and those of
// its terms that the corpus lacks are ignored. Shared terms are as each
// neighbour writes them.
func (c *Corpus) SimilarTo(ctx context.Context, id, text string, o SimilarOptions) (*Rows[DocNeighbours], error) {
	if len(o.Docs) > 0 {
		return nil, Usagef("an outside text is compared with every document; give `Corpus.SimilarTo` or `SimilarOptions.Docs`, or choose documents with `Settings.Where`")
	}
	m, _, err := c.prepare(ctx, nil)
	if err != nil {
		return nil, err
	}
	f := newFinder(m, o)
	if err := c.ix.Guard(func() error { return f.prepare(ctx, nil) }); err != nil {
		return nil, err
	}
	return &Rows[DocNeighbours]{Formula: f.formulaOf(weight.Cosine), All: stream(ctx, m, []int{outside}, func(k *counter, _ int) DocNeighbours {
		tokens := syntax.Terms(text, m.analyzer)
		d := f.find(k, Ref{ID: id, unit: outside}, f.direction(k, k.countOutside(tokens)))
		d.empty = !slices.ContainsFunc(tokens, func(t syntax.Token) bool { return !t.Dropped() })
		return d
	})}, nil
}

// outside stands for a text that is no unit.
const outside = -1

// countOutside returns the vector of a text's terms that the model has.
func (k *counter) countOutside(tokens []syntax.Token) *vector {
	terms := numbers(k.vocabulary, tokens)
	if k.joiner != nil {
		gaps := make([]gap, len(tokens))
		for i, t := range tokens {
			gaps[max(i-1, 0)] = gapOf(t.Gap)
			if terms[i] == 0 && t.Dropped() && k.joiner.runOver {
				terms[i] = k.vocabulary.FirstTerm - 1 // n-grams run over it, though the corpus lacks it
			}
		}
		joined := k.joiner.join(nil, &k.scratch, terms, gaps, false)
		terms = terms[:0]
		for _, t := range joined {
			terms = append(terms, t.term)
		}
	}
	v := &vector{terms: k.tally(nil, slices.DeleteFunc(terms, func(term uint32) bool { return !k.has(term) }))}
	k.collect(v)
	if share := k.settings.Weights.TitleWeight; share != nil && *share == 1 { // as a body it would weigh nothing
		v.titles, v.titleLength = v.counts, v.length
	}
	return v
}

// A finder finds neighbours in whichever way suits the question.
type finder struct {
	*scale
	SimilarOptions
	wanted int         // one more than the limit, to tell whether it cuts
	all    []direction // nil if the postings serve
	// With neither of these, every unit is a candidate.
	lists     []shortlist
	inversion *inversion
}

func newFinder(m *model, o SimilarOptions) *finder {
	f := &finder{scale: m.comparing(), SimilarOptions: o}
	if o.Limit > 0 && o.Limit < m.len() {
		f.wanted = o.Limit + 1
	}
	return f
}

func (f *finder) prepare(ctx context.Context, units []int) (err error) {
	if f.wanted > 0 && len(units) <= fewDocs && f.stored() && f.pruned == nil {
		return nil
	}
	if f.all, err = f.allDirections(ctx); err != nil || len(units) <= 2 {
		return err
	}
	if f.wanted == 0 || len(units) > maxShortlisted/f.wanted || f.sparse(f.all, units) {
		f.inversion = f.invert(f.all)
	} else {
		f.lists, err = f.byPanels(ctx, f.all, units, f.wanted)
	}
	return err
}

// candidates returns units among which the nearest are, and their directions.
func (f *finder) candidates(k *counter, self int, d direction) (units []int, of func(unit int) *direction) {
	switch {
	case f.all == nil:
		units = f.byPostings(d, self, f.wanted)
		weighed := make(map[int]*direction, len(units))
		for _, unit := range units {
			weighed[unit] = new(f.direction(k, k.count(unit)))
		}
		return units, func(unit int) *direction { return weighed[unit] }
	case f.lists != nil:
		units = f.lists[self].units()
	case f.inversion != nil:
		units = f.inversion.near(d, self, f.wanted)
	default:
		for unit := range f.all {
			if unit != self {
				units = append(units, unit)
			}
		}
	}
	return units, func(unit int) *direction { return &f.all[unit] }
}

func (f *finder) find(k *counter, self Ref, d direction) DocNeighbours {
	others, of := f.candidates(k, self.unit, d)
	p := k.probe(d)
	top := p.nearest(others, f.wanted, of)
	result := DocNeighbours{Ref: self, Cut: f.Limit > 0 && len(top) > f.Limit}
	result.Neighbours = make([]Neighbour, len(top)-int(kernel.One(result.Cut)))
	for i := range result.Neighbours {
		n := &result.Neighbours[i]
		n.Ref, n.Score = f.ref(top[i].Doc), top[i].Score
		n.Shared, n.Common = p.weightiest(of(n.unit), f.Shared)
	}
	p.release()
	if self.unit != outside {
		k.nameShared(self.unit, result.Neighbours)
	}
	for i := range result.Neighbours {
		n := &result.Neighbours[i]
		if self.unit == outside {
			k.nameShared(n.unit, result.Neighbours[i:i+1])
		}
		n.Shared = best(n.Shared, f.Shared, func(a, b SharedTerm) int { return byScore(a.Score, b.Score, a.Term, b.Term) })
	}
	return result
}

// weightiest returns the limit of the shared terms that add most, with any that
// tie with the last and with no names yet, and how many are shared in all.
func (p probe) weightiest(other *direction, limit int) (terms []SharedTerm, common int) {
	places, floor := p.shared(other), 0.0
	product := func(i int) float64 { return p.weight(other.terms[i]) * other.weights[i] }
	p.bar.reset(cmp.Or(limit, math.MaxInt))
	kept := places[:0]
	for _, i := range places {
		if score := product(i); score >= floor {
			if kth, full := p.bar.show(score); full {
				floor = kth
			}
			kept = append(kept, i)
		}
	}
	kept = slices.DeleteFunc(kept, func(i int) bool { return product(i) < floor })
	terms = make([]SharedTerm, len(kept))
	for j, i := range kept {
		terms[j] = SharedTerm{Weight: p.weight(other.terms[i]), OtherWeight: other.weights[i], Score: product(i), term: other.terms[i]}
	}
	return terms, len(places)
}

// nameShared names the shared terms of some neighbours as a unit writes them.
func (k *counter) nameShared(unit int, neighbours []Neighbour) {
	var terms []uint32
	for _, n := range neighbours {
		for _, s := range n.Shared {
			if k.seen[s.term] == 0 {
				terms = append(terms, s.term)
				k.seen[s.term] = uint32(len(terms))
			}
		}
	}
	names := k.names(unit, terms)
	for _, n := range neighbours {
		for i := range n.Shared {
			n.Shared[i].Term = names[k.seen[n.Shared[i].term]-1]
		}
	}
	for _, term := range terms {
		k.seen[term] = 0
	}
}
