package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/syntax"
)

// Occurrences are all the places of a query in the kept documents, which Kwic
// lists, and Collocates and Trend count. Loose words are a phrase, as written.
// Only the counts are held: places are quickly found again, inside Guard.
type occurrences struct {
	docs, counts []uint32 // the documents that have any, in order
	total        int
	notes        []string
	spotters     []*spotter // one for each worker
}

// A spotter finds the clauses of a query that count, for one goroutine.
type spotter struct {
	plan
	found []Span

	// For spelling out a concordance: the document at hand, and some of its text.
	source Ref
	parts  segment.Parts
	origin corpus.Place
	text   []byte
	words  []Span
}

// occurrences finds a query in the named units, or in all if there are no
// names. With allForms, its words match in any inflection.
func (v *view) occurrences(ctx context.Context, text string, allForms bool, names ...string) (*occurrences, error) {
	oc := &occurrences{}
	return oc, v.bare().withPlan(ctx, text, syntax.Options{AsWritten: true, AllForms: allForms}, func(p *plan) error {
		docs := p.hits()
		anywhere := docs.count()
		if v.units != nil {
			docs.intersect(v.documents())
		}
		if len(names) > 0 {
			units, err := v.pick(names)
			if err != nil {
				return err
			}
			docs.intersect(v.membersOf(units))
		}
		oc.count(p, docs)
		if oc.total == 0 {
			oc.notes = p.whyNone(text, anywhere)
		} else if p.varies() {
			oc.notes = []string{text + " found " + wording.Some(oc.forms(ctx), 100)}
		}
		return nil
	})
}

// count counts the plan's clauses in docs.
func (oc *occurrences) count(p *plan, docs bitset) {
	var clauses []clause
	for i := range p.clauses {
		c := &p.clauses[i]
		for seg := 0; seg < len(c.in) && len(c.Parts) > 0; seg++ {
			local, counts := p.exactCounts(c, seg)
			for j, doc := range local {
				if doc += uint32(p.ix.Base(seg)); docs.has(doc) && len(clauses) == 0 {
					oc.docs, oc.counts = append(oc.docs, doc), append(oc.counts, counts[j])
				}
			}
		}
		if len(c.Parts) > 0 { // a copy, which outlives the plan
			clauses = append(clauses, clause{Clause: c.Clause, in: slices.Clone(c.in)})
		}
	}
	for range parallel.Workers() {
		oc.spotters = append(oc.spotters, &spotter{plan: plan{view: p.view, clauses: clauses, scratch: new(scratch)}})
	}
	if len(clauses) > 1 { // they may overlap, so their counts cannot be added
		all, counts := slices.Collect(docs.all()), make([]uint32, docs.count())
		_ = oc.each(p.ctx, len(all), func(_ int, f *spotter, i int) { counts[i] = uint32(len(f.in(int(all[i])))) }) // withPlan reports it
		oc.docs, oc.counts = oc.docs[:0], oc.counts[:0]
		for i, count := range counts {
			if count > 0 {
				oc.docs, oc.counts = append(oc.docs, all[i]), append(oc.counts, count)
			}
		}
	}
	for _, count := range oc.counts {
		oc.total += int(count)
	}
}

// each calls fn for each i below n, on all cores, with the worker's spotter.
func (oc *occurrences) each(ctx context.Context, n int, fn func(worker int, f *spotter, i int)) error {
	return inRuns(ctx, len(oc.spotters), n, func(worker, i int) { fn(worker, oc.spotters[worker], i) })
}

// in returns the places of the occurrences in a document, in order, until its
// next call. One that lies within another is not counted again.
func (f *spotter) in(doc int) []Span {
	seg, local := f.ix.Locate(doc)
	if len(f.clauses) == 1 {
		return f.occurrences(&f.clauses[0], seg, local)
	}
	f.found = f.found[:0]
	for i := range f.clauses {
		c := &f.clauses[i]
		if at, _ := f.prober.Probe(&c.in[seg].list, []uint32{uint32(local)}); len(at) > 0 {
			f.found = append(f.found, f.occurrences(c, seg, local)...)
		}
	}
	slices.SortFunc(f.found, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	end := 0
	return slices.DeleteFunc(f.found, func(s Span) bool {
		within := s.End <= end
		end = max(end, s.End)
		return within
	})
}

// varies reports whether the query matches words that it does not spell out.
func (p *plan) varies() (varies bool) {
	for _, c := range p.query.Clauses {
		if len(c.Parts) > 0 && c.Near < 0 {
			varies = varies || slices.ContainsFunc(c.Phrases[0], func(w syntax.Word) bool { return w.Match != syntax.Exact })
		}
	}
	return varies
}

// forms lists what the occurrences say, with counts, commonest first.
func (oc *occurrences) forms(ctx context.Context) []string {
	type written struct {
		seg  int
		form uint32
	}
	words, phrases := make([]map[written]int, len(oc.spotters)), make([]map[string]int, len(oc.spotters))
	for i := range words {
		words[i], phrases[i] = map[written]int{}, map[string]int{}
	}
	_ = oc.each(ctx, len(oc.docs), func(worker int, f *spotter, i int) { // withPlan reports it
		seg, _ := f.ix.Locate(int(oc.docs[i]))
		s := f.ix.Segments()[seg]
		for _, span := range f.in(int(oc.docs[i])) {
			if f.forms = s.Forms(f.forms, span.Start, span.End); len(f.forms) == 1 {
				words[worker][written{seg, f.forms[0]}]++
				continue
			}
			f.text = f.text[:0]
			for j, sep := range s.Separators(nil, span.Start, span.End) {
				if f.text = append(f.text, f.analyzer.Display(s.Form(f.forms[j]))...); sep != segment.NoSeparator && j+1 < len(f.forms) {
					f.text = append(f.text, ' ')
				}
			}
			phrases[worker][string(f.text)]++
		}
	})
	counts, f := map[string]int{}, oc.spotters[0]
	for i := range words {
		for w, count := range words[i] {
			counts[f.analyzer.Display(f.ix.Segments()[w.seg].Form(w.form))] += count
		}
		for phrase, count := range phrases[i] {
			counts[phrase] += count
		}
	}
	forms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for i, form := range forms {
		forms[i] = fmt.Sprintf("%s (%d)", form, counts[form])
	}
	return forms
}

// whyNone explains a query with no occurrences in the kept documents, given
// how many documents of the whole index it matches.
func (p *plan) whyNone(text string, anywhere int) (notes []string) {
	exact, phrase, counted := false, false, false
	for i := range p.clauses {
		c := &p.clauses[i]
		for _, part := range c.Parts {
			if p.countUnits(c) == 0 && len(notes) < 10 {
				notes = append(notes, p.unknown(c, part.Word))
			}
			counted, exact, phrase = true, exact || c.Phrases[0][0].Match == syntax.Exact, phrase || len(c.Phrases[0]) > 1
		}
	}
	notes = slices.DeleteFunc(distinct(notes), func(note string) bool { return note == "" })
	note := text + " does not occur"
	switch {
	case !counted:
		return []string{"the query has no word to look for"}
	case anywhere > 0:
		note += " in the chosen documents, though it does in " + wording.Plural(anywhere, "other")
	case len(notes) > 0:
		return notes
	case len(p.clauses) > 1:
		note = "no document matches " + text
	case phrase:
		note += " as a phrase; put OR between words to count each of them"
	case exact:
		note += " as written; `Options.AllForms` takes in its other forms"
	}
	return append(notes, note)
}
