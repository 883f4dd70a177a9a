package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
)

// A Span is the bytes from Start up to End.
type Span = segment.Span

// A Snippet is the stretch of a document's text that best shows why it matched.
type Snippet struct {
	// Text is exactly as in the document, where it starts at byte Start.
	Text  string
	Start int
	// Highlights are the bytes of Text that match.
	Highlights []Span
	// CutBefore and CutAfter say whether the document has more words.
	CutBefore, CutAfter bool
	// Place is that of the first highlight in the document's file.
	Place corpus.Place
}

// snippetWords is a snippet's length, unless one match is longer.
const snippetWords = 30

// A mark is an occurrence of a clause.
type mark struct {
	Span
	clause int
}

// marks returns the places in a document of the clauses that score, in order.
func (p *plan) marks(doc int) []mark {
	var marks []mark
	seg, local := p.ix.Locate(doc)
	for i := range p.clauses {
		c := &p.clauses[i]
		if len(c.Parts) == 0 {
			continue
		}
		if at, _ := p.prober.Probe(&c.in[seg].list, []uint32{uint32(local)}); len(at) == 0 {
			continue
		}
		for _, span := range p.occurrences(c, seg, local) {
			marks = append(marks, mark{span, i})
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return marks
}

// describe fills in a hit's title and snippet. A group's snippet is from the
// best of its first few members that match.
func (p *plan) describe(h *Hit, placed bool) {
	var (
		doc, tried = p.first(h.unit), 0
		marks      []mark
		window     Span
		most       = -1.0
	)
	for member := range p.members(h.unit) {
		found := p.marks(member)
		if len(found) == 0 {
			continue
		}
		s, local := p.locate(member)
		if w, worth := p.bestWindow(found, s.Parts(local).Body); worth > most {
			doc, marks, window, most = member, found, w, worth
		}
		if tried++; tried == 32 {
			break
		}
	}
	s, local := p.locate(doc)
	parts := s.Parts(local)
	if !p.isGroup(h.unit) && parts.Body > parts.Start {
		h.Title, h.TitleHighlights = highlight(s, Span{Start: parts.Start, End: parts.Body}, marks)
		h.Title, h.TitleHighlights, _ = trim(h.Title, h.TitleHighlights)
	}
	h.Snippet = snippet(s, local, window, marks, placed)
}

// bestWindow returns the places, from body on, of the marks that best fill a
// snippet: as many of the query's weightier clauses as can be, and then repeats.
func (p *plan) bestWindow(marks []mark, body int) (window Span, most float64) {
	for len(marks) > 0 && marks[0].Start < body {
		marks = marks[1:]
	}
	counts, end, worth := make([]int, len(p.clauses)), 0, 0.0
	value := func(m mark) float64 {
		w := max(p.clauses[m.clause].weight, 1e-3)
		if counts[m.clause] > 0 {
			return w / 16
		}
		return w
	}
	for i, first := range marks {
		for ; end < len(marks) && (end == i || marks[end].End <= first.Start+snippetWords-4); end++ {
			worth += value(marks[end])
			counts[marks[end].clause]++
		}
		if worth > most*(1+1e-9) {
			window, most = Span{Start: first.Start, End: max(first.End, marks[end-1].End)}, worth
		}
		counts[first.clause]--
		worth -= value(first)
	}
	return window, most
}

// snippet returns the text around the places in window, or if that is empty,
// the start of the document's body.
func snippet(s *segment.Segment, doc int, window Span, marks []mark, placed bool) Snippet {
	parts := s.Parts(doc)
	spare := max(snippetWords-(window.End-window.Start), 0)
	end := min(max(window.End+spare-spare/3, parts.Body+1+snippetWords), parts.End)
	start := max(min(window.Start, end-snippetWords), parts.Body+1)
	sn := Snippet{CutBefore: start > parts.Body+1, CutAfter: end < parts.End}
	if !sn.CutBefore {
		start = parts.Body // with any opening quote
	}
	text, highlights := highlight(s, Span{Start: start, End: end}, marks)
	var cut int
	sn.Text, sn.Highlights, cut = trim(text, highlights)
	if cut += sn.shorten(); !placed {
		return sn
	}
	before := s.Slice(parts.Text, start)
	sn.Start, sn.Place = len(before)+cut, advance(s.Place(doc), before)
	if len(highlights) > 0 {
		cut += sn.Highlights[0].Start
	}
	sn.Place = advance(sn.Place, text[:cut])
	return sn
}

// snippetContext is the most bytes on either side of a snippet's highlights,
// since one word can be very long.
const snippetContext = 1000

// shorten cuts the context to size, and returns how many bytes went from the start.
func (sn *Snippet) shorten() (cut int) {
	end := snippetContext
	if n := len(sn.Highlights); n > 0 {
		cut, end = max(sn.Highlights[0].Start-snippetContext, 0), sn.Highlights[n-1].End+snippetContext
	}
	for end < len(sn.Text) && !utf8.RuneStart(sn.Text[end]) {
		end++
	}
	for cut > 0 && !utf8.RuneStart(sn.Text[cut]) {
		cut--
	}
	sn.CutBefore, sn.CutAfter = sn.CutBefore || cut > 0, sn.CutAfter || end < len(sn.Text)
	sn.Text = sn.Text[cut:min(end, len(sn.Text))]
	shift(sn.Highlights, cut)
	return cut
}

func shift(spans []Span, cut int) {
	for i := range spans {
		spans[i].Start, spans[i].End = spans[i].Start-cut, spans[i].End-cut
	}
}

// highlight returns the text of some places, and the bytes that marks cover in it.
func highlight(s *segment.Segment, places Span, marks []mark) (string, []Span) {
	words := make([]Span, 0, places.End-places.Start)
	text := s.Restore(nil, places.Start, places.End, &words)
	var spans []Span
	for _, m := range marks {
		first, last := max(m.Start, places.Start)-places.Start, min(m.End, places.End)-places.Start-1
		if first > last {
			continue
		}
		if n := len(spans) - 1; n >= 0 && spans[n].End >= words[first].Start {
			spans[n].End = max(spans[n].End, words[last].End)
		} else {
			spans = append(spans, Span{Start: words[first].Start, End: words[last].End})
		}
	}
	return string(text), spans
}

// trim takes space from both ends of text, moves spans to suit, and returns
// how many bytes went from the start.
func trim(text string, spans []Span) (string, []Span, int) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	cut := len(text) - len(rest)
	shift(spans, cut)
	return strings.TrimRightFunc(rest, unicode.IsSpace), spans, cut
}

// advance returns the place in a file that lies after text.
func advance(place corpus.Place, text string) corpus.Place {
	place.Offset += utf8.RuneCountInString(text)
	if place.Page > 0 {
		place.Page += strings.Count(text, "\f")
	}
	if !place.Row {
		place.Line = max(place.Line, 1) + strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
	}
	return place
}
