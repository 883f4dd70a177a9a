package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Suggest returns the language that the sample is plainly in, if that is not
// a's, and otherwise "". For a script that no language here is written in, it
// returns "none".
func (a *Analyzer) Suggest(sample string) string {
	const (
		enoughForScript    = 2 // words
		enoughForStopWords = 20
	)
	words := make(map[string]int)
	byScript := make(map[string]int) // how many words point to each language
	total := 0
	for start, end := nextForm(sample, 0); start < end; start, end = nextForm(sample, end) {
		form := sample[start:end]
		first, _ := utf8.DecodeRuneInString(form)
		if !unicode.IsLetter(first) {
			continue
		}
		total++
		if !isASCII(form) {
			byScript[languageOfScript(form)]++
			form = plainScript(form)
		}
		words[strings.ToLower(form)]++
	}
	if total < enoughForScript || a.lang.name == None {
		return ""
	}
	name := commonestScript(byScript, total)
	if name == "" && total >= enoughForStopWords {
		name = a.byStopWords(words, total)
	}
	if name == a.lang.name {
		return ""
	}
	return name
}

// languageOfScript returns the language that a word's letters point to. It
// returns "" if several languages share them, and "none" if none here uses them.
func languageOfScript(form string) string {
	switch first, _ := utf8.DecodeRuneInString(form); {
	case isLatin(first):
		if strings.ContainsFunc(norm.NFC.String(form), onlyVietnamese) {
			return vietnamese
		}
		return ""
	case unicode.In(first, unicode.Cyrillic, unicode.Arabic):
		return ""
	case unicode.Is(unicode.Han, first):
		return "chinese"
	case unicode.In(first, unicode.Hiragana, unicode.Katakana):
		return "japanese"
	case unicode.Is(unicode.Thai, first):
		return "thai"
	case unicode.Is(unicode.Hangul, first):
		return korean
	case unicode.Is(unicode.Greek, first):
		return greek
	case unicode.Is(unicode.Hebrew, first):
		return "hebrew"
	case unicode.Is(unicode.Devanagari, first):
		return "hindi"
	case unicode.Is(unicode.Tamil, first):
		return "tamil"
	}
	return None
}

// onlyVietnamese reports whether a letter has a horn, a hook, a dot below or two marks.
func onlyVietnamese(r rune) bool {
	return 'Ạ' <= r && r <= 'ỹ' || strings.ContainsRune("ơưƠƯ", r)
}

// commonestScript returns the language whose letters most of the words have.
func commonestScript(byScript map[string]int, total int) string {
	most := total * 2 / 3
	han, kana := byScript["chinese"], byScript["japanese"]
	switch {
	case han+kana > most && kana > han/10:
		return "japanese"
	case han+kana > most:
		return "chinese"
	case byScript[vietnamese] > total/4: // only about half of its words have such a letter
		return vietnamese
	}
	for name, words := range byScript {
		if words > most {
			return name
		}
	}
	return ""
}

// byStopWords returns the language whose stop words make up the most of a
// text, if they are common, varied, and clearly ahead of the present language's.
func (a *Analyzer) byStopWords(words map[string]int, total int) string {
	var best string
	var most, own int
	for i := range languages {
		l := &languages[i]
		hits, kinds := 0, 0
		for _, word := range l.stop.words() {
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
