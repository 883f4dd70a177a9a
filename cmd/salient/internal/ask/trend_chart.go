package ask

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// fewCategories is the most that are drawn as bars. More are likely to be a sequence, such as chapters.
const fewCategories = 12

// usualLines is the most values of --lines that are drawn: each colour once whole and once dashed.
const usualLines = 14

func drawTrend(t *query.Trend, smoothed bool, r Request) []byte {
	caption := r.caption(trendTitle(t), "per million words", t.Formula)
	if t.Categories && len(t.Points) <= fewCategories && len(t.Queries) == 1 && t.Lines == nil && !smoothed {
		bars := make([]chart.Term, len(t.Points))
		for i, p := range t.Points {
			bars[i] = chart.Term{Text: p.Value, Score: p.PerMillion}
		}
		return chart.Bars(caption, bars)
	}
	points := t.Points
	// keep leaves out all but the steps or lines that have most words, and says so.
	keep := func(most int, field string, keyOf func(query.Point) string) (keys []string) {
		points, keys = wordiest(points, most, keyOf)
		if len(keys) > most {
			shown := fmt.Sprintf("Showing the %d of %s of %s with most words.",
				most, wording.Plural(len(keys), "value"), field)
			caption.Method += ". " + shown
			caption.Omitted(shown)
		}
		return keys
	}
	mostLines := max(1, min(usualLines, chart.MaxLines/len(t.Queries)))
	values := keep(mostLines, t.LineField, func(p query.Point) string { return p.Line })
	if t.Categories {
		keep(query.MaxPoints, t.Field, func(p query.Point) string { return p.Value })
	}
	steps, lines := linesOf(t, points, values, smoothed)
	return chart.Trend(caption, t.Field, steps, lines)
}

// wordiest returns the points of the keys that have most words, and all the keys, from that with most.
func wordiest(points []query.Point, most int, keyOf func(query.Point) string) (kept []query.Point, keys []string) {
	words := map[string]int64{}
	for _, p := range points {
		words[keyOf(p)] += p.Words
	}
	ranked := slices.SortedFunc(maps.Keys(words), func(a, b string) int {
		return cmp.Or(cmp.Compare(words[b], words[a]), cmp.Compare(a, b))
	})
	for _, key := range ranked[min(most, len(ranked)):] {
		delete(words, key)
	}
	for _, p := range points {
		if _, ok := words[keyOf(p)]; ok {
			kept = append(kept, p)
		}
	}
	return kept, ranked
}

// linesOf makes some of a trend's points into a line for each query and each of the values of
// --lines, in their order: the first colours are the easiest to tell apart.
func linesOf(t *query.Trend, points []query.Point, values []string, smoothed bool) (steps []string, lines []chart.Line) {
	type key struct{ query, line string }
	drawn, stepOf := map[key]*chart.Line{}, map[string]int{}
	for _, p := range points {
		if _, known := stepOf[p.Value]; !known {
			stepOf[p.Value] = len(steps)
			steps = append(steps, p.Value)
		}
	}
	gaps := func() []float64 { return slices.Repeat([]float64{math.NaN()}, len(steps)) }
	for _, p := range points {
		line := drawn[key{p.Query, p.Line}]
		if line == nil {
			line = &chart.Line{Name: lineName(t, p), Values: gaps()}
			if smoothed {
				line.Smoothed = gaps()
			}
			drawn[key{p.Query, p.Line}] = line
		}
		line.Values[stepOf[p.Value]] = p.PerMillion
		if smoothed {
			line.Smoothed[stepOf[p.Value]] = p.Smoothed
		}
	}
	for _, text := range t.Queries {
		for _, value := range values {
			if line := drawn[key{text, value}]; line != nil {
				lines = append(lines, *line)
			}
		}
	}
	return steps, lines
}

func lineName(t *query.Trend, p query.Point) string {
	switch {
	case t.Lines == nil:
		return p.Query
	case len(t.Queries) == 1:
		return p.Line
	}
	return p.Query + " (" + p.Line + ")"
}
