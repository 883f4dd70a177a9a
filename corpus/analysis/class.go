package analysis

import (
	"unicode"
	"unicode/utf8"
)

// A class is the part that a character plays under the Unicode rule.
type class uint8

const (
	separator  class = iota
	letter           // of a script with spaces
	digit            // of any script
	mark             // combines with the character before it
	spaceless        // a letter of a script without spaces
	apostrophe       // straight or curly
	invisible        // a soft hyphen, a joiner, or another mark that is no part of the spelling
	emoji            // a word by itself
	symbol           // may be written onto a word: see symbol.go
)

// tatweel only stretches an Arabic word.
const tatweel = '\u0640'

// classAt returns the class and size of the character at text[i]. The end of
// the text and invalid UTF-8 are separators.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), size
}

// classOf answers for the commonest blocks without searching Unicode's tables.
func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		switch {
		case isASCIILetter(byte(r)):
			return letter
		case isASCIIDigit(byte(r)):
			return digit
		case r == '\'', r == '`':
			return apostrophe
		case r == '#', r == '$', r == '%', r == '@':
			return symbol
		}
		return separator
	case 0x400 <= r && r <= 0x481, // Cyrillic
		0xc0 <= r && r <= 0x2af && r != '×' && r != '÷', // Latin
		0x3ac <= r && r <= 0x3ce,                        // Greek
		0x5d0 <= r && r <= 0x5ea,                        // Hebrew
		0x621 <= r && r <= 0x64a && r != tatweel,        // Arabic
		0x905 <= r && r <= 0x939,                        // Devanagari
		0xac00 <= r && r <= 0xd7a3:                      // Hangul
		return letter
	case 0x4e00 <= r && r <= 0x9fff, 0x3041 <= r && r <= 0x3096:
		return spaceless // Han, Hiragana
	case 0x2010 <= r && r <= 0x2026 && r != '’' && r != '‘', 0x3000 <= r && r <= 0x3004,
		0x3008 <= r && r <= 0x301f,
		r == '，', r == '：', r == '；', r == '！', r == '？':
		return separator // punctuation
	}
	return lookUpClass(r)
}

func lookUpClass(r rune) class {
	switch r {
	case '\'', '’', 'ʼ', '‘', '`', '´', '′', '＇', '׳', '՚': // and what people type for one
		return apostrophe
	case softHyphen, '‧', '\u200c', '\u200d', '\u2060', '\ufeff', '\u180e',
		'\u200e', '\u200f', '\u061c', // these set the direction of writing
		'՛', '՜', '՞': // Armenian puts its marks of stress and question inside a word
		return invisible
	case 'ﾞ', 'ﾟ', tatweel: // Unicode calls these letters
		return mark
	}
	switch {
	case unicode.IsLetter(r), unicode.Is(unicode.Nl, r):
		if inSpacelessScript(r) {
			return spaceless
		}
		return letter
	case unicode.In(r, unicode.Mn, unicode.Mc):
		return mark
	case unicode.IsDigit(r), '₀' <= r && r <= '₉': // raised digits are left out, as most mark footnotes
		return digit
	case precedesWord(r), followsNumber(r):
		return symbol
	case isEmoji(r):
		return emoji
	}
	return separator
}

func inSpacelessScript(r rune) bool {
	switch {
	case r < 0xe00: // Thai is the first such script
		return false
	case 0x4e00 <= r && r <= 0x9fff: // the common Han characters
		return true
	case r == 'ー', r == 'ｰ', r == '〆': // Japanese, though Unicode gives them no script
		return true
	}
	return unicode.In(r, unicode.Thai, unicode.Katakana, unicode.Han, unicode.Hiragana,
		unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isASCIILetter(b byte) bool { return (b|0x20)-'a' < 26 }
func isASCIIDigit(b byte) bool  { return b-'0' < 10 }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
