package search

import (
	"cmp"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/spelling"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A matcher finds the forms that one word of a phrase stands for.
type matcher struct {
	syntax.Word
	keys      []string  // of the entries that its forms belong to, if those are known
	spellings *[]string // gets the words that a fuzzy word finds
	scans     bool      // it is a wildcard that is found without a Spelling
	regexp    *wordRegexp
	allows    func(form string) bool // if not nil, a further condition on its forms
}

// fewWildcards is how many wildcards are answered by a scan of the forms before it
// is worth making each segment's Spelling. A command that asks for just one is then
// three times as quick.
const fewWildcards = 4

func (s *Searcher) newMatcher(w syntax.Word, spellings *[]string) matcher {
	m := matcher{Word: w, spellings: spellings}
	if w.Symbols != (analysis.Symbols{}) {
		m.allows = func(form string) bool {
			_, symbols := s.analyzer.CutSymbols(form)
			return w.Symbols.Within(symbols)
		}
	}
	switch w.Match {
	case syntax.Exact:
		m.keys = slices.Compact([]string{s.keyOf(w.Text), s.keyOf(w.Text + "'s")})
	case syntax.Inflected:
		m.keys = []string{w.Key}
	case syntax.Wildcard:
		first := rune(w.Text[0])
		m.scans = first < utf8.RuneSelf && unicode.IsLetter(first) && s.wildcards.Add(1) <= fewWildcards
		if !m.scans {
			s.spell()
		}
	case syntax.Regexp:
		m.regexp = s.newWordRegexp(w.Text)
		s.spell()
	case syntax.Fuzzy:
		s.spell()
	}
	return m
}

func (s *Searcher) keyOf(word string) string { return segment.KeyOf(s.analyzer, s.ix, word) }

// spell makes each segment's Spelling on all cores, as that takes most of the time
// of a search that needs them.
func (s *Searcher) spell() {
	s.spelled.Do(func() {
		segs := s.ix.Segments()
		parallel.For(parallel.Workers(), len(segs), func(_, i int) { segs[i].Spelling() })
	})
}

// A match is what a matcher finds in one segment.
type match struct {
	forms   segment.FormSet
	entries []uint32 // ascending, so those of dropped words come first
}

func (m *matcher) in(s *segment.Segment) match {
	if m.Match == syntax.AnyWord {
		return match{s.AllForms(), []uint32{0}} // entry 0 has no postings, so it bounds nothing
	}
	var forms []uint32
	for _, key := range m.keys {
		if entry := s.Find(key); entry != 0 {
			forms = s.FormsOf(forms, entry)
		}
	}
	switch m.Match {
	case syntax.Exact:
		forms = s.KeepWord(forms, m.Text) // and not the others with its stem
	case syntax.Wildcard:
		for form, word := range m.mayFit(s) {
			if spelling.MatchGlob(m.Text, word) {
				forms = append(forms, form)
			}
		}
	case syntax.Regexp:
		forms = m.regexp.forms(s)
	case syntax.Fuzzy:
		want := []rune(m.Text)
		for form, word := range s.Spelling().Near(m.Text, m.Edits) {
			if word == m.Text || len(want) <= spelling.MaxLength && spelling.Edits(want, word, m.Edits) <= m.Edits {
				forms = append(forms, form)
				*m.spellings = append(*m.spellings, word)
			}
		}
	}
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

// mayFit yields at least the forms that fit a wildcard, and their words.
func (m *matcher) mayFit(s *segment.Segment) iter.Seq2[uint32, string] {
	if m.scans {
		return s.Starting(m.Text[0])
	}
	return s.Spelling().Fitting(syntax.Pieces(m.Text))
}

// suggest returns the commonest of the corpus's words that are nearest to word, or
// "" if none is near.
func (s *Searcher) suggest(word string) string {
	want := []rune(word)
	slips := spelling.Slips(want)
	if slips == 0 || len(want) > spelling.MaxLength {
		return ""
	}
	segs := s.ix.Segments()
	found := parallel.Map(len(segs), func(i int) (near []string) {
		for _, other := range segs[i].Spelling().Near(word, slips) {
			if other != word && spelling.Edits(want, other, slips) <= slips {
				near = append(near, other)
			}
		}
		return near
	})
	near := slices.Concat(found...)
	slices.Sort(near)
	best, bestEdits, bestDF := "", slips+1, 0
	for _, other := range slices.Compact(near) {
		edits, df := spelling.Edits(want, other, slips), s.indexDF(s.keyOf(other))
		if cmp.Or(edits-bestEdits, bestDF-df, len(other)-len(best)) < 0 {
			best, bestEdits, bestDF = other, edits, df
		}
	}
	return best
}
