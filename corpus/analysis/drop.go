package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Kind says what becomes of a word. It is not for users.
type Kind uint8

// The kinds of word.
const (
	Kept      Kind = iota // has a term: see Stem
	Dropped               // a stop word, excluded, an unwanted number, or too short
	Character             // of a script without spaces, to be paired with its neighbours
	Compound              // stands for other words: see Parts
)

// Kind says what becomes of a word from [Analyzer.Normalize]. Given a pair of
// Characters, it returns Dropped if a list names the pair.
func (a *Analyzer) Kind(word string) Kind {
	o := &a.opts
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case strings.ContainsAny(word, a.breaks()):
		return Compound
	case a.drops().has(word):
		return Dropped
	case o.Words == Unicode && inSpacelessScript(first) && classOf(first) != digit:
		return Character
	case o.Numbers == DropNumbers && isNumber(word):
		return Dropped
	case o.Numbers == SpellNumbers && isNumber(word):
		return Compound
	case o.MinLength > 1 && utf8.RuneCountInString(word) < o.MinLength,
		o.Words == Hyphens && strings.Trim(word, "-") == "":
		return Dropped
	}
	return Kept
}

// breaks returns the characters at which the tool that a preset copies would
// cut a word, although our word rule keeps it whole.
func (a *Analyzer) breaks() string {
	switch {
	case a.opts.Literal && a.opts.Words == Simple:
		return "\u0307" // scikit-learn lowers first, and İ leaves this mark, which is not in \w
	case a.opts.Literal && a.opts.Words == UAX29:
		return ":" // R's ICU does not join letters over a colon
	}
	return ""
}

// Parts returns the words that a Compound stands for, each Kept or Dropped.
func (a *Analyzer) Parts(word string) []string {
	var parts []string
	isBreak := func(r rune) bool { return strings.ContainsRune(a.breaks(), r) }
	for piece := range strings.FieldsFuncSeq(word, isBreak) {
		if a.opts.Numbers == SpellNumbers && isNumber(piece) {
			parts = spellNumber(parts, piece)
		} else {
			parts = append(parts, piece)
		}
	}
	return parts
}

// StopWords returns the stop list in use, sorted.
func (a *Analyzer) StopWords() []string {
	list := slices.Clone(a.listedStopWords())
	slices.Sort(list)
	return slices.Compact(list)
}

func (a *Analyzer) listedStopWords() []string {
	if a.opts.StopWords != nil {
		return strings.Fields(strings.Join(a.opts.StopWords, " "))
	}
	list := a.stop.words()
	if a.opts.Words == Simple || a.opts.Words == Hyphens {
		// These rules cut words at an apostrophe.
		list = append(list, a.stopLang.elisions...)
		if a.opts.Stop == english {
			list = append(list, strings.Fields(englishClipped)...)
		}
	}
	return list
}

func (a *Analyzer) newFunctionWords() map[string]bool {
	set := map[string]bool{}
	for _, word := range a.lang.stop.words() {
		set[word] = true
	}
	return set
}

// A dropList holds the stop words and the excluded words.
type dropList struct {
	a     *Analyzer
	words map[string]reach // by key
	reach reach            // of all the words together
}

// reach says which spellings a listed word stands for besides its own.
type reach uint8

const (
	itself     reach = 1 << iota
	possessive       // homer drops homer's
	accented         // eglise drops église
)

func (a *Analyzer) newDropList() *dropList {
	stop := a.listedStopWords()
	d := &dropList{a: a, words: make(map[string]reach, len(stop)+len(a.opts.Exclude)+len(a.opts.Names))}

	// The presets match a stop list as strictly as the tools that they copy.
	// Otherwise, a user's list with no accent in it was probably typed without
	// them, so it drops accented words too. A list that has accents is taken as
	// written: Spanish te (you) must not drop té (tea).
	r := itself
	if !a.opts.Literal {
		r |= possessive
		if a.opts.StopWords != nil && !slices.ContainsFunc(stop, hasAccent) {
			r |= accented
		}
	}
	for _, entry := range stop {
		if a.opts.StopWords != nil && !a.opts.Literal {
			if forms := a.formsOf(entry); len(forms) == 1 {
				entry = forms[0] // mr. is mr
			}
		}
		d.add(entry, r)
	}
	for _, entry := range strings.Fields(strings.Join(a.opts.Exclude, " ")) {
		forms := a.formsOf(entry)
		first, _ := utf8.DecodeRuneInString(entry)
		if inSpacelessScript(first) {
			forms = []string{entry}
		}
		for _, form := range forms {
			d.add(form, itself|possessive|accented)
		}
	}
	for _, name := range a.opts.Names {
		d.add(name, itself|possessive)
	}
	return d
}

// AsName returns a form as Options.Names lists it, with no capitals and no 's.
func (a *Analyzer) AsName(form string) string {
	return strings.TrimSuffix(a.listKey(a.Normalize(form)), "'s")
}

// IsFunctionWord reports whether a word is in its language's own stop list, in use or not.
func (a *Analyzer) IsFunctionWord(word string) bool { return a.functionWords()[word] }

func (a *Analyzer) formsOf(text string) []string {
	var forms []string
	for start, end := range a.Forms(text) {
		forms = append(forms, text[start:end])
	}
	return forms
}

func (d *dropList) add(form string, r reach) {
	d.words[d.a.listKey(d.a.Normalize(form))] |= r
	d.reach |= r
}

// listKey returns a word as lists compare it. Case and the kind of apostrophe never
// matter to a list, even where the options keep them in terms.
func (a *Analyzer) listKey(word string) string {
	if a.opts.Case == Keep {
		word = a.lang.fold(word)
	}
	if a.opts.Literal {
		word = straighten(word)
	}
	return word
}

func (d *dropList) has(word string) bool {
	if len(d.words) == 0 {
		return false
	}
	word = d.a.listKey(word)
	if d.listed(word, itself) {
		return true
	}
	owner, ok := strings.CutSuffix(word, "'s")
	return ok && d.listed(owner, possessive)
}

// listed reports whether the list has a word with the given reach, either as
// it is spelled or without its accents.
func (d *dropList) listed(key string, r reach) bool {
	if d.words[key]&r != 0 {
		return true
	}
	if d.reach&accented == 0 || isASCII(key) {
		return false
	}
	want := r | accented
	return d.words[foldAccents(key)]&want == want
}

func hasAccent(word string) bool { return foldAccents(word) != word }

// straighten makes every apostrophe the ASCII one.
func straighten(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, "’", "'"), "ʼ", "'")
}
