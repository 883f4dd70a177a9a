package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
)

// This file reads the words of a query that stand for others: radi*, wom?n,
// /labou?r/ and, in a phrase, a lone *.

// mask returns text with a letter in place of each character of a pattern, so that
// the word rule takes the pattern as one word.
func (b *builder) mask(text string) string {
	if !strings.ContainsAny(text, "*?/") {
		return text
	}
	masked := []byte(text)
	for start := 0; start < len(text); {
		field := firstField(text[start:])
		b.maskField(masked[start:], field)
		_, space := utf8.DecodeRuneInString(text[start+len(field):])
		start += len(field) + space
	}
	return string(masked)
}

// firstField returns text up to its first space.
func firstField(text string) string {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

func (b *builder) maskField(masked []byte, field string) {
	if b.isRegexp(field) || b.a.HasAddresses() && isAddressPattern(field) {
		copy(masked, strings.Repeat("x", len(field)))
		return
	}
	address := b.a.AddressLength(field)
	for i := range len(field) {
		if field[i] == '*' && !endsName(field, i) || field[i] == '?' && i >= address && b.isInWord(field, i) {
			masked[i] = 'x'
		}
	}
}

// endsName reports whether a star ends C++* or C#*. As C++x, that would be cut down to C.
func endsName(field string, star int) bool {
	before := field[:star]
	return star == len(field)-1 && star >= 2 && (strings.HasSuffix(before, "++") || strings.HasSuffix(before, "#"))
}

// isInWord reports whether a word goes on after a question mark, which otherwise ends a sentence.
func (b *builder) isInWord(field string, mark int) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(field[mark:], "?"))
	isLetter := unicode.IsLetter(next) || unicode.IsDigit(next)
	return next == '*' || isLetter && b.a.Kind(string(next)) != analysis.Character
}

// isAddressPattern reports whether a field is a wildcard for addresses, such as
// ann@* or *example.org*. The word rule alone would cut it into several words.
func isAddressPattern(field string) bool {
	if !strings.Contains(field, "*") {
		return false
	}
	isSite := strings.HasPrefix(field, "*") && strings.HasSuffix(field, "*") && strings.Contains(field, ".")
	return isSite || strings.Contains(field[1:], "@") || strings.Contains(field, "://")
}

// regexpLength returns the length of the /expression/ that text starts with, or 0.
func regexpLength(text string) int {
	if !strings.HasPrefix(text, "/") {
		return 0
	}
	expression, after, closed := strings.Cut(firstField(text)[1:], "/")
	if !closed || expression == "" || after != "" && after[0] != ')' && after[0] != '|' {
		return 0
	}
	return len(expression) + len("//")
}

// isRegexp reports whether a field is a regular expression. If it only looks like one, a hint says why.
func (b *builder) isRegexp(field string) bool {
	if field == "" || regexpLength(field) != len(field) {
		return false
	}
	_, err := regexp.Compile(field[1 : len(field)-1])
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		b.addHint(fmt.Sprintf("%s is read as plain words, since it is no regular expression: %s", field, cause))
	}
	return err == nil
}

// pattern returns the token for a form that was masked.
func (b *builder) pattern(form string) Token {
	bare, symbols := b.a.CutSymbols(form)
	t := Token{match: Wildcard, symbols: symbols}
	switch {
	case b.isRegexp(form):
		t = Token{match: Regexp, Word: form}
	case strings.Trim(form, "*") == "":
		return Token{match: AnyWord, Word: "*"}
	default:
		t.Word = b.normalizeWildcard(bare)
	}
	if t.match == Regexp || utf8.RuneCountInString(Pieces(t.Word)[0]) < NarrowPrefix {
		b.broad++
	}
	return t
}

// Pieces returns the letters of a wildcard that lie between its * and ? marks.
func Pieces(wildcard string) []string {
	return strings.Split(strings.ReplaceAll(wildcard, "?", "*"), "*")
}

func (b *builder) normalizeWildcard(wildcard string) string {
	var normal strings.Builder
	at := 0
	for _, piece := range Pieces(wildcard) {
		if piece != "" {
			normal.WriteString(b.a.NormalizePiece(piece))
		}
		at += len(piece)
		if at < len(wildcard) {
			normal.WriteByte(wildcard[at])
			at++
		}
	}
	return normal.String()
}
