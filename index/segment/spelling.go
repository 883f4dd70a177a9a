package segment

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Spelling has every form's word, for wildcards and fuzzy words to search.
type Spelling struct {
	words  stringList
	shapes []shape
	// The forms, by their first three characters and by the letters that they have.
	byStart, byLetters func() *formTable
}

// A formTable lists the forms under a hash.
type formTable struct {
	forms  []uint32
	starts [1<<hashBits + 1]uint32 // where each hash begins in forms
}

const hashBits = 15

func newFormTable(n int, hash func(form uint32) uint32) *formTable {
	t := &formTable{forms: make([]uint32, n)}
	for form := range uint32(n) {
		t.starts[slotOf(hash(form))]++
	}
	accumulate(t.starts[:])
	for form := range uint32(n) {
		slot := slotOf(hash(form))
		t.starts[slot]--
		t.forms[t.starts[slot]] = form
	}
	return t
}

func slotOf(hash uint32) uint32 { return hash * 0x9e3779b1 >> (32 - hashBits) }

// at returns the forms with a hash, among some others.
func (t *formTable) at(hash uint32) []uint32 {
	slot := slotOf(hash)
	return t.forms[t.starts[slot]:t.starts[slot+1]]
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

// Spelling returns the segment's words. The first call makes them.
func (s *Segment) Spelling() *Spelling { return s.spelling() }

func (s *Segment) spell() *Spelling {
	forms := s.forms.checked()
	sp := &Spelling{shapes: make([]shape, forms.Len())}
	sp.words = stringList{make([]uint32, 0, forms.Len()+1), make([]byte, 0, forms.bytes.Len())}
	for form := range forms.Len() {
		var word string
		if form >= FirstForm {
			word = s.analyzer.Normalize(forms.At(form))
		}
		sp.words.add(word)
		sp.shapes[form] = shapeOf(word)
	}
	sp.byStart = sync.OnceValue(func() *formTable {
		return newFormTable(len(sp.shapes), func(form uint32) uint32 {
			start, _ := startOf(sp.words.at(form))
			return start
		})
	})
	sp.byLetters = sync.OnceValue(func() *formTable {
		return newFormTable(len(sp.shapes), func(form uint32) uint32 { return sp.shapes[form].letterSet() })
	})
	return sp
}

// Fitting yields each form whose word may be the given pieces with anything
// between them, and that word.
func (sp *Spelling) Fitting(pieces []string) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		table, want := sp.byStart(), shapeOf(strings.Join(pieces, ""))
		forms := table.forms
		if start, ok := startOf(pieces[0]); ok {
			forms = table.at(start)
		}
		for _, form := range forms {
			if sp.shapes[form].lacks(want) > 0 || form < FirstForm {
				continue
			}
			if word := sp.words.at(form); strings.HasPrefix(word, pieces[0]) && !yield(form, word) {
				return
			}
		}
	}
}

// Near yields each form whose word may be within some edits of word, and that word.
func (sp *Spelling) Near(word string, edits int) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		want := shapeOf(word)
		try := func(form uint32) bool {
			return !sp.shapes[form].mayBeNear(want, edits) || form < FirstForm || yield(form, sp.words.at(form))
		}
		if edits > 1 {
			for form := range uint32(len(sp.shapes)) {
				if !try(form) {
					return
				}
			}
			return
		}
		// One edit gives only some 150 sets of letters, so those are looked up.
		table := sp.byLetters()
		for letters := range oneEditFrom(want.letterSet()) {
			for _, form := range table.at(letters) {
				if sp.shapes[form].letterSet() == letters && !try(form) {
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

// Starting yields each form whose word may start with an ASCII letter, and that
// word. It needs no Spelling, and is several times quicker than making one.
func (s *Segment) Starting(letter byte) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		forms := s.forms.table(true)
		for form := uint32(FirstForm); int(form) < s.forms.Len(); form++ {
			text := view(forms.at(form))
			if s.analyzer.MayStart(text, letter) && !yield(form, s.analyzer.Normalize(text)) {
				return
			}
		}
	}
}
