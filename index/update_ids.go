package index

import (
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// idsPerPass bounds the memory of checkIDs, at 16 to 32 bytes each. Tests lower it.
var idsPerPass = 2 << 20

// checkIDs reports two documents with one id. Segments that are not fresh are
// known to share none among themselves. So it puts the hashes of the fresh ids in
// a set, and then only looks the others up. If there are too many for one set,
// each pass takes a share of the hashes.
func (ix *Index) checkIDs(fresh func(seg int) bool) error {
	n := 0
	for i, s := range ix.segs {
		if fresh(i) {
			n += s.Docs()
		}
	}
	passes := uint64((n + idsPerPass - 1) / idsPerPass)
	for pass := range passes {
		seen := make(hashSet, 2<<bits.Len(uint(n/int(passes)+64)))
		for _, add := range []bool{true, false} {
			for i, s := range ix.segs {
				if fresh(i) != add {
					continue
				}
				for _, id := range s.IDs(0) {
					hash := xxhash.Sum64(id)
					share, _ := bits.Mul64(hash, passes) // hash scaled to below passes
					if share != pass || !seen.has(hash, add) {
						continue
					}
					if err := ix.repeated(string(id)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// A hashSet holds hashes in a power of two of slots, which must never fill.
type hashSet []uint64

// has reports whether h is in the set. With add, it is afterwards.
func (s hashSet) has(h uint64, add bool) bool {
	h |= 1 << 63 // 0 marks an empty slot
	for i := h; ; i++ {
		slot := &s[i&uint64(len(s)-1)]
		switch *slot {
		case h:
			return true
		case 0:
			if add {
				*slot = h
			}
			return false
		}
	}
}

// repeated returns an error if two documents have the id, and not just its hash.
func (ix *Index) repeated(id string) error {
	var places []string
	for doc, other := range ix.IDs() {
		if string(other) != id {
			continue
		}
		seg, local := ix.Locate(doc)
		files, line := ix.segs[seg].Column("file"), ix.segs[seg].Place(local).Line
		place := fmt.Sprintf("document %d", doc+1)
		file := files.Value(files.Code(local))
		if file != "" && line > 0 {
			place = fmt.Sprintf("%s line %d", file, line)
		}
		places = append(places, place)
		if len(places) == 2 {
			return fmt.Errorf("two documents have the id %q: %s and %s; "+
				"make the ids distinct, or leave out `corpus.Options.ID`", id, places[0], places[1])
		}
	}
	return nil
}
