package segment

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/index/kernel"
)

// This file searches a Dictionary for wildcards and fuzzy words.

// Words are some of a dictionary's, each with its forms.
type Words = iter.Seq2[string, []FormRef]

// A wordTable lists a dictionary's words under a hash.
type wordTable struct {
	words  []shapedWord
	starts []uint32 // where each slot begins in words; then the end
}

// A shapedWord is a word's number, beside the shape that rules it out of most searches.
type shapedWord struct {
	id    uint32
	shape shape
}

func (d *Dictionary) newTable(hash func(id uint32) uint32) *wordTable {
	n := uint32(len(d.shapes))
	t := &wordTable{words: make([]shapedWord, n), starts: make([]uint32, n/2+2)}
	for id := range n {
		t.starts[t.slotOf(hash(id))]++
	}
	accumulate(t.starts)
	for id := range n {
		slot := t.slotOf(hash(id))
		t.starts[slot]--
		t.words[t.starts[slot]] = shapedWord{id, d.shapes[id]}
	}
	return t
}

func (d *Dictionary) tableByStart() *wordTable {
	return d.newTable(func(id uint32) uint32 {
		start, _ := startOf(d.words.at(id))
		return start
	})
}

func (d *Dictionary) tableByLetters() *wordTable {
	return d.newTable(func(id uint32) uint32 { return d.shapes[id].letterSet() })
}

func (t *wordTable) slotOf(hash uint32) int { return home(hash*0x9e3779b1, len(t.starts)-1) }

// at returns the words with a hash, among some others.
func (t *wordTable) at(hash uint32) []shapedWord {
	slot := t.slotOf(hash)
	return t.words[t.starts[slot]:t.starts[slot+1]]
}

// A shape is enough of a word to rule most others out: a bit for each letter in
// it, modulo 26, and its length in characters, up to 63.
type shape uint32

const letterBits = 26

func shapeOf(word string) (s shape) {
	for _, r := range word {
		s |= 1 << (r % letterBits)
	}
	return s | shape(min(utf8.RuneCountInString(word), 63))<<letterBits
}

func (s shape) len() int { return int(s >> letterBits) }

// lacks returns how many letters of other s does not have, at least.
func (s shape) lacks(other shape) int { return (other &^ s).letters() }

// letters returns how many of the bits for letters are set.
func (s shape) letters() int { return bits.OnesCount32(s.letterSet()) }

func (s shape) letterSet() uint32 { return uint32(s) & (1<<letterBits - 1) }

// mayBeNear reports whether two words can be within some edits of each other.
func (s shape) mayBeNear(other shape, edits int) bool {
	// An edit adds one letter and removes one at most. This rules nearly all out.
	if (s ^ other).letters() > 2*edits {
		return false
	}
	// Each letter that is lost takes an edit, and so does each gain in length.
	longer := s.len() - other.len()
	there := s.lacks(other) + max(longer, 0)
	back := other.lacks(s) + max(-longer, 0)
	return max(there, back) <= edits
}

// startOf hashes a word's first three characters, and reports whether it has so many.
func startOf(word string) (start uint32, ok bool) {
	n := 0
	for _, r := range word {
		start = (start + uint32(r)) * 0x85ebca77
		n++
		if n == 3 {
			break
		}
	}
	return start, n == 3
}

// Fitting yields at least each word that is the given pieces with anything between them.
func (d *Dictionary) Fitting(pieces []string) Words {
	table, want := d.byStart(), shapeOf(strings.Join(pieces, ""))
	candidates := table.words
	if start, ok := startOf(pieces[0]); ok {
		candidates = table.at(start)
	}
	ids := make([]uint32, 0, min(len(candidates), 256))
	for _, c := range candidates {
		if c.shape.lacks(want) == 0 {
			ids = append(ids, c.id)
		}
	}
	return d.each(ids)
}

// MayBeNear returns a quick test that passes every word within some edits of word, and few others.
func MayBeNear(word string, edits int) func(other string) bool {
	want := shapeOf(word)
	return func(other string) bool { return shapeOf(other).mayBeNear(want, edits) }
}

// Near yields each word that passes that test.
func (d *Dictionary) Near(word string, edits int) Words {
	want, ids := shapeOf(word), make([]uint32, 0, 128)
	if edits > 1 {
		for id, shape := range d.shapes {
			if shape.mayBeNear(want, edits) {
				ids = append(ids, uint32(id))
			}
		}
		return d.each(ids)
	}
	// One edit gives only some 150 sets of letters, so those are looked up.
	table := d.byLetters()
	for letters := range oneEditFrom(want.letterSet()) {
		for _, c := range table.at(letters) {
			if c.shape.letterSet() == letters && c.shape.mayBeNear(want, edits) {
				ids = append(ids, c.id)
			}
		}
	}
	return d.each(ids)
}

// each yields the words with some numbers. It fetches them a batch at a time, so that the
// waits for memory overlap.
func (d *Dictionary) each(ids []uint32) Words {
	return func(yield func(string, []FormRef) bool) {
		for batch := range slices.Chunk(ids, 32) {
			for _, id := range batch {
				kernel.Prefetch(d.words.bytes[d.words.starts[id]:][:1])
				kernel.Prefetch(d.formsOf(id)[:1])
			}
			for _, id := range batch {
				if !yield(d.words.at(id), d.formsOf(id)) {
					return
				}
			}
		}
	}
}

// oneEditFrom yields each set that has at most one letter fewer, and at most one more.
func oneEditFrom(letters uint32) iter.Seq[uint32] {
	const none = 1 << letterBits // a further bit, which stands for no letter
	return func(yield func(uint32) bool) {
		for lost := letters | none; lost != 0; lost &= lost - 1 {
			for gained := letters ^ (2*none - 1); gained != 0; gained &= gained - 1 {
				lowestLost, lowestGained := lost&-lost, gained&-gained
				if !yield((letters&^lowestLost | lowestGained) &^ none) {
					return
				}
			}
		}
	}
}
