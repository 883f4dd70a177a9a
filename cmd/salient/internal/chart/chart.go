// Package chart draws results as self-contained SVG: [Panels], [Bars],
// [TwoSided], [Cloud], [HeatMap], [Dispersion] and [Trend].
//
// Each returns a whole document, and the same one for the same data. None
// fails: a chart with nothing to draw says so, as does one that had to leave
// something out. A value that is not finite counts as missing.
//
// # In a web page
//
// A chart has no script, style or id, so any number can be inlined under a
// strict content security policy. Each mark has the class "mark", a tooltip,
// and those of these attributes that apply, with the uncut text:
//
//	data-term   the term, or a trend line's name
//	data-doc    the document, or a heat map's row
//	data-other  a heat map's column
//	data-value  a trend's step
//
// Colours are presentation attributes, which any stylesheet overrides:
//
//	.chart       the root
//	.background  fill
//	.ink         fill of titles and labels
//	.muted       fill of tick labels, values and the method
//	.axis .grid  stroke
//	.blank       fill of heat map cells that are off the scale
//	.series-0 to .series-6, .series-other
//	             color, which bars, words, lines and their keys are drawn in
package chart

import (
	"fmt"
	"math"
)

// A Caption holds the words around a chart.
type Caption struct {
	Title   string
	Measure string // what the values are, such as "tf-idf": it labels their axis
	Method  string // how they were reckoned, set in small type at the foot
	// About has further lines for the foot, which say what was asked.
	About []string
	// Width is the most room that there is, in pixels, or 0 for a page's. Type
	// keeps its size. A heat map is as wide as its cells need.
	Width int
	// Omitted, if not nil, is told when the chart leaves something out.
	Omitted func(note string)
}

// width returns a chart's usual width, or less if there is not room for that.
func (c Caption) width(usual float64) float64 {
	const narrowest = 340
	if c.Width == 0 {
		return usual
	}
	return min(max(float64(c.Width), narrowest), usual)
}

// A Term is a scored word or phrase.
type Term struct {
	Text  string
	Doc   string // the document or group that it was scored in, if any
	Score float64
	Mark  string // follows Text in a TwoSided chart, as a footnote's sign does
}

// The most that a chart shows. Past these it takes the first, and says so.
const (
	MaxPanels = 400 // in Panels
	MaxBars   = 200 // in one list of bars
	MaxWords  = 500 // in a Cloud
	MaxLabels = 120 // on each side of a HeatMap
	MaxLines  = 28  // in a Trend
)

// known reports whether x can be drawn. The bound keeps sums of values finite.
func known(x float64) bool { return math.Abs(x) < 1e100 }

// notes gathers what a chart adds to its method.
type notes []string

// omission starts a note on what a chart has no room for.
const omission = "Only the first"

// first returns at most limit items, with a note if there were more.
func first[T any](n *notes, items []T, limit int, what string) []T {
	if len(items) <= limit {
		return items
	}
	*n = append(*n, fmt.Sprintf("%s %d of %d %s are shown.", omission, limit, len(items), what))
	return items[:limit]
}

// mark returns the attributes and the tooltip of t's mark.
func (t Term) mark() (attrs, tooltip string) {
	tooltip = t.Text
	if t.Doc != "" {
		tooltip += " in " + t.Doc
	}
	return data("term", t.Text) + data("doc", t.Doc), tooltip + ": " + figure(t.Score)
}

// describe sums up terms for someone who cannot see their chart.
func describe(kind string, terms []Term) string {
	const named = 5
	s := fmt.Sprintf("%s. Terms shown: %d.", kind, len(terms))
	for _, t := range terms[:min(named, len(terms))] {
		_, tooltip := t.mark()
		s += " " + tooltip + "."
	}
	return s
}
