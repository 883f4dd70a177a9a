package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// HeatMap draws value(row, column) for each pair of the labels, darker for
// higher, with the figure in each cell if there is room. A cell whose two labels
// are the same is grey and off the scale: a document's likeness to itself would
// leave all the others pale. Missing values are grey too.
func HeatMap(caption Caption, rows, columns []string, value func(row, column int) float64) []byte {
	var n notes
	rows, columns = first(&n, rows, MaxLabels, "rows"), first(&n, columns, MaxLabels, "columns")
	if len(rows) == 0 || len(columns) == 0 {
		return empty(caption, n)
	}
	cells, scale, description := heatCells(rows, columns, value)
	if slices.ContainsFunc(cells, func(h heatCell) bool { return !h.shaded() }) {
		n = append(n, "Grey cells are not on the scale.")
	}

	side := math.Floor(min(max(620/float64(max(len(rows), len(columns))), 14), 72))
	f := labelFont
	f.size = min(f.size, side-3)
	rowNames, columnNames := shortNames(rows), shortNames(columns)
	rowRoom, columnRoom := f.widest(rowNames, 220), f.widest(columnNames, 220)
	left, width := margin+rowRoom+8, side*float64(len(columns))
	c := newCanvas(caption, max(left+max(width, shadeKeyWidth)+margin, caption.width(480)))

	level := columnRoom <= side-6
	if level {
		c.y += f.size + 8
	} else {
		c.y += columnRoom + 8
	}
	for j, name := range columnNames {
		c.mark(data("doc", columns[j]), columns[j], func() {
			if x := left + side*(float64(j)+0.5); level {
				c.text(x, c.y-11, name, f, middle)
			} else {
				c.turnedText(x, c.y-6, f.fit(name, columnRoom), f, start, -90)
			}
		})
	}
	for i, name := range rowNames {
		c.mark(data("doc", rows[i]), rows[i], func() { c.text(left-8, c.y+side/2, f.fit(name, rowRoom), f, end) })
		for j, cell := range cells[i*len(columns):][:len(columns)] {
			cell.draw(c, left+side*float64(j), side, scale)
		}
		c.y += side
	}
	c.shadeKey(left, scale)
	return c.finish(description, n)
}

// A heatCell is the value for one pair of labels.
type heatCell struct {
	row, column string
	value       float64
}

func (h heatCell) shaded() bool { return known(h.value) && h.row != h.column }

func (h heatCell) String() string {
	if !known(h.value) {
		return h.row + " and " + h.column + ": no value"
	}
	return h.row + " and " + h.column + ": " + figure(h.value)
}

// heatCells returns the cells row after row, their scale, and a description.
func heatCells(
	rows, columns []string, value func(row, column int) float64,
) (cells []heatCell, scale axis, description string) {
	low, top := math.Inf(1), heatCell{value: math.Inf(-1)}
	for i, row := range rows {
		for j, column := range columns {
			cell := heatCell{row, column, value(i, j)}
			cells = append(cells, cell)
			if cell.shaded() {
				low = min(low, cell.value)
				if cell.value > top.value {
					top = cell
				}
			}
		}
	}
	description = fmt.Sprintf("Heat map. Rows: %d. Columns: %d.", len(rows), len(columns))
	if !known(low) {
		return cells, roundAxis(0, 1, 5), description
	}
	// Among a few cells, a scale from least to most would make any gap look vast.
	if len(cells) <= 25 {
		scale = roundAxis(min(low, 0), top.value, 5)
	} else {
		scale = linearAxis(low, top.value, 6)
	}
	return cells, scale, fmt.Sprintf("%s The highest is %s.", description, top)
}

// draw draws the cell at x, at the top of the canvas's free space.
func (h heatCell) draw(c *canvas, x, side float64, scale axis) {
	fill, f := `class="blank" fill="#eceef1"`, smallFont
	if h.shaded() {
		share := scale.share(h.value)
		// No class, as these must contrast with the cell and not with the page.
		fill, f.fill = `fill="`+shade(share)+`"`, ` fill="#111"`
		if share > 0.66 {
			f.fill = ` fill="#fff"`
		}
	}
	c.mark(data("doc", h.row)+data("other", h.column), h.String(), func() {
		c.rect(x, c.y, side-1, side-1, fill)
		decimals := 2
		if max(scale.high, -scale.low) <= 0.1 {
			decimals = 3
		}
		f.size = min(14, max(10, math.Floor(side/4)))
		if text := typeset(strconv.FormatFloat(h.value, 'f', decimals, 64)); known(h.value) && f.measure(text) <= side-6 {
			c.text(x+side/2-0.5, c.y+side/2-0.5, text, f, middle)
		}
	})
}

const shadeKeyWidth = 260.0

// shadeKey draws the scale of shades from x. It is made of strips, because a
// gradient needs an id, and ids clash between charts on one page.
func (c *canvas) shadeKey(x float64, scale axis) {
	const strips, height = 52, 12.0
	c.y += 16
	for i := range strips {
		// Each strip runs under the next, to leave no seam.
		from := shadeKeyWidth * float64(i) / strips
		c.rect(x+from, c.y, min(2*shadeKeyWidth/strips, shadeKeyWidth-from), height,
			`fill="`+shade((float64(i)+0.5)/strips)+`"`)
	}
	c.ticks(scale, x, shadeKeyWidth, c.y+height)
	c.y += height + tickRow
	c.axisTitle(x, shadeKeyWidth, c.caption.Measure)
}
