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
	wild    bool
}

// spelled returns the token's word with its symbols.
func (t Token) spelled() string { return t.symbols.Before + t.Word + t.symbols.After }

// Dropped reports whether the token is not a term.
func (t Token) Dropped() bool { return strings.HasPrefix(t.Key, segment.Hidden) }

// maskStars makes a letter of each *, so that it is split as part of a word. It
// leaves the star of C++* or C#*, since C++x would be cut down to C.
func maskStars(text string) string {
	masked := []byte(text)
	for i := range masked {
		if text[i] != '*' {
			continue
		}
		goesOn := i+1 < len(text) && text[i+1] != ' '
		afterName := i >= 2 && (text[i-2:i] == "++" || text[i-1] == '#' && text[i-2] != ' ')
		if goesOn || !afterName {
			masked[i] = 'x'
		}
	}
	return string(masked)
}

// isAddressPattern reports whether text is a wildcard for addresses, such as
// ann@* or *example.org*. The word rule alone would cut it into several words.
func isAddressPattern(text string) bool {
	if !strings.Contains(text, "*") || strings.Contains(text, " ") {
		return false
	}
	starts, ends := text[0] == '*', text[len(text)-1] == '*'
	return strings.Contains(text[1:], "@") || strings.Contains(text, "://") || starts && ends && strings.Contains(text, ".")
}

// split appends the words of text. With wildcards, * is part of a word.
func (b *builder) split(tokens []Token, text string, wildcards bool) []Token {
	masked := text
	if wildcards && strings.Contains(text, "*") {
		masked = maskStars(text)
	}
	if wildcards && b.a.HasAddresses() && isAddressPattern(text) {
		masked = strings.Repeat("x", len(text))
	}
	var buf [64]analysis.Span
	for from, last := 0, uint32(0); from < len(text) && b.words <= MaxWords; {
		var spans []analysis.Span
		spans, from = b.a.Split(buf[:0], masked, from)
		for _, s := range spans {
			form := text[s.Start:s.End]
			t := Token{Gap: text[last:s.Start], wild: form != masked[s.Start:s.End]}
			bare, symbols := b.a.CutSymbols(form)
			if !b.Plain {
				t.symbols = symbols
			}
			switch {
			case !t.wild:
				t.Word = b.a.Normalize(form)
				t.kind = b.a.Kind(t.Word)
				t.Key = b.key(t.Word, t.kind)
			case strings.Trim(form, "*") == "":
				continue
			default:
				t.Word = b.pattern(bare)
			}
			tokens = append(tokens, t)
			last = s.End
			b.words++
		}
	}
	return tokens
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

func (b *builder) pattern(form string) string {
	pieces := strings.Split(form, "*")
	for i, piece := range pieces {
		if piece != "" {
			pieces[i] = b.a.NormalizePiece(piece)
		}
	}
	return strings.Join(pieces, "*")
}

// terms returns the tokens as an index would count them: characters in pairs,
// and compounds in their parts.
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
	var out []Token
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
	return out
}

// Terms returns the words of a text, as an index would count them.
func Terms(text string, a *analysis.Analyzer) []Token {
	b := builder{a: a, words: math.MinInt} // it is no query, so MaxWords does not apply
	return b.terms(b.split(nil, text, false))
}
