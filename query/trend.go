package query

import (
	"cmp"
	"context"
	"fmt"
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
	// Lines, if not empty, names a field whose values are counted apart in each slice.
	Lines string
	// Smooth, if above 0, is how many steps wide a moving mean is, up to MaxSmooth.
	Smooth int
	// AllForms lets the queries' words match in any inflection.
	AllForms bool
}

// MaxSmooth is the greatest TrendOptions.Smooth.
const MaxSmooth = 1000

// check leaves the fields and the step, since what is right for them depends on the corpus.
func (o TrendOptions) check() error {
	if o.Smooth < 0 || o.Smooth > MaxSmooth {
		return fmt.Errorf("the moving mean is %d steps wide; give 2 to %d", o.Smooth, MaxSmooth)
	}
	return nil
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
	// Line is the value of TrendOptions.Lines that the point counts, if that was given.
	Line string
	// Smoothed is the moving mean of PerMillion, if TrendOptions.Smooth was given.
	Smoothed float64
}

// A Trend is the frequency of some queries along a field.
type Trend struct {
	// Field is as the index spells it, and Step as it was given or chosen, if there is one.
	Field, Step string
	// Categories says that the values are neither numbers nor dates.
	Categories bool
	// Queries are distinct.
	Queries []string
	// LineField is TrendOptions.Lines as the index spells it, and Lines has its values, in order.
	LineField string
	Lines     []string
	// Points has, for each slice, and each line that has a document there, one for each query.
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
		if o.Smooth > 0 {
			t.Formula += fmt.Sprintf("; smoothed = the centred moving mean of per_million over %d steps", o.Smooth)
		}
		lineOf, err := c.lines(t, o.Lines, bins)
		if err != nil {
			return nil, err
		}
		cells, cellOf := c.cells(bins, lineOf)
		t.Points = make([]Point, 0, len(cells)*len(queries))
		for _, cell := range cells {
			p := Point{Value: bins.Labels[cell.bin], Words: cell.words}
			if t.Lines != nil {
				p.Line = t.Lines[cell.line]
			}
			for _, p.Query = range queries {
				t.Points = append(t.Points, p)
			}
		}
		for q, query := range queries {
			oc, err := c.occurrences(ctx, query, o.AllForms)
			if err != nil {
				return nil, err
			}
			t.Notes = append(t.Notes, oc.Notes...)
			pointOf := func(cell int) *Point { return &t.Points[cell*len(queries)+q] }
			c.plot(oc, cellOf, pointOf)
			if o.Smooth > 0 {
				smooth(ctx, cells, bins.Places(), o.Smooth, pointOf)
			}
		}
		return t, ctx.Err()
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

// lines sets the trend's lines, and returns the line of each document of the index. It takes
// the documents that have none out of their bins. With no field, all are on line 0.
func (c *Corpus) lines(t *Trend, name string, bins *scope.Bins) (lineOf []int32, err error) {
	if name == "" {
		return make([]int32, len(bins.Of)), nil
	}
	field, err := c.kept.Field(name)
	if err != nil {
		return nil, err
	}
	lines := c.kept.Categories(field)
	t.LineField, t.Lines = field.Name, lines.Labels
	t.Notes = append(t.Notes, lines.Notes...)
	for doc, line := range lines.Of {
		if line < 0 {
			bins.Of[doc] = -1
		}
	}
	return lines.Of, nil
}

// A cell is the documents of one line in one bin.
type cell struct {
	bin, line int32
	words     int64 // dropped ones too
}

// cells returns the cells that hold a document, by bin and then by line, and the cell of each
// document of the index, or -1.
func (c *Corpus) cells(bins *scope.Bins, lineOf []int32) (cells []cell, cellOf []int32) {
	type key struct{ bin, line int32 }
	words := map[key]int64{}
	for seg, s := range c.ix.Segments() {
		base := c.ix.Base(seg)
		for doc, bin := range bins.Of[base:][:s.Docs()] {
			if bin >= 0 {
				words[key{bin, lineOf[base+doc]}] += int64(s.DocWords(doc))
			}
		}
	}
	for k, n := range words {
		cells = append(cells, cell{k.bin, k.line, n})
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.bin, b.bin), cmp.Compare(a.line, b.line)) })
	numbers := make(map[key]int32, len(cells))
	for i, cell := range cells {
		numbers[key{cell.bin, cell.line}] = int32(i)
	}
	cellOf = slices.Clone(bins.Of)
	for doc, bin := range bins.Of {
		if bin >= 0 {
			cellOf[doc] = numbers[key{bin, lineOf[doc]}]
		}
	}
	return cells, cellOf
}

// plot adds each document's occurrences to the point for its cell.
func (c *Corpus) plot(oc *search.Occurrences, cellOf []int32, pointOf func(cell int) *Point) {
	type groupInCell struct{ group, cell int }
	counted := map[groupInCell]bool{}
	for i, doc := range oc.Docs {
		cell := int(cellOf[doc])
		if cell < 0 {
			continue
		}
		p := pointOf(cell)
		p.Count += int64(oc.Counts[i])
		p.PerMillion = 1e6 * float64(p.Count) / float64(p.Words)
		if c.kept.Grouped() {
			key := groupInCell{c.kept.UnitOf(int(doc)), cell}
			if counted[key] {
				continue
			}
			counted[key] = true
		}
		p.Docs++
	}
}

// smooth gives each point the mean of its line's points in a window that is width steps wide,
// with itself in the middle. If width is even, the window's edges fall on two steps, which
// then count half each. places has each bin's distance along the field.
func smooth(ctx context.Context, cells []cell, places []int64, width int, pointOf func(cell int) *Point) {
	lines := map[int32][]int{}
	for i, cell := range cells {
		lines[cell.line] = append(lines[cell.line], i)
	}
	for _, line := range lines {
		first := 0
		for _, middle := range line {
			if ctx.Err() != nil {
				return
			}
			// Distances are doubled, so that half the width is a whole number.
			offset := func(i int) int64 { return 2 * (places[cells[line[i]].bin] - places[cells[middle].bin]) }
			for offset(first) < -int64(width) {
				first++
			}
			var sum, weights float64
			for i := first; i < len(line) && offset(i) <= int64(width); i++ {
				weight := 1.0
				if max(offset(i), -offset(i)) == int64(width) {
					weight = 0.5
				}
				sum += weight * pointOf(line[i]).PerMillion
				weights += weight
			}
			pointOf(middle).Smoothed = sum / weights
		}
	}
}
