package query

import (
	"math"
	"slices"
)

// best returns the first n of items in the order of compare, or all if n is 0.
// It reorders items, and takes time in proportion to their number.
func best[T any](items []T, n int, compare func(a, b T) int) []T {
	if n > 0 && n < len(items) {
		heap := items[:n] // the last in order is on top
		for i := n/2 - 1; i >= 0; i-- {
			siftDown(heap, i, compare)
		}
		for i := n; i < len(items); i++ {
			if compare(items[i], heap[0]) < 0 {
				heap[0], items[i] = items[i], heap[0]
				siftDown(heap, 0, compare)
			}
		}
		items = heap
	}
	slices.SortFunc(items, compare)
	return items
}

func siftDown[T any](heap []T, i int, compare func(a, b T) int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && compare(heap[child+1], heap[child]) > 0 {
			child++
		}
		if compare(heap[child], heap[i]) <= 0 {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

// A bar follows the k-th highest of the numbers that it is shown.
type bar[T float32 | float64] struct {
	k    int
	heap []T // the lowest is on top
}

const smallBar = 16

func (b *bar[T]) reset(k int) { b.k, b.heap = k, b.heap[:0] }

// show returns the k-th highest number so far, and whether there have been k.
func (b *bar[T]) show(x T) (T, bool) {
	for b.k <= smallBar && len(b.heap) < b.k {
		b.heap = append(b.heap, T(math.Inf(-1)))
	}
	heap := b.heap
	if b.k <= smallBar { // kept in order, with no branch to guess wrong
		for i := range len(heap) - 1 {
			heap[i] = max(heap[i], min(heap[i+1], x))
		}
		heap[len(heap)-1] = max(heap[len(heap)-1], x)
		return heap[0], heap[0] > T(math.Inf(-1))
	}
	if len(heap) < b.k {
		heap = append(heap, x)
		i := len(heap) - 1
		for ; i > 0 && heap[(i-1)/2] > x; i = (i - 1) / 2 {
			heap[i] = heap[(i-1)/2]
		}
		heap[i], b.heap = x, heap
		return heap[0], len(heap) == b.k
	}
	if x > heap[0] {
		i := 0
		for child := 1; child < len(heap); i, child = child, 2*child+1 {
			if child+1 < len(heap) {
				child += int(one(heap[child+1] < heap[child]))
			}
			if heap[child] >= x {
				break
			}
			heap[i] = heap[child]
		}
		heap[i] = x
	}
	return heap[0], true
}
