package segment

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/index/kernel"
)

func hashKey(key string) uint32 { return uint32(xxhash.Sum64String(key) & math.MaxUint32) }

// home returns the slot in which a hash is first looked for.
func home(hash uint32, slots int) int { return int(uint64(hash) * uint64(slots) >> 32) }

// Find returns the entry with the given key, or 0.
func (x *Lexicon) Find(key string) uint32 {
	if entry := x.findBigram(bigramOf(key)); entry != 0 {
		return entry
	}
	n := x.slots.Len()
	i := home(hashKey(key), n)
	for range n {
		entry := x.slots.At(i)
		if entry == 0 || x.Key(entry) == key {
			return entry
		}
		i++
		if i == n {
			i = 0
		}
	}
	return 0
}

// hashSlots returns a hash table of the entries of some keys. Those in most documents
// go in first, so that they lie where they are first looked for.
func hashSlots(keys *Strings, entries, df []uint32) []uint32 {
	slots := make([]uint32, keys.Len()*3/2+1)
	homes := make([]uint32, keys.Len()) // found first, so that slots can be fetched ahead
	for index := range homes {
		homes[index] = uint32(home(hashKey(keys.At(index)), len(slots)))
	}
	for _, tier := range []struct{ low, high uint32 }{{64, math.MaxUint32}, {4, 63}, {0, 3}} {
		for index := 1; index < keys.Len(); index++ {
			entry := entries[index]
			if df[entry] < tier.low || df[entry] > tier.high {
				continue
			}
			kernel.Prefetch(slots[homes[min(index+ahead, len(homes)-1)]:][:1])
			i := int(homes[index])
			for slots[i] != 0 {
				i = (i + 1) % len(slots)
			}
			slots[i] = entry
		}
	}
	return slots
}

// Prefetch starts to fetch what Find and Postings will read for some keys in some
// segments. A look-up reads a slot, then a key, then a list, and waits for memory
// each time. Reading all the slots first, and then all the keys and lists, lets
// those waits overlap. guesses is scratch, with room for each key in each segment.
func Prefetch(segs []*Segment, keys []string, guesses []uint32) {
	if len(segs) > 0 && segs[0].startsCold() {
		expectKeys(segs, keys)
	}
	for i, key := range keys {
		hash := hashKey(key)
		for j, s := range segs {
			slots := s.slots.Unchecked()
			guesses[j*len(keys)+i] = slots[home(hash, len(slots))]
		}
	}
	for j, s := range segs {
		if !s.inverted.Load() {
			continue
		}
		lists := s.lists()
		for _, entry := range guesses[j*len(keys):][:len(keys)] {
			s.keys.prefetch(entry)
			lists.prefetch(entry)
		}
	}
}

// PrefetchEntries starts to fetch what FormsOf and Postings will read for some entries.
func (s *Segment) PrefetchEntries(entries []uint32) {
	if !s.inverted.Load() {
		return
	}
	lists, ranges := s.lists(), s.ranges.Unchecked()
	for _, entry := range entries {
		lists.prefetch(entry)
		if int(entry) < len(ranges) {
			kernel.Prefetch(ranges[entry:][:1])
		}
	}
}

// prefetch starts to fetch string i. Nothing is checked, so i may be any number.
func (s *Strings) prefetch(i uint32) {
	starts, data := s.starts.Unchecked(), s.bytes.Unchecked()
	if int(i) < len(starts) && int(starts[i]) < len(data) {
		kernel.Prefetch(data[starts[i]:][:1])
	}
}
