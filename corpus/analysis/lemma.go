package analysis

import (
	"strings"
	"sync"
)

// lemma undoes the inflection of an English word in lower case. With no
// dictionary of the language, it works from spelling rules and their
// exceptions, which are in inflections.go.
func lemma(word string) string {
	t := inflections()
	if base, ok := t.known[word]; ok {
		return base
	}
	if len(word) <= 3 || strings.Contains(word, "'") {
		return word
	}
	if stem, ok := strings.CutSuffix(word, "s"); ok {
		return t.singular(stem)
	}
	if stem, ok := strings.CutSuffix(word, "men"); ok {
		return stem + "man"
	}
	verb := t.infinitive(word)
	if negated(word) && t.known[verb] == "" {
		return word
	}
	return verb
}

// infinitive undoes a final ed or ing.
func (t *inflectionTables) infinitive(word string) string {
	stem, ok := strings.CutSuffix(word, "ied")
	if ok && len(stem) > 1 {
		return stem + "y"
	}
	stem, ok = strings.CutSuffix(word, "ed")
	if ok && syllables(stem) > 0 && !endsIn(stem, "e") { // not bed or need
		return t.verb(stem)
	}
	stem, ok = strings.CutSuffix(word, "ing")
	if ok && syllables(stem) > 0 && len(stem) > 1 { // not sing
		return t.verb(stem)
	}
	return word
}

// negated reports whether a word starts with the un of unexpected, and not that
// of under or unite.
func negated(word string) bool {
	rest, ok := strings.CutPrefix(word, "un")
	return ok && !strings.HasPrefix(rest, "der") && !strings.HasPrefix(rest, "it") && !strings.HasPrefix(rest, "if")
}

type inflectionTables struct {
	known   map[string]string // whole words, and their lemmas
	silentE map[string]bool   // ends of stems, and whether the verb adds an e
}

var inflections = sync.OnceValue(func() *inflectionTables {
	t := &inflectionTables{known: make(map[string]string, 4096), silentE: make(map[string]bool, 512)}
	for word := range strings.FieldsSeq(gradable) {
		for _, form := range [...]string{"er", "est"} {
			t.known[addSuffix(word, form)] = word
		}
	}
	for _, c := range [...]struct{ words, suffixes string }{
		{uninflected, ""},
		{reversals, ""},
		{takeS, "s"},
		{takeES, "es ed ing"},
		{takeD, "s d"},
		{keepDouble, "ed ing"},
		{doubleL, "led ling"},
	} {
		for word := range strings.FieldsSeq(c.words) {
			t.known[word] = word
			for suffix := range strings.FieldsSeq(c.suffixes) {
				t.known[word+suffix] = word
			}
		}
	}
	for entry := range strings.FieldsSeq(irregular) {
		base, forms, _ := strings.Cut(entry, ":")
		t.known[base] = base
		for form := range strings.SplitSeq(forms, ",") {
			t.known[form] = base
		}
	}
	for end := range strings.FieldsSeq(verbEndings) {
		stem, silentE := strings.CutSuffix(end, "e")
		t.silentE[stem] = silentE
	}
	return t
})

// singular undoes the s that followed stem.
func (t *inflectionTables) singular(stem string) string {
	switch {
	case endsIn(stem, "s", "u", "i", "'"): // glass, famous, crisis
		return stem + "s"
	case endsIn(stem, "ie") && len(stem) > 3:
		return stem[:len(stem)-2] + "y"
	case endsIn(stem, "sse", "xe", "zze", "tze", "che", "she"), endsIn(stem, "oe") && len(stem) > 3:
		return stem[:len(stem)-1]
	}
	if endsIn(stem, "ing") {
		return lemma(stem) // meeting gives meet, so meetings must too
	}
	return stem
}

// verb undoes the changes that a stem took before ed or ing.
func (t *inflectionTables) verb(stem string) string {
	n := len(stem)
	if n > 3 && stem[n-1] == stem[n-2] && strings.IndexByte("bdgkmnprtv", stem[n-1]) >= 0 {
		return stem[:n-1] // hopped
	}
	if syllables(stem) > 1 && endsIn(stem, "ell") && !endsIn(stem, "tell", "sell", "spell", "dwell", "shell") {
		return stem[:n-1] // travelled
	}
	// The longest listed ending decides whether the verb has a silent e. A short
	// stem of one syllable is decided only by an entry for the whole of it.
	marked := "^" + stem
	for i := range len(marked) {
		if silentE, ok := t.silentE[marked[i:]]; ok && (i == 0 || !oneShortSyllable(stem)) {
			if silentE {
				return stem + "e"
			}
			return stem
		}
	}
	if endsShort(stem) {
		return stem + "e" // hoped, as hop would have doubled its p
	}
	return stem
}

// addSuffix spells an adjective with er or est.
func addSuffix(word, suffix string) string {
	n := len(word)
	switch {
	case word[n-1] == 'e':
		return word[:n-1] + suffix
	case word[n-1] == 'y' && !isVowel(word, n-2):
		return word[:n-1] + "i" + suffix
	case oneShortSyllable(word):
		return word + word[n-1:] + suffix
	}
	return word + suffix
}

// isVowel counts the y of try but not of yes or play, and not the u of quit.
func isVowel(s string, i int) bool {
	switch {
	case i < 0:
		return false
	case s[i] == 'y':
		return i > 0 && strings.IndexByte("aeiou", s[i-1]) < 0
	case s[i] == 'u':
		return i == 0 || s[i-1] != 'q'
	}
	return strings.IndexByte("aeio", s[i]) >= 0
}

func syllables(s string) int {
	n := 0
	for i := range len(s) {
		if isVowel(s, i) && !isVowel(s, i-1) {
			n++
		}
	}
	return n
}

// endsShort reports whether s ends in one vowel and one consonant that can be doubled.
func endsShort(s string) bool {
	n := len(s)
	return isVowel(s, n-2) && !isVowel(s, n-3) && !isVowel(s, n-1) && !endsIn(s, "w", "x", "y", "h")
}

func oneShortSyllable(s string) bool { return endsShort(s) && syllables(s) == 1 }

func endsIn(s string, endings ...string) bool {
	for _, end := range endings {
		if strings.HasSuffix(s, end) {
			return true
		}
	}
	return false
}
