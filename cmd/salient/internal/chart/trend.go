package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Line is one series of a trend.
type Line struct {
	Name   string
	Values []float64 // one for each step; a missing one leaves a gap
	// Smoothed, if not nil, is what the line runs through. Values are then faint dots.
	Smoothed []float64
}

// dashes tell lines apart once the colours have run out.
var dashes = [MaxLines / len(palette)]string{"none", "7 4", "1 4", "9 4 1 4"}

func lineStroke(i int) string {
	return series(i%len(palette)) + ` fill="none" stroke="currentColor" stroke-width="1.8" stroke-linejoin="round" ` +
		`stroke-linecap="round" stroke-dasharray="` + dashes[i/len(palette)] + `"`
}

// Trend draws lines over the steps of a field, which names the level axis. If
// the steps are all numbers, or all ISO dates (1914-08 or 1914-08-04), they are
// spaced by value. Otherwise they are categories, spaced evenly as given.
func Trend(caption Caption, field string, steps []string, lines []Line) []byte {
	const height = 320.0
	width := caption.width(800)
	var n notes
	lines = first(&n, lines, MaxLines, "lines")
	low, high, peak := 0.0, math.Inf(-1), ""
	names := make([]string, len(lines))
	for i, l := range lines {
		names[i] = l.Name
		for j, step := range steps {
			if y := l.at(j); known(y) {
				low = min(low, y)
				if y > high {
					high, peak = y, l.tooltip(step, y)
				}
			}
		}
	}
	if !known(high) {
		return empty(caption, n)
	}
	c := newCanvas(caption, width)
	c.legend(names, 28, func(i int, x, y float64) { c.line(x+1, y, x+27, y, lineStroke(i)) })

	p := plot{top: c.y + 6, height: height, y: roundAxis(low, max(high, 0), 6)}
	p.left = margin + 22 + smallFont.widest(p.y.labels(), 120) + 8
	p.width = width - margin - 8 - p.left
	var categories bool
	p.xs, p.x, categories = positions(steps)
	p.drawGrid(c)
	c.turnedText(margin+6, p.top+height/2, labelFont.fit(caption.Measure, height), labelFont, middle, -90)
	c.y = p.top + height
	p.drawSteps(c, steps, categories)
	c.axisTitle(p.left, p.width, field)
	for i, l := range lines {
		p.drawLine(c, i, l, steps)
	}
	return c.finish(fmt.Sprintf("Line chart by %s of %s. The highest point is %s.", field,
		strings.Join(names, ", "), peak), n)
}

func (l Line) at(step int) float64 {
	if step >= len(l.Values) {
		return math.NaN()
	}
	return l.Values[step]
}

// drawn returns the height of the line itself at a step.
func (l Line) drawn(step int) float64 {
	if step < len(l.Smoothed) && known(l.Smoothed[step]) {
		return l.Smoothed[step]
	}
	return l.at(step)
}

func (l Line) tooltip(step string, y float64) string { return l.Name + ", " + step + ": " + figure(y) }

// positions returns where each step lies, and the axis that holds them.
func positions(steps []string) (xs []float64, a axis, categories bool) {
	const parts = 8
	if xs, ok := parseAll(steps, parseNumber); ok {
		low, high := slices.Min(xs), slices.Max(xs)
		step := roundStep((high - low) / 12)
		if !slices.ContainsFunc(xs, func(x float64) bool { return x != math.Trunc(x) }) {
			step = max(step, 1) // there is no year 1914.5
		}
		return xs, steppedAxis(low, high, step), false
	}
	if xs, ok := parseAll(steps, parseDate); ok {
		return xs, dateAxis(slices.Min(xs), slices.Max(xs), parts), false
	}
	for i := range steps {
		xs = append(xs, float64(i))
	}
	return xs, axis{low: -0.5, high: float64(len(steps)) - 0.5}, true
}

// parseAll parses every step, and reports whether they span a range.
func parseAll(steps []string, parse func(string) (float64, error)) ([]float64, bool) {
	xs := make([]float64, len(steps))
	for i, step := range steps {
		var err error
		xs[i], err = parse(step)
		if err != nil || !known(xs[i]) {
			return nil, false
		}
	}
	return xs, !flat(slices.Min(xs), slices.Max(xs))
}

func parseNumber(s string) (float64, error) { return strconv.ParseFloat(s, 64) }

func parseDate(s string) (float64, error) {
	if len(s) == len("2006-01") {
		s += "-01"
	}
	t, err := time.Parse(time.DateOnly, s)
	return float64(t.Unix()), err
}

// A plot is the frame that a trend's lines are drawn in.
type plot struct {
	left, top, width, height float64
	x, y                     axis
	xs                       []float64 // of the steps
}

func (p plot) xAt(step int) float64  { return p.left + p.width*p.x.share(p.xs[step]) }
func (p plot) yAt(y float64) float64 { return p.top + p.height*(1-p.y.share(y)) }

// drawGrid draws and labels a level line at each tick of the upright axis.
func (p plot) drawGrid(c *canvas) {
	for _, t := range p.y.ticks {
		stroke := gridStroke
		if t.value == 0 {
			stroke = axisStroke
		}
		c.line(p.left, p.yAt(t.value), p.left+p.width, p.yAt(t.value), stroke)
		c.text(p.left-8, p.yAt(t.value), t.label, smallFont, end)
	}
}

// drawSteps labels the level axis, at the top of the free space.
func (p plot) drawSteps(c *canvas, steps []string, categories bool) {
	if categories {
		p.drawCategories(c, steps)
	} else {
		c.ticks(p.x, p.left, p.width, c.y)
		c.y += tickRow
	}
}

// drawCategories names the steps: level if they fit, or else on end, and then
// only as many as have room.
func (p plot) drawCategories(c *canvas, steps []string) {
	steps = shortNames(steps)
	pitch, room := p.width/float64(len(steps)), smallFont.widest(steps, 200)
	if room <= pitch-8 {
		for i, step := range steps {
			c.tickLabel(p.xAt(i), c.y, smallFont.fit(step, pitch-8))
		}
		c.y += tickRow
		return
	}
	for i := 0; i < len(steps); i += int(math.Ceil(14 / pitch)) {
		c.tickLabel(p.xAt(i), c.y, "")
		c.turnedText(p.xAt(i), c.y+8, smallFont.fit(steps[i], room), smallFont, end, -90)
	}
	c.y += room + 14
}

// drawLine draws the i-th line. Its points show as dots where they are few, stand
// alone or lie off a smoothed line, and otherwise are there unseen, for their tooltips.
func (p plot) drawLine(c *canvas, i int, l Line, steps []string) {
	order := make([]int, len(steps))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.xs[a], p.xs[b]) })
	has := func(k int) bool { return k >= 0 && k < len(order) && known(l.at(order[k])) }

	var path []byte
	for k, j := range order {
		if has(k) {
			command := 'M'
			if has(k - 1) {
				command = 'L'
			}
			path = fmt.Appendf(path, "%c%.1f %.1f", command, p.xAt(j), p.yAt(l.drawn(j)))
		}
	}
	c.mark(data("term", l.Name), l.Name, func() { c.printf(`<path d="%s" %s/>`, path, lineStroke(i)) })
	for k, j := range order {
		if !has(k) {
			continue
		}
		radius, opacity := 3.0, 0.0
		switch {
		case l.Smoothed != nil:
			radius, opacity = 2.5, 0.35
		case len(steps) <= 40 || !has(k-1) && !has(k+1):
			opacity = 1
		}
		c.mark(data("term", l.Name)+data("value", steps[j]), l.tooltip(steps[j], l.at(j)), func() {
			c.printf(`<circle cx="%.1f" cy="%.1f" r="%g" fill-opacity="%g" %s/>`, p.xAt(j), p.yAt(l.at(j)), radius,
				opacity, seriesFill(i%len(palette)))
		})
	}
}
