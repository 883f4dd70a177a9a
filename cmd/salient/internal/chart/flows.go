package chart

import (
	"cmp"
	"fmt"
	"slices"
)

// A Flow is an amount that goes from one name to another, both given by number.
type Flow struct {
	From, To int
	Amount   float64
}

// MaxFlows is the most ribbons in a chart of Flows.
const MaxFlows = 40

// Flows draws a ribbon for each of the largest flows, as thick as its amount, from
// a column of names at the left to one at the right. The columns have the headings
// from and to, and keep the order of the numbers. name gives each number's name.
func Flows(caption Caption, from, to string, flows []Flow, name func(int) string) []byte {
	var n notes
	flows = slices.DeleteFunc(slices.Clone(flows), func(f Flow) bool { return !known(f.Amount) || flat(0, f.Amount) })
	slices.SortFunc(flows, func(a, b Flow) int { return cmp.Or(cmp.Compare(b.Amount, a.Amount), a.From-b.From, a.To-b.To) })
	flows = first(&n, flows, MaxFlows, "pairs, by size,")
	if len(flows) == 0 {
		return empty(caption, n)
	}
	tooltip := func(f Flow) string {
		return fmt.Sprintf("%s from %s: %s %s", name(f.To), name(f.From), figure(f.Amount), caption.Measure)
	}
	description := fmt.Sprintf("Flow chart. Pairs shown: %d. The largest is %s.", len(flows), tooltip(flows[0]))
	total := 0.0
	for _, f := range flows {
		total += f.Amount
	}
	scale := min(30*float64(len(flows)), 420) / total // pixels for each unit

	c := newCanvas(caption, caption.width(860))
	left := newColumn(flows, func(f Flow) int { return f.From }, name, c.width)
	right := newColumn(flows, func(f Flow) int { return f.To }, name, c.width)
	x0, x1 := margin+left.room()+nodeWidth, c.width-margin-right.room()-nodeWidth
	c.text(margin, c.y+6, headingFont.fit(from, c.width/2-margin-6), headingFont, start)
	c.text(c.width-margin, c.y+6, headingFont.fit(to, c.width/2-margin-6), headingFont, end)
	c.y += 24
	height := max(left.height(scale), right.height(scale))
	left.place(c.y, height, scale)
	right.place(c.y, height, scale)

	// In this order, no two ribbons cross where they meet one node.
	slices.SortFunc(flows, func(a, b Flow) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	for _, f := range flows {
		thick := f.Amount * scale
		source, target := left.index(f.From), right.index(f.To)
		y0, y1 := left[source].take(thick), right[target].take(thick)
		c.mark(data("doc", name(f.To))+data("other", name(f.From)), tooltip(f), func() {
			c.printf(`<path d="M%.1[1]f %.1[2]fC%.1[3]f %.1[2]f %.1[3]f %.1[4]f %.1[5]f %.1[4]f" %[6]s fill="none" `+
				`stroke="currentColor" stroke-opacity="0.55" stroke-width="%.1[7]f"/>`+"\n",
				x0, y0, (x0+x1)/2, y1, x1, series(source%len(palette)), max(thick, 1))
		})
	}
	left.draw(c, x0-nodeWidth, scale, end)
	right.draw(c, x1, scale, start)
	c.y += height
	return c.finish(description, n)
}

const (
	nodeWidth = 6.0
	nodeSlot  = 14.0 // the least height of a node with its label
	nodeGap   = 5.0
)

// A node is a name in a column.
type node struct {
	number      int
	name, label string
	amount      float64
	top, used   float64
}

// take returns the middle of the node's next free stretch of a thickness.
func (n *node) take(thick float64) float64 {
	n.used += thick
	return n.top + n.used - thick/2
}

// A column is the nodes on one side, in the order of their numbers.
type column []node

func newColumn(flows []Flow, side func(Flow) int, name func(int) string, chartWidth float64) column {
	var col column
	for _, f := range flows {
		if col.index(side(f)) < 0 {
			col = append(col, node{number: side(f), name: name(side(f))})
		}
		col[col.index(side(f))].amount += f.Amount
	}
	slices.SortFunc(col, func(a, b node) int { return a.number - b.number })
	names := make([]string, len(col))
	for i := range col {
		names[i] = col[i].name
	}
	for i, short := range shortNames(names) {
		amount := " (" + figure(col[i].amount) + ")"
		col[i].label = labelFont.fit(short, max(0.37*chartWidth-labelFont.measure(amount), 20)) + amount
	}
	return col
}

func (col column) index(number int) int {
	return slices.IndexFunc(col, func(n node) bool { return n.number == number })
}

// room returns the width of the labels.
func (col column) room() (width float64) {
	for _, n := range col {
		width = max(width, labelFont.measure(n.label))
	}
	return width + 6
}

func (col column) height(scale float64) (height float64) {
	for _, n := range col {
		height += max(n.amount*scale, nodeSlot) + nodeGap
	}
	return height
}

// place spreads the nodes evenly over a height.
func (col column) place(top, height, scale float64) {
	spare := (height - col.height(scale)) / float64(len(col))
	for i := range col {
		thick := col[i].amount * scale
		slot := max(thick, nodeSlot) + nodeGap + spare
		col[i].top = top + (slot-thick)/2
		top += slot
	}
}

// draw draws the nodes at x, with labels that end at them or start from them.
func (col column) draw(c *canvas, x, scale float64, a anchor) {
	labelX := x - 6
	if a == start {
		labelX = x + nodeWidth + 6
	}
	for _, n := range col {
		c.mark(data("doc", n.name), n.name+": "+figure(n.amount)+" "+c.caption.Measure, func() {
			c.rect(x, n.top, nodeWidth, max(n.amount*scale, 1), inkFill)
			c.text(labelX, n.top+n.amount*scale/2, n.label, labelFont, a)
		})
	}
}
