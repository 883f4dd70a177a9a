package chart

import (
	"cmp"
	"math"
	"slices"
)

// A barList is terms drawn as bars, one under another, along one axis.
type barList struct {
	terms []Term
	axis  axis
	x     float64 // where the axis starts
	width float64 // of the axis
	pitch float64 // from one bar to the next
}

// newBarList gives the terms an axis that holds them and 0.
func newBarList(terms []Term, x, width, pitch float64) barList {
	low, high := 0.0, 0.0
	for _, t := range terms {
		low, high = min(low, t.Score), max(high, t.Score)
	}
	b := barList{terms: terms, x: x, width: width, pitch: pitch}
	for parts := 8.0; parts > 1; parts-- {
		b.axis = linearAxis(low, high, parts)
		if b.ticksFit() {
			break
		}
	}
	return b
}

// ticksFit reports whether each tick has room for its label.
func (b barList) ticksFit() bool {
	if len(b.axis.ticks) < 2 {
		return true
	}
	gap := b.at(b.axis.ticks[1].value) - b.at(b.axis.ticks[0].value)
	return gap > smallFont.widest(b.axis.labels(), b.width)+12
}

func (b barList) at(score float64) float64 { return b.x + b.width*b.axis.share(score) }

// draw draws the list from top down, and returns where it ends. Each bar is in
// the series that color picks, and label adds its words at the height y.
func (b barList) draw(c *canvas, top float64, color func(Term) int, label func(t Term, y float64)) float64 {
	bottom := top + b.pitch*float64(len(b.terms)) + 4
	for _, t := range b.axis.ticks {
		c.line(b.at(t.value), top, b.at(t.value), bottom, gridStroke)
	}
	c.ticks(b.axis, b.x, b.width, bottom)
	for i, t := range b.terms {
		y := top + 2 + b.pitch*(float64(i)+0.5)
		attrs, tooltip := t.mark()
		c.mark(attrs, tooltip, func() {
			from, to := b.at(min(t.Score, 0)), b.at(max(t.Score, 0))
			c.rect(from, y-b.pitch*0.37, to-from, b.pitch*0.74, seriesFill(color(t)))
			label(t, y)
		})
	}
	c.line(b.at(0), top, b.at(0), bottom, axisStroke)
	c.line(b.x, bottom, b.x+b.width, bottom, axisStroke)
	return bottom + tickRow
}

func scored(terms []Term) []Term {
	return slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return !known(t.Score) })
}

// labelRoom returns the width for the labels that text gives, up to limit.
func labelRoom(terms []Term, f font, limit float64, text func(Term) string) float64 {
	labels := make([]string, len(terms))
	for i, t := range terms {
		labels[i] = text(t)
	}
	return f.widest(labels, limit)
}

func termText(t Term) string  { return t.Text }
func scoreText(t Term) string { return figure(t.Score) }

// bySign is the colour of a bar that has no other meaning to carry.
func bySign(t Term) int {
	if t.Score < 0 {
		return 1
	}
	return 0
}

// Bars draws one list of terms, in the order given. Terms from several
// documents are coloured by document, with a legend; if there are more
// documents than colours, each bar is also labelled with its own.
func Bars(caption Caption, terms []Term) []byte {
	var n notes
	terms = first(&n, scored(terms), MaxBars, "terms")
	if len(terms) == 0 {
		return empty(caption, n)
	}
	c := newCanvas(caption, caption.width(pageWidth))
	k := newKey(terms)
	k.draw(c)
	termRoom := labelRoom(terms, labelFont, 0.3*c.width, termText)
	scoreRoom := labelRoom(terms, smallFont, 100, scoreText)
	docRoom := 0.0
	if len(k.docs) > other+1 && c.width >= 500 { // on a phone, only the bar's tooltip has room
		docRoom = smallFont.widest(k.names, 0.2*c.width) + 12
	}
	x, scoreX := margin+termRoom+8, c.width-margin-docRoom
	b := newBarList(terms, x, scoreX-scoreRoom-12-x, 20)
	c.y = b.draw(c, c.y, func(t Term) int { return k.index[t.Doc] }, func(t Term, y float64) {
		c.text(x-8, y, labelFont.fit(t.Text, termRoom), labelFont, end)
		c.text(scoreX, y, scoreText(t), smallFont, end)
		if docRoom > 0 {
			c.text(scoreX+12, y, smallFont.fit(k.names[k.index[t.Doc]], docRoom-12), smallFont, start)
		}
	})
	c.axisTitle(b.x, b.width, caption.Measure)
	return c.finish(describe("Bar chart", terms), n)
}

// Panels draws a list of bars for each document, both in the order given. Each
// has its own scale, or one short document would flatten all the rest.
func Panels(caption Caption, terms []Term) []byte {
	const gutter = 28.0
	var n notes
	terms = scored(terms)
	k := newKey(terms)
	panels := make([][]Term, len(k.docs))
	for _, t := range terms {
		panels[k.index[t.Doc]] = append(panels[k.index[t.Doc]], t)
	}
	panels = first(&n, panels, MaxPanels, "documents")
	if len(panels) == 0 {
		return empty(caption, n)
	}
	if longest := slices.MaxFunc(panels, func(a, b []Term) int { return len(a) - len(b) }); len(longest) > MaxBars {
		first(&n, longest, MaxBars, "terms")
		for i, panel := range panels {
			panels[i] = panel[:min(len(panel), MaxBars)]
		}
	}
	if len(panels) > 1 {
		n = append(n, "Each panel has its own scale.")
	}
	terms = slices.Concat(panels...)

	across := min(int(math.Ceil(math.Sqrt(float64(len(panels))))), 5)
	if len(panels) == 3 {
		across = 3
	}
	if caption.Width > 0 {
		const panelWidth = 310
		across = max(1, min(across, caption.Width/panelWidth))
	}
	page := caption.width(pageWidth)
	// Columns are as wide as their own terms need, and all axes are equal.
	rooms, labels := make([]float64, across), 0.0
	for i, panel := range panels {
		rooms[i%across] = max(rooms[i%across], labelRoom(panel, labelFont, max(140, 0.36*page/float64(across)), termText))
	}
	for _, room := range rooms {
		labels += room + 6 + gutter
	}
	fixed := 2*margin + labels - gutter
	axisWidth := max(140, (page-fixed)/float64(across))
	c := newCanvas(caption, fixed+axisWidth*float64(across))

	for row := range slices.Chunk(panels, across) {
		left, top := margin, c.y+4
		for i, panel := range row {
			x, name := left+rooms[i]+6, k.names[k.index[panel[0].Doc]]
			name = headingFont.fit(name, x+axisWidth-left)
			c.mark(data("doc", panel[0].Doc), panel[0].Doc, func() {
				c.text(min(x, x+axisWidth-headingFont.measure(name)), top+7, name, headingFont, start)
			})
			bottom := newBarList(panel, x, axisWidth, 16).draw(c, top+20, bySign, func(t Term, y float64) {
				c.text(x-6, y, labelFont.fit(t.Text, rooms[i]), labelFont, end)
			})
			left, c.y = x+axisWidth+gutter, max(c.y, bottom+8)
		}
	}
	c.y -= 6
	c.axisTitle(margin+rooms[0]+6, c.width-2*margin-rooms[0]-6, caption.Measure)
	return c.finish(describe("Bar charts, one for each document", terms), n)
}

// TwoSided compares two sets of texts. Terms with positive scores, which belong
// to the one named right, run right of the axis, and negative ones run left.
// They are drawn from the highest score to the lowest.
func TwoSided(caption Caption, left, right string, terms []Term) []byte {
	var n notes
	terms = first(&n, scored(terms), MaxBars, "terms")
	if len(terms) == 0 {
		return empty(caption, n)
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(b.Score, a.Score) })
	c := newCanvas(caption, caption.width(pageWidth))
	inset := margin + labelRoom(terms, smallFont, 100, scoreText) + 6
	// An axis alike on both sides, so that neither set is made to look larger.
	reach := max(terms[0].Score, -terms[len(terms)-1].Score)
	if flat(0, reach) {
		reach = 1
	}
	b := newBarList([]Term{{Score: -reach}, {Score: reach}}, inset, c.width-2*inset, 19)
	b.terms = terms
	zero, half := b.at(0), b.width/2-12
	c.text(zero-10, c.y+8, "← "+headingFont.fit(left, half), headingFont, end)
	c.text(zero+10, c.y+8, headingFont.fit(right, half)+" →", headingFont, start)
	c.y = b.draw(c, c.y+24, bySign, func(t Term, y float64) {
		out, termAnchor, scoreAnchor := 6.0, end, start
		if t.Score < 0 {
			out, termAnchor, scoreAnchor = -6, start, end
		}
		c.text(zero-out, y, labelFont.fit(t.Text, half)+t.Mark, labelFont, termAnchor)
		c.text(b.at(t.Score)+out, y, scoreText(t), smallFont, scoreAnchor)
	})
	c.axisTitle(b.x, b.width, caption.Measure)
	return c.finish(describe("Two-sided bar chart of "+right+" against "+left, terms), n)
}
