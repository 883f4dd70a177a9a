package search

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
)

// A wordRegexp finds the forms whose whole word a regular expression matches.
type wordRegexp struct {
	expression *regexp.Regexp
	prefix     string // what every such word starts with
	// accented is not nil if the expression has letters that normalising may change.
	// It gives a form as people see it, which is then tried too.
	accented func(form string) string
}

// newWordRegexp takes an expression that is known to be valid, with its slashes.
func (s *Searcher) newWordRegexp(text string) *wordRegexp {
	expression := text[1 : len(text)-1]
	if s.analyzer.Options().Case != analysis.Keep && strings.ToLower(expression) != expression {
		expression = "(?i)" + expression
	}
	inner := regexp.MustCompile(expression)
	inner.Longest() // so that a match of the whole word is the one that it finds
	r := &wordRegexp{expression: inner}
	if utf8.RuneCountInString(expression) < len(expression) {
		r.accented = s.analyzer.Display
	} else {
		r.prefix, _ = inner.LiteralPrefix()
	}
	return r
}

func (r *wordRegexp) matches(word string) bool {
	if !r.expression.MatchString(word) { // which is quicker, and rules out most
		return false
	}
	at := r.expression.FindStringIndex(word)
	return at[0] == 0 && at[1] == len(word)
}

func (r *wordRegexp) forms(s *segment.Segment) (forms []uint32) {
	for form, word := range s.Spelling().Fitting([]string{r.prefix}) {
		if r.matches(word) || r.accented != nil && r.matches(r.accented(s.Form(form))) {
			forms = append(forms, form)
		}
	}
	return forms
}
