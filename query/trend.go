package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
)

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
func (c *Corpus) Trend(ctx context.Context, queries []string, o TrendOptions) (t *Trend, err error) {
	if queries = distinct(queries); len(queries) == 0 {
		return nil, Usagef("a trend needs a query; give a word or phrase to count")
	}
	t = &Trend{Queries: queries, Formula: "per_million = 1,000,000 × count/words, where words are all those of the slice, stop words included"}
	var sliceOf []int32
	var blank []Point
	if err := c.ix.Guard(func() (err error) {
		blank, sliceOf, err = c.kept.slice(o, t)
		return err
	}); err != nil {
		return nil, err
	}
	t.Points = make([]Point, 0, len(blank)*len(queries))
	for _, p := range blank {
		for _, p.Query = range queries {
			t.Points = append(t.Points, p)
		}
	}
	for q, text := range queries {
		oc, err := c.kept.occurrences(ctx, text, o.AllForms)
		if err != nil {
			return nil, err
		}
		t.Notes = append(t.Notes, oc.notes...)
		met := map[[2]int]bool{}
		for i, doc := range oc.docs {
			slice := int(sliceOf[doc])
			if slice < 0 {
				continue
			}
			p := &t.Points[slice*len(queries)+q]
			p.Count += int64(oc.counts[i])
			p.PerMillion = 1e6 * float64(p.Count) / float64(p.Words)
			if !c.kept.grouped() {
				p.Docs++
			} else if key := [2]int{slice, c.kept.unitFor(int(doc))}; !met[key] {
				met[key], p.Docs = true, p.Docs+1
			}
		}
	}
	return t, nil
}

// slice returns a point with the value and words of each slice, and each
// document's slice or -1. It describes the slices in t.
func (v *view) slice(o TrendOptions, t *Trend) ([]Point, []int32, error) {
	f, err := v.trendField(o.By)
	if err != nil {
		return nil, nil, err
	}
	docs := v.documents()
	values, sliceOf := v.values(f, docs)
	if f == (field{name: "doc"}) && v.grouped() {
		values = make([]Value, v.len())
		for unit := range values {
			values[unit] = Value{v.ref(unit).ID, v.units.starts[unit+1] - v.units.starts[unit]}
		}
		sliceOf = slices.Clone(v.unitOf())
	}
	t.Field, t.Notes = f.name, f.lacking(docs.count(), values)
	labels, binOf, err := t.bin(values, o.Step)
	if err != nil {
		return nil, nil, err
	}
	points := make([]Point, len(labels))
	for i, label := range labels {
		points[i].Value = label
	}
	for seg, s := range v.ix.Segments() {
		own := sliceOf[v.ix.Base(seg):][:s.Docs()]
		for doc, value := range own {
			if value < 0 {
				continue
			}
			if own[doc] = binOf[value]; own[doc] >= 0 {
				points[own[doc]].Words += int64(s.DocWords(doc))
			}
		}
	}
	if len(points) == 1 {
		t.Notes = append(t.Notes, "there is only one "+f.name+", so there is no trend to see; add documents, or give another `TrendOptions.By` or a finer `TrendOptions.Step`")
	}
	return points, sliceOf, nil
}

func (v *view) trendField(name string) (field, error) {
	if name != "" {
		return v.field(name)
	}
	names, err := v.ix.Fields()
	if err != nil {
		return field{}, err
	}
	return field{}, Usagef("a trend needs a field to run along; give `TrendOptions.By` with one of %s", wording.Some(append(slices.Clip(names), "doc"), 30))
}
