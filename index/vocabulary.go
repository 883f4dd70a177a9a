package index

import (
	"slices"
	"sort"
	"strings"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

// A Vocabulary numbers the entries of all segments together, in byte order.
// Use it inside Guard.
type Vocabulary struct {
	// DF has the number of documents that hold each.
	DF []uint32
	// FirstTerm is the first that is not hidden.
	FirstTerm uint32

	segs   []*segment.Segment
	ids    []store.Array[uint32]
	places []struct{ seg, entry uint32 } // a segment that has each
}

// Vocabulary returns the index's vocabulary. Use it inside Guard.
func (ix *Index) Vocabulary() *Vocabulary { return ix.vocabulary() }

func (ix *Index) newVocabulary() *Vocabulary {
	v := &Vocabulary{segs: ix.segs, ids: ix.ids(), FirstTerm: 1}
	size, entries := uint32(1), 1
	for i, s := range ix.segs {
		size, entries = max(size, v.ids[i].At(s.Entries()-1)+1), entries+s.Entries()
		v.FirstTerm = max(v.FirstTerm, v.ids[i].At(int(s.FirstTerm)-1)+1)
	}
	if int(size) > entries {
		store.Damaged("it numbers more terms than it has")
	}
	v.DF, v.places = make([]uint32, size), make([]struct{ seg, entry uint32 }, size)
	for i, s := range ix.segs {
		df, docs := s.DFs(), s.Docs()
		for entry, id := range v.IDs(i) {
			if int(df[entry]) > docs { // tables are made that long
				store.Damaged("a term is in more documents than there are")
			}
			v.DF[id] += df[entry]
			v.places[id].seg, v.places[id].entry = uint32(i), uint32(entry)
		}
	}
	return v
}

// IDs returns the number of each of a segment's entries.
func (v *Vocabulary) IDs(seg int) []uint32 { return v.ids[seg].All() }

// Key returns the key that a number stands for.
func (v *Vocabulary) Key(id uint32) string {
	return v.segs[v.places[id].seg].Key(v.places[id].entry)
}

// Find returns the number of a key, or 0.
func (v *Vocabulary) Find(key string) uint32 {
	for i, s := range v.segs {
		if entry := s.Find(key); entry != 0 {
			return v.ids[i].At(int(entry))
		}
	}
	return 0
}

func (ix *Index) computeIDs() []store.Array[uint32] {
	ids := make([]store.Array[uint32], len(ix.segs))
	for i, m := range merge(ix.segs, 0, len(ix.segs)) {
		ids[i] = store.NewArray(m.ids)
	}
	return ids
}

// merged gives each of a segment's entries its number and df in the corpus.
type merged struct{ ids, df []uint32 }

// A cursor is a place in one segment's keys.
type cursor struct {
	prefix     uint64
	key        string
	seg, entry int
}

func (c *cursor) before(d *cursor) bool {
	return c.prefix < d.prefix || c.prefix == d.prefix && c.key < d.key
}

// merge goes through all segments' keys in order, and returns what it finds for
// the segments from first up to end. Nothing else takes memory.
func merge(segs []*segment.Segment, first, end int) []merged {
	if len(segs) == 0 {
		return nil
	}
	m := merger{make([]segment.Strings, len(segs)), make([][]uint32, len(segs)), make([]merged, len(segs))}
	// Each core takes a range of keys. cuts has where those start in each segment.
	ranges := parallel.Workers()
	pivots := segs[0].Keys()
	cuts := parallel.Map(len(segs), func(i int) []int {
		s := segs[i]
		if m.keys[i], m.dfs[i] = s.Keys(), s.DFs(); i >= first && i < end {
			m.out[i] = merged{make([]uint32, s.Entries()), make([]uint32, s.Entries())}
		}
		cuts := make([]int, ranges, ranges+1)
		for r := 1; r < ranges; r++ {
			pivot := pivots.At(pivots.Len() * r / ranges)
			cuts[r] = sort.Search(s.Entries(), func(entry int) bool { return m.keys[i].At(entry) >= pivot })
		}
		return append(cuts, s.Entries())
	})
	var before uint32
	for r, count := range parallel.Map(ranges, func(r int) uint32 { return m.run(cuts, r) }) {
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
		for least := heap[0]; len(heap) > 0 && !least.before(&heap[0]); siftDown(heap) {
			top := &heap[0]
			if df += m.dfs[top.seg][top.entry]; m.out[top.seg].ids != nil {
				same = append(same, *top)
			}
			if top.entry+1 < cuts[top.seg][r+1] {
				*top = at(top.seg, top.entry+1)
			} else {
				*top, heap = heap[len(heap)-1], heap[:len(heap)-1]
			}
		}
		for _, c := range same {
			m.out[c.seg].ids[c.entry], m.out[c.seg].df[c.entry] = id, df
		}
	}
	return id
}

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
