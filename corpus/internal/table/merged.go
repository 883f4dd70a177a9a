package table

import (
	"bytes"
	"cmp"
	"slices"
)

// An area is a block of merged cells, by its first and last rows and columns.
// The file has its value in the top left cell alone.
type area struct{ top, bottom, left, right int }

// mergedCells gives each cell of an area the value that a spreadsheet shows
// there. It sees only the rows under the header, so that a title merged across
// the table is still one cell, and a merged name is not taken for a value.
type mergedCells struct {
	find   func() ([]area, error) // if set, lists the areas before the first row
	areas  []area                 // not yet reached, in order of their tops
	covers []cover                // for each column
	bottom int                    // the lowest row that is covered
}

// A cover is the value that a column has down to some row.
type cover struct {
	value  []byte
	bottom int
}

// fill adds the merged values to a row's first columns. Rows come in order.
func (m *mergedCells) fill(row *Row, columns int) (err error) {
	if m.find != nil {
		m.areas, err = m.find()
		m.find = nil
		slices.SortFunc(m.areas, func(a, b area) int { return cmp.Compare(a.top, b.top) })
	}
	for len(m.areas) > 0 && m.areas[0].top <= row.Number {
		if m.areas[0].top == row.Number {
			m.enter(m.areas[0], row, columns)
		}
		m.areas = m.areas[1:]
	}
	if row.Number > m.bottom {
		return err
	}
	own := row.Cells
	for column, c := range m.covers {
		if _, filled := search(own, column); row.Number <= c.bottom && !filled {
			row.Cells = append(row.Cells, Cell{column, c.value})
		}
	}
	slices.SortFunc(row.Cells, func(a, b Cell) int { return cmp.Compare(a.Column, b.Column) })
	return err
}

// enter covers an area's columns with its value, which is in this row.
func (m *mergedCells) enter(a area, row *Row, columns int) {
	i, found := search(row.Cells, a.left)
	if !found {
		return
	}
	m.covers = append(m.covers, make([]cover, columns-len(m.covers))...)
	value := bytes.Clone(row.Cells[i].Value)
	for column := a.left; column <= min(a.right, columns-1); column++ {
		m.covers[column] = cover{value, a.bottom}
	}
	m.bottom = max(m.bottom, a.bottom)
}

// search finds a column among a sheet's cells, which are in order.
func search(cells []Cell, column int) (int, bool) {
	return slices.BinarySearchFunc(cells, column, func(c Cell, column int) int { return cmp.Compare(c.Column, column) })
}
