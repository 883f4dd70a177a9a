package table

import (
	"bytes"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// In text that is ready to show in colour, these bytes switch a highlight on
// and off. They have no width, and the user's own have been replaced.
const (
	markOn  = '\x01'
	markOff = '\x02'
	marks   = string(markOn) + string(markOff)
)

const ellipsis = "…"

// Escape codes.
const (
	bold      = "\x1b[1m"
	faint     = "\x1b[2m"
	highlight = "\x1b[1;31m"
	blue      = "\x1b[34m"
	yellow    = "\x1b[33m"
	reset     = "\x1b[0m"
)

// appendProse appends the cell's text, safe and trimmed, with each run of
// white space as one space and each highlight between on and off.
func appendProse(buf []byte, c *Cell, on, off rune) []byte {
	start := len(buf)
	for piece, marked := range c.pieces() {
		if marked {
			buf = utf8.AppendRune(buf, on)
		}
		for _, r := range piece {
			r = inline(r)
			afterWord := len(buf) > start && buf[len(buf)-1] != ' '
			if r != ' ' || afterWord {
				buf = utf8.AppendRune(buf, r)
			}
		}
		if marked {
			buf = utf8.AppendRune(buf, off)
		}
	}
	return buf[:start+len(bytes.TrimRight(buf[start:], " "))]
}

// prefix returns the length in bytes of the longest start of text that fits
// in width cells, with no character split from its accents.
func prefix(text []byte, width int) (n int) {
	for g := displaywidth.BytesGraphemes(text); g.Next(); n += len(g.Value()) {
		width -= g.Width()
		if width < 0 {
			break
		}
	}
	return n
}

// suffix returns the longest end of text that fits in width cells.
func suffix(text []byte, width int) []byte {
	excess := displaywidth.Bytes(text) - width
	for g := displaywidth.BytesGraphemes(text); excess > 0 && g.Next(); excess -= g.Width() {
		text = text[len(g.Value()):]
	}
	return text
}

// wrap splits off the first line of text, at a space unless that would leave
// the line half empty, as in scripts that seldom use one.
func wrap(text []byte, width int) (line, rest []byte) {
	n := prefix(text, max(width, 2)) // the widest character must fit
	if n == len(text) {
		return text, nil
	}
	space := bytes.LastIndexByte(text[:n+1], ' ')
	if space >= 0 && (space >= n/2 || n-space < 20) {
		return text[:space], text[space+1:]
	}
	return text[:n], text[n:]
}

// appendPainted appends text with its marks as escape codes. The text may be a
// part, cut from within a highlight: rest is what followed it.
func appendPainted(buf, text, rest []byte) []byte {
	lit := false
	if i := bytes.IndexAny(text, marks); i >= 0 {
		lit = text[i] == markOff
	} else if i := bytes.IndexAny(rest, marks); i >= 0 {
		lit = rest[i] == markOff
	} else {
		return append(buf, text...)
	}
	if lit {
		buf = append(buf, highlight...)
	}
	for _, b := range text {
		switch b {
		case markOn:
			buf, lit = append(buf, highlight...), true
		case markOff:
			buf, lit = append(buf, reset...), false
		default:
			buf = append(buf, b)
		}
	}
	if lit {
		buf = append(buf, reset...)
	}
	return buf
}

func appendRepeated(buf []byte, s string, count int) []byte {
	for range count {
		buf = append(buf, s...)
	}
	return buf
}

// endLine drops the padding at the end of a line, and ends it.
func endLine(buf []byte) []byte { return append(bytes.TrimRight(buf, " "), '\n') }
