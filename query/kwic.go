package query

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
)

// KwicOptions say which occurrences to list, and how.
type KwicOptions struct {
	// Docs, if not empty, keeps only the occurrences in these, as in TermsOptions.
	Docs []string
	// AllForms lets the query's words match in any inflection.
	AllForms bool
	// Width is the most characters of context on each side, or 0 for DefaultWidth.
	Width int
	// Sort is "left" or "right", for the order of the words on that side from
	// the nearest outwards, or "" for the order of the text.
	Sort string
	// Sample, if above 0, draws that many at random. One Seed gives one sample.
	Sample int
	Seed   uint64
	// Before and After add that many rows or parts of the same file around a
	// document with an occurrence, whether or not they are kept.
	Before, After int
	// Skip leaves out the first occurrences, and Limit, if above 0, all after that many more.
	Skip, Limit int
}

// The default and the greatest KwicOptions.Width.
const (
	DefaultWidth = 40
	MaxWidth     = 10_000
)

func (o *KwicOptions) validate() error {
	switch {
	case o.Sort != "" && o.Sort != "left" && o.Sort != "right":
		return Usagef("unknown order %q; use one of left, right", o.Sort)
	case o.Width < 0 || o.Width > MaxWidth:
		return Usagef("the width is %d characters; give 1 to %d", o.Width, MaxWidth)
	case min(o.Sample, o.Before, o.After, o.Skip, o.Limit) < 0:
		return Usagef("a number of rows is %d; give 0 or more", min(o.Sample, o.Before, o.After, o.Skip, o.Limit))
	}
	return nil
}

// An Occurrence is a line of a concordance.
type Occurrence struct {
	// Ref is the document or its group, and Source the document itself.
	Ref
	Source Ref
	// Left, Match and Right have each run of white space as one space, and none at their ends.
	Left, Match, Right string
	// Place is where the match starts in Source's file.
	Place corpus.Place
	// Span is the match's bytes in Ref's text.
	Span Span
	// InTitle says that the match is in a title that stands apart from the
	// text. Span is then its bytes in that title, and Place is the text's start.
	InTitle bool
	// Neighbour says that this is no occurrence but a row or part near one.
	// Right is then its whole text.
	Neighbour bool
}

// A Concordance is a query's occurrences in context.
type Concordance struct {
	Rows[Occurrence]
	// Total counts all the occurrences, and Listed those that were chosen.
	Total, Listed int
	// Docs is how many documents or groups have any.
	Docs int
}

// Kwic lists a query's occurrences with their keywords in context. Loose words
// are a phrase, and match as they are written.
func (c *Corpus) Kwic(ctx context.Context, text string, o KwicOptions) (*Concordance, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	oc, err := c.kept.occurrences(ctx, text, o.AllForms, o.Docs...)
	if err != nil {
		return nil, err
	}
	o.Width = cmp.Or(o.Width, DefaultWidth)
	k := &concordancer{view: c.kept, KwicOptions: o, oc: oc, sources: c.newView(nil)}
	result, units := &Concordance{Total: oc.total, Listed: k.draw()}, newBitset(c.kept.len())
	for _, doc := range oc.docs {
		units.add(uint32(c.kept.unitFor(int(doc))))
	}
	result.Docs, result.Notes = units.count(), oc.notes
	if err := c.ix.Guard(func() (err error) {
		if k.rulers = c.newRulers(); k.grouped() {
			k.starts, err = k.memberStarts(ctx, k.rulers, k.docs)
		}
		if max(o.Before, o.After) > 0 && len(k.docs) > 0 && !slices.ContainsFunc(k.docs, k.hasNeighbour) {
			result.Notes = append(result.Notes, "these documents are whole files, with no rows or parts around them; `KwicOptions.Width` shows more context, and `corpus.Options.Split` cuts files up")
		}
		return err
	}); err != nil {
		return nil, err
	}
	result.All = func(yield func(Occurrence, error) bool) {
		k.listing.Lock()
		defer k.listing.Unlock()
		if err := k.list(ctx, yield); err != nil {
			yield(Occurrence{}, err)
		}
	}
	return result, nil
}

// A concordancer lists occurrences.
type concordancer struct {
	*view
	KwicOptions
	oc      *occurrences
	listing sync.Mutex // over oc's spotters
	sources *view      // of the index's own documents
	rulers  []ruler
	starts  []int // with groups, each document's first byte in its group's text

	chosen bitset   // of the occurrences, numbered in the order of the text
	docs   []uint32 // those with a chosen occurrence
	firsts []int    // the number of each one's first occurrence
}

// A spot is an occurrence, or with no places a neighbour, that is yet to be spelt out.
type spot struct {
	doc    int
	places Span
	before extent // of the text or title, up to it
	key    string // to sort by
}

// draw chooses among the occurrences, and returns how many will be listed.
// Where they are to be sorted, Skip and Limit have to wait.
func (k *concordancer) draw() int {
	n := k.oc.total
	k.chosen = fullBitset(n)
	if k.Sample > 0 && k.Sample < n {
		clear(k.chosen)
		r := rand.New(rand.NewPCG(k.Seed, 0))        //nolint:gosec // a sample has to be repeatable
		for last := n - k.Sample; last < n; last++ { // Floyd's method
			pick := uint32(r.Uint64N(uint64(last + 1)))
			if k.chosen.has(pick) {
				pick = uint32(last)
			}
			k.chosen.add(pick)
		}
		n = k.Sample
	}
	k.Skip = min(k.Skip, n)
	k.Limit = min(cmp.Or(k.Limit, n), n-k.Skip)
	if k.Sort == "" && k.Limit < n {
		page, met := newBitset(k.oc.total), 0
		for i := range k.chosen.all() {
			if met++; met > k.Skip+k.Limit {
				break
			} else if met > k.Skip {
				page.add(i)
			}
		}
		k.chosen = page
	}
	first := uint32(0)
	for i, count := range k.oc.counts {
		for at := first; at < first+count; at++ {
			if k.chosen.has(at) {
				k.docs, k.firsts = append(k.docs, k.oc.docs[i]), append(k.firsts, int(first))
				break
			}
		}
		first += count
	}
	return k.Limit
}

// chosenIn calls fn with each chosen occurrence in the i-th of docs.
func (k *concordancer) chosenIn(f *spotter, i int, fn func(spot)) {
	for j, places := range f.in(int(k.docs[i])) {
		if k.chosen.has(uint32(k.firsts[i] + j)) {
			fn(spot{doc: int(k.docs[i]), places: places})
		}
	}
}

// kwicBatch is about how many rows are worked out at a time.
const kwicBatch = 4096

// list yields the rows. It works inside Guard, and yields outside it.
func (k *concordancer) list(ctx context.Context, yield func(Occurrence, error) bool) error {
	around := neighbours{concordancer: k, last: -1}
	var rows []Occurrence
	for next := 0; next < len(k.docs) && k.Limit > 0; {
		var spots []spot
		if err := k.ix.Guard(func() (err error) {
			if k.Sort != "" {
				spots, err = k.sorted(ctx)
				next = len(k.docs)
			} else {
				spots, next, err = k.inOrder(ctx, next)
			}
			spots = around.add(spots, next == len(k.docs))
			return err
		}); err != nil {
			return err
		}
		for run := range slices.Chunk(spots, kwicBatch) {
			rows = sized(rows, len(run))
			if err := k.ix.Guard(func() error {
				return k.oc.each(ctx, len(run), func(_ int, f *spotter, i int) { rows[i] = k.spell(f, &run[i]) })
			}); err != nil {
				return err
			}
			for i := range run {
				if !yield(rows[i], nil) {
					return nil
				}
			}
		}
	}
	return nil
}

// inOrder returns the spots of a run of docs, and where the next run starts.
func (k *concordancer) inOrder(ctx context.Context, first int) (spots []spot, end int, err error) {
	end = first + 1
	for end < len(k.docs) && k.firsts[end] < k.firsts[first]+8*kwicBatch {
		end++
	}
	found := make([][]spot, end-first)
	err = k.oc.each(ctx, len(found), func(_ int, f *spotter, i int) {
		k.chosenIn(f, first+i, func(s spot) { found[i] = append(found[i], s) })
		k.place(f, found[i])
	})
	return slices.Concat(found...), end, err
}

// place measures the text before each of a document's spots, which are in order.
func (k *concordancer) place(f *spotter, spots []spot) {
	seg, local := k.ix.Locate(spots[0].doc)
	r := &k.rulers[seg]
	parts := r.Parts(local)
	at, before := parts.Start, extent{}
	for i := range spots {
		start := spots[i].places.Start
		if at < parts.Text && start >= parts.Text {
			at, before = parts.Text, extent{}
		}
		at, before = start, before.plus(r.measure(&f.forms, at, start))
		spots[i].before = before
	}
}

// sortWords is how many words of context decide the order.
const sortWords = 5

func compareSpots(a, b spot) int {
	if order := strings.Compare(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Or(a.doc-b.doc, a.places.Start-b.places.Start)
}

// sorted returns the spots from Skip to Limit in the order of their contexts.
func (k *concordancer) sorted(ctx context.Context) ([]spot, error) {
	want := k.Skip + k.Limit
	sorters := slices.Repeat([]sorter{{step: 1 - 2*int(kernel.One(k.Sort == "left")), want: want}}, len(k.oc.spotters))
	err := k.oc.each(ctx, len(k.docs), func(worker int, f *spotter, i int) {
		s := sorters[worker] // a copy, so that the cores do not write side by side
		s.open(k.locate(int(k.docs[i])))
		k.chosenIn(f, i, func(sp spot) { s.offer(sp, k.analyzer) })
		sorters[worker] = s
	})
	if err != nil {
		return nil, err
	}
	var spots []spot
	for _, s := range sorters {
		spots = append(spots, s.spots...)
	}
	spots = best(spots, want, compareSpots)[k.Skip:]

	inDoc := map[int][]int{}
	var docs []int
	for i, s := range spots {
		if inDoc[s.doc] = append(inDoc[s.doc], i); len(inDoc[s.doc]) == 1 {
			docs = append(docs, s.doc)
		}
	}
	return spots, k.oc.each(ctx, len(docs), func(_ int, f *spotter, i int) {
		at := inDoc[docs[i]]
		slices.SortFunc(at, func(a, b int) int { return spots[a].places.Start - spots[b].places.Start })
		ordered := make([]spot, len(at))
		for j := range at {
			ordered[j] = spots[at[j]]
		}
		k.place(f, ordered)
		for j := range at {
			spots[at[j]].before = ordered[j].before
		}
	})
}
