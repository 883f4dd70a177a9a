package chart

import (
	"fmt"
	"math"
	"strings"
)

// A Panel is one small chart of a line. The line's name is its heading.
type Panel struct {
	Line
	Terms []string // as many as fit are set under the heading
}

// Trends draws each line in a small panel of its own, over the steps of a field,
// which are read as in Trend. All panels have one scale, so they can be compared.
// Values are percentages.
func Trends(caption Caption, field string, steps []string, panels []Panel) []byte {
	const gutter, narrowest, height = 20.0, 240.0, 90.0
	var n notes
	panels = first(&n, panels, MaxPanels, "panels")
	high := math.Inf(-1)
	for _, panel := range panels {
		for step := range steps {
			if y := panel.at(step); known(y) {
				high = max(high, y)
			}
		}
	}
	if !known(high) {
		return empty(caption, n)
	}
	c := newCanvas(caption, caption.width(1100))
	across := min(max(int((c.width-2*margin+gutter)/(narrowest+gutter)), 1), len(panels))
	pitch := (c.width - 2*margin + gutter) / float64(across)

	p := plot{height: height, y: roundAxis(0, high, 4)}
	for i := range p.y.ticks {
		p.y.ticks[i].label += "%"
	}
	labels := smallFont.widest(p.y.labels(), 60) + 8
	p.width = pitch - gutter - labels
	var categories bool
	p.xs, p.x, categories = positions(steps)
	for row := 0; row < len(panels); row += across {
		top := c.y
		for i, panel := range panels[row:min(row+across, len(panels))] {
			left := margin + float64(i)*pitch
			panel.drawHeading(c, left, top, pitch-gutter)
			p.left, p.top = left+labels, top+44
			p.drawGrid(c)
			c.y = p.top + height
			p.drawSteps(c, steps, categories)
			if categories {
				p.drawColumns(c, panel.Line, steps)
			} else {
				p.drawLine(c, 0, panel.Line, steps)
			}
		}
		c.y += 12
	}
	c.axisTitle(margin, c.width-2*margin, caption.Measure+", by "+field)
	return c.finish(fmt.Sprintf("%d small charts by %s.", len(panels), field), n)
}

func (panel Panel) drawHeading(c *canvas, left, top, width float64) {
	terms := panel.Terms
	for len(terms) > 1 && labelFont.measure(strings.Join(terms, ", ")) > width {
		terms = terms[:len(terms)-1]
	}
	c.mark(data("term", panel.Name), panel.Name+": "+strings.Join(panel.Terms, ", "), func() {
		c.text(left, top+8, headingFont.fit(panel.Name, width), headingFont, start)
		c.text(left, top+25, labelFont.fit(strings.Join(terms, ", "), width), labelFont, start)
	})
}

// drawColumns draws a line's values as columns, since categories have no order for a line to follow.
func (p plot) drawColumns(c *canvas, l Line, steps []string) {
	width := min(0.8*p.width/float64(len(steps)), 40)
	for i, step := range steps {
		if y := l.at(i); known(y) {
			c.mark(data("term", l.Name)+data("value", step), l.tooltip(step, y), func() {
				c.rect(p.xAt(i)-width/2, p.yAt(y), width, p.yAt(0)-p.yAt(y), seriesFill(0))
			})
		}
	}
}
