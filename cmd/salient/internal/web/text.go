package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

// markedTerms is how many of a document's terms are marked in its text.
const markedTerms = 15

// A stretch is the bytes from Start up to End of a text that has Size.
type stretch struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Fields  [][2]string `json:"fields"`
	Members int         `json:"members"`

	Start  int     `json:"start"`
	End    int     `json:"end"`
	Size   int     `json:"size"`
	Offset int     `json:"offset"`         // of Start in the file, in characters
	Page   int     `json:"page,omitempty"` // of the place that was asked for, or else of Start
	Pieces []piece `json:"pieces"`

	Part     int       `json:"part"` // from 1
	Parts    int       `json:"parts"`
	Headings []heading `json:"headings"`

	Matches int `json:"matches"` // in the whole text
	Passed  int `json:"passed"`  // how many of them start at the place or before it
}

// A reading says which stretch of a text is wanted, and what to mark in it.
type reading struct {
	doc string

	// The place. Those of these that are not given are -1.
	part           int
	match          int
	offset, length int // in characters
	start, end     int // in bytes
	from, to       int

	search, phrase   string // a query, read as by search or as by kwic
	expand, allForms bool
	words            []string
}

func (r *reading) bind(f *ask.Flags) {
	f.StringVar(&r.doc, "doc", "", "")
	for name, place := range map[string]*int{
		"part": &r.part, "match": &r.match, "offset": &r.offset, "length": &r.length,
		"start": &r.start, "end": &r.end, "from": &r.from, "to": &r.to,
	} {
		f.IntVar(place, name, -1, "")
	}
	f.StringVar(&r.search, queryParam, "", "")
	f.BoolVar(&r.expand, "expand", false, "")
	f.StringVar(&r.phrase, "phrase", "", "")
	f.BoolVar(&r.allForms, "all-forms", false, "")
	f.StringArrayVar(&r.words, "mark", nil, "")
}

func (s *Server) text(ctx context.Context, p params, out *reply) error {
	var r reading
	f := newFlags()
	r.bind(f)
	return s.under(ctx, p, f, func(_ *edition, c *query.Corpus, _ []Argument) error {
		if !f.Changed("doc") {
			return ask.Usagef("text needs a document; give its id as doc")
		}
		st, err := r.read(ctx, c)
		if err != nil {
			return err
		}
		return out.writeJSON(st)
	})
}

func (r *reading) read(ctx context.Context, c *query.Corpus) (*stretch, error) {
	d, err := first(c.Documents(ctx, []string{r.doc}))
	if err != nil {
		return nil, err
	}
	matches, err := r.matches(ctx, c, d.ID)
	if err != nil {
		return nil, err
	}
	st := &stretch{
		ID: d.ID, Title: d.Title, Fields: [][2]string{}, Members: d.Members, Size: len(d.Text),
		Parts: countParts(d.Text), Headings: findHeadings(&d), Matches: len(matches),
	}
	for _, f := range d.Fields {
		st.Fields = append(st.Fields, [2]string{f.Name, f.Value})
	}
	passage, placed := r.passage(&d, matches)
	r.choose(st, d.Text, passage, placed)
	st.Offset = d.Place.Offset + utf8.RuneCountInString(d.Text[:st.Start])
	st.Page = query.PlaceAfter(d.Place, d.Text[:max(st.Start, passage.Start)]).Page

	words, marks, err := r.markWords(ctx, c, st, d.Text)
	if err != nil {
		return nil, err
	}
	for i, match := range matches {
		if match.Start < st.Start || placed && match.Start <= passage.Start {
			st.Passed++
		}
		if match.End > st.Start && match.Start < st.End {
			marks = append(marks, mark{match, func(p *piece) { p.Hit, p.Match = true, i+1 }})
		}
	}
	if placed {
		marks = append(marks, mark{widened(passage, matches, words), func(p *piece) { p.Here = true }})
	}
	st.Pieces = cutPieces(d.Text, query.Span{Start: st.Start, End: st.End}, marks)
	return st, nil
}

// matches returns the bytes of a document that the query matches, in order.
func (r *reading) matches(ctx context.Context, c *query.Corpus, id string) ([]query.Span, error) {
	if r.search != "" {
		return c.Matches(ctx, r.search, id, query.SearchOptions{Expand: r.expand})
	}
	if r.phrase == "" {
		return nil, nil
	}
	lines, err := c.Kwic(ctx, r.phrase, query.KwicOptions{Docs: []string{id}, AllForms: r.allForms, Width: 1})
	if err != nil {
		return nil, err
	}
	var spans []query.Span
	for line, err := range lines.All {
		if err != nil {
			return nil, err
		}
		if !line.InTitle {
			spans = append(spans, line.Span)
		}
	}
	return spans, nil
}

// passage returns the bytes that were asked for, if any were. They are empty if only their start was given.
func (r *reading) passage(d *query.Document, matches []query.Span) (query.Span, bool) {
	switch {
	case r.match > 0 && len(matches) > 0:
		return matches[min(r.match, len(matches))-1], true
	case r.offset >= 0:
		start := byteOf(d.Text, r.offset-d.Place.Offset)
		return query.Span{Start: start, End: start + byteOf(d.Text[start:], r.length)}, true
	case r.start >= 0:
		return query.Span{Start: runeStart(d.Text, r.start), End: runeStart(d.Text, max(r.start, r.end))}, true
	}
	return query.Span{}, false
}

// choose sets the bounds of the stretch, and the part that it belongs to.
func (r *reading) choose(st *stretch, text string, passage query.Span, placed bool) {
	switch {
	case r.to >= 0:
		st.End = runeStart(text, r.to)
		st.Start = breakBefore(text, st.End-partBytes)
		st.Part = partAt(text, st.Start)
	case r.from >= 0:
		st.Start = runeStart(text, r.from)
		st.End = breakBefore(text, st.Start+partBytes)
		st.Part = partAt(text, st.Start)
	case placed:
		// A passage at the edge of its part is shown whole, with some of what is around it.
		st.Part = partAt(text, passage.Start)
		end := min(passage.End, passage.Start+partBytes)
		st.Start = min(partStart(text, st.Part), breakBefore(text, passage.Start-contextBytes))
		st.End = max(partStart(text, st.Part+1), breakBefore(text, end+contextBytes+breakReach))
	default:
		st.Part = min(max(r.part, 1), st.Parts)
		st.Start, st.End = partStart(text, st.Part), partStart(text, st.Part+1)
	}
}

// markWords returns the words of a stretch, and marks for those that are
// among the document's most distinctive or were asked for.
func (r *reading) markWords(
	ctx context.Context, c *query.Corpus, st *stretch, text string,
) (words []query.Span, marks []mark, err error) {
	docs := []string{st.ID}
	top, err := first(c.Terms(ctx, query.TermsOptions{Docs: docs, Limit: markedTerms}))
	if err != nil {
		return nil, nil, err
	}
	m, err := first(c.Marked(ctx, query.MarkedOptions{Docs: docs, From: st.Start, To: max(st.End, 1)}))
	if err != nil {
		return nil, nil, err
	}
	for _, w := range m.Words {
		span := query.Span{Start: m.Start + w.Start, End: m.Start + w.End}
		words = append(words, span)
		if slices.ContainsFunc(top.Terms, func(t query.Term) bool { return t.Term == w.Term }) {
			marks = append(marks, mark{span, func(p *piece) { p.Term = w.Term }})
		}
		written := text[span.Start:span.End]
		if slices.ContainsFunc(r.words, func(word string) bool { return strings.EqualFold(word, written) }) {
			marks = append(marks, mark{span, func(p *piece) { p.Hit = true }})
		}
	}
	return words, marks, nil
}

// widened turns a passage of no length into the match that it is in, or else the next word.
func widened(passage query.Span, matches, words []query.Span) query.Span {
	if passage.End > passage.Start {
		return passage
	}
	for _, match := range matches {
		if match.Start <= passage.Start && passage.Start < match.End {
			return match
		}
	}
	for _, word := range words {
		if word.End > passage.Start {
			return word
		}
	}
	return passage
}

// first returns the first row of an answer about a named document.
func first[T any](rows *query.Rows[T], err error) (T, error) {
	var none T
	if err != nil {
		return none, err
	}
	for row, err := range rows.All {
		return row, err
	}
	return none, nil
}
