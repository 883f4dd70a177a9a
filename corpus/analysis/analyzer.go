// Package analysis turns text into terms.
//
// Text is cut into forms, which are words exactly as written. Every later step
// looks at one form with no context, so that it need run only once for each
// distinct form, and can be changed without reading the text again:
//
//	text  "The Cafés"
//	forms "The", "Cafés"   Split
//	words "the", "cafes"   Normalize
//	      Dropped, Kept    Kind
//	term  "cafe"           Stem
//
// A program that uses salient needs only [Options] and the types of its fields,
// [Languages], [ParseList] and [ParseLemmas]. [Analyzer], [Span] and [Kind] are
// exported for salient's other packages. They are not for users, and may change
// in any release.
package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// An Analyzer applies one set of [Options]. It is safe for concurrent use.
// It is for salient's own packages, not for users.
type Analyzer struct {
	opts     Options
	lang     *language
	stop     stopList // the one that opts.Stop names
	stopLang *language
	bytes    byteTable

	// Tables are built on first use, as many commands need none of them.
	drops  func() *dropList
	lemmas func() map[string]string
	// functionWords has the language's own stop words, whichever list is in use.
	functionWords func() map[string]bool
}

// New checks the options and returns their Analyzer.
func New(o Options) (*Analyzer, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	lang := findLanguage(cmp.Or(o.Lang, english))
	if lang == nil {
		return nil, unknown("language", o.Lang, append(Languages(), None))
	}
	o.Lang = lang.name
	if strings.EqualFold(o.Stop, SnowballStop) {
		o.Stop = SnowballStop
	}
	stop, stopLang, err := findStopList(cmp.Or(o.Stop, lang.name), lang)
	if err != nil {
		return nil, err
	}
	if o.Stop != SnowballStop {
		o.Stop = stopLang.name
	}
	o.fillDefaults(lang)
	if o.Stem == Lemma && lang.name != english && len(o.Lemmas) == 0 {
		return nil, fmt.Errorf("lemmas are built in for english, not for %s: "+
			"give a table with `Options.Lemmas`, or use `Options.Stem` snowball", lang.name)
	}

	a := &Analyzer{opts: o.clone(), lang: lang, stop: stop, stopLang: stopLang}
	a.bytes.fill(o.Words)
	a.drops = sync.OnceValue(a.newDropList)
	a.lemmas = sync.OnceValue(a.newLemmas)
	a.functionWords = sync.OnceValue(a.newFunctionWords)
	return a, nil
}

// fillDefaults sets each option that was left empty.
func (o *Options) fillDefaults(lang *language) {
	o.Words = cmp.Or(o.Words, Unicode)
	o.Case = cmp.Or(o.Case, Fold)
	if (lang.name == english || lang.name == greek) && !o.Literal {
		o.Accents = cmp.Or(o.Accents, Fold)
	}
	o.Accents = cmp.Or(o.Accents, Keep)
	o.Numbers = cmp.Or(o.Numbers, KeepNumbers)
	o.Ngram = cmp.Or(o.Ngram, Range{1, 1})
	if len(o.Lemmas) > 0 {
		o.Stem = cmp.Or(o.Stem, Lemma)
	}
	o.Stem = cmp.Or(o.Stem, Snowball)
	if o.Stem == Snowball && lang.stemmer.stem == nil {
		o.Stem = NoStem
	}
}

func (o Options) clone() Options {
	o.StopWords = slices.Clone(o.StopWords)
	o.Exclude = slices.Clone(o.Exclude)
	o.Names = slices.Clone(o.Names)
	o.Phrases = slices.Clone(o.Phrases)
	o.Lemmas = maps.Clone(o.Lemmas)
	return o
}

// Options returns the options with every default filled in, and languages
// under their English names. To change the language, start from the options
// given to [New] instead, as several defaults follow it.
func (a *Analyzer) Options() Options { return a.opts.clone() }

// SameSplit reports whether a and b cut any text into the same forms.
func (a *Analyzer) SameSplit(b *Analyzer) bool { return a.opts.Words == b.opts.Words }

// SameStems reports whether a and b agree in Normalize and Stem.
func (a *Analyzer) SameStems(b *Analyzer) bool {
	x, y := &a.opts, &b.opts
	return x.Lang == y.Lang && x.Case == y.Case && x.Accents == y.Accents && x.Literal == y.Literal &&
		x.Stem == y.Stem && maps.Equal(x.Lemmas, y.Lemmas)
}

// SameTerms reports whether a and b agree in all but n-grams, phrases and pruning.
func (a *Analyzer) SameTerms(b *Analyzer) bool {
	x, y := &a.opts, &b.opts
	sameStop := x.StopWords == nil && y.StopWords == nil && x.Stop == y.Stop
	if x.StopWords != nil && y.StopWords != nil {
		sameStop = slices.Equal(x.StopWords, y.StopWords)
	}
	sameDrops := sameStop && x.Numbers == y.Numbers && slices.Equal(x.Exclude, y.Exclude) &&
		slices.Equal(x.Names, y.Names) && max(x.MinLength, 1) == max(y.MinLength, 1)
	return a.SameSplit(b) && a.SameStems(b) && sameDrops
}
