// Package topk finds the best few of many things without sorting them all.
package topk

import (
	"cmp"
	"slices"
	"strings"
)

// Select returns the first k of items in the order of compare, or all of them if
// k is 0. It reorders items, and takes time in proportion to their number.
func Select[T any](items []T, k int, compare func(a, b T) int) []T {
	if k > 0 && k < len(items) {
		heap := items[:k]
		Heapify(heap, compare)
		for i := k; i < len(items); i++ {
			if compare(items[i], heap[0]) < 0 {
				heap[0], items[i] = items[i], heap[0]
				SiftDown(heap, 0, compare)
			}
		}
		items = heap
	}
	slices.SortFunc(items, compare)
	return items
}

// Heapify makes items a binary heap, with the last in the order of compare on top.
func Heapify[T any](items []T, compare func(a, b T) int) {
	for i := len(items)/2 - 1; i >= 0; i-- {
		SiftDown(items, i, compare)
	}
}

// SiftDown mends a heap after its item i has moved earlier in the order.
func SiftDown[T any](heap []T, i int, compare func(a, b T) int) {
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && compare(heap[child+1], heap[child]) > 0 {
			child++
		}
		if compare(heap[child], heap[i]) <= 0 {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
		i = child
	}
}

// ByScore is the order of every list of terms: the highest score first, and ties
// in the byte order of their labels.
func ByScore(scoreA, scoreB float64, labelA, labelB string) int {
	if scoreA != scoreB {
		return cmp.Compare(scoreB, scoreA)
	}
	return strings.Compare(labelA, labelB)
}
