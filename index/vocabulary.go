package index

import (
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
	out := make([]merged, end-first)
	keys, dfs := make([]segment.Strings, len(segs)), make([][]uint32, len(segs))
	heap := make([]cursor, len(segs)) // every segment starts with the same key
	for i, s := range segs {
		keys[i], dfs[i], heap[i] = s.Keys(), s.DFs(), cursor{key: segment.Hidden, seg: i}
		if i >= first && i < end {
			out[i-first] = merged{make([]uint32, s.Entries()), make([]uint32, s.Entries())}
		}
	}
	var same []cursor
	for id := uint32(0); len(heap) > 0; id++ {
		var df uint32
		same = same[:0]
		for least := heap[0]; len(heap) > 0 && !least.before(&heap[0]); siftDown(heap) {
			top := &heap[0]
			if df += dfs[top.seg][top.entry]; top.seg >= first && top.seg < end {
				same = append(same, *top)
			}
			if top.entry++; top.entry < keys[top.seg].Len() {
				top.key = keys[top.seg].At(top.entry)
				top.prefix = segment.Prefix(top.key)
			} else {
				*top, heap = heap[len(heap)-1], heap[:len(heap)-1]
			}
		}
		for _, c := range same {
			out[c.seg-first].ids[c.entry], out[c.seg-first].df[c.entry] = id, df
		}
	}
	return out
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
