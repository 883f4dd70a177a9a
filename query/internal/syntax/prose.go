package syntax

import (
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
)

// Prose returns what a query asks for, as text for a model to read: its words as
// they were typed, without operators, regular expressions or the words that it excludes.
func Prose(text string, a *analysis.Analyzer, plain bool) string {
	if plain {
		return strings.Join(strings.Fields(text), " ")
	}
	items, _ := scan(nil, text, a) // Parse reports a query that is past a limit
	p := nester{items}
	return strings.Join(appendWanted(nil, p.sequence(nil), false), " ")
}

func appendWanted(words []string, items []item, negated bool) []string {
	isGap := func(r rune) bool { return r == '*' || r == '|' }
	for _, it := range items {
		excluded := negated != (it.occur == MustNot)
		if it.kind == group {
			words = appendWanted(words, it.items, excluded)
			continue
		}
		for word := range strings.FieldsSeq(it.text) {
			if !excluded && regexpLength(word) == 0 {
				words = append(words, strings.FieldsFunc(word, isGap)...)
			}
		}
	}
	return words
}
