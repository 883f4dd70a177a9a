package lda

import (
	"context"

	"github.com/salient-search/salient/index/parallel"
)

// A Row has the cells of a sparse matrix's row that are not zero.
type Row struct {
	Columns []uint32
	Values  []float32
}

// Sum adds up the row's values.
func (r Row) Sum() (sum float32) {
	for _, value := range r.Values {
		sum += value
	}
	return sum
}

// Counts are a sparse matrix, with a row for each document and a column for each term.
type Counts struct {
	docs, terms []Row // the same cells, by row and by column
}

// NewCounts returns the matrix with the given rows, whose columns must be below terms.
func NewCounts(docs []Row, terms int) *Counts {
	sizes, cells := make([]int, terms), 0
	for _, row := range docs {
		cells += len(row.Columns)
		for _, term := range row.Columns {
			sizes[term]++
		}
	}
	c := &Counts{docs: docs, terms: make([]Row, terms)}
	columns, values := make([]uint32, cells), make([]float32, cells)
	for term, size := range sizes {
		c.terms[term] = Row{columns[:0:size], values[:0:size]}
		columns, values = columns[size:], values[size:]
	}
	for doc, row := range docs {
		for i, term := range row.Columns {
			to := &c.terms[term]
			to.Columns = append(to.Columns, uint32(doc))
			to.Values = append(to.Values, row.Values[i])
		}
	}
	return c
}

// A table is a dense matrix. Its rows are padded with zeros to a multiple of lanes.
type table struct {
	cells       []float32
	rows, width int
}

func newTable(rows, columns int) table {
	width := (columns + lanes - 1) / lanes * lanes
	return table{make([]float32, rows*width), rows, width}
}

func (t table) row(i int) []float32 { return t.cells[i*t.width:][:t.width] }

// transposed returns the table with its columns as rows.
func (t table) transposed() table {
	out := newTable(t.width, t.rows)
	for i := range t.rows {
		for j, x := range t.row(i) {
			out.cells[j*out.width+i] = x
		}
	}
	return out
}

// columnSums returns the sum of all rows.
func (t table) columnSums() []float32 {
	ones, sums := make([]float32, t.rows), make([]float32, t.width)
	fill(ones, 1)
	combine(sums, t, Row{upTo(t.rows), ones})
	return sums
}

// upTo returns the numbers below n, which are the columns of a dense Row.
func upTo(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

func fill(values []float32, x float32) {
	for i := range values {
		values[i] = x
	}
}

func scale(values []float32, by float32) {
	for i := range values {
		values[i] *= by
	}
}

func sum(values []float32) float32 { return Row{Values: values}.Sum() }

// eachRow calls fn for each i below n, on all cores, with scratch of the given size.
func eachRow(ctx context.Context, n, size int, fn func(i int, scratch []float32)) error {
	const apart = 32 // keeps the cores' scratch on different cache lines
	const run = 16   // is short, since the rows of the commonest terms come together and hold much of the work
	scratch := newTable(parallel.Workers(), size+apart)
	return parallel.EachBy(ctx, scratch.rows, n, run, func(worker, i int) { fn(i, scratch.row(worker)[:size]) })
}

// multiply sets out to the product of a sparse matrix and a dense one.
func multiply(ctx context.Context, out table, sparse []Row, dense table) error {
	return eachRow(ctx, len(sparse), 0, func(i int, _ []float32) { combine(out.row(i), dense, sparse[i]) })
}
