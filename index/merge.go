package index

import (
	"sort"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// merged gives each of a segment's entries its number and df in the corpus.
type merged struct{ ids, df []uint32 }

// A cursor goes through one segment's entries, up to end.
type cursor struct {
	*segment.Cursor
	seg, end int
}

func (c *cursor) before(d *cursor) bool { return c.Key.Before(&d.Key) }

// merge merges the sorted keys of all segments, to number them and add up their
// dfs. To bound its memory, it keeps results only for the segments from first up to end.
func merge(segs []*segment.Segment, first, end int) []merged {
	if len(segs) == 0 {
		return nil
	}
	m := merger{segs: segs, out: make([]merged, len(segs))}
	// Each core takes a range of keys. cuts has where those start in each segment.
	ranges := parallel.Workers()
	cuts := parallel.Map(len(segs), func(i int) []int {
		s := segs[i]
		if i >= first && i < end {
			m.out[i] = merged{make([]uint32, s.Entries()), make([]uint32, s.Entries())}
		}
		cuts := make([]int, ranges, ranges+1)
		for r := 1; r < ranges; r++ {
			pivot := segs[0].Key(uint32(segs[0].Entries() * r / ranges))
			cuts[r] = sort.Search(s.Entries(), func(entry int) bool { return s.Key(uint32(entry)) >= pivot })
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

// A merger has the segments, and any output for each.
type merger struct {
	segs []*segment.Segment
	out  []merged
}

// run numbers the keys of one range from 0, and returns how many there are.
func (m *merger) run(cuts [][]int, r int) (id uint32) {
	var heap []cursor
	for seg, s := range m.segs {
		if cuts[seg][r] < cuts[seg][r+1] {
			heap = append(heap, cursor{s.Cursor(cuts[seg][r]), seg, cuts[seg][r+1]})
		}
	}
	sort.Slice(heap, func(i, j int) bool { return heap[i].before(&heap[j]) })
	var same []home
	for ; len(heap) > 0; id++ {
		var df uint32
		same = same[:0]
		least := heap[0].Key
		for len(heap) > 0 && !least.Before(&heap[0].Key) { // each segment that has that key
			top := &heap[0]
			df += uint32(m.segs[top.seg].DF(uint32(top.Entry)))
			if m.out[top.seg].ids != nil {
				same = append(same, home{uint32(top.seg), uint32(top.Entry)})
			}
			top.Next()
			if top.Entry == top.end {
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
