package search

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
)

// regexpForms finds the forms whose whole word a regular expression matches. It takes
// one that is known to be valid, with its slashes.
func (s *Searcher) regexpForms(ctx context.Context, text string) []segment.FormRef {
	expression := text[1 : len(text)-1]
	if s.analyzer.Options().Case != analysis.Keep && strings.ToLower(expression) != expression {
		expression = "(?i)" + expression
	}
	compiled := regexp.MustCompile(expression)
	compiled.Longest() // so that a match of the whole word is the one that it finds
	prefix, _ := compiled.LiteralPrefix()
	fits := func(word string) bool {
		if !strings.HasPrefix(word, prefix) || !compiled.MatchString(word) { // which are quicker, and rule out most
			return false
		}
		at := compiled.FindStringIndex(word)
		return at[0] == 0 && at[1] == len(word)
	}
	// Normalising may change letters outside ASCII, so for those each form is also tried as people see it.
	accented := utf8.RuneCountInString(expression) < len(expression)
	if !accented {
		if d := s.ix.DictionaryToSearch(ctx); d != nil {
			return formsThatFit(ctx, d.Fitting([]string{prefix}), fits)
		}
	}
	return s.scanForms(ctx, func(form string) bool {
		return fits(s.analyzer.Normalize(form)) || accented && fits(s.analyzer.Display(form))
	})
}
