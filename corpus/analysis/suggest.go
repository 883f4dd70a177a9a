package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Suggest returns the language that the sample is plainly in, if that is not
// a's, and otherwise "". For a script that no language here is written in, it
// returns "none".
func (a *Analyzer) Suggest(sample string) string {
	const enough = 20 // words
	words := make(map[string]int)
	var total, han, kana, thai, foreign int
	for start, end := nextForm(sample, 0); start < end; start, end = nextForm(sample, end) {
		switch r, _ := utf8.DecodeRuneInString(sample[start:]); {
		case unicode.IsDigit(r):
			continue
		case r < 0x370, unicode.In(r, unicode.Cyrillic, unicode.Latin, unicode.Arabic, unicode.Tamil):
			words[strings.ToLower(sample[start:end])]++
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Thai, r):
			thai++
		default:
			foreign++
		}
		total++
	}
	var name string
	switch most := total * 2 / 3; {
	case total < enough || a.lang.name == None:
	case han+kana > most && kana > han/10:
		name = "japanese"
	case han+kana > most:
		name = "chinese"
	case thai > most:
		name = "thai"
	case foreign > most:
		name = None
	default:
		name = a.byStopWords(words, total)
	}
	if name == a.lang.name {
		return ""
	}
	return name
}

// byStopWords returns the language whose stop words make up the most of a
// text, if they are common, varied, and clearly ahead of the present language's.
func (a *Analyzer) byStopWords(words map[string]int, total int) string {
	var best string
	var most, own int
	for i := range languages {
		l := &languages[i]
		hits, kinds := 0, 0
		for word := range strings.FieldsSeq(l.stop) {
			if n := words[word]; n > 0 {
				hits += min(n, total/20+1) // capped, so that one repeated word cannot decide
				kinds++
			}
		}
		if l == a.lang {
			own = hits
		}
		if hits > most && kinds >= min(5+total/100, 25) {
			best, most = l.name, hits
		}
	}
	if most < total/10 || 2*most < 3*own {
		return ""
	}
	return best
}
