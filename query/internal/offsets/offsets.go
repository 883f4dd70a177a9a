// Package offsets turns positions in the stream of words into places in a file:
// the line, character and page that a reader can cite.
package offsets

import (
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/segment"
)

// Advance returns the place in a file that lies after text.
func Advance(place corpus.Place, text string) corpus.Place { return Of(text).After(place) }

// An Extent is the size of some text.
type Extent struct{ Bytes, Chars, LineBreaks, PageBreaks uint32 }

// Of returns the extent of a text.
func Of(text string) Extent {
	lineBreaks := strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
	return Extent{
		Bytes:      uint32(len(text)),
		Chars:      uint32(utf8.RuneCountInString(text)),
		LineBreaks: uint32(lineBreaks),
		PageBreaks: uint32(strings.Count(text, "\f")),
	}
}

// Plus returns the extent of two texts together.
func (e Extent) Plus(f Extent) Extent {
	return Extent{e.Bytes + f.Bytes, e.Chars + f.Chars, e.LineBreaks + f.LineBreaks, e.PageBreaks + f.PageBreaks}
}

// After returns the place in a file that lies this far after the given one.
func (e Extent) After(place corpus.Place) corpus.Place {
	place.Offset += int(e.Chars)
	if !place.Row {
		place.Line = max(place.Line, 1) + int(e.LineBreaks)
	}
	if place.Page > 0 {
		place.Page += int(e.PageBreaks)
	}
	return place
}

// A Table measures stretches of an index's text by adding up the extents of their
// forms and separators. That is several times faster than restoring the text. It
// is safe for concurrent use.
type Table struct {
	ix       *index.Index
	segments []func() *extents
}

// extents are those of one segment's forms and separators.
type extents struct {
	// Nearly all forms are short ASCII, which one byte describes, so that the list
	// stays in the processor's cache. The others are marked as irregular.
	lengths    []uint8
	irregulars map[uint32]Extent
	separators []Extent
}

const irregular = math.MaxUint8

// New returns a table for an index. It reads each segment when it first needs to.
func New(ix *index.Index) *Table {
	t := &Table{ix: ix}
	for _, seg := range ix.Segments() {
		t.segments = append(t.segments, sync.OnceValue(func() *extents { return extentsOf(seg) }))
	}
	return t
}

func extentsOf(seg *segment.Segment) *extents {
	e := &extents{
		lengths:    make([]uint8, seg.FormCount()),
		irregulars: map[uint32]Extent{},
		separators: make([]Extent, seg.SeparatorCount()),
	}
	for form := range uint32(len(e.lengths)) {
		text := seg.Form(form)
		if len(text) < irregular && isPrintableASCII(text) {
			e.lengths[form] = uint8(len(text))
		} else {
			e.lengths[form] = irregular
			e.irregulars[form] = Of(text)
		}
	}
	for separator := range e.separators {
		e.separators[separator] = Of(seg.Separator(uint32(separator)))
	}
	return e
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Measure returns the extent of a segment's positions from start up to end.
// buf is memory that it may use, and keep for the next call.
func (t *Table) Measure(buf *[]uint32, seg, start, end int) Extent {
	const chunk = 2048
	s, e := t.ix.Segments()[seg], t.segments[seg]()
	var sum Extent
	var ascii uint32
	for ; start < end; start += chunk {
		stop := min(start+chunk, end)
		*buf = s.Forms(*buf, start, stop)
		for _, form := range *buf {
			if length := e.lengths[form]; length != irregular {
				ascii += uint32(length)
			} else {
				sum = sum.Plus(e.irregulars[form])
			}
		}
		*buf = s.Separators(*buf, start, stop)
		for _, separator := range *buf {
			sum = sum.Plus(e.separators[separator])
		}
	}
	return sum.Plus(Extent{Bytes: ascii, Chars: ascii})
}
