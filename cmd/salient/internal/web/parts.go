package web

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/salient-search/salient/query"
)

// A long text is sent a part at a time, so that a novel opens as quickly as a
// letter. The parts depend on the text alone, so an address always shows the same one.
const (
	partBytes    = 24_000 // about
	breakReach   = 2000   // how far a cut may move back, to fall between paragraphs
	contextBytes = 500    // the least that is shown on each side of a passage
)

// countParts rounds, so that the last part is never a mere scrap.
func countParts(text string) int { return max(1, (len(text)+partBytes/2)/partBytes) }

// partStart returns the first byte of a part, counted from 1. After the last part, it is the text's end.
func partStart(text string, part int) int {
	if part > countParts(text) {
		return len(text)
	}
	return breakBefore(text, (part-1)*partBytes)
}

// partAt returns the part that holds a byte.
func partAt(text string, at int) int {
	part := at/partBytes + 1
	if at >= partStart(text, part+1) {
		part++
	}
	return min(part, countParts(text))
}

// breakBefore returns the best place to cut a text, at or a little before a byte.
func breakBefore(text string, at int) int {
	at = runeStart(text, at)
	if at == len(text) {
		return at
	}
	from := max(0, at-breakReach)
	for _, gap := range []string{"\n\n", "\r\n\r\n", "\n", ". ", "。", " "} {
		i := strings.LastIndex(text[from:at], gap)
		if i >= 0 {
			return from + i + len(gap)
		}
	}
	return at
}

// runeStart returns the start of the character that holds a byte, or the nearer end of the text.
func runeStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// byteOf returns where the character with that number starts.
func byteOf(text string, character int) int {
	for at := range text {
		if character <= 0 {
			return at
		}
		character--
	}
	return len(text)
}

// A heading is a line that a reader may jump to. It is placed as a passage is.
type heading struct {
	Text   string `json:"text"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

const (
	maxHeadings     = 1000
	maxHeadingBytes = 120
)

// headingPattern knows no language's word for a chapter. It fits a Markdown
// heading, a capitalised word with a number, as in Chapter 32 or ГЛАВА IV, and
// the Chinese and Japanese way of numbering.
var headingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#{1,3} \S|\p{Lu}\pL+ +(\d{1,3}|[IVXLC]+)($|[.:]| +[\p{Lu}\p{Pd}])|第.{1,8}[回章])`)
})

// findHeadings returns the short lines that follow a blank one and look like headings.
func findHeadings(d *query.Document) []heading {
	headings := []heading{}
	offset, afterBlank := d.Place.Offset, true
	for line := range strings.Lines(d.Text) {
		words := strings.TrimSpace(line)
		if afterBlank && len(words) <= maxHeadingBytes && headingPattern().MatchString(words) {
			indent := line[:strings.Index(line, words)]
			headings = append(headings, heading{
				Text:   strings.TrimLeft(words, "# "),
				Offset: offset + utf8.RuneCountInString(indent),
				Length: utf8.RuneCountInString(words),
			})
		}
		if len(headings) == maxHeadings {
			break
		}
		offset += utf8.RuneCountInString(line)
		afterBlank = words == ""
	}
	return headings
}
