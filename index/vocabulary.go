package index

import (
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

// A Vocabulary numbers the entries of all segments together, in byte order.
// Use it inside Guard.
//
// It is plumbing, not for users.
type Vocabulary struct {
	// DF has the number of documents that hold each.
	DF []uint32
	// FirstTerm is the first that is not hidden.
	FirstTerm uint32

	segs  []*segment.Segment
	ids   [][]uint32
	homes []home // of each
}

// A home is a segment that has a key, and its entry there.
type home struct{ seg, entry uint32 }

// Vocabulary returns the index's vocabulary. Use it inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) Vocabulary() *Vocabulary { return ix.vocabulary() }

func (ix *Index) newVocabulary() *Vocabulary {
	v := &Vocabulary{segs: ix.segs, ids: ix.ids(), FirstTerm: 1}
	size, entries := uint32(1), 1
	for i, s := range ix.segs {
		entries += s.Entries()
		size = max(size, v.ids[i][s.Entries()-1]+1)
		v.FirstTerm = max(v.FirstTerm, v.ids[i][s.FirstTerm-1]+1)
	}
	if int(size) > entries {
		store.Damaged("it numbers more terms than it has")
	}
	v.DF, v.homes = make([]uint32, size), make([]home, size)
	var df []uint32
	for i, s := range ix.segs {
		df = s.DFs(df)
		docs := s.Docs()
		for entry, id := range v.IDs(i) {
			if int(df[entry]) > docs { // callers make tables of that size
				store.Damaged("a term is in more documents than there are")
			}
			v.DF[id] += df[entry]
			v.homes[id] = home{uint32(i), uint32(entry)}
		}
	}
	return v
}

// IDs returns the number of each of a segment's entries.
func (v *Vocabulary) IDs(seg int) []uint32 { return v.ids[seg] }

// Key returns the key that a number stands for.
func (v *Vocabulary) Key(id uint32) string {
	h := v.homes[id]
	return v.segs[h.seg].Key(h.entry)
}

// Find returns the number of a key, or 0.
func (v *Vocabulary) Find(key string) uint32 {
	for i, s := range v.segs {
		entry := s.Find(key)
		if entry != 0 {
			return v.ids[i][entry]
		}
	}
	return 0
}

// ids returns the number of each entry of each segment.
func (ix *Index) ids() [][]uint32 {
	if ix.stored {
		return parallel.Map(len(ix.segs), func(i int) []uint32 { return ix.stats()[i].ids(ix.segs[i].Entries()) })
	}
	ids := make([][]uint32, len(ix.segs))
	for i, m := range merge(ix.segs, 0, len(ix.segs)) {
		ids[i] = m.ids
	}
	return ids
}
