package topk

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// Scored is a document or a group, with its score.
type Scored struct {
	// Doc is the document's number in the index, or the group's among the groups.
	Doc   int
	Score float64
}

// CompareScored is the order of every list of documents: the highest score
// first, and ties in the order of the documents.
func CompareScored(a, b Scored) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return a.Doc - b.Doc
}

// Lists of up to short documents, and of long or more, are each sorted in a way of their own.
const short, long = 24, 128

// SelectScored is Select for documents, in a new slice. It sorts a long list by the
// digits of its scores, which for a thousand takes a fifth of the time that comparing does.
func SelectScored(items []Scored, k int) []Scored {
	if k == 0 || k > len(items) {
		k = len(items)
	}
	if len(items) <= short {
		return sortShort(items)[:k:k]
	}
	if k < long || len(items) > 4*k {
		return slices.Clone(Select(items, k, CompareScored))
	}
	// Each key is a rounded score, turned so that the highest comes first, and then an index.
	room := make([]uint64, 2*len(items))
	keys := room[:len(items)]
	for i, item := range items {
		bits := math.Float32bits(float32(item.Score) + 0) // the sum makes −0 into 0
		if item.Score >= 0 || bits == 0 {
			bits ^= math.MaxInt32
		}
		keys[i] = uint64(bits)<<32 | uint64(i)
	}
	radixSort(keys, room[len(keys):])
	sorted := make([]Scored, len(keys))
	for i, key := range keys {
		sorted[i] = items[uint32(key)]
	}
	// Only scores that round alike are left to compare.
	for start := 0; start < k; {
		end := start + 1
		for end < len(keys) && keys[end]>>32 == keys[start]>>32 {
			end++
		}
		if end > start+1 {
			slices.SortFunc(sorted[start:end], CompareScored)
		}
		start = end
	}
	return sorted[:k:k]
}

// sortShort sorts into a new slice, by counting the items that come before each. That makes
// many comparisons, but none is a branch for the processor to guess.
func sortShort(items []Scored) []Scored {
	var keys [short]int64
	for i, item := range items {
		keys[i] = keyOf(item.Score + 0) // the sum makes −0 into 0
	}
	sorted := make([]Scored, len(items))
	for i, item := range items {
		var before uint32
		for j, other := range items {
			// An earlier document also comes first if its score is the same.
			before += kernel.One(keys[j]+int64(kernel.One(other.Doc < item.Doc)) > keys[i])
		}
		sorted[before] = item
	}
	return sorted
}

// radixSort sorts keys by their upper halves, a byte at a time from the lowest.
func radixSort(keys, spare []uint64) {
	from, to := keys, spare
	for shift := 32; shift < 64; shift += 8 {
		var next [256]int32
		for _, key := range from {
			next[byte(key>>shift)]++
		}
		var start int32
		for digit, count := range next {
			next[digit] = start
			start += count
		}
		for _, key := range from {
			digit := byte(key >> shift)
			to[next[digit]] = key
			next[digit]++
		}
		from, to = to, from
	}
}
