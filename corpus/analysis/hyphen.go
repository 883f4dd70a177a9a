package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file has words that a printer broke in two, and the gaps between words.

const (
	softHyphen = '\u00ad'
	lineEnds   = "\n\r\f\u0085\u2028"
)

// isHyphen knows the double hyphens of Fraktur, and the Armenian and Hebrew ones.
func isHyphen(r rune) bool {
	switch r {
	case '-', '‐', '‑', '⸗', '⹀', '֊', '־':
		return true
	}
	return false
}

// IsHyphen reports whether the gap between two words is one hyphen. It is not for users.
func IsHyphen(gap string) bool {
	r, size := utf8.DecodeRuneInString(gap)
	return size == len(gap) && isHyphen(r)
}

// breaksWord reports whether r can mark where a word was broken. OCR programs
// write ¬ for that, and = for a double hyphen.
func breaksWord(r rune) bool { return isHyphen(r) || r == softHyphen || r == '¬' || r == '=' }

// secondHalf returns where a broken word goes on after the mark r, which ends at
// text[i], or 0 if the word is not broken there.
func secondHalf(text string, i int, r rune) int {
	// These two are never real hyphens, so they count even where a program has
	// turned the line end into a space.
	sure := r == softHyphen || r == '¬'
	rest, ok := cutLineEnd(strings.TrimLeft(text[i:], " \t"))
	switch {
	case ok:
		rest = strings.TrimLeft(rest, " \t\f")
	case sure && strings.HasPrefix(text[i:], " "):
		rest = text[i+1:]
	default:
		return 0
	}
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	isName := unicode.IsUpper(first) && !unicode.IsUpper(second)
	if classOf(first) == letter && (unicode.IsLower(first) || sure && !isName) {
		return len(text) - len(rest)
	}
	return 0
}

func cutLineEnd(text string) (rest string, ok bool) {
	if rest, ok := strings.CutPrefix(text, "\r\n"); ok {
		return rest, true
	}
	r, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(lineEnds, r) {
		return text[size:], true
	}
	return text, false
}

// Halves returns the two pieces of a form that a hyphen broke at the end of a
// line. Such a form is taken for one word, but its hyphen may be a real one, as
// in long-term. It is not for users.
func Halves(form string) (first, second string, ok bool) {
	end := strings.IndexAny(form, lineEnds)
	if end < 0 {
		return "", "", false
	}
	first = strings.TrimRight(form[:end], " \t")
	hyphen, size := utf8.DecodeLastRuneInString(first)
	second = strings.TrimLeftFunc(form[end:], unicode.IsSpace)
	return first[:len(first)-size], second, hyphen != softHyphen
}

// EndsBlock reports whether the gap between two words ends a paragraph or a
// table's cell: whether it has a blank line or a tab. It is not for users.
func EndsBlock(gap string) bool {
	if strings.ContainsAny(gap, "\t\u2029") {
		return true
	}
	return max(strings.Count(gap, "\n"), strings.Count(gap, "\r")-strings.Count(gap, "\r\r\n")) > 1
}
