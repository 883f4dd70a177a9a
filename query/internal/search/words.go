package search

import (
	"context"
	"slices"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A matcher finds the forms that one word of a phrase stands for.
type matcher struct {
	*syntax.Word
	// It has one of these three. A search is put off, as the rest of the phrase may make it needless.
	forms  []segment.FormRef
	search func() []segment.FormRef
	keys   []string // of the entries that its forms belong to

	allows func(form string) bool // if not nil, a further condition on its forms
}

func (s *Searcher) newMatcher(ctx context.Context, w *syntax.Word) matcher {
	m := matcher{Word: w}
	if w.Symbols != (analysis.Symbols{}) {
		m.allows = func(form string) bool {
			_, symbols := s.analyzer.CutSymbols(form)
			return w.Symbols.Within(symbols)
		}
	}
	switch w.Match {
	case syntax.Exact:
		if d := s.ix.DictionaryToLookUp(ctx); d != nil {
			m.forms = d.FormsOfWord(w.Text)
		} else {
			m.keys = slices.Compact([]string{s.keyOf(w.Text), s.keyOf(w.Text + "'s")})
		}
	case syntax.Inflected:
		m.keys = []string{w.Key}
	case syntax.Wildcard:
		m.search = sync.OnceValue(func() []segment.FormRef { return s.wildcardForms(ctx, w.Text) })
	case syntax.Regexp:
		m.search = sync.OnceValue(func() []segment.FormRef { return s.regexpForms(ctx, w.Text) })
	case syntax.Fuzzy:
		m.search = sync.OnceValue(func() []segment.FormRef { return s.fuzzyForms(ctx, w.Text, w.Edits) })
	}
	return m
}

func (s *Searcher) keyOf(word string) string { return segment.KeyOf(s.analyzer, s.ix, word) }

// A match is what a matcher finds in one segment.
type match struct {
	forms   segment.FormSet
	entries []uint32 // ascending, so those of dropped words come first
}

// in returns the match in a segment, given that and its number.
func (m *matcher) in(s *segment.Segment, seg int) match {
	if m.Match == syntax.AnyWord {
		return match{s.AllForms(), []uint32{0}} // entry 0 has no postings, so it bounds nothing
	}
	forms := m.formsIn(s, seg)
	if m.allows != nil {
		forms = slices.DeleteFunc(forms, func(form uint32) bool { return !m.allows(s.Form(form)) })
	}
	entries := make([]uint32, len(forms))
	for i, form := range forms {
		entries[i] = s.EntryOf(form)
	}
	slices.Sort(entries)
	return match{segment.NewFormSet(forms), slices.Compact(entries)}
}

func (m *matcher) formsIn(s *segment.Segment, seg int) (forms []uint32) {
	switch {
	case m.search != nil:
		return formsOfSegment(m.search(), seg)
	case m.keys == nil:
		return formsOfSegment(m.forms, seg)
	}
	for _, key := range m.keys {
		if entry := s.Find(key); entry != 0 {
			forms = s.FormsOf(forms, entry)
		}
	}
	if m.Match == syntax.Exact { // and not the other words with its stem
		forms = slices.DeleteFunc(forms, func(form uint32) bool { return s.Word(form) != m.Text })
	}
	return forms
}

// formsOfSegment returns those of some sorted forms that are one segment's.
func formsOfSegment(refs []segment.FormRef, seg int) []uint32 {
	start, _ := slices.BinarySearch(refs, segment.RefTo(seg, 0))
	end, _ := slices.BinarySearch(refs, segment.RefTo(seg+1, 0))
	forms := make([]uint32, end-start)
	for i, ref := range refs[start:end] {
		forms[i] = ref.Form()
	}
	return forms
}
