// Package extract takes the text that a person would read out of a file, with a
// reader for each format. Paragraphs and headings come out parted by blank
// lines, cells by tabs, and pages by form feeds.
package extract

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// A Text is what a file says.
type Text struct {
	Title, Body string
	Page        int     // on which Body starts, or 0 if the file has no pages
	Fields      []Field // what the file says about itself
	Cues        []Cue   // of subtitles
}

// A Field is a named fact, such as a book's author.
type Field struct {
	Name, Value string
}

// A Cue says when the text from an offset onwards is shown.
type Cue struct {
	Offset int // in characters
	Time   time.Duration
}

// A gap is the white space owed before the next text. The widest wins.
type gap uint8

const (
	noGap   gap = iota
	markGap     // a space, unless punctuation follows
	wordGap
	cellGap
	lineGap
	paragraphGap
)

var gapTexts = [...]string{markGap: " ", wordGap: " ", cellGap: "\t", lineGap: "\n", paragraphGap: "\n\n"}

// A writer builds text with no white space at either end, page breaks aside.
type writer struct {
	buf   []byte
	gap   gap
	pages int // form feeds owed after the gap
}

// String ends the writing.
func (w *writer) String() string {
	w.writePages()
	return unsafe.String(unsafe.SliceData(w.buf), len(w.buf))
}

func (w *writer) part(g gap) { w.gap = max(w.gap, g) }

// lineBreak is like part(lineGap), but two in a row make a blank line.
func (w *writer) lineBreak() {
	if w.gap >= lineGap {
		w.gap = paragraphGap
	}
	w.part(lineGap)
}

func (w *writer) newPage() {
	w.part(lineGap)
	w.pages++
}

func (w *writer) writePages() {
	for ; w.pages > 0; w.pages-- {
		w.buf = append(w.buf, '\f')
	}
}

// exact writes text as it stands.
func (w *writer) exact(text string) {
	if text == "" {
		return
	}
	if w.gap == markGap && !isWordRune(firstRune(text)) {
		w.gap = noGap
	}
	if len(w.buf) > 0 {
		w.buf = append(w.buf, gapTexts[w.gap]...)
	}
	w.gap = noGap
	w.writePages()
	w.buf = append(w.buf, text...)
}

// flow writes text with each run of white space as one space.
func (w *writer) flow(text string) {
	start := 0
	for i := range len(text) {
		if text[i] > ' ' {
			continue
		}
		if text[i] == ' ' && i > start && i+1 < len(text) && text[i+1] > ' ' {
			continue // one space between two words can stay
		}
		w.exact(text[start:i])
		w.part(wordGap)
		start = i + 1
	}
	w.exact(text[start:])
}

// block writes text as a paragraph of its own.
func (w *writer) block(text string) {
	w.part(paragraphGap)
	w.exact(text)
	w.part(paragraphGap)
}

// hyphens are the marks that printers and transcribers put on a broken word.
const hyphens = "-\u00AD\u2010¬⸗="

func (w *writer) endsInHyphen() bool {
	last, _ := utf8.DecodeLastRune(w.buf)
	return strings.ContainsRune(hyphens, last)
}

// rejoin makes the next text go on with the last word, less its hyphen.
func (w *writer) rejoin() {
	w.buf = bytes.TrimRight(w.buf, hyphens)
	w.gap = noGap
}

// resume is called where a page's layout, not its author, may have cut a
// paragraph. It mends the cut if the text plainly goes on with next: after a
// hyphen, or in small letters after a full line that ends in a word.
func (w *writer) resume(next string) {
	if w.gap != paragraphGap {
		return
	}
	const fullLine = 35 // bytes; a heading or a cell is mostly shorter
	tail := w.buf[max(0, len(w.buf)-fullLine):]
	last, _ := utf8.DecodeLastRune(tail)
	brokeOff := len(tail) == fullLine && bytes.IndexByte(tail, '\n') < 0 && (unicode.IsLetter(last) || last == ',')
	if w.endsInHyphen() || brokeOff && unicode.IsLower(firstRune(next)) {
		w.gap = lineGap
	}
}

// A position is a point in the writing to which a writer can go back.
type position struct {
	length, pages int
	gap           gap
}

func (w *writer) position() position { return position{len(w.buf), w.pages, w.gap} }

// rewind takes back all that was written since p.
func (w *writer) rewind(p position) {
	length := min(p.length, len(w.buf))
	for length < len(w.buf) && !utf8.RuneStart(w.buf[length]) { // rejoin may have moved the text since
		length--
	}
	w.buf = w.buf[:length]
	w.gap, w.pages = p.gap, p.pages
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// squeeze returns text on one line.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// A cancellable reader lets a parser that takes no context be stopped.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
