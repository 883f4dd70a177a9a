package search

import (
	"cmp"
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/spelling"
	"github.com/salient-search/salient/query/internal/syntax"
)

// This file finds forms by their spelling, in all segments at once. Each function
// returns them in order. It searches the index's dictionary, or if there is none yet,
// it scans every form.

// wordsPerCheck is how many words are tried between looks at the context.
const wordsPerCheck = 1024

func (s *Searcher) wildcardForms(ctx context.Context, wildcard string) []segment.FormRef {
	fits := func(word string) bool { return spelling.MatchGlob(wildcard, word) }
	if d := s.ix.DictionaryToSearch(ctx); d != nil {
		return formsThatFit(ctx, d.Fitting(syntax.Pieces(wildcard)), fits)
	}
	first := wildcard[0]
	isLetter := first < utf8.RuneSelf && unicode.IsLetter(rune(first))
	return s.scanForms(ctx, func(form string) bool {
		return (!isLetter || s.analyzer.MayStart(form, first)) && fits(s.analyzer.Normalize(form))
	})
}

func (s *Searcher) fuzzyForms(ctx context.Context, word string, edits int) []segment.FormRef {
	want := []rune(word)
	if len(want) > spelling.MaxLength {
		edits = 0
	}
	fits := func(other string) bool {
		return other == word || edits > 0 && spelling.Edits(want, other, edits) <= edits
	}
	if d := s.ix.DictionaryToSearch(ctx); d != nil {
		return formsThatFit(ctx, d.Near(word, edits), fits)
	}
	mayFit := segment.MayBeNear(word, edits)
	return s.scanForms(ctx, func(form string) bool {
		other := s.analyzer.Normalize(form)
		return mayFit(other) && fits(other)
	})
}

// formsThatFit returns the forms of those of a dictionary's words that fit.
func formsThatFit(ctx context.Context, words segment.Words, fits func(word string) bool) []segment.FormRef {
	forms, tried := make([]segment.FormRef, 0, 64), 0
	for word, own := range words {
		tried++
		if tried%wordsPerCheck == 0 && ctx.Err() != nil {
			break
		}
		if fits(word) {
			forms = append(forms, own...)
		}
	}
	slices.Sort(forms)
	return forms
}

// scanForms tries every form, on all cores.
func (s *Searcher) scanForms(ctx context.Context, fits func(form string) bool) []segment.FormRef {
	segs := s.ix.Segments()
	return slices.Concat(parallel.Map(len(segs), func(seg int) (forms []segment.FormRef) {
		for form, text := range segs[seg].EachForm() {
			if form%wordsPerCheck == 0 && ctx.Err() != nil {
				break
			}
			if fits(text) {
				forms = append(forms, segment.RefTo(seg, form))
			}
		}
		return forms
	})...)
}

// wordsOf returns the distinct words of some forms, in order.
func (s *Searcher) wordsOf(forms []segment.FormRef) []string {
	words := make([]string, len(forms))
	for i, ref := range forms {
		words[i] = s.analyzer.Normalize(s.ix.Segments()[ref.Seg()].Form(ref.Form()))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// suggest returns the commonest of the corpus's words that are nearest to word, or
// "" if none is near.
func (s *Searcher) suggest(ctx context.Context, word string) string {
	want := []rune(word)
	slips := spelling.Slips(want)
	if slips == 0 || len(want) > spelling.MaxLength {
		return ""
	}
	best, bestEdits, bestDF := "", slips+1, 0
	for _, other := range s.wordsOf(s.fuzzyForms(ctx, word, slips)) {
		edits, df := spelling.Edits(want, other, slips), s.indexDF(s.keyOf(other))
		if other != word && cmp.Or(edits-bestEdits, bestDF-df, len(other)-len(best)) < 0 {
			best, bestEdits, bestDF = other, edits, df
		}
	}
	return best
}
