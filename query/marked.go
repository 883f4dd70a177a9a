package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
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
	if o.From < 0 || o.To < 0 || o.To > 0 && o.To < o.From {
		return nil, Usagef("bytes %d to %d are no stretch of a text; give a start of 0 or more, and an end after it", o.From, o.To)
	}
	m, units, err := c.prepare(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	sc, wanted := m.scale(c.listing()), Span{Start: o.From, End: cmp.Or(o.To, math.MaxInt)}
	return &Rows[Marked]{
		All:     stream(ctx, m, units, func(k *counter, unit int) Marked { return sc.marked(k, unit, wanted) }),
		Formula: c.formula(sc.Scheme), Notes: sc.notes(),
	}, nil
}

// A marker goes through the words of one unit.
type marker struct {
	*counter
	weightOf map[uint32]float64 // lacks the pruned terms
	words    []Word
	termOf   []uint32 // of each of words, or 0
}

func (sc *scale) marked(k *counter, unit int, wanted Span) Marked {
	v := k.count(unit)
	k.weights, _ = sc.weigh(k.weights, v)
	mk := marker{counter: k, weightOf: make(map[uint32]float64, len(v.terms))}
	for i, term := range v.terms {
		mk.weightOf[term] = k.weights[i]
	}
	out := Marked{Ref: sc.ref(unit)}
	var spans []Span
	if s, local := sc.locate(sc.first(unit)); !sc.isGroup(unit) {
		parts := s.Parts(local)
		out.Title = string(s.Restore(nil, parts.Start, parts.Text, &spans))
		mk.add(sc.first(unit), parts.Start, spans)
	}
	inTitle := len(mk.words)

	var text []byte
	stretch := Span{Start: -1, End: -1}
	for doc := range sc.members(unit) {
		s, local := sc.locate(doc)
		parts := s.Parts(local)
		text, spans = startLine(text), spans[:0]
		text = s.Restore(slices.Grow(text, 6*(parts.End-parts.Text)), parts.Text, parts.End, &spans)
		first, end := firstFrom(spans, wanted.Start), firstFrom(spans, wanted.End)
		if stretch.Start < 0 && first < len(spans) {
			stretch.Start = spans[first].Start
		}
		if stretch.End < 0 && end < len(spans) {
			stretch.End = spans[end].Start
		}
		mk.add(doc, parts.Text+first, spans[first:end])
	}
	for _, at := range []*int{&stretch.Start, &stretch.End} {
		if *at < 0 {
			*at = len(text)
		}
	}
	out.Text, out.Start, out.Size = string(text[stretch.Start:stretch.End]), stretch.Start, len(text)
	mk.name(unit)
	out.TitleWords, out.Words = mk.words[:inTitle:inTitle], mk.words[inTitle:]
	for i := range out.Words {
		out.Words[i].Start, out.Words[i].End = out.Words[i].Start-out.Start, out.Words[i].End-out.Start
	}
	return out
}

// firstFrom returns the index of the first span that starts at or after at.
func firstFrom(spans []Span, at int) int {
	i, _ := slices.BinarySearchFunc(spans, at, func(s Span, at int) int { return cmp.Compare(s.Start, at) })
	return i
}

// add adds the words of a document that lie at spans, from a place on.
func (mk *marker) add(doc, place int, spans []Span) {
	if len(spans) == 0 {
		return
	}
	mk.readDoc(doc)
	terms := make([]uint32, len(spans))
	for i, term := range mk.terms {
		covered := mk.span(i)
		for at := max(covered.Start, place); at < min(covered.End, place+len(spans)) && term >= mk.vocabulary.FirstTerm; at++ {
			skipped := mk.joiner != nil && mk.joiner.runOver && term >= mk.joiner.known && mk.reader.IsDropped(mk.reader.Forms[at-mk.start])
			if had := &terms[at-place]; !skipped && (*had == 0 || mk.outweighs(term, *had)) {
				*had = term
			}
		}
	}
	for i, span := range spans {
		if span.End > span.Start { // not the mark that starts a part
			mk.words, mk.termOf = append(mk.words, Word{Span: span, Fate: Dropped}), append(mk.termOf, terms[i])
		}
	}
}

func (mk *marker) outweighs(a, b uint32) bool {
	x, keptA := mk.weightOf[a]
	y, keptB := mk.weightOf[b]
	return keptA && (!keptB || x > y)
}

// name fills in the words that are in a term.
func (mk *marker) name(unit int) {
	terms := slices.Compact(slices.Sorted(slices.Values(mk.termOf)))
	terms = slices.DeleteFunc(terms, func(term uint32) bool { return term == 0 })
	named := make(map[uint32]Word, len(terms))
	for i, name := range mk.names(unit, terms) {
		w := Word{Fate: Pruned, Term: name, Stem: strings.Clone(mk.spelled(terms[i]))}
		if weight, kept := mk.weightOf[terms[i]]; kept {
			w.Fate, w.Weight = Kept, weight
		}
		named[terms[i]] = w
	}
	for i, term := range mk.termOf {
		if w, ok := named[term]; ok {
			w.Span = mk.words[i].Span
			mk.words[i] = w
		}
	}
}
