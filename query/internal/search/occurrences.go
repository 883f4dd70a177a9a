package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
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
	Notes        []string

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
			return nil
		}
		if !p.varies() {
			return nil
		}
		found, err := oc.spellings(ctx)
		oc.Notes = append(oc.Notes, text+" found "+wording.Some(found, 100))
		return err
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
		oc.clauses = append(oc.clauses, clause{Clause: c.Clause, in: slices.Clone(c.in)}) // a copy outlives the plan
	}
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

	companion *Locator // finds what has to be within window words, if anything
	window    int
}

func (oc *Occurrences) newLocator(ctx context.Context) *Locator {
	l := &Locator{ix: oc.searcher.ix, clauses: oc.clauses}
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

// spellings lists what the occurrences say, with counts, from the commonest.
func (oc *Occurrences) spellings(ctx context.Context) ([]string, error) {
	type word struct {
		seg  *segment.Segment
		form uint32
	}
	type tally struct {
		words   map[word]int // most occurrences are one word, which need not be spelt out each time
		phrases map[string]int
		forms   []uint32
	}
	s := oc.searcher
	tallies, err := Each(ctx, oc, len(oc.Docs), func(l *Locator, t *tally, i int) {
		if t.words == nil {
			t.words, t.phrases = map[word]int{}, map[string]int{}
		}
		seg, _ := s.scope.Locate(int(oc.Docs[i]))
		for _, span := range l.In(int(oc.Docs[i])) {
			t.forms = seg.Forms(t.forms, span.Start, span.End)
			if len(t.forms) == 1 {
				t.words[word{seg, t.forms[0]}]++
			} else {
				t.phrases[s.display(seg, t.forms, span)]++
			}
		}
	})
	counts := map[string]int{}
	for _, t := range tallies {
		for w, count := range t.words {
			counts[s.withSymbols(w.seg.Form(w.form))] += count
		}
		for phrase, count := range t.phrases {
			counts[phrase] += count
		}
	}
	found := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	for i, text := range found {
		found[i] = fmt.Sprintf("%s (%d)", text, counts[text])
	}
	return found, err
}

// withSymbols returns a form as a list of terms shows it, but with its # or $.
func (s *Searcher) withSymbols(form string) string {
	_, symbols := s.analyzer.CutSymbols(form)
	return symbols.Before + s.analyzer.Display(form) + symbols.After
}

// display returns the forms of a span as one phrase, with no punctuation.
func (s *Searcher) display(seg *segment.Segment, forms []uint32, span Span) string {
	var text strings.Builder
	for i, separator := range seg.Separators(nil, span.Start, span.End) {
		text.WriteString(s.withSymbols(seg.Form(forms[i])))
		if separator != segment.NoSeparator && i+1 < len(forms) {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
