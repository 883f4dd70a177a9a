package extract

import (
	"bytes"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// A PDFLayout takes what `pdftotext -bbox-layout` writes, and makes text of it.
// pdftotext's plain text would be simpler, but it drops every hyphen at a line's
// end, so that 1914-1918 becomes one number, and it glues footnotes' marks to
// their words. The layout has one element on each line.
type PDFLayout struct {
	// Sizes has the longer side of each page, in points.
	Sizes []float64
	// RightToLeft says that some words are Hebrew or Arabic. The layout spells
	// those backwards, so the plain text is needed after all.
	RightToLeft bool

	text      writer
	partial   []byte // a line that has not ended yet
	previous  box    // of the word before, on the same line, or zero
	wasNumber bool   // that word might be the mark with which a note starts
}

// A box is where a word is on its page, in points from the top left.
type box struct{ left, top, right, bottom float64 }

func (b box) height() float64 { return b.bottom - b.top }

// Write implements io.Writer.
func (p *PDFLayout) Write(b []byte) (int, error) {
	for line := range bytes.Lines(b) {
		p.partial = append(p.partial, line...)
		if line[len(line)-1] == '\n' {
			p.element(strings.TrimSpace(string(p.partial)))
			p.partial = p.partial[:0]
		}
	}
	if p.TooLong() {
		return 0, decode.ErrTooLong
	}
	return len(b), nil
}

// TooLong reports whether the text has passed the limit for a document.
func (p *PDFLayout) TooLong() bool { return len(p.text.buf)+len(p.partial) > decode.MaxText }

// String returns the text, with a form feed between pages.
func (p *PDFLayout) String() string { return p.text.String() }

func (p *PDFLayout) element(line string) {
	name, attributes, _ := strings.Cut(line, " ")
	switch name {
	case "<page":
		if len(p.Sizes) > 0 {
			p.text.newPage()
		}
		size := readBox(attributes)
		p.Sizes = append(p.Sizes, max(size.left, size.top))
	case "<block":
		p.text.part(paragraphGap)
	case "<line":
		p.text.part(lineGap)
		p.previous = box{}
	case "<word":
		attributes, word, _ := strings.Cut(strings.TrimSuffix(attributes, "</word>"), ">")
		p.word(strings.ToValidUTF8(html.UnescapeString(word), "\uFFFD"), readBox(attributes))
	}
}

// readBox reads the values of up to four attributes.
func readBox(attributes string) box {
	var values [4]float64
	for i := range values {
		var value string
		_, attributes, _ = strings.Cut(attributes, `"`)
		value, attributes, _ = strings.Cut(attributes, `"`)
		values[i], _ = strconv.ParseFloat(value, 64)
	}
	return box{values[0], values[1], values[2], values[3]}
}

// word writes a run of characters in one font. Where the font changes inside a
// word, the word comes as several runs, whose boxes touch.
func (p *PDFLayout) word(text string, at box) {
	// As parts of the letters' height: the narrowest space, and the lowest superscript.
	const spacing, rise = 0.08, 0.15
	p.RightToLeft = p.RightToLeft || strings.ContainsFunc(text, isRightToLeft)
	before := p.previous
	p.previous = at
	height := max(at.height(), before.height())
	touches := before != box{} && math.Abs(at.left-before.right) < spacing*height
	afterMark := p.wasNumber && before.bottom < at.bottom-rise*height && unicode.IsLetter(firstRune(text))
	p.wasNumber = isNoteNumber(text)
	if !touches || afterMark {
		p.text.part(wordGap)
	}
	p.text.resume(text)
	start := p.text.position()
	p.text.flow(text)
	if touches && at.bottom < before.bottom-rise*height {
		p.text.raise(start, false)
	}
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana)
}
