package query

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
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
	keys []int64 // the lowest first: in order if k is small, else as a heap
}

const smallBar = 16

func (b *bar[T]) reset(k int) { b.k, b.keys = k, b.keys[:0] }

// ordered turns a float's bits into an integer with the same order, or back.
func ordered(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

// show returns the k-th highest number so far, and whether there have been k.
func (b *bar[T]) show(number T) (T, bool) {
	x := ordered(int64(math.Float64bits(float64(number))))
	for b.k <= smallBar && len(b.keys) < b.k {
		b.keys = append(b.keys, math.MinInt64)
	}
	switch keys := b.keys; {
	case b.k <= smallBar: // no branch to guess wrong
		for i := len(keys) - 1; i >= 0; i-- {
			keys[i], x = max(keys[i], x), min(keys[i], x)
		}
	case len(keys) < b.k:
		if b.keys = append(keys, x); len(b.keys) < b.k {
			return 0, false
		}
		slices.Sort(b.keys) // which makes a heap
	case x > keys[0]:
		i := 0
		for child := 1; child < len(keys); i, child = child, 2*child+1 {
			if child+1 < len(keys) {
				child += int(kernel.One(keys[child+1] < keys[child]))
			}
			if keys[child] >= x {
				break
			}
			keys[i] = keys[child]
		}
		keys[i] = x
	}
	return T(math.Float64frombits(uint64(ordered(b.keys[0])))), b.keys[0] != math.MinInt64
}
