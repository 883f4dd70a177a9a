package shingles

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sort"

	"github.com/salient-search/salient/index/parallel"
)

// This file groups sets by their Jaccard overlap, which is the size of their
// intersection over that of their union. It misses no pair, yet compares few.
//
// With the items of every set in one order, rarest first, two sets that overlap
// enough must share one of their first few items (prefix filtering: Bayardo, Ma and
// Srikant, 2007). Where thousands of sets are all alike, their pairs are never
// listed: each set looks only for its best partner, and for partners in groups
// other than its own.

// A Member is a set in a group.
type Member struct {
	Set   int
	Score float64 // its highest overlap with another
	// Rough says that it has so many partners that only MostTried were looked at, so its
	// highest overlap may be above Score.
	Rough bool
}

// MostTried is how many more sets are looked at, once a set has one partner, to find a
// better one. Trying them all would take n² steps for n near copies. Those that share
// its rarest items come first, and are the likeliest.
const MostTried = 1000

// Groups returns the sets that are connected by overlaps of threshold or more,
// which must be above 0. Groups are in the order of their first members, and
// members in the order of sets. No set may have an item twice.
func Groups(ctx context.Context, sets [][]uint64, threshold float64) ([][]Member, error) {
	j := &join{threshold: threshold}
	j.rank(ctx, sets)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	j.index()
	scores, rough := make([]float64, len(j.sets)), make([]bool, len(j.sets))
	seen := make([][]int32, parallel.Workers())
	parallel.For(len(seen), len(j.sets), func(worker, x int) {
		if seen[worker] == nil {
			seen[worker] = make([]int32, len(j.sets))
		}
		if ctx.Err() == nil {
			scores[x], rough[x] = j.best(int32(x), seen[worker])
		}
	})
	parents := j.connect(ctx, scores)
	at := slices.Repeat([]int32{-1}, len(sets))
	for x, s := range j.sets {
		at[s.given] = int32(x)
	}
	var groups [][]Member
	numbers := make([]int, len(j.sets)) // by root, from 1
	for given, x := range at {
		if x < 0 || scores[x] == 0 {
			continue
		}
		root := parents.root(x)
		if numbers[root] == 0 {
			groups = append(groups, nil)
			numbers[root] = len(groups)
		}
		groups[numbers[root]-1] = append(groups[numbers[root]-1], Member{given, scores[x], rough[x]})
	}
	return groups, ctx.Err()
}

// reaches reports whether so many items in common, of so many in all, are an
// overlap of threshold or more.
func reaches(common, all int, threshold float64) bool { return ratio(common, all) >= threshold }

// ratio makes every score and every bound, so that they round alike.
func ratio(common, all int) float64 { return float64(common) / float64(all) }

type join struct {
	threshold float64
	sets      []set // smallest first
	ranks     int
	// lists has, from starts[rank] on, the sets with that item in their prefix.
	lists  []int32
	starts []int
}

type set struct {
	// sketch has a bit flipped for each of shared. Two sets differ in at least
	// as many items as their sketches do in bits.
	sketch      [4]uint64
	size, given int
	shared      []uint32 // the ranks of its items that other sets have too, ascending
}

// prefix returns the items of which one must be the first in common with any partner.
func (j *join) prefix(s *set) []uint32 {
	tooLate := func(i int) bool { return !reaches(len(s.shared)-i, s.size, j.threshold) }
	return s.shared[:sort.Search(len(s.shared), tooLate)]
}

// rank numbers the items that several sets have, rarest first, and keeps the
// sets that have enough of those.
func (j *join) rank(ctx context.Context, sets [][]uint64) {
	var counts []uint32
	numbers, numbered := map[uint64]uint32{}, make([][]uint32, len(sets))
	for i := 0; i < len(sets) && ctx.Err() == nil; i++ {
		numbered[i] = make([]uint32, len(sets[i]))
		for at, item := range sets[i] {
			n, ok := numbers[item]
			if !ok {
				n = uint32(len(counts))
				counts = append(counts, 0)
				numbers[item] = n
			}
			numbered[i][at] = n
			counts[n]++
		}
	}
	next := make([]uint32, len(sets)+2) // by count, the next rank
	for _, count := range counts {
		if count > 1 {
			next[count+1]++
		}
	}
	for count := range len(sets) + 1 {
		next[count+1] += next[count]
	}
	ranks := make([]uint32, len(counts))
	for n, count := range counts {
		if count > 1 {
			ranks[n] = next[count]
			next[count]++
			j.ranks++
		}
	}
	j.sets = parallel.Map(len(sets), func(i int) set {
		s := set{size: len(numbered[i]), given: i, shared: numbered[i][:0]}
		for _, n := range numbered[i] {
			if counts[n] > 1 {
				bit := ranks[n] * 0x9e3779b1 >> 24
				s.sketch[bit/64] ^= 1 << (bit % 64)
				s.shared = append(s.shared, ranks[n])
			}
		}
		slices.Sort(s.shared)
		return s
	})
	j.sets = slices.DeleteFunc(j.sets, func(s set) bool { return len(j.prefix(&s)) == 0 })
	slices.SortFunc(j.sets, func(a, b set) int { return cmp.Or(a.size-b.size, a.given-b.given) })
}

// index lists the sets under each item of their prefixes.
func (j *join) index() {
	j.starts = make([]int, j.ranks+1)
	for x := range j.sets {
		for _, rank := range j.prefix(&j.sets[x]) {
			j.starts[rank+1]++
		}
	}
	for rank := range j.ranks {
		j.starts[rank+1] += j.starts[rank]
	}
	j.lists = make([]int32, j.starts[j.ranks])
	next := slices.Clone(j.starts)
	for x := range j.sets {
		for _, rank := range j.prefix(&j.sets[x]) {
			j.lists[next[rank]] = int32(x)
			next[rank]++
		}
	}
}

// partners returns the range in lists of the sets that could overlap s by least or
// more, if its i-th shared item is the first that they have in common.
func (j *join) partners(s *set, i int, least float64) (start, end int) {
	base := j.starts[s.shared[i]]
	list := j.lists[base:j.starts[s.shared[i]+1]]
	tooSmall := sort.Search(len(list), func(n int) bool { return reaches(j.sets[list[n]].size, s.size, least) })
	list = list[tooSmall:]
	fitting := sort.Search(len(list), func(n int) bool { return s.ceiling(i, &j.sets[list[n]]) < least })
	return base + tooSmall, base + tooSmall + fitting
}

// ceiling bounds the overlap of s with other, or with any larger set, if its
// i-th shared item is the first that they have in common.
func (s *set) ceiling(i int, other *set) float64 {
	common := len(s.shared) - i
	return ratio(common, s.size+max(other.size-common, 0))
}

// estimate returns at least the overlap of two sets, from their sketches.
func estimate(a, b *set) float64 {
	differ := bits.OnesCount64(a.sketch[0]^b.sketch[0]) + bits.OnesCount64(a.sketch[1]^b.sketch[1]) +
		bits.OnesCount64(a.sketch[2]^b.sketch[2]) + bits.OnesCount64(a.sketch[3]^b.sketch[3])
	common := min((len(a.shared)+len(b.shared)-differ)/2, len(a.shared), len(b.shared))
	return ratio(common, a.size+b.size-common)
}

// overlap returns the overlap of two sets, or something lower if it is below least.
func overlap(a, b *set, least float64) float64 {
	x, y, common := a.shared, b.shared, 0
	need := int(least / (1 + least) * float64(a.size+b.size) * (1 - 1e-9))
	for len(x) > 0 && len(y) > 0 && common+min(len(x), len(y)) >= need {
		switch {
		case x[0] == y[0]:
			x, y, common = x[1:], y[1:], common+1
		case x[0] < y[0]:
			x = x[1:]
		default:
			y = y[1:]
		}
	}
	return ratio(common, a.size+b.size-common)
}

// best returns a set's highest overlap with another, or 0 if that is below the
// threshold. seen has, for each set, one more than the last that was compared with it.
func (j *join) best(x int32, seen []int32) (best float64, rough bool) {
	s, tried := &j.sets[x], 0
	seen[x] = x + 1
	for i := range j.prefix(s) {
		least := max(best, j.threshold)
		if !reaches(len(s.shared)-i, s.size, least) {
			break
		}
		start, end := j.partners(s, i, least)
		for _, y := range j.lists[start:end] {
			if seen[y] == x+1 {
				continue
			}
			other := &j.sets[y]
			seen[y] = x + 1
			if s.ceiling(i, other) <= best {
				break
			}
			if best > 0 {
				tried++
			}
			if tried > MostTried {
				return best, true
			}
			if most := estimate(s, other); most > best && most >= least {
				if score := overlap(s, other, least); score >= least {
					best, least = score, score
				}
			}
		}
	}
	return best, false
}

// connect joins each set that has a score to its partners that come before it.
func (j *join) connect(ctx context.Context, scores []float64) forest {
	parents, seen := make(forest, len(j.sets)), make([]int32, len(j.sets))
	// So many sets after each in lists are known to be in the same group as it.
	runs := make([]int32, len(j.lists))
	for x := range int32(len(j.sets)) {
		parents[x] = x
		if scores[x] == 0 || ctx.Err() != nil {
			continue
		}
		s := &j.sets[x]
		for i := range j.prefix(s) {
			at, end := j.partners(s, i, j.threshold)
			for ; at < end && j.lists[at] < x; at++ {
				y := j.lists[at]
				if scores[y] > 0 && seen[y] != x+1 && parents.root(y) != parents.root(x) {
					seen[y] = x + 1
					if j.overlaps(s, &j.sets[y]) {
						parents[parents.root(x)] = parents.root(y)
					}
				}
				if parents.root(y) == parents.root(x) {
					at = j.skipGroup(parents, runs, x, at, end)
				}
			}
		}
	}
	return parents
}

func (j *join) overlaps(a, b *set) bool {
	return estimate(a, b) >= j.threshold && overlap(a, b, j.threshold) >= j.threshold
}

// skipGroup returns the last of a run in lists, from first, whose sets are already in
// the group of x. It notes the run's length, so that the next set can leap it at once.
func (j *join) skipGroup(parents forest, runs []int32, x int32, first, end int) int {
	root := parents.root(x)
	last := first + int(runs[first])
	for last+1 < end && j.lists[last+1] < x && parents.root(j.lists[last+1]) == root {
		last += 1 + int(runs[last+1])
	}
	runs[first] = int32(last - first)
	return last
}

// A forest has the parent of each set. Sets with one root are one group.
type forest []int32

func (f forest) root(x int32) int32 {
	for f[x] != x {
		f[x] = f[f[x]]
		x = f[x]
	}
	return x
}
