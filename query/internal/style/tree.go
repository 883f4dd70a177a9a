package style

import (
	"math"
	"slices"
)

// A Merge joins two clusters into one. Of n items, cluster i is item i if i is
// below n, and otherwise the one that merge i-n made.
type Merge struct {
	Left, Right int
	Height      float64
}

// Ward clusters items by Ward's method, given the distance between each two.
// At each step it joins the two clusters whose union is the most compact. It takes
// time as the cube of their number, which is no matter for as many as a chart shows.
func Ward(distances [][]float64) []Merge {
	n := len(distances)
	squares := make([][]float64, n)
	clusters, sizes, alive := make([]int, n), make([]float64, n), make([]int, n)
	for i, row := range distances {
		for _, d := range row {
			squares[i] = append(squares[i], d*d)
		}
		clusters[i], sizes[i], alive[i] = i, 1, i
	}
	var merges []Merge
	for len(alive) > 1 {
		a, b := closest(squares, alive)
		merges = append(merges, Merge{clusters[a], clusters[b], math.Sqrt(max(0, squares[a][b]))})
		alive = slices.DeleteFunc(alive, func(i int) bool { return i == b })
		// The union takes a's place, with distances by Lance and Williams's formula.
		for _, c := range alive {
			if c != a {
				sum := (sizes[a]+sizes[c])*squares[a][c] + (sizes[b]+sizes[c])*squares[b][c] - sizes[c]*squares[a][b]
				squares[a][c] = sum / (sizes[a] + sizes[b] + sizes[c])
				squares[c][a] = squares[a][c]
			}
		}
		clusters[a] = n + len(merges) - 1
		sizes[a] += sizes[b]
	}
	return merges
}

// closest returns the nearest two of the clusters that are alive.
func closest(squares [][]float64, alive []int) (a, b int) {
	a, b = alive[0], alive[1]
	least := squares[a][b]
	for i, x := range alive {
		for _, y := range alive[i+1:] {
			if squares[x][y] < least {
				a, b, least = x, y, squares[x][y]
			}
		}
	}
	return a, b
}

// Order returns n items in the order of their tree's leaves.
func Order(n int, merges []Merge) []int {
	var order []int
	var visit func(cluster int)
	visit = func(cluster int) {
		if cluster < n {
			order = append(order, cluster)
			return
		}
		visit(merges[cluster-n].Left)
		visit(merges[cluster-n].Right)
	}
	if n > 0 {
		visit(n + len(merges) - 1)
	}
	return order
}
