package segment

import (
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A Spelling has every form's word, for wildcards and fuzzy words to search.
type Spelling struct {
	words  stringList
	shapes []shape
	// byStart has the forms, sorted by a hash of their first three characters, and
	// starts says where each hash begins there.
	byStart []uint32
	starts  [1<<startBits + 1]uint32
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
func (s shape) letters() int { return bits.OnesCount32(uint32(s) << (32 - letterBits)) }

const startBits = 12

// startOf hashes a word's first three characters, and reports whether it has so many.
func startOf(word string) (start uint32, ok bool) {
	n := 0
	for _, r := range word {
		start = (start + uint32(r)) * 0x9e3779b1
		n++
		if n == 3 {
			break
		}
	}
	return start >> (32 - startBits), n == 3
}

// Spelling returns the segment's words. The first call makes them.
func (s *Segment) Spelling() *Spelling { return s.spelling() }

func (s *Segment) spell() *Spelling {
	forms := s.forms.checked()
	sp := &Spelling{shapes: make([]shape, forms.Len()), byStart: make([]uint32, forms.Len())}
	sp.words = stringList{make([]uint32, 0, forms.Len()+1), make([]byte, 0, forms.bytes.Len())}
	for form := range forms.Len() {
		var word string
		if form >= FirstForm {
			word = s.analyzer.Normalize(forms.At(form))
		}
		sp.words.add(word)
		start, _ := startOf(word)
		sp.shapes[form] = shapeOf(word)
		sp.starts[start]++
	}
	accumulate(sp.starts[:])
	for form := range uint32(forms.Len()) {
		start, _ := startOf(sp.words.at(form))
		sp.starts[start]--
		sp.byStart[sp.starts[start]] = form
	}
	return sp
}

// Fitting yields each form whose word may be the given pieces with anything
// between them, and that word.
func (sp *Spelling) Fitting(pieces []string) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		forms, want := sp.byStart, shapeOf(strings.Join(pieces, ""))
		if start, ok := startOf(pieces[0]); ok {
			forms = forms[sp.starts[start]:sp.starts[start+1]]
		}
		for _, form := range forms {
			if sp.shapes[form].lacks(want) == 0 && form >= FirstForm && !yield(form, sp.words.at(form)) {
				return
			}
		}
	}
}

// Near yields each form whose word may be within some edits of word, and that word.
func (sp *Spelling) Near(word string, edits int) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		want := shapeOf(word)
		for form, have := range sp.shapes {
			// An edit adds one letter and removes one at most. This rules nearly all out.
			if (have ^ want).letters() > 2*edits {
				continue
			}
			// Each letter that is lost takes an edit, and so does each gain in length.
			longer := have.len() - want.len()
			there := have.lacks(want) + max(longer, 0)
			back := want.lacks(have) + max(-longer, 0)
			if max(there, back) > edits || form < FirstForm {
				continue
			}
			if !yield(uint32(form), sp.words.at(uint32(form))) {
				return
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
