package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

const (
	// stretchBytes is about how much of a text is sent at once, so that a novel
	// opens as quickly as a letter.
	stretchBytes = 24_000
	// leadBytes is about how much comes before a place that was asked for.
	leadBytes = 2000
	// markedTerms is how many of a document's terms are marked in its text.
	markedTerms = 15
)

// A stretch is the bytes from Start up to End of a text that has Size.
type stretch struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Fields  [][2]string `json:"fields"`
	Members int         `json:"members"`
	Start   int         `json:"start"`
	End     int         `json:"end"`
	Size    int         `json:"size"`
	Pieces  []piece     `json:"pieces"`
}

// A piece is a word that stands out, or the text between two such.
type piece struct {
	Text    string `json:"text"`
	Term    string `json:"term,omitempty"`    // it is one of the most distinctive
	Hit     bool   `json:"hit,omitempty"`     // it was searched for
	Here    bool   `json:"here,omitempty"`    // it is at the place that was asked for
	Dropped bool   `json:"dropped,omitempty"` // it is a stop word, in the playground
}

// A reading says which stretch of a text is wanted. A place that is not given is -1.
type reading struct {
	doc                          string
	from, to, start, end, offset int
	marks                        []string
}

func (s *Server) text(ctx context.Context, p params, out *reply) error {
	var r reading
	f := newFlags()
	f.StringVar(&r.doc, "doc", "", "")
	f.StringArrayVar(&r.marks, "mark", nil, "")
	places := map[string]*int{"from": &r.from, "to": &r.to, "start": &r.start, "end": &r.end, "offset": &r.offset}
	for name, place := range places {
		f.IntVar(place, name, -1, "")
	}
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
	if r.offset >= 0 {
		r.start = byteOf(d.Text, r.offset-d.Place.Offset)
	}
	st := &stretch{ID: d.ID, Title: d.Title, Fields: [][2]string{}, Members: d.Members, Size: len(d.Text)}
	for _, f := range d.Fields {
		st.Fields = append(st.Fields, [2]string{f.Name, f.Value})
	}
	st.Start, st.End = r.bounds(d.Text)
	top, err := first(c.Terms(ctx, query.TermsOptions{Docs: []string{d.ID}, Limit: markedTerms}))
	if err != nil {
		return nil, err
	}
	m, err := first(c.Marked(ctx, query.MarkedOptions{Docs: []string{d.ID}, From: st.Start, To: max(st.End, 1)}))
	if err != nil {
		return nil, err
	}
	st.Pieces = pieces(d.Text[st.Start:st.End], m.Start-st.Start, m.Words, func(w query.Word, p *piece) {
		if slices.ContainsFunc(top.Terms, func(t query.Term) bool { return t.Term == w.Term }) {
			p.Term = w.Term
		}
		p.Hit = slices.ContainsFunc(r.marks, func(mark string) bool { return strings.EqualFold(mark, p.Text) })
		p.Here = r.start >= 0 && m.Start+w.End > r.start && (m.Start+w.Start <= r.start || m.Start+w.Start < r.end)
	})
	return st, nil
}

func (r *reading) bounds(text string) (start, end int) {
	switch {
	case r.to >= 0:
		end = runeStart(text, r.to)
		return breakBefore(text, end-stretchBytes), end
	case r.from >= 0:
		start = runeStart(text, r.from)
	case min(r.start, len(text)) > stretchBytes/2:
		start = breakBefore(text, min(r.start, len(text))-leadBytes)
	}
	return start, breakBefore(text, start+stretchBytes)
}

// breakBefore returns the best place to cut a text, at or a little before a byte.
func breakBefore(text string, at int) int {
	at = runeStart(text, at)
	if at == len(text) {
		return at
	}
	from := max(0, at-leadBytes)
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

// pieces cuts text at those of its words that mark changes. Their spans count
// from byte origin of text.
func pieces(text string, origin int, words []query.Word, mark func(query.Word, *piece)) []piece {
	all, done := []piece{}, 0
	plain := func(end int) {
		if end > done {
			all = append(all, piece{Text: text[done:end]})
		}
	}
	for _, w := range words {
		start, end := max(done, origin+w.Start), min(len(text), origin+w.End)
		if start >= end {
			continue
		}
		p := piece{Text: text[start:end]}
		mark(w, &p)
		if p != (piece{Text: p.Text}) {
			plain(start)
			all = append(all, p)
			done = end
		}
	}
	plain(len(text))
	return all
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
