package chart

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// advances holds the widths of the characters from ' ' to '~', in hundredths of
// the font's size. A chart asks for Helvetica or a font of its widths, but a
// viewer that has none uses the wider DejaVu Sans. Each is the greater of the two.
var advances = [...]uint8{
	32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37, 32, 34,
	64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34, 84, 84, 84, 56,
	102, 69, 69, 72, 78, 67, 61, 78, 76, 30, 50, 67, 56, 87, 75, 79,
	67, 79, 72, 67, 62, 74, 69, 99, 69, 67, 69, 40, 34, 40, 84, 56,
	50, 62, 64, 55, 64, 62, 36, 64, 64, 28, 28, 58, 28, 98, 64, 62,
	64, 64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84,
}

// advance returns r's width as a share of the font's size. Beyond ASCII the
// viewer picks the font, so these are estimates that lean to the wide side.
func advance(r rune) float64 {
	switch {
	case r < ' ':
		return 0
	case r <= '~':
		return float64(advances[r-' ']) / 100
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case strings.ContainsRune("‘’ìíîïıłι", r):
		return 0.33
	case strings.ContainsRune("жмфшщыюљњωφψ", r):
		return 0.9
	case strings.ContainsRune("…—æœÆŒЖШЩЮЉЊ", r):
		return 1.1
	case strings.ContainsRune("×√←→−", r):
		return 0.84
	case unicode.IsUpper(r):
		return 0.8
	case 0x600 <= r && r < 0x700: // Arabic
		return 0.5
	case r < 0x900, 0x1e00 <= r && r < 0x2070: // European alphabets, Hebrew and punctuation
		return 0.64
	case r < 0xb00 && unicode.Is(unicode.Mc, r): // vowel signs of northern India
		return 0.27
	case r < 0xb00, 0xe00 <= r && r < 0xf00: // northern India, Thai and Lao
		return 0.6
	case r >= 0x1f000 && r < 0x20000, 0x2600 <= r && r < 0x2800: // emoji
		return 1.25
	}
	return 1
}

// tidy returns s as it is drawn: on one line, with single spaces.
func tidy(s string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unwanted(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, s)), " ")
}

// measure returns the width of s in this font.
func (f font) measure(s string) (width float64) {
	for _, r := range s {
		width += advance(r)
	}
	if f.bold {
		width *= 1.18
	}
	return width * f.size
}

// widest returns the room that the labels need, up to limit.
func (f font) widest(labels []string, limit float64) (width float64) {
	for _, s := range labels {
		width = max(width, f.measure(tidy(s)))
	}
	return min(width+0.5, limit)
}

// prefix returns the longest start of s that fits in width, with no character
// split from its accents.
func (f font) prefix(s string, width float64) string {
	n := 0
	for g := displaywidth.StringGraphemes(s); g.Next(); n += len(g.Value()) {
		width -= f.measure(g.Value())
		if width < 0 {
			break
		}
	}
	return s[:n]
}

// fit returns s, less its middle if it is wider than width: names are told
// apart by their ends as often as by their starts.
func (f font) fit(s string, width float64) string {
	s = tidy(s)
	excess := f.measure(s) - width
	if excess <= 0 {
		return s
	}
	head := f.prefix(s, (width-f.measure("…"))*0.6)
	tail := s[len(head):]
	excess += f.measure("…")
	for g := displaywidth.StringGraphemes(tail); excess > 0 && g.Next(); excess -= f.measure(g.Value()) {
		tail = tail[len(g.Value()):]
	}
	return head + "…" + tail
}

// wrap breaks s into lines no wider than width, at spaces where it can.
func (f font) wrap(s string, width float64) (lines []string) {
	for s = tidy(s); s != ""; {
		line := f.prefix(s, width)
		if line == "" { // one endless cluster of marks
			return append(lines, "…")
		}
		if len(line) < len(s) {
			if space := strings.LastIndexByte(s[:len(line)+1], ' '); space > len(line)/2 {
				line = s[:space]
			}
		}
		lines = append(lines, line)
		s = strings.TrimPrefix(s[len(line):], " ")
	}
	return lines
}

// shortNames returns the documents' names less the folder, and the .txt, that
// all share.
func shortNames(docs []string) []string {
	if len(docs) < 2 {
		return docs
	}
	folder := docs[0]
	for _, doc := range docs {
		holds := func() bool {
			return len(doc) > len(folder) && strings.HasPrefix(doc, folder) && strings.HasSuffix(folder, "/")
		}
		for folder != "" && !holds() {
			folder = folder[:len(folder)-1]
		}
	}
	// Groups such as the dates 1/2/2020 and 1/3/2020 are no paths.
	if !strings.ContainsFunc(folder, unicode.IsLetter) {
		folder = ""
	}
	extension := ".txt"
	if slices.ContainsFunc(docs, func(doc string) bool { return !strings.HasSuffix(doc[len(folder):], extension) }) {
		extension = ""
	}
	names := make([]string, len(docs))
	for i, doc := range docs {
		names[i] = doc[len(folder) : len(doc)-len(extension)]
	}
	return names
}
