package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/porter"
)

// maxStemmed is the length in bytes past which a word is its own term. No
// language has such words, and some stemmers take quadratic time.
const maxStemmed = 128

// Stem returns the term of a Kept word. It is never empty.
func (a *Analyzer) Stem(word string) string {
	if len(a.opts.Lemmas) > 0 {
		if lemma, ok := a.listedLemma(word); ok {
			if a.opts.Stem == Lemma {
				return lemma
			}
			word = lemma
		}
	}
	if a.opts.Stem == NoStem || len(word) > maxStemmed {
		return word
	}
	if a.opts.Case == Keep {
		stem := a.stem(a.lang.lower(word), a.opts.Stem)
		return restoreCase(stem, word)
	}
	return a.stem(word, a.opts.Stem)
}

// StemsSlowly reports whether Stem takes long enough for its answers to be worth keeping.
func (a *Analyzer) StemsSlowly() bool { return a.opts.Stem == Snowball && !a.lang.stemmer.quick }

// Headword returns the dictionary word of a form or a word, in lower case. Runs,
// running and Run's give run, while internal and international stay apart. If
// the language has no lemmas, it returns the word itself, normalised, and false.
func (a *Analyzer) Headword(form string) (headword string, ok bool) {
	word := a.Normalize(form)
	ok = a.lang.name == english || a.opts.Stem == Lemma
	if lemma, listed := a.listedLemma(word); listed {
		return a.lang.lower(lemma), ok
	}
	// Twice, or thoughts would give thought, and thought would give think.
	headword = a.stem(a.stem(a.lang.lower(word), Lemma), Lemma)
	// The rules cannot tell Curies from ladies, so Curie has to end as lady does.
	if stem, cut := strings.CutSuffix(headword, "ie"); cut && len(stem) > 1 && a.lang.name == english {
		headword = stem + "y"
	}
	return headword, ok
}

// stem applies a stemmer to a word in lower case.
func (a *Analyzer) stem(word string, stemmer Stemmer) string {
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	if simple, _ := scanSimple(word); !simple {
		isDigit = unicode.IsDigit
		if isAddress(word) {
			return cmp.Or(stemAddress(word), word)
		}
		if startsWithEmoji(word) {
			return cmp.Or(stemEmoji(word), word)
		}
		word = straighten(word)
		if isInitialism(word) {
			// U.S.A. is USA, but U.S. is not us.
			letters := strings.ReplaceAll(word, ".", "")
			if a.functionWords()[letters] {
				return word
			}
			word = letters
		}
		word = cmp.Or(strings.TrimSuffix(word, "'s"), word)
	}
	// Korean writes its particles onto numbers too, as in 1948년에.
	if a.lang.name != korean && strings.ContainsFunc(word, isDigit) {
		return word
	}
	stem := word
	switch {
	case stemmer == Snowball:
		stem = a.lang.stemmer.stem(word)
	case stemmer == Porter && len(word) > 2:
		stem = run(porter.Stem, word)
	case stemmer == Lemma && a.lang.name == english:
		stem = lemma(word)
	}
	return cmp.Or(stem, word)
}

// run applies a stemmer made by the Snowball compiler.
func run(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}

// restoreCase gives a stem the capitals of its word.
func restoreCase(stem, word string) string {
	s, w := []rune(stem), []rune(word)
	if isInitialism(word) && !isInitialism(stem) {
		w = []rune(strings.ReplaceAll(word, ".", ""))
	}
	for i := range min(len(s), len(w)) {
		if unicode.IsUpper(w[i]) {
			s[i] = unicode.ToUpper(s[i])
		}
	}
	return string(s)
}

func (a *Analyzer) listedLemma(word string) (string, bool) {
	lemma, ok := a.lemmas()[word]
	owner, possessive := strings.CutSuffix(word, "'s")
	if !ok && possessive {
		lemma, ok = a.lemmas()[owner]
	}
	return lemma, ok
}

// newLemmas normalises the user's table. Each lemma is also entered as its own
// form. Otherwise the built-in rules might change it, and it would no longer be
// the same term as its forms.
func (a *Analyzer) newLemmas() map[string]string {
	table := make(map[string]string, len(a.opts.Lemmas))
	for _, form := range slices.Sorted(maps.Keys(a.opts.Lemmas)) { // two forms may be one word
		lemma := a.Normalize(a.opts.Lemmas[form])
		table[a.Normalize(form)] = lemma
		if table[lemma] == "" {
			table[lemma] = lemma
		}
	}
	return table
}
