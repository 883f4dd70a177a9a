package syntax

import (
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
)

// A Token is a word of a query.
type Token struct {
	// Word is normalised, or for a term of two characters, both.
	Word string
	// Key is that of its entry in an index.
	Key string
	// Gap is the text between the token before and this one.
	Gap string

	kind    analysis.Kind
	symbols analysis.Symbols
	match   Match // Exact, unless it is a pattern
}

// spelled returns the token's word with its symbols.
func (t Token) spelled() string { return t.symbols.Before + t.Word + t.symbols.After }

// Dropped reports whether the token is not a term.
func (t Token) Dropped() bool { return strings.HasPrefix(t.Key, segment.Hidden) }

// isPattern reports whether the token stands for other words than its own.
func (t Token) isPattern() bool { return t.match != Exact }

// split appends the words of text. With patterns, it reads those too.
func (b *builder) split(tokens []Token, text string, patterns bool) []Token {
	masked := text
	if patterns {
		masked = b.mask(text)
	}
	for from, last := 0, uint32(0); from < len(text) && b.words <= MaxWords; {
		var spans []analysis.Span
		spans, from = b.a.Split(b.spans[:0], masked, from)
		for _, s := range spans {
			form := text[s.Start:s.End]
			var t Token
			if form == masked[s.Start:s.End] {
				t = b.token(form)
			} else {
				t = b.pattern(form)
			}
			t.Gap = text[last:s.Start]
			tokens = append(tokens, t)
			last = s.End
			b.words++
		}
	}
	return withoutEdgeStars(tokens)
}

// withoutEdgeStars drops a star that begins or ends a run of a script without
// spaces, as in 京*. The splitter makes it a word of its own, but it stands for
// any characters, or none, and such a run is found inside longer ones anyway.
func withoutEdgeStars(tokens []Token) []Token {
	touches := func(star, other int) bool {
		return other >= 0 && other < len(tokens) && tokens[other].kind == analysis.Character &&
			tokens[max(star, other)].Gap == ""
	}
	for i := len(tokens) - 1; i >= 0; i-- {
		if tokens[i].match != AnyWord || touches(i, i-1) == touches(i, i+1) {
			continue
		}
		if touches(i, i+1) {
			tokens[i+1].Gap = tokens[i].Gap
		}
		tokens = slices.Delete(tokens, i, i+1)
	}
	return tokens
}

func (b *builder) token(form string) Token {
	t := Token{Word: b.a.Normalize(form)}
	t.kind = b.a.Kind(t.Word)
	t.Key = b.key(t.Word, t.kind)
	if !b.Plain {
		_, t.symbols = b.a.CutSymbols(form)
	}
	return t
}

func (b *builder) key(word string, kind analysis.Kind) string {
	if kind != analysis.Kept {
		return segment.Hidden + word
	}
	if b.Stems != nil {
		return b.Stems.Stem(word)
	}
	return b.a.Stem(word)
}

// terms returns the tokens as an index would count them: characters in pairs,
// and compounds in their parts. They last until the next call.
func (b *builder) terms(tokens []Token) []Token {
	if !slices.ContainsFunc(tokens, func(t Token) bool { return t.kind > analysis.Dropped }) {
		return tokens
	}
	joined := func(i int) bool {
		if i < 0 || i+1 == len(tokens) {
			return false
		}
		return tokens[i].kind == analysis.Character && tokens[i+1].kind == analysis.Character && tokens[i+1].Gap == ""
	}
	out := b.counted[:0]
	for i, t := range tokens {
		switch {
		case t.kind == analysis.Compound:
			for _, part := range b.a.Parts(t.Word) {
				out = append(out, Token{Word: part, Key: b.key(part, b.a.Kind(part)), Gap: t.Gap})
				t.Gap = ""
			}
		case joined(i):
			pair := t.Word + tokens[i+1].Word
			out = append(out, Token{Word: pair, Key: segment.PairKey(b.a, pair), Gap: t.Gap})
		case !joined(i - 1):
			out = append(out, t)
		}
	}
	b.counted = out
	return out
}

// Terms returns the words of a text, as an index would count them.
func Terms(text string, a *analysis.Analyzer) []Token {
	b := builder{a: a, words: math.MinInt} // it is no query, so MaxWords does not apply
	return b.terms(b.split(nil, text, false))
}
