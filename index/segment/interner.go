package segment

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
)

// An interner numbers distinct strings in the order that it meets them. Every
// word of a corpus passes through one, so it is not a Go map: a short string
// lies in its slot, and finding it touches one cache line.
type interner struct {
	stringList
	slots []slot
	shift uint
	mix   uint64 // random, so that no text can be made to collide
	seed  maphash.Seed
}

// A key is a string of up to shortKey bytes and its length, or a longer
// string's hash. No key has a zero tail.
type key struct {
	head uint64
	tail uint32
}

type slot struct {
	head     uint64
	tail, id uint32
}

const (
	shortKey = 11
	longTail = 0xff << 24
)

// reset forgets every string, and keeps the slots for the next ones.
func (t *interner) reset() {
	t.stringList = stringList{}
	if t.slots == nil {
		t.mix, t.seed = rand.Uint64()|1, maphash.MakeSeed()
		t.resize(64)
	}
	clear(t.slots)
}

// grow makes room for n strings.
func (t *interner) grow(n int) {
	size := 1 << bits.Len(uint(2*n))
	if size > len(t.slots) {
		t.resize(size)
	}
	more := max(n-t.len(), 0)
	t.starts = slices.Grow(t.starts, more)
	t.bytes = slices.Grow(t.bytes, 8*more)
}

// room returns how many strings a table of that many slots takes. A half-empty one
// finds most in their first slot, but a huge one is filled further to save memory.
func room(slots int) int {
	if slots >= 1<<21 {
		return slots / 8 * 7
	}
	return slots / 2
}

func (t *interner) resize(n int) {
	old := t.slots
	t.slots = make([]slot, n)
	t.shift = uint(64 - bits.TrailingZeros(uint(n)))
	clear(t.slots) // a new page costs two page faults if it is read first, and one if it is written first
	for _, s := range old {
		if s.tail != 0 {
			i := t.home(key{s.head, s.tail})
			for t.slots[i].tail != 0 {
				i = (i + 1) & (n - 1)
			}
			t.slots[i] = s
		}
	}
}

func (t *interner) home(k key) int {
	high, low := bits.Mul64(k.head^t.mix, uint64(k.tail)^0x9e3779b97f4a7c15)
	return int((high ^ low) * t.mix >> (t.shift % 64))
}

// keyMasks[n] keeps the first n bytes of a key. Past shortKey it keeps none, which
// makes a key that no slot has.
var keyMasks = [16]key{
	{}, {1<<8 - 1, 0}, {1<<16 - 1, 0}, {1<<24 - 1, 0},
	{1<<32 - 1, 0}, {1<<40 - 1, 0}, {1<<48 - 1, 0}, {1<<56 - 1, 0},
	{1<<64 - 1, 0}, {1<<64 - 1, 1<<8 - 1}, {1<<64 - 1, 1<<16 - 1}, {1<<64 - 1, 1<<24 - 1},
}

func shortKeyOf(b *[shortKey + 1]byte, n uint32) key {
	mask := &keyMasks[n%16]
	return key{
		head: binary.LittleEndian.Uint64(b[:]) & mask.head,
		tail: binary.LittleEndian.Uint32(b[8:])&mask.tail | (n+1)<<24,
	}
}

func (t *interner) keyOf(s string) key {
	if len(s) > shortKey {
		return key{maphash.String(t.seed, s), longTail}
	}
	var b [shortKey + 1]byte
	return shortKeyOf(&b, uint32(copy(b[:], s)))
}

// locate returns the key of s, and the slot that holds it or would.
func (t *interner) locate(s string) (key, *slot) {
	k := t.keyOf(s)
	for i := t.home(k); ; i = (i + 1) & (len(t.slots) - 1) {
		at := &t.slots[i]
		if at.tail == 0 || at.head == k.head && at.tail == k.tail && (k.tail != longTail || t.at(at.id) == s) {
			return k, at
		}
	}
}

// prefetch starts to fetch the slots of some strings, so that the waits of finding them overlap.
func (t *interner) prefetch(all []string) {
	for _, s := range all {
		kernel.Prefetch(t.slots[t.home(t.keyOf(s)):][:1])
	}
}

// find returns the number of s, if it has one.
func (t *interner) find(s string) (uint32, bool) {
	_, at := t.locate(s)
	return at.id, at.tail != 0
}

// intern returns the number of s, and gives it the next if it has none.
func (t *interner) intern(s string) uint32 {
	k, at := t.locate(s)
	if at.tail != 0 {
		return at.id
	}
	id := uint32(t.len())
	t.add(s)
	*at = slot{k.head, k.tail, id}
	if t.len() > room(len(t.slots)) {
		t.resize(len(t.slots) * 2)
	}
	return id
}

// internAll sets ids to the numbers of the given spans of text. Nearly all are
// short and in their first slot. Those are found first, with no branch on what
// a slot holds, so that the processor can wait for many slots at once.
func (t *interner) internAll(ids []uint32, text string, spans []analysis.Span) {
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	for len(spans) > 0 {
		part := spans[:min(len(spans), 64)]
		missed := t.firstSlots(ids, data, part)
		if bits.OnesCount64(missed) > len(part)/4 { // as in Russian, where a letter is two bytes
			missed = t.firstLongSlots(ids, text, part, missed)
		}
		for ; missed != 0; missed &= missed - 1 {
			i := bits.TrailingZeros64(missed)
			ids[i] = t.intern(text[part[i].Start:part[i].End])
		}
		ids, spans = ids[len(part):], spans[len(part):]
	}
}

// firstLongSlots is firstSlots for the long spans among those that it missed. Each
// needs a slot, then a start, then the bytes there. Taking all the spans a step at a
// time lets those waits for memory overlap.
func (t *interner) firstLongSlots(ids []uint32, text string, spans []analysis.Span, missed uint64) uint64 {
	if t.len() == 0 {
		return missed
	}
	var long uint64
	for i, s := range spans {
		long |= uint64(kernel.One(s.End-s.Start > shortKey)) << (i % 64)
	}
	var homes [64]int
	for rest := long; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		homes[i] = t.home(key{maphash.String(t.seed, text[spans[i].Start:spans[i].End]), longTail})
		kernel.Prefetch(t.slots[homes[i]:][:1])
	}
	var held [64][]byte
	for rest := long; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		ids[i] = t.slots[homes[i]].id
		held[i] = t.bytes[t.starts[ids[i]]:t.starts[ids[i]+1]]
		kernel.Prefetch(held[i])
	}
	for rest := long; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		missed &^= uint64(kernel.One(string(held[i]) == text[spans[i].Start:spans[i].End])) << (i % 64)
	}
	return missed
}

// firstSlots looks for each span in its first slot alone, and returns a bit for
// each that is not there.
func (t *interner) firstSlots(ids []uint32, data []byte, spans []analysis.Span) (missed uint64) {
	ids, slots := ids[:len(spans)], t.slots
	for i, s := range spans {
		if int(s.Start)+shortKey >= len(data) {
			return missed | (1<<len(spans) - 1<<i) // the rest are too near the end to read a key whole
		}
		k := shortKeyOf((*[shortKey + 1]byte)(data[s.Start:]), min(s.End-s.Start, shortKey+1))
		at := &slots[t.home(k)]
		ids[i] = at.id
		difference := at.head ^ k.head | uint64(at.tail^k.tail)
		missed |= uint64(kernel.One(difference != 0)) << (i % 64)
	}
	return missed
}
