package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/parallel"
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
	// Term is as the corpus most often writes it. Should two be written alike,
	// the second has " (2)" after it.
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
	m, units, err := c.prepare(ctx, docs)
	if err != nil {
		return nil, err
	}
	sc := m.scale(c.listing())
	matrix := &Matrix{Rows: Rows[MatrixRow]{Formula: c.formula(sc.Scheme), Notes: sc.notes()}, Len: len(units)}
	var columnOf []uint32
	if err := c.ix.Guard(func() (err error) {
		matrix.Columns, columnOf, err = sc.columns(ctx, units)
		return err
	}); err != nil {
		return nil, err
	}
	if len(matrix.Columns) == 0 && len(units) > 0 {
		matrix.Notes = append(matrix.Notes, "the matrix has no terms: the documents are empty, or all their words are dropped or pruned")
	}
	matrix.All = stream(ctx, m, units, func(k *counter, unit int) MatrixRow {
		v := k.count(unit)
		k.weights, _ = sc.weigh(k.weights, v)
		k.places = sized(k.places, len(v.terms))
		for i, term := range v.terms {
			k.places[i] = int(columnOf[term])<<32 | i
		}
		slices.Sort(k.places)
		cells := make([]MatrixCell, len(v.terms))
		for j, place := range k.places {
			i := uint32(place)
			cells[j] = MatrixCell{place >> 32, int(v.counts[i]), k.weights[i] + 0} // the sum makes −0 into 0
		}
		return MatrixRow{sc.ref(unit), cells}
	})
	return matrix, nil
}

// columns returns the columns for some units, and each term's place among them.
func (sc *scale) columns(ctx context.Context, units []int) (columns []MatrixColumn, columnOf []uint32, err error) {
	terms, err := sc.termsIn(ctx, units)
	if err != nil {
		return nil, nil, err
	}
	names, err := sc.corpusNames(ctx, terms)
	if err != nil {
		return nil, nil, err
	}
	order := make([]int, len(terms))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if names[i] == names[j] {
			return sc.compare(terms[i], terms[j])
		}
		return strings.Compare(names[i], names[j])
	})
	columns, columnOf = make([]MatrixColumn, len(terms)), make([]uint32, sc.size())
	last, alike := "", 0
	for at, i := range order {
		if alike++; names[i] != last {
			last, alike = names[i], 1
		}
		columns[at], columnOf[terms[i]] = MatrixColumn{last, int(sc.df[terms[i]]), sc.idf(terms[i])}, uint32(at)
		if alike > 1 {
			columns[at].Term = fmt.Sprintf("%s (%d)", last, alike)
		}
	}
	return columns, columnOf, nil
}

// termsIn returns the terms that any of units has.
func (m *model) termsIn(ctx context.Context, units []int) (terms []uint32, err error) {
	used := fullBitset(int(m.size()))
	if len(units) < m.len() {
		found := parallel.Map(parallel.Workers(), func(int) bitset { return newBitset(int(m.size())) })
		err = m.eachUnit(ctx, len(found), len(units), func(worker int, k *counter, i int) {
			for _, term := range k.count(units[i]).terms {
				found[worker].add(term)
			}
		})
		used = found[0]
		for _, other := range found[1:] {
			used.unite(other)
		}
	}
	for term := range used.all() {
		if m.has(term) {
			terms = append(terms, term)
		}
	}
	return terms, err
}
