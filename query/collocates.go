package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sort"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/kernel"
)

// CollocatesOptions say which words keep company with a query.
type CollocatesOptions struct {
	// AllForms lets the query's words match in any inflection.
	AllForms bool
	// Window is how many words on each side, dropped ones too, or 0 for DefaultWindow.
	Window int
	// MinCount is the fewest times that a term has to be in a window. With 0
	// it is 1 for a query of under 20 occurrences, 2 under 40, and then 3.
	MinCount int
	// Sort is "log_dice" (the default), "mi" or "together": highest first.
	Sort string
	// Limit is how many terms, or 0 for all.
	Limit int
}

// The default and the greatest CollocatesOptions.Window.
const (
	DefaultWindow = 5
	MaxWindow     = 1000
)

// A Collocate is a term that occurs near a query.
type Collocate struct {
	Term string // as the corpus most often writes it
	// Together counts it in each occurrence's window, and Count in the corpus.
	Together, Count int64
	LogDice, MI     float64
	// Score is the one of those that the list is sorted by.
	Score float64
}

// Collocates lists the terms that keep company with a query, which is read as in Kwic.
func (c *Corpus) Collocates(ctx context.Context, text string, o CollocatesOptions) (result *Ranking[Collocate], err error) {
	key, ok := map[string]func(Collocate) float64{
		"log_dice": func(t Collocate) float64 { return t.LogDice },
		"mi":       func(t Collocate) float64 { return t.MI },
		"together": func(t Collocate) float64 { return float64(t.Together) },
	}[cmp.Or(o.Sort, "log_dice")]
	switch {
	case !ok:
		return nil, Usagef("unknown order %q; use one of log_dice, mi, together", o.Sort)
	case o.Window < 0 || o.Window > MaxWindow:
		return nil, Usagef("the window is %d words; give 1 to %d", o.Window, MaxWindow)
	case min(o.MinCount, o.Limit) < 0:
		return nil, Usagef("a count is %d; give 0 or more", min(o.MinCount, o.Limit))
	}
	oc, err := c.kept.occurrences(ctx, text, o.AllForms)
	if err != nil {
		return nil, err
	}
	o.Window, o.MinCount = cmp.Or(o.Window, DefaultWindow), cmp.Or(o.MinCount, min(1+oc.total/20, 3))
	result = &Ranking[Collocate]{Notes: oc.notes}
	return result, c.ix.Guard(func() error {
		words := c.kept.words()
		result.Formula = fmt.Sprintf("log_dice = 14 + log2(2 × together/(%d + count)); mi = log2(together/(%d × count × %d/%d)), within %s of %s",
			oc.total, oc.total, 2*o.Window, words, wording.Plural(o.Window, "word"), text)
		if oc.total == 0 {
			return nil
		}
		m, err := c.kept.stats(ctx)
		if err != nil {
			return err
		}
		together, err := m.together(ctx, oc, o.Window)
		if err != nil {
			return err
		}
		u, err := m.usage(ctx)
		if err != nil {
			return err
		}
		totals, err := u.totals(ctx)
		if err != nil {
			return err
		}
		row := func(term uint32) Collocate {
			both, x, y := float64(together[term]), float64(oc.total), float64(totals[term])
			return Collocate{
				Together: together[term], Count: int64(totals[term]),
				LogDice: 14 + math.Log2(2*both/(x+y)), MI: math.Log2(both / y * (float64(words) / (x * float64(2*o.Window)))),
			}
		}
		var terms []uint32
		keys, rare := make([]float64, len(together)), 0
		for term := range m.size() {
			if together[term] >= int64(o.MinCount) && m.has(term) {
				terms, keys[term] = append(terms, term), key(row(term))
			} else if together[term] > 0 && m.has(term) {
				rare++
			}
		}
		if result.Total = len(terms); rare > 0 && (o.Limit == 0 || len(terms) < o.Limit || o.Sort == "mi") {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s found near it under %d times; `CollocatesOptions.MinCount` 1 lists all", wording.Plural(rare, "term"), o.MinCount))
		} else if len(terms) == 0 {
			result.Notes = append(result.Notes, "no term is near "+text+"; widen `CollocatesOptions.Window`, or list stop words with `Settings.Analysis.Stop` none")
		}
		top, err := u.top(ctx, terms, o.Limit, func(term uint32) float64 { return keys[term] })
		for _, t := range top {
			r := row(t.term)
			r.Term, r.Score = t.name, t.score
			result.Rows = append(result.Rows, r)
		}
		return err
	})
}

// together counts each term in the window of each occurrence.
func (m *model) together(ctx context.Context, oc *occurrences, window int) ([]int64, error) {
	counts, counters, plain := make([][]int64, len(oc.spotters)), make([]*counter, len(oc.spotters)), m.plain()
	for i := range counts {
		counts[i], counters[i] = make([]int64, m.size()), m.counter()
	}
	err := oc.each(ctx, len(oc.docs), func(worker int, f *spotter, i int) {
		k, counts, spans := counters[worker], counts[worker], f.in(int(oc.docs[i]))
		seg, local := m.ix.Locate(int(oc.docs[i]))
		parts := m.ix.Segments()[seg].Parts(local)
		whole := !plain || 8*window*len(spans) > parts.End-parts.Start
		if whole {
			k.readDoc(int(oc.docs[i]))
		}
		for _, span := range spans {
			// The mark between a title and a body takes a place, but is no word.
			start, end := span.Start-window, span.End+window
			start -= int(kernel.One(start <= parts.Body && parts.Body < span.Start))
			end += int(kernel.One(span.End <= parts.Body && parts.Body < end))
			if start, end = max(start, parts.Start), min(end, parts.End); !whole {
				k.read(seg, start, end)
			}
			for _, side := range [...]Span{{Start: start, End: span.Start}, {Start: span.End, End: end}} {
				if !plain {
					k.countWithin(counts, side)
					continue
				}
				for _, term := range k.terms[side.Start-k.start : side.End-k.start] {
					counts[term]++
				}
			}
		}
	})
	for i, k := range counters {
		m.counters.Put(k)
		for term := 0; i > 0 && term < len(counts[0]); term++ {
			counts[0][term] += counts[i][term]
		}
	}
	return counts[0], err
}

// countWithin counts the terms that lie wholly within some places.
func (k *counter) countWithin(counts []int64, places Span) {
	i := sort.Search(len(k.terms), func(i int) bool { return k.span(i).Start >= places.Start })
	for ; i < len(k.terms) && k.span(i).Start < places.End; i++ {
		counts[k.terms[i]] += int64(kernel.One(k.span(i).End <= places.End))
	}
}
