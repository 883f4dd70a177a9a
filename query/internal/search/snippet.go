package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/topk"
)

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
	// Source is, for a group, the id of the member that the snippet is from.
	Source string
}

const (
	// snippetWords is a snippet's length, unless one match is longer.
	snippetWords = 30
	// snippetContext is the most bytes on either side of its highlights, since one word can be very long.
	snippetContext = 1000
	// snippetMembers is how many of a group's members that match are looked at.
	snippetMembers = 32
)

// A mark is an occurrence of a clause.
type mark struct {
	Span
	clause int
}

// marks returns the positions in a document of the clauses that score, in order.
func (p *Plan) marks(doc int) (marks []mark) {
	seg, local := p.searcher.ix.Locate(doc)
	for i := range p.clauses {
		if c := &p.clauses[i]; c.scores() {
			for _, span := range p.finder.ifListed(c, seg, local) {
				marks = append(marks, mark{span, i})
			}
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return compareSpans(a.Span, b.Span) })
	return marks
}

// Expect says that some hits are about to be described, which is then quicker if the
// index has to come from the disk.
func (p *Plan) Expect(hits []topk.Scored) {
	const most = 100
	sc := p.searcher.scope
	segment.ExpectDocuments(func(yield func(*segment.Segment, int) bool) {
		for _, hit := range hits[:min(len(hits), most)] {
			if !yield(sc.Locate(sc.First(hit.Doc))) {
				return
			}
		}
	})
}

// Describe returns a hit's title, the bytes of it that match, and its snippet. A
// group's snippet is from the best of its first few members that match. Without
// placed, the snippet has no Start or Place, which saves reading the text before it.
func (p *Plan) Describe(unit int, placed bool) (title string, highlights []Span, sn Snippet) {
	sc := p.searcher.scope
	doc, tried, most := sc.First(unit), 0, -1.0
	var marks []mark
	var window Span
	for member := range sc.Members(unit) {
		found := p.marks(member)
		if len(found) == 0 {
			continue
		}
		s, local := sc.Locate(member)
		if w, worth := p.bestWindow(found, s.Parts(local).Body); worth > most {
			doc, marks, window, most = member, found, w, worth
		}
		tried++
		if tried == snippetMembers {
			break
		}
	}
	s, local := sc.Locate(doc)
	parts := s.Parts(local)
	if !sc.IsGroup(unit) && parts.Body > parts.Start {
		title, highlights = highlight(s, Span{Start: parts.Start, End: parts.Body}, marks)
		title, _ = trim(title, highlights)
	}
	sn = snippet(s, local, window, marks, placed)
	if sc.IsGroup(unit) {
		sn.Source = s.ID(local)
	}
	return title, highlights, sn
}

// Matches returns the bytes of a unit's text that a snippet would highlight, in order.
func (p *Plan) Matches(unit int) (matches []Span) {
	sc := p.searcher.scope
	var text []byte
	var words []Span
	for doc := range sc.Members(unit) {
		seg, local := sc.Locate(doc)
		parts := seg.Parts(local)
		words = words[:0]
		text = sc.AppendMember(text, doc, &words)
		matches = append(matches, covered(words, Span{Start: parts.Text, End: parts.End}, p.marks(doc))...)
	}
	return matches
}

// bestWindow returns the positions, from body on, of the marks that best fill a
// snippet: as many of the query's weightier clauses as can be, and then repeats.
func (p *Plan) bestWindow(marks []mark, body int) (window Span, most float64) {
	const width, repeatShare = snippetWords - 4, 1.0 / 16
	for len(marks) > 0 && marks[0].Start < body {
		marks = marks[1:]
	}
	inWindow := make([]int, len(p.clauses)) // how many marks of each clause
	worthOf := func(m mark) float64 {
		w := max(p.clauses[m.clause].weight, 1e-3)
		if inWindow[m.clause] > 0 {
			return w * repeatShare
		}
		return w
	}
	end, worth := 0, 0.0
	for i, first := range marks {
		for ; end < len(marks) && (end == i || marks[end].End <= first.Start+width); end++ {
			worth += worthOf(marks[end])
			inWindow[marks[end].clause]++
		}
		if worth > most*(1+1e-9) { // rounding must not favour a later window
			window = Span{Start: first.Start, End: max(first.End, marks[end-1].End)}
			most = worth
		}
		inWindow[first.clause]--
		worth -= worthOf(first)
	}
	return window, most
}

// snippet returns the text around the positions in window or, if that is empty, the
// start of the document's body.
func snippet(s *segment.Segment, doc int, window Span, marks []mark, placed bool) Snippet {
	parts := s.Parts(doc)
	firstWord := parts.Body + 1
	// A third of the spare words go before the window, and the rest after it.
	spare := max(snippetWords-(window.End-window.Start), 0)
	end := min(max(window.End+spare-spare/3, firstWord+snippetWords), parts.End)
	start := max(min(window.Start, end-snippetWords), firstWord)
	sn := Snippet{CutBefore: start > firstWord, CutAfter: end < parts.End}
	if !sn.CutBefore {
		start = parts.Body // with any opening quotation mark
	}
	var text string
	var cut int
	text, sn.Highlights = highlight(s, Span{Start: start, End: end}, marks)
	sn.Text, cut = trim(text, sn.Highlights)
	cut += sn.shorten()
	if !placed {
		return sn
	}
	before := s.Slice(parts.Text, start)
	sn.Start = len(before) + cut
	if len(sn.Highlights) > 0 {
		cut += sn.Highlights[0].Start
	}
	sn.Place = offsets.Of(before).Plus(offsets.Of(text[:cut])).After(s.Place(doc)).WithTime(s.Cues(doc))
	return sn
}

// shorten cuts the context to size, and returns how many bytes went from the start.
func (sn *Snippet) shorten() (cut int) {
	end := snippetContext
	if n := len(sn.Highlights); n > 0 {
		cut = max(sn.Highlights[0].Start-snippetContext, 0)
		end = sn.Highlights[n-1].End + snippetContext
	}
	for end < len(sn.Text) && !utf8.RuneStart(sn.Text[end]) {
		end++
	}
	for cut > 0 && !utf8.RuneStart(sn.Text[cut]) {
		cut--
	}
	sn.CutBefore = sn.CutBefore || cut > 0
	sn.CutAfter = sn.CutAfter || end < len(sn.Text)
	sn.Text = sn.Text[cut:min(end, len(sn.Text))]
	shift(sn.Highlights, cut)
	return cut
}

// highlight returns the text of some positions, and the bytes that marks cover in it.
func highlight(s *segment.Segment, within Span, marks []mark) (string, []Span) {
	words := make([]Span, 0, within.End-within.Start)
	text := s.Restore(nil, within.Start, within.End, &words)
	return string(text), covered(words, within, marks)
}

// covered returns the bytes that marks cover, given those of each position within a span.
func covered(words []Span, within Span, marks []mark) (spans []Span) {
	for _, m := range marks {
		first := max(m.Start, within.Start) - within.Start
		last := min(m.End, within.End) - within.Start - 1
		if first > last {
			continue
		}
		bytes := Span{Start: words[first].Start, End: words[last].End}
		if n := len(spans) - 1; n >= 0 && spans[n].End >= bytes.Start {
			spans[n].End = max(spans[n].End, bytes.End)
		} else {
			spans = append(spans, bytes)
		}
	}
	return spans
}

// trim takes space from both ends of text, moves spans to suit, and returns how many
// bytes went from the start.
func trim(text string, spans []Span) (trimmed string, cut int) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	cut = len(text) - len(rest)
	shift(spans, cut)
	return strings.TrimRightFunc(rest, unicode.IsSpace), cut
}

func shift(spans []Span, cut int) {
	for i := range spans {
		spans[i].Start -= cut
		spans[i].End -= cut
	}
}
