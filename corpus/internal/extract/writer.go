// Package extract takes the text that a person would read out of HTML, XML,
// Word and PDF files. Paragraphs come out parted by blank lines.
package extract

import "strings"

// A Text is what a file says.
type Text struct {
	Title, Body string
	Page        int // on which Body starts, or 0 if the file has no pages
}

// A gap is the white space owed before the next text. The widest wins.
type gap uint8

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	paragraphGap
)

// A writer builds text with no white space at either end.
type writer struct {
	strings.Builder
	gap gap
}

func (w *writer) part(g gap) { w.gap = max(w.gap, g) }

// lineBreak is like part(lineGap), but two in a row make a blank line.
func (w *writer) lineBreak() {
	if w.gap >= lineGap {
		w.gap = paragraphGap
	}
	w.part(lineGap)
}

func (w *writer) exact(text string) {
	if text == "" {
		return
	}
	if w.Len() > 0 {
		w.WriteString([...]string{"", " ", "\t", "\n", "\n\n"}[w.gap])
	}
	w.gap = noGap
	w.WriteString(text)
}

// flow writes text with each run of white space as one space.
func (w *writer) flow(text string) {
	start := 0
	for i := range len(text) {
		if text[i] > ' ' || text[i] == ' ' && i > start && i+1 < len(text) && text[i+1] > ' ' {
			continue
		}
		w.exact(text[start:i])
		w.part(wordGap)
		start = i + 1
	}
	w.exact(text[start:])
}
