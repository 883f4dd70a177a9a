package search

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
)

// Occurrences are all the places where a query stands in some documents, for a
// concordance to list, or a trend to count. Only the counts are held, since a
// Locator quickly finds the positions again.
type Occurrences struct {
	// Docs has the documents with any, in order, and Counts how many each has.
	Docs, Counts []uint32
	Total        int
	// Varies says that the query matches words that it does not spell out.
	Varies bool
	Notes  []string

	searcher *Searcher
	clauses  []clause // those that count
	company  *company // or nil
}

// Occurrences finds a query in some documents of the index. Loose words are a
// phrase, and match as they are written or, with allForms, in any inflection.
func (s *Searcher) Occurrences(ctx context.Context, text string, allForms bool, among bitset.Set) (*Occurrences, error) {
	oc := &Occurrences{searcher: s}
	err := s.Run(ctx, text, syntax.Options{AsWritten: true, AllForms: allForms}, func(p *Plan) error {
		docs := p.Hits()
		anywhere := docs.Count()
		docs.Intersect(among)
		if err := oc.count(p, docs); err != nil {
			return err
		}
		oc.Notes = p.query.Hints
		if oc.Total == 0 {
			oc.Notes = append(oc.Notes, p.whyNone(text, anywhere)...)
		}
		oc.Varies = p.varies()
		return nil
	})
	return oc, err
}

// count counts the plan's clauses in docs.
func (oc *Occurrences) count(p *Plan, docs bitset.Set) error {
	var counted []*clause
	for i := range p.clauses {
		if c := &p.clauses[i]; c.scores() {
			counted = append(counted, c)
		}
	}
	for _, c := range counted {
		for seg := range c.in {
			base := uint32(oc.searcher.ix.Base(seg))
			local, counts := p.exactCounts(c, seg)
			for j, doc := range local {
				if len(counted) == 1 && docs.Has(base+doc) {
					oc.add(base+doc, counts[j])
				}
			}
		}
		oc.clauses = append(oc.clauses, *c)
	}
	p.outlived = true
	if len(counted) < 2 {
		return nil
	}
	// Clauses may overlap, so their counts cannot just be added.
	return oc.countIn(p.ctx, slices.Collect(docs.All()))
}

// countIn counts the occurrences in some documents by finding each one.
func (oc *Occurrences) countIn(ctx context.Context, all []uint32) error {
	counts := make([]uint32, len(all))
	_, err := Each(ctx, oc, len(all), func(l *Locator, _ *struct{}, i int) { counts[i] = uint32(len(l.In(int(all[i])))) })
	for i, count := range counts {
		if count > 0 {
			oc.add(all[i], count)
		}
	}
	return err
}

func (oc *Occurrences) add(doc, count uint32) {
	oc.Docs = append(oc.Docs, doc)
	oc.Counts = append(oc.Counts, count)
	oc.Total += int(count)
}

// Each calls fn for each i below n, on all cores. Each core has a Locator, and an
// S of its own to work in or to add things up in. Each returns those that were used.
func Each[S any](ctx context.Context, oc *Occurrences, n int, fn func(l *Locator, state *S, i int)) ([]*S, error) {
	locators := make([]*Locator, parallel.Workers())
	states := make([]*S, len(locators))
	err := parallel.Each(ctx, len(locators), n, func(worker, i int) {
		if locators[worker] == nil {
			locators[worker], states[worker] = oc.newLocator(ctx), new(S)
		}
		fn(locators[worker], states[worker], i)
	})
	return slices.DeleteFunc(states, func(s *S) bool { return s == nil }), err
}

// A Locator finds the positions of some Occurrences, for one goroutine.
type Locator struct {
	ix      *index.Index
	clauses []clause
	finder  finder
	found   []Span

	companion *Locator // finds what has to be in the window, if anything
	window    Window
}

func (oc *Occurrences) newLocator(ctx context.Context) *Locator {
	l := &Locator{ix: oc.searcher.ix, clauses: slices.Clone(oc.clauses)}
	for i := range l.clauses { // a finder makes some patterns on first use, and keeps them in the bindings
		l.clauses[i].in = slices.Clone(l.clauses[i].in)
	}
	l.finder.open(ctx, l.ix.Segments(), nil)
	if oc.company != nil {
		l.companion, l.window = oc.company.other.newLocator(ctx), oc.company.window
	}
	return l
}

// In returns the positions of the occurrences in a document, in order, until its
// next call. One that lies within another is not counted again.
func (l *Locator) In(doc int) []Span {
	if l.companion != nil {
		return l.accompanied(doc, l.all(doc))
	}
	return l.all(doc)
}

func (l *Locator) all(doc int) []Span {
	seg, local := l.ix.Locate(doc)
	if len(l.clauses) == 1 {
		return l.finder.inDocument(&l.clauses[0], seg, local)
	}
	l.found = l.found[:0]
	for i := range l.clauses {
		l.found = append(l.found, l.finder.ifListed(&l.clauses[i], seg, local)...)
	}
	slices.SortFunc(l.found, compareSpans)
	end := 0
	return slices.DeleteFunc(l.found, func(s Span) bool {
		within := s.End <= end
		end = max(end, s.End)
		return within
	})
}

// compareSpans puts spans in the order of the text, and the longer first.
func compareSpans(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }

// varies reports whether the query matches words that it does not spell out.
func (p *Plan) varies() bool {
	isLoose := func(w syntax.Word) bool { return w.Match != syntax.Exact && w.Match != syntax.AnyWord }
	return slices.ContainsFunc(p.query.Clauses, func(c syntax.Clause) bool {
		return len(c.Parts) > 0 && c.Near < 0 && slices.ContainsFunc(c.Phrases[0], isLoose)
	})
}

// Alternatives returns the words and phrases that count as occurrences, in the query's order.
func (oc *Occurrences) Alternatives() []string {
	texts := make([]string, len(oc.clauses))
	for i := range oc.clauses {
		texts[i] = strings.Clone(oc.clauses[i].Text)
	}
	return texts
}

// ByAlternative yields what In returns, each with the number of the first alternative that
// matches all of it.
func (l *Locator) ByAlternative(doc int) iter.Seq2[Span, int] {
	spans := slices.Clone(l.In(doc))
	alternatives := make([]int, len(spans))
	seg, local := l.ix.Locate(doc)
	for i := len(l.clauses) - 1; i >= 0 && len(l.clauses) > 1; i-- {
		for _, span := range l.finder.ifListed(&l.clauses[i], seg, local) {
			if at, kept := slices.BinarySearchFunc(spans, span, compareSpans); kept {
				alternatives[at] = i
			}
		}
	}
	return func(yield func(Span, int) bool) {
		for i, span := range spans {
			if !yield(span, alternatives[i]) {
				return
			}
		}
	}
}
