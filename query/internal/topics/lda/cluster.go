package lda

import (
	"context"
	"math/rand/v2"
	"slices"
)

// This file is spherical k-means: points and centres have length 1, and are near if their cosine is high.

const (
	clusterTries = 3
	clusterSteps = 12
	candidates   = lanes // for each new centre
)

// cluster returns k centres for the points: the closest fit of a few tries.
func cluster(ctx context.Context, points table, k int, r *rand.Rand) (table, error) {
	points = sample(points, max(4000, 60*k), r)
	var best table
	var bestFit float32
	for try := range clusterTries {
		centres, err := spread(ctx, points, k, r)
		if err != nil {
			return table{}, err
		}
		var fit float32
		for range clusterSteps {
			fit, err = recentre(ctx, centres, points)
			if err != nil {
				return table{}, err
			}
		}
		if try == 0 || fit > bestFit {
			best, bestFit = centres, fit
		}
	}
	return best, nil
}

// sample returns at most n of the points.
func sample(points table, n int, r *rand.Rand) table {
	if points.rows <= n {
		return points
	}
	some := newTable(n, points.width)
	for i, point := range r.Perm(points.rows)[:n] {
		copy(some.row(i), points.row(point))
	}
	return some
}

// spread picks k points as the first centres, by greedy k-means++. For each it draws
// some that are likely to be far from the centres so far, and keeps the one that
// brings the points nearest to a centre.
func spread(ctx context.Context, points table, k int, r *rand.Rand) (table, error) {
	centres, drawn := newTable(k, points.width), newTable(candidates, points.width)
	distances, ifChosen := make([]float32, points.rows), newTable(points.rows, candidates)
	fill(distances, 2)
	for centre := range k {
		for i := range candidates {
			copy(drawn.row(i), points.row(draw(distances, r)))
		}
		near := newNearness(drawn)
		err := eachRow(ctx, points.rows, 0, func(point int, _ []float32) {
			row := ifChosen.row(point)
			near.measure(row, points.row(point))
			for i, cosine := range row {
				row[i] = min(atLeast(1-cosine, 0), distances[point])
			}
		})
		if err != nil {
			return table{}, err
		}
		totals := ifChosen.columnSums()
		best := slices.Index(totals, slices.Min(totals))
		copy(centres.row(centre), drawn.row(best))
		for point := range distances {
			distances[point] = ifChosen.row(point)[best]
		}
	}
	return centres, nil
}

// draw returns an index, with a chance in proportion to its weight.
func draw(weights []float32, r *rand.Rand) int {
	left := float32(r.Float32() * sum(weights))
	for i, weight := range weights {
		left -= weight
		if left < 0 {
			return i
		}
	}
	return r.IntN(len(weights))
}

// recentre moves each centre to the middle of the points that are nearest to it.
// It returns the sum of the points' cosines with their centres.
func recentre(ctx context.Context, centres, points table) (fit float32, err error) {
	near, nearest := newNearness(centres), make([]int, points.rows)
	err = eachRow(ctx, points.rows, near.width, func(point int, cosines []float32) {
		near.measure(cosines, points.row(point))
		best := 0
		for centre, cosine := range cosines[:centres.rows] {
			if cosine > cosines[best] {
				best = centre
			}
		}
		nearest[point] = best
	})
	clear(centres.cells)
	for point, centre := range nearest {
		add(centres.row(centre), points.row(point))
	}
	for centre := range centres.rows {
		fit += sqrt(dot(centres.row(centre), centres.row(centre)))
		normalize(centres.row(centre))
	}
	return fit, err
}

// A nearness measures points against some centres, which are its columns.
type nearness struct {
	table
	dimensions []uint32
}

func newNearness(centres table) nearness { return nearness{centres.transposed(), upTo(centres.width)} }

// measure sets a point's cosine with each centre.
func (n nearness) measure(cosines, point []float32) {
	combine(cosines, n.table, Row{n.dimensions, point})
}
