package reuse

import (
	"context"
	"math"
	"slices"
)

// editCost is what a changed, added or dropped word costs. An alignment scores
// a point for each word that it spans on either side, less this for each edit.
// That is +2 for a pair of equal words, -1 for a change and -2 for a gap.
const editCost = 3

// A wavefront aligns the starts of two lists of words, a and b, by the greedy
// method of Zhang, Schwartz, Wagner and Miller (2000). Diagonal k pairs a[i]
// with b[i-k]. For each number of edits in turn, the wavefront knows how far
// along each diagonal so many edits can get. Equal words cost one comparison
// each, where Smith and Waterman's table would fill a row of cells.
type wavefront struct {
	a, b  []uint32
	edits int
	low   int   // the diagonal of reach[0]
	reach []int // by diagonal, how many words of a are aligned, or dead
	spare []int
}

// dead marks a diagonal that has been given up.
const dead = math.MinInt32

// An extent is how far an alignment gets.
type extent struct{ a, b, edits int }

func (e extent) points() int { return e.a + e.b - editCost*e.edits }

// begin starts with no edits, and returns how far that gets.
func (w *wavefront) begin(a, b []uint32) extent {
	w.a, w.b, w.edits, w.low = a, b, 0, 0
	same := commonPrefix(a, b)
	w.reach = append(w.reach[:0], same)
	return extent{same, same, 0}
}

func commonPrefix(a, b []uint32) int {
	n := min(len(a), len(b))
	for i := range n {
		if a[i] != b[i] {
			return i
		}
	}
	return n
}

// at returns how far a diagonal has got.
func (w *wavefront) at(k int) int {
	if i := k - w.low; i >= 0 && i < len(w.reach) {
		return w.reach[i]
	}
	return dead
}

// afterEdit returns how far one more edit gets on diagonal k, and the diagonal
// that it comes from: by changing a word, or by skipping one of a or of b.
func (w *wavefront) afterEdit(k int) (i, from int) {
	limit := min(len(w.a), len(w.b)+k)
	i = dead
	if changed := w.at(k) + 1; changed <= limit {
		i, from = changed, k
	}
	if skipA := w.at(k-1) + 1; skipA > i && skipA <= limit {
		i, from = skipA, k-1
	}
	if skipB := w.at(k + 1); skipB > i && skipB <= limit {
		i, from = skipB, k+1
	}
	return i, from
}

// advance allows one more edit. It gives up the diagonals that score under
// floor, and returns the best of the rest, if any are left.
func (w *wavefront) advance(floor int) (best extent, alive bool) {
	next, low := w.spare[:0], w.low-1
	for k := w.low - 1; k <= w.low+len(w.reach); k++ {
		i, _ := w.afterEdit(k)
		if i >= 0 {
			i += commonPrefix(w.a[i:], w.b[i-k:])
		}
		e := extent{i, i - k, w.edits + 1}
		switch {
		case i >= 0 && e.points() >= floor:
			next = append(next, i)
			if !alive || e.points() > best.points() {
				best, alive = e, true
			}
		case alive:
			next = append(next, dead)
		default:
			low++
		}
	}
	for alive && next[len(next)-1] == dead {
		next = next[:len(next)-1]
	}
	w.reach, w.spare, w.low = next, w.reach, low
	w.edits++
	return best, alive
}

// extend returns the best alignment of the starts of a and b. It stops looking
// once the score has fallen by more than drop, as BLAST does.
func (w *wavefront) extend(a, b []uint32, drop int) extent {
	best := w.begin(a, b)
	for {
		e, alive := w.advance(best.points() - drop)
		if !alive {
			return best
		}
		if e.points() > best.points() {
			best = e
		}
	}
}

// A match is a run of words that stands at a in one list and at b in another.
type match struct{ a, b, words int }

// matches returns, in order, the runs of words that the two sides of a passage
// have in common.
func matches(ctx context.Context, a, b []uint32) ([]match, error) {
	// A diagonal is kept while it could still be the way across a passage's
	// longest gap. Long passages are done in pieces, to bound the memory.
	const drop, maxEdits = editCost * maxGap, 2000
	var same []match
	var w wavefront
	for doneA, doneB := 0, 0; doneA < len(a) && doneB < len(b); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best := w.begin(a[doneA:], b[doneB:])
		var history []wavefront
		for best.a+best.b < len(w.a)+len(w.b) && w.edits < maxEdits {
			before := w
			before.reach = slices.Clone(w.reach)
			history = append(history, before)
			best, _ = w.advance(best.points() - drop)
		}
		for _, m := range traceBack(history, best) {
			same = append(same, match{doneA + m.a, doneB + m.b, m.words})
		}
		doneA += best.a
		doneB += best.b
	}
	return same, nil
}

// traceBack returns the matches on the way to end, given each earlier wavefront.
func traceBack(history []wavefront, end extent) []match {
	var same []match
	i, k := end.a, end.a-end.b
	for _, w := range slices.Backward(history) {
		start, from := w.afterEdit(k)
		if i > start {
			same = append(same, match{start, start - k, i - start})
		}
		i, k = w.at(from), from
	}
	if i > 0 {
		same = append(same, match{0, 0, i})
	}
	slices.Reverse(same)
	return same
}
