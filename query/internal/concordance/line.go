package concordance

import (
	"context"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/search"
)

// A Line is an occurrence in its context. query.Occurrence explains the fields.
type Line struct {
	Doc                int
	DocID              string
	Left, Match, Right string
	Place              corpus.Place
	Span               search.Span
	InTitle, Neighbour bool
}

// A lineReader reads the text of spots, for one goroutine.
type lineReader struct {
	// The document at hand.
	doc    int
	id     string
	seg    *segment.Segment
	parts  segment.Parts
	origin corpus.Place
	cues   string

	text  []byte
	words []search.Span
}

func (c *Concordance) readLines(ctx context.Context, spots []spot, lines []Line) error {
	_, err := search.Each(ctx, c.occurrences, len(spots), func(_ *search.Locator, r *lineReader, i int) {
		lines[i] = c.readLine(r, &spots[i])
	})
	return err
}

func (c *Concordance) readLine(r *lineReader, sp *spot) Line {
	if r.seg == nil || r.doc != sp.doc {
		seg, local := c.scope.Locate(sp.doc)
		r.doc, r.seg = sp.doc, seg
		r.id, r.parts, r.origin = seg.ID(local), seg.Parts(local), seg.Place(local)
		r.cues = seg.Cues(local)
	}
	line := Line{Doc: sp.doc, DocID: r.id, Place: sp.before.After(r.origin).WithTime(r.cues)}
	if sp.span == (search.Span{}) {
		line.Neighbour = true
		line.Right = string(squeeze(r.seg.Restore(nil, r.parts.Text, r.parts.End, nil)))
		return line
	}
	size := r.readContext(&line, sp.span, c.o.Width)
	start := int(sp.before.Bytes)
	if sp.span.Start < r.parts.Text {
		line.InTitle = true
		line.Place = offsets.Extent{}.After(r.origin)
	} else if c.starts != nil {
		start += c.starts[sp.doc]
	}
	line.Span = search.Span{Start: start, End: start + size}
	return line
}

// readContext fills in a line's match, and width characters on either side. It
// returns the bytes that the match takes in the document.
func (r *lineReader) readContext(line *Line, match search.Span, width int) int {
	part := partAround(r.parts, match.Start)
	for reach := width/5 + 3; ; reach *= 2 { // a guess at how many words fill the width
		start, end := max(match.Start-reach, part.Start), min(match.End+reach, part.End)
		r.words = r.words[:0]
		r.text = r.seg.Restore(r.text[:0], start, end, &r.words)
		from, to := r.words[match.Start-start].Start, r.words[match.End-1-start].End
		left, cutLeft := lastChars(squeeze(r.text[:from]), width)
		right, cutRight := firstChars(squeeze(r.text[to:]), width)
		if (cutLeft || start == part.Start) && (cutRight || end == part.End) {
			all := string(left) + string(squeeze(r.text[from:to])) + string(right) // one allocation for the three
			matchEnd := len(all) - len(right)
			line.Left, line.Match, line.Right = all[:len(left)], all[len(left):matchEnd], all[matchEnd:]
			return to - from
		}
	}
}

// partAround returns the title or the text that a position is in.
func partAround(parts segment.Parts, position int) search.Span {
	if position < parts.Text {
		return search.Span{Start: parts.Start, End: parts.Text}
	}
	return search.Span{Start: parts.Text, End: parts.End}
}

// squeeze makes each run of white space one space, in place, and trims the ends.
func squeeze(text []byte) []byte {
	n, afterSpace := 0, true
	for i := 0; i < len(text); i++ {
		b := text[i]
		isSpace := b == ' ' || b-'\t' <= '\r'-'\t'
		if b >= 0xc2 { // it starts a character of several bytes
			r, size := utf8.DecodeRune(text[i:])
			isSpace = unicode.IsSpace(r)
			if isSpace {
				i += size - 1
			}
		}
		if isSpace {
			b = ' '
		}
		text[n] = b
		n += int(1 - kernel.One(isSpace)&kernel.One(afterSpace))
		afterSpace = isSpace
	}
	if afterSpace && n > 0 {
		n--
	}
	return text[:n]
}

// longWord is the most bytes that a context gives up so as not to cut a word.
const longWord = 24

// firstChars returns at most n characters, and whether there were more.
func firstChars(text []byte, n int) ([]byte, bool) {
	end := 0
	for ; end < len(text) && (n > 0 || !utf8.RuneStart(text[end])); end++ {
		if utf8.RuneStart(text[end]) {
			n--
		}
	}
	if end == len(text) {
		return text, false
	}
	for at := end; at > max(end-longWord, 0); at-- {
		if text[at] == ' ' {
			return text[:at], true
		}
	}
	return text[:end], true
}

// lastChars is firstChars from the other end.
func lastChars(text []byte, n int) ([]byte, bool) {
	start := len(text)
	for ; start > 0 && n > 0; start-- {
		if utf8.RuneStart(text[start-1]) {
			n--
		}
	}
	if start == 0 {
		return text, false
	}
	for at := start; at < min(start+longWord, len(text)); at++ {
		if text[at-1] == ' ' {
			return text[at:], true
		}
	}
	return text[start:], true
}
