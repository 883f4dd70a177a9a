package reuse

import (
	"cmp"
	"context"
	"slices"
)

// group puts together the passages that have a side in common: two spans of one
// text that overlap by more than half of the longer. The longer counts, or one
// reprinted book would make a single group of all the quotations in it.
func group(ctx context.Context, passages []Passage) ([][]Passage, error) {
	sets, err := link(ctx, passages)
	if err != nil {
		return nil, err
	}
	type tally struct{ passages, words, next int }
	var tallies []tally
	groupOf := make([]int32, len(passages))
	for i, p := range passages {
		root := sets.find(int32(i))
		if int(root) == i {
			groupOf[i] = int32(len(tallies))
			tallies = append(tallies, tally{})
		}
		groupOf[i] = groupOf[root]
		t := &tallies[groupOf[i]]
		t.passages++
		t.words += p.Common()
	}
	order := make([]int, len(tallies))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(tallies[b].words-tallies[a].words, a-b) })

	sorted := make([]Passage, len(passages))
	groups := make([][]Passage, len(order))
	start := 0
	for rank, g := range order {
		end := start + tallies[g].passages
		groups[rank], tallies[g].next = sorted[start:end:end], start
		start = end
	}
	for i, p := range passages {
		t := &tallies[groupOf[i]]
		sorted[t.next] = p
		t.next++
	}
	return groups, ctx.Err()
}

// link returns the sets of passages that have a side in common.
func link(ctx context.Context, passages []Passage) (disjointSets, error) {
	// Side 2i is the copy of passage i, and side 2i+1 is its source.
	span := func(side int32) Span {
		if side%2 == 0 {
			return passages[side/2].Copy
		}
		return passages[side/2].Source
	}
	var byText [][]int32
	for side := range int32(2 * len(passages)) {
		text := int(span(side).Text)
		byText = append(byText, make([][]int32, max(0, text+1-len(byText)))...)
		byText[text] = append(byText[text], side)
	}
	sets := newDisjointSets(len(passages))
	for _, sides := range byText {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slices.SortFunc(sides, func(a, b int32) int { return cmp.Or(compareSpans(span(a), span(b)), int(a-b)) })
		// A side that is like an earlier one is left out of open, which so stays short.
		var open []int32
		for _, side := range sides {
			s := span(side)
			open = slices.DeleteFunc(open, func(other int32) bool { return span(other).End <= s.Start })
			linked := false
			for _, other := range open {
				if t := span(other); 2*s.overlap(t) > max(s.Len(), t.Len()) {
					sets.union(side/2, other/2)
					linked = true
				}
			}
			if !linked {
				open = append(open, side)
			}
		}
	}
	return sets, nil
}

// disjointSets has each item's parent. The root of a set is its least item.
type disjointSets []int32

func newDisjointSets(n int) disjointSets {
	sets := make(disjointSets, n)
	for i := range sets {
		sets[i] = int32(i)
	}
	return sets
}

func (d disjointSets) find(i int32) int32 {
	for d[i] != i {
		d[i] = d[d[i]]
		i = d[i]
	}
	return i
}

func (d disjointSets) union(i, j int32) {
	i, j = d.find(i), d.find(j)
	d[max(i, j)] = min(i, j)
}
