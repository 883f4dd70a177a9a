package analysis

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file is the Unicode rule in full, a character at a time.

// nextForm is [Rule.next] for the Unicode rule.
func nextForm(text string, i int) (start, end int) {
	for i < len(text) {
		if text[i] == ' ' {
			i++
			continue
		}
		c, size := classAt(text, i)
		switch c {
		case spaceless:
			return i, skipMarks(text, i+size)
		case letter, digit:
			return i, formEnd(text, i, i+size, c)
		case emoji:
			return i, emojiEnd(text, i)
		case symbol:
			if end := symbolEnd(text, i); end > 0 {
				return i, end
			}
		}
		i += size
	}
	return len(text), len(text)
}

// formEnd returns the end of the form whose first character, a letter or a
// digit, is text[start:i].
func formEnd(text string, start, i int, first class) int {
	end := wordEnd(text, i, first)
	if end == len(text) || text[end] == ' ' {
		return end
	}
	if mayContinueAddress(text[end]) {
		if address := addressEnd(text, start); address > end {
			return address
		}
	}
	if first == letter {
		return cmp.Or(specialEnd(text, start, i), end)
	}
	after, size := utf8.DecodeRuneInString(text[end:])
	next, _ := classAt(text, end+size)
	if followsNumber(after) && next != digit {
		return end + size
	}
	return end
}

// wordEnd returns the end of a word that has reached text[i], and whose last
// character, marks aside, is of the given class.
func wordEnd(text string, i int, last class) int {
	for {
		if end := skipCommonLetters(text, i); end > i {
			i, last = end, letter
		}
		if i == len(text) || text[i] == ' ' {
			return i
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch c := classOf(r); c {
		case letter, digit:
			last = c
			i += size
		case mark:
			i += size
		default:
			next := bridge(text, i+size, r, last)
			if next == 0 {
				return i
			}
			i = next
		}
	}
}

// skipCommonLetters passes over ASCII and Cyrillic letters without decoding them.
func skipCommonLetters(text string, i int) int {
	for i+1 < len(text) && text[i]&^1 == 0xd0 && text[i+1]&0xc0 == 0x80 { // U+0400 to U+047F
		i += 2
	}
	for i < len(text) && isASCIILetter(text[i]) {
		i++
	}
	return i
}

// bridge returns where a word goes on after r, which ends at text[i], or 0 if
// r ends the word.
func bridge(text string, i int, r rune, last class) int {
	if last == letter && breaksWord(r) {
		if next := secondHalf(text, i, r); next > 0 {
			return next
		}
	}
	next, size := classAt(text, i)
	switch {
	case last == letter && next == letter && joinsLetters(text, i, r),
		last == digit && next == digit && joinsDigits(text, i, r):
		return i
	case classOf(r) == invisible:
		for next == invisible {
			i += size
			next, size = classAt(text, i)
		}
		if next == letter || next == digit || next == mark {
			return i
		}
	}
	return 0
}

// joinsLetters reports whether r, which ends at text[i] and stands between two
// letters, is part of a word.
func joinsLetters(text string, i int, r rune) bool {
	next, _ := utf8.DecodeRuneInString(text[i:])
	switch r {
	case '·':
		// Catalan col·lecció and French ami·e are words. Before a capital the dot
		// stands for a space, as in inscriptions and menus.
		return unicode.IsLower(next) || next == 'L' && strings.HasSuffix(text[:i], "L·")
	case '"', '״', '”': // Hebrew marks an abbreviation so, before its last letter
		after, _ := classAt(text, skipMarks(text, i+utf8.RuneLen(next)))
		previous, _ := utf8.DecodeLastRuneInString(text[:i-utf8.RuneLen(r)])
		return unicode.Is(unicode.Hebrew, previous) && unicode.Is(unicode.Hebrew, next) && (r == '״' || after != letter)
	}
	return classOf(r) == apostrophe
}

// joinsDigits reports whether r, which ends at text[i] and stands between two
// digits, is part of a number.
func joinsDigits(text string, i int, r rune) bool {
	return r == '.' || r == '٫' || r == '٬' || r == ',' && commaInNumber(text, i-1)
}

// specialEnd returns the end of an initialism (U.S.A.) or of a name like C++
// or C# whose first letter is text[start:i], or 0 if there is none.
func specialEnd(text string, start, i int) int {
	if i == len(text) {
		return 0
	}
	switch text[i] {
	case '+':
		next, _ := classAt(text, i+2)
		if i == start+1 && strings.HasPrefix(text[i:], "++") && next != letter {
			return i + 2
		}
	case '#':
		next, _ := classAt(text, i+1)
		if i == start+1 && next != letter && next != digit {
			return i + 1
		}
	case '.', 0xcc: // the first byte of the common combining accents
		return initialismEnd(text, start)
	}
	return 0
}

// initialismEnd returns the end of two or more lone letters with dots between
// them, and after them if there is one; or 0.
func initialismEnd(text string, i int) int {
	letters := 0
	for {
		r, size := utf8.DecodeRuneInString(text[i:])
		if classOf(r) != letter || !isCased(r) {
			break
		}
		end := skipMarks(text, i+size)
		if wordEnd(text, end, letter) > end {
			break
		}
		letters++
		i = end
		if !strings.HasPrefix(text[i:], ".") {
			break
		}
		i++
	}
	if letters < 2 {
		return 0
	}
	return i
}

// skipMarks passes over combining marks.
func skipMarks(text string, i int) int {
	// Bytes 0xe4 to 0xe9 start Han characters, which need not be decoded.
	for i < len(text) && (text[i] < 0xe4 || text[i] > 0xe9) {
		c, size := classAt(text, i)
		if c != mark {
			break
		}
		i += size
	}
	return i
}

func isCased(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsTitle(r) }
