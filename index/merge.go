package index

import (
	"slices"
	"sort"
	"strings"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// merged gives each of a segment's entries its number and df in the corpus.
type merged struct{ ids, df []uint32 }

// A cursor is a position in one segment's keys.
type cursor struct {
	prefix     uint64
	key        string
	seg, entry int
}

func (c *cursor) before(d *cursor) bool {
	return c.prefix < d.prefix || c.prefix == d.prefix && c.key < d.key
}

// merge merges the sorted keys of all segments, to number them and add up their
// dfs. To bound its memory, it keeps results only for the segments from first up to end.
func merge(segs []*segment.Segment, first, end int) []merged {
	if len(segs) == 0 {
		return nil
	}
	m := merger{
		keys: make([]segment.Strings, len(segs)),
		dfs:  make([][]uint32, len(segs)),
		out:  make([]merged, len(segs)),
	}
	// Each core takes a range of keys. cuts has where those start in each segment.
	ranges := parallel.Workers()
	pivots := segs[0].Keys()
	cuts := parallel.Map(len(segs), func(i int) []int {
		s := segs[i]
		m.keys[i], m.dfs[i] = s.Keys(), s.DFs()
		if i >= first && i < end {
			m.out[i] = merged{make([]uint32, s.Entries()), make([]uint32, s.Entries())}
		}
		cuts := make([]int, ranges, ranges+1)
		for r := 1; r < ranges; r++ {
			pivot := pivots.At(pivots.Len() * r / ranges)
			cuts[r] = sort.Search(s.Entries(), func(entry int) bool { return m.keys[i].At(entry) >= pivot })
		}
		return append(cuts, s.Entries())
	})
	counts := parallel.Map(ranges, func(r int) uint32 { return m.run(cuts, r) })
	// Each range was numbered from 0, so add the keys in the ranges before it.
	var before uint32
	for r, count := range counts {
		for i := first; i < end; i++ {
			for entry := cuts[i][r]; entry < cuts[i][r+1]; entry++ {
				m.out[i].ids[entry] += before
			}
		}
		before += count
	}
	return m.out[first:end]
}

// A merger has, for each segment, its keys and dfs, and any output for it.
type merger struct {
	keys []segment.Strings
	dfs  [][]uint32
	out  []merged
}

// run numbers the keys of one range from 0, and returns how many there are.
func (m *merger) run(cuts [][]int, r int) (id uint32) {
	at := func(seg, entry int) cursor {
		key := m.keys[seg].At(entry)
		return cursor{segment.Prefix(key), key, seg, entry}
	}
	var heap, same []cursor
	for seg := range cuts {
		if cuts[seg][r] < cuts[seg][r+1] {
			heap = append(heap, at(seg, cuts[seg][r]))
		}
	}
	slices.SortFunc(heap, func(a, b cursor) int { return strings.Compare(a.key, b.key) })
	for ; len(heap) > 0; id++ {
		var df uint32
		same = same[:0]
		least := heap[0]
		for len(heap) > 0 && !least.before(&heap[0]) { // each segment that has that key
			top := &heap[0]
			df += m.dfs[top.seg][top.entry]
			if m.out[top.seg].ids != nil {
				same = append(same, *top)
			}
			if top.entry+1 < cuts[top.seg][r+1] {
				*top = at(top.seg, top.entry+1)
			} else {
				*top = heap[len(heap)-1]
				heap = heap[:len(heap)-1]
			}
			siftDown(heap)
		}
		for _, c := range same {
			m.out[c.seg].ids[c.entry] = id
			m.out[c.seg].df[c.entry] = df
		}
	}
	return id
}

// siftDown restores a min-heap whose top has changed.
func siftDown(heap []cursor) {
	for i, child := 0, 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(&heap[child]) {
			child++
		}
		if !heap[child].before(&heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
