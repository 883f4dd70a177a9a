package segment

import (
	"cmp"
	"encoding/binary"
	"strings"
)

// Prefix returns the first 8 bytes of a key as a number. Where two keys'
// prefixes differ, they are in the order of the keys.
func Prefix(key string) uint64 {
	var b [8]byte
	copy(b[:], key)
	return binary.BigEndian.Uint64(b[:])
}

// A SortKey stands for an entry's key where keys are only compared. It is quicker,
// and needs no string to be made for a bigram.
type SortKey struct {
	prefix uint64
	rest   string
	size   int
}

// Before reports whether k comes before other in byte order.
func (k *SortKey) Before(other *SortKey) bool {
	if k.prefix != other.prefix {
		return k.prefix < other.prefix
	}
	return cmp.Or(strings.Compare(k.rest, other.rest), k.size-other.size) < 0
}

// A Cursor goes through a lexicon's entries in order.
type Cursor struct {
	// Entry is where it is, and Key that entry's key, if there is such an entry.
	Entry int
	Key   SortKey

	lexicon *Lexicon
	keys    table
	runs    []bigramRun
	run     int // see bigramList.runAt
}

// Cursor returns a cursor at an entry.
func (x *Lexicon) Cursor(entry int) *Cursor {
	c := &Cursor{Entry: entry - 1, lexicon: x, keys: x.keys.table(true), runs: x.bigrams.runs.All()}
	c.run = x.bigrams.runAt(uint32(entry))
	c.Next()
	return c
}

// Next moves to the next entry.
func (c *Cursor) Next() {
	c.Entry++
	if c.Entry >= c.lexicon.Entries() {
		return
	}
	if c.run+1 < len(c.runs) && int(c.runs[c.run+1].entry) == c.Entry {
		c.run++
	}
	b, index := c.lexicon.bigrams.locate(uint32(c.Entry), c.run)
	if b != 0 {
		c.Key = SortKey{prefix: b.prefix(), size: bigramLen}
		return
	}
	key := view(c.keys.at(uint32(index)))
	c.Key = SortKey{Prefix(key), key[min(len(key), 8):], len(key)}
}
