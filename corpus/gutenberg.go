package corpus

import (
	"bytes"
	"strings"
)

// Project Gutenberg wraps each book in a preamble and a licence, which would
// give it the terms "gutenberg" and "ebook". The book lies between two lines:
//
//	*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***
//	*** END OF THE PROJECT GUTENBERG EBOOK EMMA ***

const (
	longestPreamble = 32 << 10
	gutenbergNote   = "left out Project Gutenberg's preamble and licence, outside its START and END lines"
)

// mayBeGutenberg looks for a preamble in bytes that have not been decoded.
func mayBeGutenberg(head []byte) bool {
	return bookStart(string(bytes.ReplaceAll(head, []byte{0}, nil))) > 0 // the zeros of UTF-16
}

// bookStart returns where the book starts, or 0 if the text has no preamble.
func bookStart(text string) int {
	start := markerLine(text[:min(len(text), longestPreamble)], "START OF")
	if start < 0 {
		return 0
	}
	// A long title takes the closing stars to the next line.
	marker := text[start:min(len(text), start+400)]
	end := 0
	for from, to := range lines(marker) {
		if end > 0 && strings.Count(marker[end:from], "\n") > 1 {
			break
		}
		if end == 0 || strings.HasSuffix(strings.TrimSpace(marker[from:to]), "***") {
			end = to
		}
		if strings.HasSuffix(strings.TrimSpace(marker[:end]), "***") {
			break
		}
	}
	return len(text) - len(strings.TrimLeft(text[start+end:], "\r\n"))
}

// bookEnd returns where the last licence starts, or else the text's length. So
// no book is lost from a file into which several have been put.
func bookEnd(text string) int {
	end := len(text)
	for at := 0; ; {
		next := markerLine(text[at:], "END OF")
		if next < 0 {
			return end
		}
		end = at + next
		at = end + len("***END OF")
	}
}

// markerLine finds the stars that start a marker, or returns -1.
func markerLine(text, words string) int {
	for at := 0; ; {
		i := strings.Index(text[at:], "***")
		if i < 0 {
			return -1
		}
		start := at + i
		after := strings.TrimLeft(text[start:], "* ")
		at = len(text) - len(after)
		startsLine := start == 0 || strings.ContainsRune("\r\n\f ", rune(text[start-1]))
		if startsLine && strings.HasPrefix(after, words) && strings.Contains(after[:min(len(after), 50)], "PROJECT GUTENBERG") {
			return start
		}
	}
}
