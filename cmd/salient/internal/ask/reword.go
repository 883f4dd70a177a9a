package ask

import (
	"regexp"
	"strings"
	"sync"
)

// The library's errors and notes name an option as Go spells it, between
// backticks: `Settings.GroupBy`, `TrendOptions.Step`, `corpus.Options.Split`.
// The type's name keeps a user's own text from being taken for one.
var optionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[\\w.]*(?:Options|Settings|Change|Corpus)(?:\\.[A-Z]\\w*)+`")
})

var wordStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

// irregularFlags has the options whose flags do not follow from their names.
var irregularFlags = map[string]string{"Docs": "doc", "K": "topics", "Ranker": "rank", "SimilarTo": "to"}

// Reword returns a message of the library's with each option in it renamed for
// an interface. spell is given the name of the option's flag, such as "group-by".
func Reword(message string, spell func(flag string) string) string {
	if !strings.Contains(message, "`") {
		return message
	}
	return optionPattern().ReplaceAllStringFunc(message, func(option string) string {
		field := option[strings.LastIndex(option, ".")+1 : len(option)-1]
		if flag, ok := irregularFlags[field]; ok {
			return spell(flag)
		}
		return spell(strings.ToLower(wordStart().ReplaceAllString(field, "$1-$2")))
	})
}

// WithFlags is Reword for the command line.
func WithFlags(message string) string {
	return Reword(message, func(flag string) string { return "--" + flag })
}
