package analysis

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file has the differences of spelling that belong to a script, whatever
// the language.

// plainScript removes what a writer is free to leave out or to vary: the vowel
// points of Hebrew and Arabic, the Persian shapes of two Arabic letters, and
// each script's own digits.
func plainScript(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < '\u0591': // the first Hebrew point
			return r
		case r <= '\u06ff' && classOf(r) == mark:
			return -1
		case r == 'ی':
			return 'ي'
		case r == 'ک':
			return 'ك'
		case r == 'ٱ':
			return 'ا'
		case r == '٫':
			return '.'
		case r == '٬':
			return ','
		}
		return asciiDigit(r)
	}, word)
}

// foldAccents takes the marks off Latin and Greek letters. In other scripts
// marks are vowels, or make another letter.
func foldAccents(s string) string { return foldGreek(foldLatin(s)) }

func foldGreek(s string) string {
	if isASCII(s) || !strings.ContainsFunc(s, isGreek) {
		return s
	}
	onGreek := false
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if classOf(r) != mark {
			onGreek = isGreek(r)
		} else if onGreek {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

func isGreek(r rune) bool { return 0x370 <= r && r <= 0x3ff || 0x1f00 <= r && r <= 0x1fff }

func foldLatin(s string) string {
	if isASCII(s) || !strings.ContainsFunc(s, isLatin) {
		return s
	}
	var b strings.Builder
	latin := false
	for _, r := range norm.NFD.String(s) {
		if classOf(r) != mark {
			latin = isLatin(r)
		} else if latin {
			continue
		}
		switch base := baseLetters(unicode.ToLower(r)); {
		case base == "":
			b.WriteRune(r)
		case unicode.IsUpper(r):
			b.WriteString(strings.ToUpper(base[:1]) + base[1:])
		default:
			b.WriteString(base)
		}
	}
	return norm.NFC.String(b.String())
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// baseLetters spells in ASCII the letters that Unicode does not take apart.
func baseLetters(r rune) string {
	switch r {
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	case 'ı':
		return "i"
	}
	return ""
}
