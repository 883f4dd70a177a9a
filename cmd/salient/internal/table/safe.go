package table

import (
	"strings"
	"unicode/utf8"
)

// Safe returns s as one line that a terminal will show and not obey. A control
// character becomes its picture (escape is ␛, a line feed ␊). Controls with no
// picture, those that override the direction of text, and bytes that are not
// UTF-8 become U+FFFD.
func Safe(s string) string { return strings.Map(harmless, s) }

// SafeLines is [Safe] for a whole text or message: it keeps tabs and line
// breaks. Each break becomes a line feed, as a lone carriage return would let
// one line overwrite another.
func SafeLines(s string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\t':
			return r
		case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
			return '\n'
		}
		return harmless(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// harmless returns r, or what stands for it if it is not plain text.
func harmless(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case r < 0x7f:
		return r
	case r == 0x7f:
		return '␡'
	case r < 0xa0, // the C1 controls
		0x2028 <= r && r <= 0x202e, // line separators, embeddings and overrides
		0x2066 <= r && r <= 0x2069, // isolates
		r == 0xfffe, r == 0xffff:   // illegal in XML
		return utf8.RuneError
	}
	return r
}

func appendSafe(buf []byte, s string) []byte {
	for _, r := range s {
		buf = utf8.AppendRune(buf, harmless(r))
	}
	return buf
}
