package topk

import "math"

// A Histogram is a quicker and rougher Threshold, for a large k and scores above 0. It
// counts the scores in narrow bands, and so takes the same time for each, whatever k is.
type Histogram struct {
	k      int
	counts []int32 // by band; only those from lowest to highest may not be 0
	// At least k scores are in band floor or above, once there have been k.
	floor, above    int
	lowest, highest int
}

// A score's band is the top bits of its float32: the exponent, and 8 bits more.
const bandShift = 15

// Reset forgets all scores, and sets k.
func (h *Histogram) Reset(k int) {
	if h.counts == nil {
		h.counts = make([]int32, 1<<(31-bandShift))
	} else if h.lowest <= h.highest {
		clear(h.counts[h.lowest : h.highest+1])
	}
	h.k, h.floor, h.above = k, 0, 0
	h.lowest, h.highest = len(h.counts), 0
}

// Offer returns a score that k of those so far reach, and whether there have been k.
func (h *Histogram) Offer(score float32) (reached float32, full bool) {
	band := int(math.Float32bits(max(score, 0)) &^ (1 << 31) >> bandShift)
	if band >= h.floor {
		h.counts[band]++
		h.above++
		h.lowest, h.highest = min(h.lowest, band), max(h.highest, band)
	}
	if h.above < h.k {
		return 0, false
	}
	h.floor = max(h.floor, h.lowest)
	for h.above-int(h.counts[h.floor]) >= h.k {
		h.above -= int(h.counts[h.floor])
		h.floor++
	}
	return math.Float32frombits(uint32(h.floor) << bandShift), true
}
