package lda

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Updates only climb to the nearest summit, so the start decides the topics. This
// one is spectral: the documents are placed in the k dimensions in which they differ
// most, as in latent semantic analysis, and clustered there. A random start did far
// worse on short texts. So, at 100 topics, did non-negative matrix factorisation.

const powerSteps = 16

// start returns each document's first shares of k topics, with room for the background's.
func start(ctx context.Context, c *Counts, k int, seed uint64, step func()) (table, error) {
	r := rand.New(rand.NewPCG(seed, 0))
	const spare = 5 // the last few dimensions settle slowly
	points, err := embed(ctx, weigh(c), k+spare, r, step)
	if err != nil {
		return table{}, err
	}
	centres, err := cluster(ctx, points, k, r)
	if err != nil {
		return table{}, err
	}
	shares, near := newTable(points.rows, k+1), newNearness(centres)
	return shares, eachRow(ctx, points.rows, near.width, func(doc int, cosines []float32) {
		near.measure(cosines, points.row(doc))
		row := shares.row(doc)[:k]
		for topic := range row { // mostly the nearest, and some of every one
			square := atLeast(cosines[topic], 0.01) * atLeast(cosines[topic], 0.01)
			row[topic] = square * square
		}
		scale(row, 1/sum(row))
	})
}

// weigh returns the documents as tf-idf vectors of length 1, with each term then
// divided by the root of its total, as in correspondence analysis. Otherwise each
// of the commonest terms would get a dimension to itself. The mean is added to the
// totals so that a few rare terms get none either.
func weigh(c *Counts) *Counts {
	idf, totals := make([]float32, len(c.terms)), make([]float32, len(c.terms))
	for term, row := range c.terms {
		idf[term] = log(float64(len(c.docs)+1) / float64(len(row.Columns)))
	}
	docs := make([]Row, len(c.docs))
	for doc, row := range c.docs {
		weights := make([]float32, len(row.Values))
		for i, term := range row.Columns {
			weights[i] = idf[term]
			if count := row.Values[i]; count > 1 {
				weights[i] *= 1 + log(float64(count))
			}
		}
		normalize(weights)
		for i, term := range row.Columns {
			totals[term] += weights[i]
		}
		docs[doc] = Row{row.Columns, weights}
	}
	mean := sum(totals) / float32(len(totals))
	for term, total := range totals {
		totals[term] = sqrt(total + mean)
	}
	for _, row := range docs {
		for i, term := range row.Columns {
			row.Values[i] /= totals[term]
		}
	}
	return NewCounts(docs, len(c.terms))
}

// embed returns the documents' directions from their mean, in the space of the
// matrix's first singular vectors. It finds that space by subspace iteration:
// multiplying random vectors by the matrix, over and over, turns them towards it.
func embed(ctx context.Context, c *Counts, dimensions int, r *rand.Rand, step func()) (table, error) {
	basis, points := newTable(len(c.terms), dimensions), newTable(len(c.docs), dimensions)
	for term := range basis.rows {
		for i := range dimensions {
			basis.row(term)[i] = float32(r.Int32() - math.MaxInt32/2)
		}
	}
	for range powerSteps {
		if err := multiply(ctx, points, c.docs, basis); err != nil {
			return table{}, err
		}
		if err := multiply(ctx, basis, c.terms, points); err != nil {
			return table{}, err
		}
		if err := orthonormalize(ctx, basis); err != nil {
			return table{}, err
		}
		step()
	}
	if err := multiply(ctx, points, c.docs, basis); err != nil {
		return table{}, err
	}
	mean := points.columnSums()
	scale(mean, 1/float32(points.rows))
	return points, eachRow(ctx, points.rows, 0, func(doc int, _ []float32) {
		point := points.row(doc)
		for i := range point {
			point[i] -= mean[i]
		}
		normalize(point)
	})
}

// orthonormalize makes a table's columns of length 1 and at right angles, with the same span.
func orthonormalize(ctx context.Context, t table) error {
	gram, err := gramOf(ctx, t)
	if err != nil {
		return err
	}
	mixtures, all := gramSchmidt(gram).transposed(), upTo(t.width)
	return eachRow(ctx, t.rows, t.width, func(i int, mixed []float32) {
		combine(mixed, mixtures, Row{all, t.row(i)})
		copy(t.row(i), mixed)
	})
}

// gramOf returns the dot product of each pair of a table's columns.
func gramOf(ctx context.Context, t table) (table, error) {
	const block = 512 // rows, which stay in the cache while each column goes over them
	gram, all := newTable(t.width, t.width), upTo(block)
	for cells := range slices.Chunk(t.cells, block*t.width) {
		part := table{cells, len(cells) / t.width, t.width}
		err := eachRow(ctx, t.width, t.width+block, func(j int, scratch []float32) {
			products, column := scratch[:t.width], scratch[t.width:][:part.rows]
			for i := range column {
				column[i] = cells[i*t.width+j]
			}
			combine(products, part, Row{all[:part.rows], column})
			add(gram.row(j), products)
		})
		if err != nil {
			return table{}, err
		}
	}
	return gram, nil
}

// gramSchmidt is given the dot products of some vectors. Row j of its result mixes
// them into the j-th of an orthonormal set, or is zero if vector j adds no direction.
func gramSchmidt(gram table) table {
	const leastNew = 1e-5 // of a squared length; less may be only rounding
	mixtures, overlaps, all := newTable(gram.rows, gram.width), make([]float32, gram.rows), upTo(gram.rows)
	for j := range gram.rows {
		for i := range j {
			overlaps[i] = -dot(mixtures.row(i), gram.row(j))
		}
		left := gram.row(j)[j] - dot(overlaps[:j], overlaps[:j])
		if left > leastNew*gram.row(j)[j] {
			combine(mixtures.row(j), mixtures, Row{all[:j], overlaps[:j]})
			mixtures.row(j)[j] = 1
			scale(mixtures.row(j), 1/sqrt(left))
		}
	}
	return mixtures
}

func dot(a, b []float32) (total float32) {
	for i, x := range a {
		total += float32(x * b[i])
	}
	return total
}

func add(to, values []float32) {
	for i, x := range values {
		to[i] += x
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// normalize gives a vector the length 1, unless it is zero.
func normalize(vector []float32) {
	if square := dot(vector, vector); square > 0 {
		scale(vector, 1/sqrt(square))
	}
}
