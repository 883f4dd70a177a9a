package query

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/reuse"
	"github.com/salient-search/salient/query/internal/scope"
)

// reuseTexts are the documents among which passages are sought. Those that were
// asked about come first, and within each kind the earliest.
type reuseTexts struct {
	texts []reuseText
	// parties names who may borrow from whom: the units, or the values of Across.
	parties []string
	undated int // of the corpus's own documents
	dated   bool
	notes   []string
}

// A reuseText is a document, with what decides whom it is paired with.
type reuseText struct {
	*reuse.Document
	ref, source Ref
	party       int
	date        scope.Date
	subject     bool // it was asked about
}

// reuseTexts lists the texts for a question. Call it inside Guard.
func (c *Corpus) reuseTexts(ctx context.Context, o ReuseOptions) (*reuseTexts, error) {
	r := new(reuseTexts)
	names, err := r.addDocuments(c, o)
	if err != nil {
		return nil, err
	}
	if o.To != nil {
		if err := r.addOutside(ctx, c, o.To, len(names)); err != nil {
			return nil, err
		}
		names = append(names, o.To.ID)
	}
	slices.SortStableFunc(r.texts, func(a, b reuseText) int { return a.date.Compare(b.date) })
	r.numberParties(names)
	subjects := slices.DeleteFunc(slices.Clone(r.texts), func(t reuseText) bool { return !t.subject })
	others := slices.DeleteFunc(r.texts, func(t reuseText) bool { return t.subject })
	r.texts = slices.Concat(subjects, others)
	return r, nil
}

// corpus returns the texts as the search for passages takes them.
func (r *reuseTexts) corpus() (c reuse.Corpus) {
	for _, t := range r.texts {
		c.Texts = append(c.Texts, reuse.Text{Words: t.Words, Class: t.party})
		if t.subject {
			c.Sources++
		}
	}
	c.Read = func(buf []uint32, text, start, end int) []uint32 { return r.texts[text].Read(buf, start, end) }
	return c
}

// addDocuments adds the kept documents, and returns the names of their parties.
func (r *reuseTexts) addDocuments(c *Corpus, o ReuseOptions) (names []string, err error) {
	picked, err := c.kept.Pick(o.Docs)
	if err != nil {
		return nil, err
	}
	var across scope.Field
	if o.Across != "" {
		across, err = c.kept.Field(o.Across)
		if err != nil {
			return nil, err
		}
	}
	dates, notes := c.kept.Dates()
	r.notes = notes
	reader := reuse.NewReader(c.ix, c.analyzer)
	parties, lacking := map[string]int{}, 0
	for unit := range c.kept.Len() {
		ref := refTo(c.kept, unit)
		name := ref.ID
		if o.Across != "" {
			name = c.kept.Value(unit, across)
		}
		if name == "" {
			lacking++
			continue
		}
		party, ok := parties[name]
		if !ok {
			party = len(names)
			parties[name], names = party, append(names, name)
		}
		for doc := range c.kept.Members(unit) {
			r.texts = append(r.texts, reuseText{
				Document: reader.Document(doc), ref: ref, source: refTo(c.all, doc),
				party: party, date: dates[doc], subject: o.To == nil && picked.Has(uint32(unit)),
			})
			if dates[doc] == scope.Undated {
				r.undated++
			}
		}
	}
	r.dated = r.undated < len(r.texts)
	if lacking > 0 {
		r.notes = append(r.notes, "left out "+wording.Plural(lacking, "document")+" with no "+across.Name)
	}
	return names, nil
}

// addOutside adds a text from outside the corpus, by way of an index of its own.
func (r *reuseTexts) addOutside(ctx context.Context, c *Corpus, text *OutsideText, party int) error {
	docs := []corpus.Document{{ID: "text", Text: text.Text}}
	ix, _, err := index.Build(ctx, index.Change{Put: slices.Values(docs), Analysis: &c.settings.Analysis})
	if err != nil {
		return err
	}
	ref := Ref{ID: text.ID}
	r.texts = append(r.texts, reuseText{
		Document: reuse.NewReader(ix, c.analyzer).Document(0), ref: ref, source: ref,
		party: party, date: scope.Undated, subject: true,
	})
	return nil
}

// numberParties numbers the parties anew, in the order of their first texts.
func (r *reuseTexts) numberParties(names []string) {
	numbers := slices.Repeat([]int{-1}, len(names))
	for i := range r.texts {
		t := &r.texts[i]
		if numbers[t.party] < 0 {
			numbers[t.party] = len(r.parties)
			r.parties = append(r.parties, names[t.party])
		}
		t.party = numbers[t.party]
	}
}

// inOrder returns the later and the earlier side of a passage.
func (r *reuseTexts) inOrder(p reuse.Passage) (later, earlier reuse.Span) {
	copied, source := &r.texts[p.Copy.Text], &r.texts[p.Source.Text]
	if !copied.subject && source.date.Compare(copied.date) >= 0 {
		return p.Source, p.Copy
	}
	return p.Copy, p.Source
}

// quote spells out one side of a passage.
func (r *reuseTexts) quote(q *reuse.Quoter, s reuse.Span) Quotation {
	t := &r.texts[s.Text]
	text, place := q.Quote(t.Document, s)
	return Quotation{
		Ref: t.ref, Source: t.source, Text: text, Place: place, End: place.Offset + utf8.RuneCountInString(text),
	}
}
