package chart

import (
	"fmt"
	"math"
	"slices"
)

// A Branch is a node of a tree. It is either a document, or the join of some
// other branches at a height.
type Branch struct {
	Doc   string
	Value string // of the field that colours the document, if it has one

	Children []*Branch
	Height   float64
}

func (b *Branch) leaves() []*Branch {
	if len(b.Children) == 0 {
		return []*Branch{b}
	}
	var leaves []*Branch
	for _, child := range b.Children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// Dendrogram draws a tree on its side, with the root at the left and a line for
// each document at the right. A branch whose documents all have one value is
// drawn in that value's colour. root may be nil.
func Dendrogram(caption Caption, root *Branch) []byte {
	if root == nil {
		return empty(caption, nil)
	}
	leaves := root.leaves()
	docs := make([]string, len(leaves))
	t := &tree{canvas: newCanvas(caption, caption.width(pageWidth)), series: map[string]int{}}
	var values []string
	for i, leaf := range leaves {
		docs[i] = leaf.Doc
		if leaf.Value != "" {
			values = append(values, leaf.Value)
		}
	}
	n := t.drawKey(values)
	if len(values) > 0 && len(values) < len(leaves) && len(n) == 0 {
		n = append(n, "A document with no marker has no value.")
	}
	t.names = shortNames(docs)
	t.nameRoom = labelFont.widest(t.names, 0.36*t.width)
	t.right = t.width - margin - t.nameRoom - 20
	top := 0.0
	if known(root.Height) {
		top = root.Height
	}
	t.axis = linearAxis(0, top, 6)

	bottom := t.y + leafPitch*float64(len(leaves)) + 4
	for _, tick := range t.axis.ticks {
		t.line(t.at(tick.value), t.y, t.at(tick.value), bottom, gridStroke)
	}
	t.draw(root)
	t.line(margin, bottom, t.right, bottom, axisStroke)
	leftwards := axis{low: t.axis.high, high: t.axis.low, ticks: slices.Clone(t.axis.ticks)}
	slices.Reverse(leftwards.ticks)
	t.ticks(leftwards, margin, t.right-margin, bottom)
	t.y = bottom + tickRow
	t.axisTitle(margin, t.right-margin, caption.Measure)
	description := fmt.Sprintf("Dendrogram. Documents: %d, from %s to %s.", len(docs), docs[0], docs[len(docs)-1])
	return t.finish(description, n)
}

const leafPitch = 16.0

// A tree is a dendrogram in the making.
type tree struct {
	*canvas
	axis     axis
	right    float64  // where height 0 lies
	names    []string // of the leaves that are yet to be drawn
	nameRoom float64
	series   map[string]int // by value
}

func (t *tree) at(height float64) float64 {
	if !known(height) {
		return margin
	}
	return t.right - (t.right-margin)*min(max(t.axis.share(height), 0), 1)
}

// shapes are the outlines of markers, from their centres. With the colours they
// tell many more values apart than the colours could alone.
var shapes = [...]string{
	"m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
	"m-4-4h8v8h-8z",
	"m0-5l5 9h-10z",
	"m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
	"m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
	"m0 5l5-9h-10z",
}

// drawKey gives each value a marker, in order of appearance, and draws their legend.
func (t *tree) drawKey(values []string) (n notes) {
	var distinct []string
	for _, value := range values {
		if !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	distinct = first(&n, distinct, len(palette)*len(shapes), "values' markers")
	for i, value := range distinct {
		t.series[value] = i
	}
	if len(distinct) > 0 {
		t.legend(distinct, 12, func(i int, x, y float64) { t.marker(i, x+6, y) })
	}
	return n
}

func (t *tree) marker(i int, x, y float64) {
	t.printf(`<path d="M%.1f %.1f%s" %s/>`+"\n", x, y, shapes[i/len(palette)], seriesFill(i%len(palette)))
}

// stroke returns the attributes of a line in a value's colour.
func (t *tree) stroke(value string) string {
	i, ok := t.series[value]
	if !ok {
		return axisStroke
	}
	return series(i%len(palette)) + ` stroke="currentColor" stroke-width="1.5" stroke-linecap="square"`
}

// draw draws a branch under those already drawn. It returns where the branch's
// stem starts, and the value that all its documents have, if they agree.
func (t *tree) draw(b *Branch) (x, y float64, value string) {
	if len(b.Children) == 0 {
		return t.right, t.drawLeaf(b), b.Value
	}
	x = t.at(b.Height)
	top, bottom := math.Inf(1), 0.0
	for i, child := range b.Children {
		childX, childY, childValue := t.draw(child)
		t.line(x, childY, childX, childY, t.stroke(childValue))
		top, bottom = min(top, childY), childY
		if i == 0 {
			value = childValue
		} else if value != childValue {
			value = ""
		}
	}
	t.line(x, top, x, bottom, t.stroke(value))
	return x, (top + bottom) / 2, value
}

func (t *tree) drawLeaf(b *Branch) (y float64) {
	y = t.y + leafPitch/2
	tooltip := b.Doc
	if b.Value != "" {
		tooltip += ": " + b.Value
	}
	t.mark(data("doc", b.Doc), tooltip, func() {
		if i, ok := t.series[b.Value]; ok {
			t.marker(i, t.right+9, y)
		}
		t.text(t.right+20, y, labelFont.fit(t.names[0], t.nameRoom), labelFont, start)
	})
	t.names = t.names[1:]
	t.y += leafPitch
	return y
}
