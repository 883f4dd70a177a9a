package vectors

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
)

// A Speller collects the ways in which some terms are written, for one goroutine.
type Speller struct {
	stats    *Stats
	wanted   Slots
	variants Spellings

	// A term that is one form is counted by its form's number, and only turned into
	// text when the segment changes.
	seg        int
	formCounts []uint32 // by form
	forms      []wantedForm

	text []byte
}

type wantedForm struct{ form, slot uint32 }

// Start starts to look for terms.
func (s *Speller) Start(st *Stats, terms []uint32) {
	s.stats = st
	s.wanted.Fill(st, terms)
}

// Finish returns the spellings of the terms that Start was given. They last until the next Start.
func (s *Speller) Finish(terms []uint32) Spellings {
	s.wanted.Clear(terms)
	return s.take()
}

// take returns the spellings that were found since its last call.
func (s *Speller) take() Spellings {
	s.flushForms()
	found := s.variants
	s.variants = s.variants[:0]
	return found
}

// addUnit notes how a unit writes the wanted terms. If among is not nil, only the members in that set count.
func (s *Speller) addUnit(k *Counter, unit int, among bitset.Set) {
	for doc := range k.members(unit) {
		switch {
		case among != nil && !among.Has(uint32(doc)):
		case k.fillBag(doc):
			s.addBag(&k.bag)
		default:
			tokens := k.Read(doc)
			for i, term := range tokens.Terms {
				if s.wanted[term] != 0 {
					s.Add(tokens, i)
				}
			}
		}
	}
}

func (s *Speller) addBag(b *bag) {
	for i, term := range b.Entries {
		if slot := s.wanted[term]; slot != 0 {
			s.addForm(slot, b.seg, b.Forms[i], b.Counts[i])
		}
	}
}

// Add notes how the i-th of some tokens is written, if its term is wanted.
func (s *Speller) Add(t *Tokens, i int) {
	term := t.Terms[i]
	slot := s.wanted[term]
	if slot == 0 {
		return
	}
	span := t.Span(i)
	form := t.formAt(span.Start)
	if span.End == span.Start+1 && !t.reader.IsCompound(form) {
		s.addForm(slot, t.seg, form, 1)
	} else {
		s.addPhrase(slot, t, term, span)
	}
}

// addForm notes a term that is one form.
func (s *Speller) addForm(slot uint32, seg int, form, count uint32) {
	if s.seg != seg || s.formCounts == nil {
		s.flushForms()
		s.seg = seg
		s.formCounts = kernel.Sized(s.formCounts, s.stats.ix.Segments()[seg].FormCount())
	}
	if s.formCounts[form] == 0 {
		s.forms = append(s.forms, wantedForm{form, slot})
	}
	s.formCounts[form] += count
}

func (s *Speller) flushForms() {
	for _, f := range s.forms {
		text := s.stats.Analyzer.Display(s.stats.ix.Segments()[s.seg].Form(f.form))
		s.variants = append(s.variants, variant{f.slot, int(s.formCounts[f.form]), text})
		s.formCounts[f.form] = 0
	}
	s.forms = s.forms[:0]
}

// addPhrase notes a term that covers several forms, or a part of one.
func (s *Speller) addPhrase(slot uint32, t *Tokens, term uint32, span segment.Span) {
	s.text = s.text[:0]
	for at := span.Start; at < span.End; at++ {
		form := t.formAt(at)
		if t.reader.IsCompound(form) {
			return // its parts have no spelling of their own
		}
		if t.Skips(term, at) {
			continue
		}
		if at > span.Start && (!t.reader.IsCharacter(form) || !t.reader.IsCharacter(t.formAt(at-1))) {
			s.text = append(s.text, ' ')
		}
		s.text = append(s.text, s.stats.Analyzer.Display(t.segment.Form(form))...)
	}
	// Most variants repeat, so a long list is merged before it is made longer.
	if len(s.variants) == cap(s.variants) && len(s.variants) > 1<<12 {
		s.variants = slices.Grow(s.variants.merged(), len(s.variants)/2)
	}
	s.variants = append(s.variants, variant{slot, 1, string(s.text)})
}
