package search

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A word with a hyphen at the end of a line is indexed whole, which is right for
// chol-era and wrong for long-term. The text does not tell which it is, so a
// phrase also finds such a word by its two halves.

// mostReadings bounds the ways in which one phrase is looked for.
const mostReadings = 128

// brokenReadings returns the phrase with one or more pairs of its words as one
// broken word, for each such word that the index has.
func (p *Plan) brokenReadings(phrase []matcher) [][]matcher {
	if len(phrase) < 2 || !slices.ContainsFunc(p.segs, (*segment.Segment).HasBrokenWords) {
		return nil
	}
	readings := [][]matcher{phrase}
	// Working from the end leaves the earlier words of each reading where they were.
	for i := len(phrase) - 2; i >= 0; i-- {
		if !mayBeHalf(phrase[i].Word) || !mayBeHalf(phrase[i+1].Word) {
			continue
		}
		broken := p.searcher.brokenMatcher(p.ctx, phrase[i].Word, phrase[i+1].Word)
		if !p.findsAny(&broken) {
			continue
		}
		for _, reading := range readings {
			if reading[i+1].allows == nil && len(readings) < mostReadings { // the second is not already half of a word
				readings = append(readings, slices.Concat(reading[:i], []matcher{broken}, reading[i+2:]))
			}
		}
	}
	return readings[1:]
}

func (p *Plan) findsAny(m *matcher) bool {
	for seg, s := range p.segs {
		if len(m.in(s, seg).entries) > 0 {
			return true
		}
	}
	return false
}

func mayBeHalf(w *syntax.Word) bool {
	return w.Key != "" && !w.Tight && w.Symbols == analysis.Symbols{}
}

// brokenMatcher matches the forms whose halves are the two words.
func (s *Searcher) brokenMatcher(ctx context.Context, first, second *syntax.Word) matcher {
	fits := func(half string, w *syntax.Word) bool {
		word := s.analyzer.Normalize(half)
		if w.Match == syntax.Inflected {
			return s.keyOf(word) == w.Key
		}
		return segment.TrimPossessive(word) == w.Text
	}
	whole := s.analyzer.Normalize(first.Text + second.Text)
	word := &syntax.Word{Match: syntax.Exact, Text: whole}
	if second.Match == syntax.Inflected {
		word.Match, word.Key = syntax.Inflected, s.keyOf(whole)
	}
	m := s.newMatcher(ctx, word)
	m.allows = func(form string) bool {
		before, after, ok := analysis.Halves(form)
		return ok && fits(before, first) && fits(after, second)
	}
	return m
}
