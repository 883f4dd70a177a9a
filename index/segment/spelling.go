package segment

import (
	"iter"
	"math/bits"
	"sort"
	"strings"
)

// A Spelling has every form's word, for wildcards and fuzzy words to search.
type Spelling struct {
	words stringList // each after a line feed, which no word holds
	// letters has, for each form, a bit for each letter in it, modulo 32.
	letters []uint32
}

// Spelling returns the segment's words. The first call makes them.
func (s *Segment) Spelling() *Spelling { return s.spelling() }

func (s *Segment) spell() *Spelling {
	forms := s.forms.checked()
	sp := &Spelling{letters: make([]uint32, forms.Len())}
	sp.words = stringList{make([]uint32, 0, forms.Len()+1), make([]byte, 0, forms.bytes.Len()+forms.Len()+1)}
	for form := range forms.Len() {
		var word string
		if form >= FirstForm {
			word = s.analyzer.Normalize(forms.At(form))
		}
		sp.words.bytes = append(sp.words.bytes, '\n')
		sp.words.add(word)
		sp.letters[form] = lettersOf(word)
	}
	sp.words.bytes = append(sp.words.bytes, '\n')
	return sp
}

func lettersOf(word string) (letters uint32) {
	for _, r := range word {
		letters |= 1 << (r % 32)
	}
	return letters
}

func (sp *Spelling) word(form int) string { return sp.words.at(uint32(form))[1:] }

// Containing yields each form whose word contains part, with that word. A line
// feed in part stands for the start or the end of a word.
func (sp *Spelling) Containing(part string) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		all, starts := view(sp.words.bytes), sp.words.starts
		for form := FirstForm; form < len(sp.letters); form++ {
			i := strings.Index(all[starts[form]:], part)
			if i < 0 {
				return
			}
			if at := starts[form] + uint32(i); at >= starts[form+1] {
				form += sort.Search(len(sp.letters)-form, func(j int) bool { return starts[form+j+1] > at })
			}
			if form == len(sp.letters) || !yield(uint32(form), sp.word(form)) {
				return
			}
		}
	}
}

// Near yields each form whose word may be within some edits of word, with that
// word. It rules out most others by their letters alone.
func (sp *Spelling) Near(word string, edits int) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		want := lettersOf(word)
		for form, have := range sp.letters {
			// An edit brings in one letter at most, and takes out one at most.
			if max(bits.OnesCount32(have&^want), bits.OnesCount32(want&^have)) <= edits && form >= FirstForm && !yield(uint32(form), sp.word(form)) {
				return
			}
		}
	}
}
