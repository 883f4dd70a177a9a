package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/search"
)

// MaxPoints is the most slices that a trend's default step gives.
const MaxPoints = scope.MaxBins

// TrendOptions say how to slice the corpus.
type TrendOptions struct {
	// By names the field.
	By string
	// Step is "day", "month", "year", "decade" or a number, which for dates
	// counts years. If empty, it is the finest that gives at most MaxPoints
	// slices. Categories take no step.
	Step string
	// AllForms lets the queries' words match in any inflection.
	AllForms bool
}

// check has nothing to do: what is right for both By and Step depends on the corpus.
func (TrendOptions) check() error { return nil }

// A Point is how often a query occurs in one slice of the corpus.
type Point struct {
	// Value is the slice's category, or its lowest number or first date.
	Value, Query string
	// Count is of occurrences, and Words of all words, dropped ones too.
	Count, Words int64
	PerMillion   float64
	// Docs is how many documents or groups have an occurrence.
	Docs int
}

// A Trend is the frequency of some queries along a field.
type Trend struct {
	// Field is as the index spells it, and Step as it was given or chosen, if there is one.
	Field, Step string
	// Categories says that the values are neither numbers nor dates.
	Categories bool
	// Queries are distinct.
	Queries []string
	// Points has, for each slice that holds a document, one for each query.
	Points  []Point
	Formula string
	Notes   []string
}

// Trend counts each query, read as in Kwic, in slices of the corpus. A group's
// members go by their own values.
func (c *Corpus) Trend(ctx context.Context, queries []string, o TrendOptions) (*Trend, error) {
	return answer(ctx, c, o, func() (*Trend, error) {
		queries = wording.Distinct(queries)
		if len(queries) == 0 {
			return nil, Usagef("a trend needs a query; give a word or phrase to count")
		}
		field, bins, err := c.bin(o.By, o.Step)
		if err != nil {
			return nil, err
		}
		t := &Trend{Field: field, Step: bins.Step, Categories: bins.Categories, Queries: queries, Notes: bins.Notes}
		t.Formula = "per_million = 1,000,000 × count/words, where words are all those of the slice, stop words included"
		t.Points = make([]Point, 0, len(bins.Labels)*len(queries))
		for bin, words := range c.wordsIn(bins) {
			for _, query := range queries {
				t.Points = append(t.Points, Point{Value: bins.Labels[bin], Query: query, Words: words})
			}
		}
		for q, query := range queries {
			oc, err := c.occurrences(ctx, query, o.AllForms)
			if err != nil {
				return nil, err
			}
			t.Notes = append(t.Notes, oc.Notes...)
			c.plot(oc, bins, func(bin int) *Point { return &t.Points[bin*len(queries)+q] })
		}
		return t, nil
	})
}

// bin slices the kept documents along a field, and returns its name as the index spells it.
func (c *Corpus) bin(name, step string) (string, *scope.Bins, error) {
	if name == "" {
		names, err := c.FieldNames()
		if err != nil {
			return "", nil, err
		}
		return "", nil, Usagef("a trend needs a field to run along; give `TrendOptions.By` with one of %s",
			wording.Some(append(slices.Clip(names), "doc"), 30))
	}
	field, err := c.kept.Field(name)
	if err != nil {
		return "", nil, err
	}
	bins, err := c.kept.Bin(field, step)
	if err != nil {
		return "", nil, err
	}
	if len(bins.Labels) == 1 {
		bins.Notes = append(bins.Notes, "there is only one "+field.Name+", so there is no trend to see; "+
			"add documents, or give another `TrendOptions.By` or a finer `TrendOptions.Step`")
	}
	return field.Name, bins, nil
}

// wordsIn returns the number of words in each bin, dropped ones too.
func (c *Corpus) wordsIn(bins *scope.Bins) []int64 {
	words := make([]int64, len(bins.Labels))
	for seg, s := range c.ix.Segments() {
		for doc, bin := range bins.Of[c.ix.Base(seg):][:s.Docs()] {
			if bin >= 0 {
				words[bin] += int64(s.DocWords(doc))
			}
		}
	}
	return words
}

// plot adds each document's occurrences to the point for its bin.
func (c *Corpus) plot(oc *search.Occurrences, bins *scope.Bins, pointOf func(bin int) *Point) {
	type groupInBin struct{ group, bin int }
	counted := map[groupInBin]bool{}
	for i, doc := range oc.Docs {
		bin := int(bins.Of[doc])
		if bin < 0 {
			continue
		}
		p := pointOf(bin)
		p.Count += int64(oc.Counts[i])
		p.PerMillion = 1e6 * float64(p.Count) / float64(p.Words)
		if c.kept.Grouped() {
			key := groupInBin{c.kept.UnitOf(int(doc)), bin}
			if counted[key] {
				continue
			}
			counted[key] = true
		}
		p.Docs++
	}
}
