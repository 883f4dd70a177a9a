package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
)

// partAround returns the title or the text that a place is in.
func partAround(parts segment.Parts, place int) Span {
	if place < parts.Text {
		return Span{Start: parts.Start, End: parts.Text}
	}
	return Span{Start: parts.Text, End: parts.End}
}

// spell returns a spot's row.
func (k *concordancer) spell(f *spotter, sp *spot) Occurrence {
	s, local := k.locate(sp.doc)
	if f.source.view == nil || f.source.unit != sp.doc {
		f.source, f.parts, f.origin = k.sources.ref(sp.doc), s.Parts(local), s.Place(local)
	}
	row := Occurrence{Ref: f.source, Source: f.source, Place: sp.before.after(f.origin)}
	if unit := k.unitFor(sp.doc); unit >= 0 && k.isGroup(unit) {
		row.Ref = k.ref(unit)
	}
	if sp.places == (Span{}) {
		row.Neighbour, row.Right = true, string(squeeze(s.Restore(nil, f.parts.Text, f.parts.End, nil)))
		return row
	}
	part := partAround(f.parts, sp.places.Start)
	for reach := k.Width/5 + 3; ; reach *= 2 { // a guess at the words that fill it
		start, end := max(sp.places.Start-reach, part.Start), min(sp.places.End+reach, part.End)
		f.words = f.words[:0]
		f.text = s.Restore(f.text[:0], start, end, &f.words)
		from, to := f.words[sp.places.Start-start].Start, f.words[sp.places.End-1-start].End
		left, cutLeft := lastChars(squeeze(f.text[:from]), k.Width)
		right, cutRight := firstChars(squeeze(f.text[to:]), k.Width)
		if (cutLeft || start == part.Start) && (cutRight || end == part.End) {
			line := string(left) + string(squeeze(f.text[from:to])) + string(right)
			row.Left, row.Match, row.Right = line[:len(left)], line[len(left):len(line)-len(right)], line[len(line)-len(right):]
			row.Span = Span{Start: int(sp.before.bytes), End: int(sp.before.bytes) + to - from}
			break
		}
	}
	if row.InTitle = part.Start < f.parts.Text; row.InTitle {
		row.Place = advance(f.origin, "")
	} else if k.starts != nil {
		row.Span.Start, row.Span.End = row.Span.Start+k.starts[sp.doc], row.Span.End+k.starts[sp.doc]
	}
	return row
}

// squeeze makes each run of white space one space, in place, and trims the ends.
func squeeze(text []byte) []byte {
	n, spaced := 0, true
	for i := 0; i < len(text); i++ {
		b := text[i]
		blank := b == ' ' || b-'\t' <= '\r'-'\t'
		if b >= 0xc2 {
			r, size := utf8.DecodeRune(text[i:])
			if blank = unicode.IsSpace(r); blank {
				i += size - 1
			}
		}
		if blank {
			b = ' '
		}
		text[n] = b
		n, spaced = n+int(1-kernel.One(blank)&kernel.One(spaced)), blank
	}
	return text[:n-int(kernel.One(spaced && n > 0))]
}

// longWord is the most bytes that a context gives up so as not to cut a word.
const longWord = 24

// firstChars returns at most n characters, and whether there were more.
func firstChars(text []byte, n int) ([]byte, bool) {
	end := 0
	for ; end < len(text) && (n > 0 || !utf8.RuneStart(text[end])); end++ {
		n -= int(kernel.One(utf8.RuneStart(text[end])))
	}
	for at := end; end < len(text) && at > max(end-longWord, 0); at-- {
		if text[at] == ' ' {
			return text[:at], true
		}
	}
	return text[:end], end < len(text)
}

// lastChars is firstChars from the other end.
func lastChars(text []byte, n int) ([]byte, bool) {
	start := len(text)
	for ; start > 0 && n > 0; start-- {
		n -= int(kernel.One(utf8.RuneStart(text[start-1])))
	}
	for at := start; start > 0 && at < min(start+longWord, len(text)); at++ {
		if text[at-1] == ' ' {
			return text[at:], true
		}
	}
	return text[start:], start > 0
}

// A sorter keeps the spots that come first by their contexts, for one goroutine.
type sorter struct {
	step, want int // step is -1 for the words on the left, and 1 for the right
	spots      []spot
	bar        string // if not empty, no spot with a later key is wanted
	key        []byte

	// The document at hand.
	segment *segment.Segment
	parts   segment.Parts
	forms   []uint32
	// By form of its segment, as they are met.
	words []string
	late  []bool // a key that starts with it is past the bar
}

func (s *sorter) open(seg *segment.Segment, doc int) {
	if seg != s.segment {
		s.words, s.late = sized(s.words, seg.FormCount()), sized(s.late, seg.FormCount())
		clear(s.words)
		clear(s.late)
	}
	s.segment, s.parts = seg, seg.Parts(doc)
	s.forms = seg.Forms(s.forms, s.parts.Start, s.parts.End)
}

// offer keeps a spot of the open document, if it may be among those wanted.
func (s *sorter) offer(sp spot, a *analysis.Analyzer) {
	part, at := partAround(s.parts, sp.places.Start), sp.places.End
	if s.step < 0 {
		at = sp.places.Start - 1
	}
	s.key = append(s.key[:0], 0)
	for n := 0; n < sortWords && at >= part.Start && at < part.End; at += s.step {
		form := s.forms[at-s.parts.Start]
		if form < segment.FirstForm {
			continue
		} else if n++; n == 1 && s.late[form] {
			return
		}
		if s.words[form] == "" {
			s.words[form] = strings.ToLower(a.Normalize(s.segment.Form(form)))
		}
		if s.key = append(append(s.key, s.words[form]...), 0); s.bar != "" && string(s.key) > s.bar {
			s.late[form] = s.late[form] || n == 1
			return
		}
	}
	sp.key = string(s.key)
	if s.spots = append(s.spots, sp); len(s.spots) >= 2*s.want {
		s.spots = best(s.spots, s.want, compareSpots)
		s.bar = s.spots[s.want-1].key
	}
}

// neighbours puts the rows or parts around each document among a run of spots.
// In the order of the text, as with grep, none is shown twice.
type neighbours struct {
	*concordancer
	last int // the document of the last spot, or -1
}

// add returns spots with their neighbours. Those after the last wait for the
// next call, unless this is the final one.
func (n *neighbours) add(spots []spot, final bool) (out []spot) {
	if max(n.Before, n.After) == 0 {
		return spots
	}
	// finish adds those after the last spot, up to a document, and returns the last that is shown.
	finish := func(next int) int {
		doc := n.last
		for ; doc >= 0 && doc-n.last < n.After && doc+1 != next && n.runsOn(doc); doc++ {
			out = append(out, spot{doc: doc + 1})
		}
		return doc
	}
	for _, sp := range spots {
		if sp.doc != n.last {
			shown, first := -1, sp.doc
			if n.Sort == "" {
				shown = finish(sp.doc)
			} else {
				finish(-1)
			}
			for sp.doc-first < n.Before && first-1 > shown && n.runsOn(first-1) {
				first--
			}
			for doc := first; doc < sp.doc; doc++ {
				out = append(out, spot{doc: doc})
			}
		}
		out, n.last = append(out, sp), sp.doc
	}
	if final {
		finish(-1)
	}
	return out
}

func (c *Corpus) hasNeighbour(doc uint32) bool { return c.runsOn(int(doc)-1) || c.runsOn(int(doc)) }

// runsOn reports whether the next document is a later row or part of the same file.
func (c *Corpus) runsOn(doc int) bool {
	if doc < 0 || doc+1 >= c.ix.Len() {
		return false
	}
	s, i := c.locate(doc)
	t, j := c.locate(doc + 1)
	a, b, file, folder := s.Place(i), t.Place(j), field{"file", true}, field{"folder", true}
	return a.Line > 0 && (b.Line > a.Line || b.Line == a.Line && b.Offset > a.Offset) &&
		file.value(s, i) == file.value(t, j) && folder.value(s, i) == folder.value(t, j)
}
