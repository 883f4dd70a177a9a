package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Matrix is the document-term matrix, with a row for each document.
type Matrix struct {
	Rows[MatrixRow]
	// Columns are the terms of those documents, in the byte order of their labels.
	Columns []MatrixColumn
	// Len is the number of rows.
	Len int
}

// A MatrixColumn is a term of the matrix.
type MatrixColumn struct {
	// Term is its label: see [LabelParts]. Should two be written alike, the
	// second has " (2)" after it.
	Term string
	DF   int
	IDF  float64
}

// A MatrixRow has a cell for each term of a document, in the order of the columns.
type MatrixRow struct {
	Ref
	Cells []MatrixCell
}

// A MatrixCell is a term in a document. Its weight may be 0, but not its count.
type MatrixCell struct {
	Column, Count int
	Weight        float64
}

// Matrix returns the counts and weights of the named documents, or of all if
// there are no names. The names are as in TermsOptions.
func (c *Corpus) Matrix(ctx context.Context, docs []string) (*Matrix, error) {
	return answer(ctx, c, noOptions{}, func() (*Matrix, error) {
		w, units, err := c.listed(ctx, docs)
		if err != nil {
			return nil, err
		}
		columns, columnOf, err := matrixColumns(ctx, w, units)
		if err != nil {
			return nil, err
		}
		m := &Matrix{
			Rows: Rows[MatrixRow]{Formula: c.formula(w.Scheme), Notes: notesOn(w)}, Columns: columns, Len: len(units),
		}
		if len(columns) == 0 && len(units) > 0 {
			m.Notes = append(m.Notes, "the matrix has no terms: "+
				"the documents are empty, or all their words are dropped or pruned")
		}
		m.All = vectors.Stream(ctx, w.Stats, units, func(k *vectors.Counter, r *cellReader, unit int) MatrixRow {
			return MatrixRow{refTo(c.kept, unit), r.cells(w, k.Count(unit), columnOf, len(columns))}
		})
		return m, nil
	})
}

// A cellReader is the memory in which one goroutine makes rows.
type cellReader struct {
	weights []float64
	columns []uint32
	termAt  []uint32   // for each of the row's columns, its term's index in the vector
	present bitset.Set // empty between rows
}

func (r *cellReader) cells(w *vectors.Weights, v *vectors.Vector, columnOf []uint32, width int) []MatrixCell {
	if r.termAt == nil {
		r.termAt, r.present = make([]uint32, width), bitset.New(width)
	}
	r.weights, _ = w.Weigh(r.weights, v)
	r.columns = r.columns[:0]
	for i, term := range v.Terms {
		r.columns = append(r.columns, columnOf[term])
		r.termAt[columnOf[term]] = uint32(i)
	}
	r.sortColumns()
	cells := make([]MatrixCell, len(r.columns))
	for j, column := range r.columns {
		i := r.termAt[column]
		cells[j] = MatrixCell{int(column), int(v.Counts[i]), r.weights[i] + 0} // the sum makes −0 into 0
	}
	return cells
}

// sortColumns sorts a long row by reading it back from a set, which is several times as quick as comparing.
func (r *cellReader) sortColumns() {
	const wordsPerColumn = 16 // of the set, that can be read in the time that sorting takes for one column
	if len(r.present) > wordsPerColumn*len(r.columns) {
		slices.Sort(r.columns)
		return
	}
	for _, column := range r.columns {
		r.present.Add(column)
	}
	r.columns = r.columns[:0]
	for column := range r.present.All() {
		r.columns = append(r.columns, column)
	}
	clear(r.present)
}

// matrixColumns returns the columns for some units, and each term's number among them.
func matrixColumns(
	ctx context.Context, w *vectors.Weights, units []int,
) (columns []MatrixColumn, columnOf []uint32, err error) {
	st := w.Stats
	terms, err := termsIn(ctx, st, units)
	if err != nil {
		return nil, nil, err
	}
	usage, err := st.Usage(ctx)
	if err != nil {
		return nil, nil, err
	}
	labels, err := usage.ColumnLabels(ctx, terms, units)
	if err != nil {
		return nil, nil, err
	}
	order := make([]int, len(terms))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if labels[i] == labels[j] {
			return st.Compare(terms[i], terms[j])
		}
		return strings.Compare(labels[i], labels[j])
	})
	columns, columnOf = make([]MatrixColumn, len(terms)), make([]uint32, st.Size())
	alike := 0
	for column, i := range order {
		label := labels[i]
		if column > 0 && label == labels[order[column-1]] {
			alike++
			label = fmt.Sprintf("%s (%d)", label, alike)
		} else {
			alike = 1
		}
		columns[column] = MatrixColumn{label, st.DF(terms[i]), w.IDF(terms[i])}
		columnOf[terms[i]] = uint32(column)
	}
	return columns, columnOf, nil
}

// termsIn returns the terms that any of units has.
func termsIn(ctx context.Context, st *vectors.Stats, units []int) ([]uint32, error) {
	if len(units) == st.Scope.Len() {
		return st.Terms(), nil
	}
	parts, err := vectors.Each(ctx, st, len(units), func(k *vectors.Counter, found *bitset.Set, i int) {
		if *found == nil {
			*found = bitset.New(int(st.Size()))
		}
		for _, term := range k.Count(units[i]).Terms {
			found.Add(term)
		}
	})
	found := bitset.New(int(st.Size()))
	for _, part := range parts {
		found.Unite(*part)
	}
	return slices.Collect(found.All()), err
}
