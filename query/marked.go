package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/query/internal/vectors"
)

// A Fate is what became of a word.
type Fate string

// The fates of a word.
const (
	Kept    Fate = "kept"    // it is a term, or a part of one
	Dropped Fate = "dropped" // it is a stop word, or is otherwise in no term
	Pruned  Fate = "pruned"  // its term is too rare or too common
)

// A Word is a word of a text, and what became of it.
type Word struct {
	// Span is its bytes in the text.
	Span
	Fate Fate
	// Term is its term as Terms shows it, and Stem as the index keeps it. Of
	// several n-grams that cover a word, it is the weightiest. Both are empty
	// for a dropped word.
	Term, Stem string
	// Weight is the term's in the whole document, or 0 unless the word is kept.
	Weight float64
}

// MarkedOptions say which text to go through.
type MarkedOptions struct {
	// Docs is as in TermsOptions.
	Docs []string
	// From and To keep the words that start from byte From of the text and
	// before byte To, so stretches that meet neither overlap nor leave a gap.
	// A To of 0 is the end.
	From, To int
}

func (o MarkedOptions) check() error {
	if o.From < 0 || o.To < 0 || o.To > 0 && o.To < o.From {
		return fmt.Errorf("bytes %d to %d are no stretch of a text; give a start of 0 or more, and an end after it",
			o.From, o.To)
	}
	return nil
}

// Marked is a stretch of a document's text, word by word.
type Marked struct {
	Ref
	// Title is empty unless it stands apart from the text.
	Title      string
	TitleWords []Word
	// Text starts at byte Start of the whole text, which has Size bytes.
	Text        string
	Start, Size int
	Words       []Word
}

// Marked tells what became of each word of some documents or groups.
func (c *Corpus) Marked(ctx context.Context, o MarkedOptions) (*Rows[Marked], error) {
	return answer(ctx, c, o, func() (*Rows[Marked], error) {
		w, units, err := c.listed(ctx, o.Docs)
		if err != nil {
			return nil, err
		}
		wanted := Span{Start: o.From, End: cmp.Or(o.To, math.MaxInt)}
		all := vectors.Stream(ctx, w.Stats, units, func(k *vectors.Counter, _ *struct{}, unit int) Marked {
			return newMarker(k, w, unit).mark(wanted)
		})
		return &Rows[Marked]{All: all, Formula: c.formula(w.Scheme), Notes: notesOn(w)}, nil
	})
}

// A marker goes through the words of one unit.
type marker struct {
	counter  *vectors.Counter
	stats    *vectors.Stats
	unit     int
	weightOf map[uint32]float64 // lacks the pruned terms
	words    []Word
	termOf   []uint32 // of each of words, or 0
}

func newMarker(k *vectors.Counter, w *vectors.Weights, unit int) *marker {
	v := k.Count(unit)
	m := &marker{counter: k, stats: w.Stats, unit: unit, weightOf: make(map[uint32]float64, len(v.Terms))}
	weights, _ := w.Weigh(nil, v)
	for i, term := range v.Terms {
		m.weightOf[term] = weights[i]
	}
	return m
}

func (m *marker) mark(wanted Span) Marked {
	sc := m.stats.Scope
	out := Marked{Ref: refTo(sc, m.unit)}
	var spans []Span
	if !sc.IsGroup(m.unit) {
		seg, local := sc.Locate(sc.First(m.unit))
		parts := seg.Parts(local)
		out.Title = string(seg.Restore(nil, parts.Start, parts.Text, &spans))
		m.add(sc.First(m.unit), parts.Start, spans)
	}
	inTitle := len(m.words)

	var text []byte
	start, end := math.MaxInt, math.MaxInt // the first words that start at or after those wanted
	for doc := range sc.Members(m.unit) {
		spans = spans[:0]
		text = sc.AppendMember(text, doc, &spans)
		first, after := firstFrom(spans, wanted.Start), firstFrom(spans, wanted.End)
		if first < len(spans) {
			start = min(start, spans[first].Start)
		}
		if after < len(spans) {
			end = min(end, spans[after].Start)
		}
		seg, local := sc.Locate(doc)
		m.add(doc, seg.Parts(local).Text+first, spans[first:after])
	}
	start, end = min(start, len(text)), min(end, len(text))
	out.Text, out.Start, out.Size = string(text[start:end]), start, len(text)

	m.label()
	out.TitleWords, out.Words = m.words[:inTitle:inTitle], m.words[inTitle:]
	for i := range out.Words {
		out.Words[i].Start -= start
		out.Words[i].End -= start
	}
	return out
}

// firstFrom returns the index of the first span that starts at or after at.
func firstFrom(spans []Span, at int) int {
	i, _ := slices.BinarySearchFunc(spans, at, func(s Span, at int) int { return cmp.Compare(s.Start, at) })
	return i
}

// add adds the words of a document from a position on, given their bytes.
func (m *marker) add(doc, position int, spans []Span) {
	if len(spans) == 0 {
		return
	}
	tokens := m.counter.Read(doc)
	terms := make([]uint32, len(spans))
	for i, term := range tokens.Terms {
		if m.stats.IsDropped(term) {
			continue
		}
		covered := tokens.Span(i)
		for at := max(covered.Start, position); at < min(covered.End, position+len(spans)); at++ {
			had := &terms[at-position]
			if !tokens.Skips(term, at) && (*had == 0 || m.outweighs(term, *had)) {
				*had = term
			}
		}
	}
	for i, span := range spans {
		if span.End > span.Start { // not the empty mark that starts a title or a body
			m.words = append(m.words, Word{Span: span, Fate: Dropped})
			m.termOf = append(m.termOf, terms[i])
		}
	}
}

func (m *marker) outweighs(a, b uint32) bool {
	x, keptA := m.weightOf[a]
	y, keptB := m.weightOf[b]
	return keptA && (!keptB || x > y)
}

// label fills in the words that are in a term.
func (m *marker) label() {
	terms := slices.Compact(slices.Sorted(slices.Values(m.termOf)))
	terms = slices.DeleteFunc(terms, func(term uint32) bool { return term == 0 })
	wordOf := make(map[uint32]Word, len(terms))
	for i, label := range m.counter.Labels(terms, m.unit) {
		w := Word{Fate: Pruned, Term: label, Stem: strings.Clone(m.stats.Key(terms[i]))}
		if weight, kept := m.weightOf[terms[i]]; kept {
			w.Fate, w.Weight = Kept, weight
		}
		wordOf[terms[i]] = w
	}
	for i, term := range m.termOf {
		if w, ok := wordOf[term]; ok {
			w.Span = m.words[i].Span
			m.words[i] = w
		}
	}
}
