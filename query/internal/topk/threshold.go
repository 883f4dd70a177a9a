package topk

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// A Threshold follows the k-th highest of the scores that it is offered. Anything
// that scores less cannot be in the top k.
//
// Searches spend much of their time here, so the scores are kept as integers in
// the same order, which a processor can compare and swap without a branch.
type Threshold[T float32 | float64] struct {
	k    int
	keys []int64 // the lowest first: sorted if k is small, and otherwise a heap
}

// SmallK is the highest k for which a sorted list is quicker than a heap.
const SmallK = 16

// unfilled stands in the list until k scores have been offered.
const unfilled = math.MinInt64

// Reset forgets all scores, and sets k.
func (t *Threshold[T]) Reset(k int) {
	t.k = k
	t.keys = t.keys[:0]
	for k <= SmallK && len(t.keys) < k {
		t.keys = append(t.keys, unfilled)
	}
}

// Offer returns the k-th highest score so far, and whether there have been k.
func (t *Threshold[T]) Offer(score T) (kth T, full bool) {
	key := keyOf(float64(score))
	keys := t.keys
	switch {
	case t.k <= SmallK:
		// The keys below the new one move down a place, and the lowest falls off.
		lower := keys[0]
		for i, higher := range keys[1:] {
			keys[i] = max(lower, min(higher, key))
			lower = higher
		}
		keys[len(keys)-1] = max(lower, key)
	case len(keys) < t.k:
		t.keys = append(keys, key)
		if len(t.keys) < t.k {
			return 0, false
		}
		slices.Sort(t.keys) // a sorted list is a heap
	case key > keys[0]:
		replaceLowest(keys, key)
	}
	lowest := t.keys[0]
	return T(math.Float64frombits(uint64(flip(lowest)))), lowest != unfilled
}

// keyOf returns an integer that sorts as the score does.
func keyOf(score float64) int64 { return flip(int64(math.Float64bits(score))) }

// flip turns the bits of a float into an integer with the same order, or back.
func flip(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

func replaceLowest(heap []int64, key int64) {
	i := 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) {
			child += int(kernel.One(heap[child+1] < heap[child]))
		}
		if heap[child] >= key {
			break
		}
		heap[i] = heap[child]
		i = child
	}
	heap[i] = key
}
