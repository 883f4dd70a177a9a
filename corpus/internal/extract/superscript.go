package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestMark = 40 // bytes; longer raised text is just text
	// longWord is the fewest characters of a word on which a raised number is a
	// footnote's mark. On a shorter one, as in km² or 10⁶, it may be a power.
	longWord = 3
)

// raise is told that all since from was a superscript, and settles what that
// does to the words around it:
//
//   - A footnote's mark is left out: harbour¹, calm.[2]
//   - Letters end their word: 19ᵗʰ, Mˡˡᵉ, yᵉ.
//   - Anything else stands apart: km 2.
//
// linked says that the markup itself calls the text a reference to a note.
func (w *writer) raise(from position, linked bool) {
	text, attached := w.shortTextSince(from)
	if text == "" {
		return
	}
	before := w.buf[:from.length]
	last, _ := utf8.DecodeLastRune(before)
	afterLongWord := attached && endsInLongWord(before)
	afterClause := attached && strings.ContainsRune(`.,;:!?"'”’»。，`, last)
	isMark := linked || isBracketed(text) ||
		isNoteNumber(text) && (afterLongWord || afterClause) ||
		afterLongWord && slices.Contains(letterMarks, text)
	if !isMark && isEnding(text) {
		return
	}
	after := w.gap
	w.rewind(from)
	if !attached {
		w.part(wordGap)
	}
	if !isMark {
		if isWordRune(last) {
			w.part(wordGap)
		}
		w.exact(text)
	}
	w.part(max(after, markGap))
}

// link is told that all since from was a link within the document. A number
// that clings to a word is then a footnote's mark, however it is styled.
func (w *writer) link(from position) {
	text, attached := w.shortTextSince(from)
	if attached && isNoteNumber(strings.Trim(text, "[]()")) {
		w.raise(from, true)
	}
}

// shortTextSince returns what was written since from, if it is short enough for
// a mark, and whether it follows other text with no space between.
func (w *writer) shortTextSince(from position) (text string, attached bool) {
	if from.length >= len(w.buf) || len(w.buf)-from.length > longestMark || !utf8.RuneStart(w.buf[from.length]) {
		return "", false
	}
	text = string(w.buf[from.length:])
	attached = from.length > 0 && (from.gap == markGap || from.gap == noGap && text[0] > ' ')
	if from.pages == 0 && strings.Contains(text, "\f") {
		return "", false // taking it back would lose a page
	}
	return strings.TrimSpace(text), attached
}

// letterMarks number the first notes. Old abbreviations, such as Governmᵗ and
// Genˡ, hardly ever end in them.
var letterMarks = []string{"a", "b", "c", "i", "ii", "iii", "iv"}

// isEnding reports whether raised text can be the end of a word.
func isEnding(text string) bool {
	return unicode.IsLetter(firstRune(text)) && !strings.ContainsFunc(text, unicode.IsDigit)
}

func isBracketed(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// isNoteNumber accepts 12, and also 3,4 and 5–7, and the printer's signs.
func isNoteNumber(text string) bool {
	const marks = "0123456789*†‡§"
	return text != "" && strings.ContainsRune(marks, firstRune(text)) && strings.Trim(text, marks+",-–) ") == ""
}

func endsInLongWord(text []byte) bool {
	for range longWord {
		r, size := utf8.DecodeLastRune(text)
		if !isWordRune(r) {
			return false
		}
		text = text[:len(text)-size]
	}
	return true
}
