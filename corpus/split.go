package corpus

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// A splitter finds the byte ranges of a text's parts.
type splitter struct {
	parts   func(string) iter.Seq2[int, int]
	heading *regexp.Regexp // or nil
	even    bool           // the parts depend on the length of the whole text
}

// streams reports whether there is a splitter, and it can cut a text that comes in pieces.
func (s *splitter) streams() bool { return s != nil && !s.even }

func newSplitter(how string) (*splitter, error) {
	const valid = `use line, paragraph, sentence, a number of words, or a regular expression for headings such as '^Chapter \d+'`
	switch how {
	case "":
		return nil, nil
	case "line":
		return &splitter{parts: lines}, nil
	case "paragraph":
		return &splitter{parts: paragraphs}, nil
	case "sentence":
		return &splitter{parts: Sentences}, nil
	case "lines", "paragraphs", "sentences":
		return nil, fmt.Errorf("write %q without the s; %s", how, valid)
	}
	if strings.Trim(how, "0123456789,-") == "" && strings.ContainsAny(how, "0123456789") {
		return newEvenSplitter(how)
	}
	if strings.Trim(how, "abcdefghijklmnopqrstuvwxyz") == "" { // such as chapter or page
		return nil, fmt.Errorf("%q would cut at every line that mentions it; "+
			"for headings that start with it, write '(?i)^%s'; "+
			"otherwise use line, paragraph or sentence", how, how)
	}
	re, err := regexp.Compile(how)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, valid)
	}
	if re.MatchString("") {
		return nil, fmt.Errorf("%q matches an empty line; %s", how, valid)
	}
	s := &splitter{heading: re}
	s.parts = s.sections
	return s, nil
}

// lines yields the lines that are not blank, without their ends.
func lines(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		// lf is the next line feed. It is remembered, or a text whose lines end in
		// CR alone would be searched to its end for every line.
		lf := -1
		for start := 0; start < len(text); {
			if lf < start {
				lf = indexFrom(text, start, '\n')
			}
			end := indexFrom(text[:lf], start, '\r')
			for start < end && text[start] == '\f' { // the line is on the next page
				start++
			}
			if strings.TrimSpace(text[start:end]) != "" && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// indexFrom finds c at or after start, or returns len(text).
func indexFrom(text string, start int, c byte) int {
	i := strings.IndexByte(text[start:], c)
	if i >= 0 {
		return start + i
	}
	return len(text)
}

// runs yields runs of lines. A line begins a new run if begins says so, given
// the white space before it.
func runs(text string, begins func(gap, line string) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		from, to := 0, 0
		for start, end := range lines(text) {
			if to == 0 {
				from = start
			} else if begins(text[to:start], text[start:end]) {
				if !yield(from, to) {
					return
				}
				from = start
			}
			to = end
		}
		if to > 0 {
			yield(from, to)
		}
	}
}

func paragraphs(text string) iter.Seq2[int, int] {
	return runs(text, func(gap, _ string) bool { return len(gap) > 1 && gap != "\r\n" && gap != "\r\r\n" })
}

func (s *splitter) sections(text string) iter.Seq2[int, int] {
	return runs(text, func(_, line string) bool { return s.isHeading(line) })
}

// isHeading also tries the line without its indent.
func (s *splitter) isHeading(line string) bool {
	trimmed := strings.TrimFunc(line, unicode.IsSpace)
	return s.heading.MatchString(line) || trimmed != line && s.heading.MatchString(trimmed)
}

// A cutter adds the parts of one document, whose text may come in pieces.
type cutter struct {
	*reader
	rest       Place // of the text not yet cut
	number     int   // of the last part
	started    bool
	shareTitle bool // every part has the title, not only the first
}

// cut adds the parts of whole. Unless the text is final it holds back the last
// part, which may go on, and returns where that starts.
func (c *cutter) cut(whole *Document, final bool) int {
	from, to := 0, 0
	for start, end := range c.split.parts(whole.Text) {
		if c.ctx.Err() != nil { // and then no batch is delivered
			break
		}
		if to > 0 {
			c.addPart(whole, whole.Text[from:to])
		}
		c.rest.advance(whole.Text[from:start])
		from, to = start, end
	}
	if final && (to > 0 || !c.started) { // an empty file is still a document
		c.addPart(whole, whole.Text[from:to])
	}
	return from
}

func (c *cutter) addPart(whole *Document, text string) {
	d := Document{Text: text, Place: c.rest}
	if whole.Cues != "" {
		d.Cues = cuesWithin(whole.Cues, c.rest.Offset, c.rest.Offset+utf8.RuneCountInString(text))
	}
	if c.shareTitle || !c.started {
		d.Title = whole.Title
	}
	c.started = true
	if c.split.heading == nil {
		c.number++
	} else {
		// What comes before the first heading is part 0, so that chapter 1 is part 1.
		for _, end := range lines(text) {
			if c.split.isHeading(text[:end]) {
				c.number++
				if !c.shareTitle {
					d.setHeading(end)
				}
			}
			break
		}
	}
	d.ID = c.ids.numbered(whole.ID, c.number)
	d.Fields = append(c.newFields(len(whole.Fields)+1), whole.Fields...)
	if fieldIndex(d.Fields, "part") < 0 {
		d.Fields = append(d.Fields, Field{"part", d.ID[len(whole.ID)+1:]})
	}
	c.addWhole(&d)
}

// advance moves the place past text.
func (p *Place) advance(text string) {
	p.Offset += utf8.RuneCountInString(text)
	if !p.Row {
		p.Line += decode.Breaks(unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	if p.Page > 0 {
		p.Page += strings.Count(text, "\f")
	}
}
