package analysis

import (
	"fmt"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
)

// Describe states the method in a few sentences that a paper can quote.
func (a *Analyzer) Describe() string {
	var sentences []string
	for _, s := range [...]string{
		a.describeSplit(), a.describeNormalize(), a.describeDrop(),
		a.describeStem(), a.describeJoin(), a.describePrune(),
	} {
		if s != "" {
			sentences = append(sentences, s+".")
		}
	}
	return strings.Join(sentences, " ")
}

func (a *Analyzer) describeSplit() string {
	switch a.opts.Words {
	case UAX29:
		return "Words were cut at Unicode word boundaries (UAX #29)"
	case Simple:
		return "Words were runs of letters, numbers and underscores"
	case Hyphens:
		return "Words were runs of letters, digits and hyphens"
	}
	return "Words were runs of letters, marks and digits, continuing over inner apostrophes, " +
		"points and commas within numbers, and line-end hyphens; " +
		"addresses and emoji were words; scripts without spaces were cut into overlapping pairs of characters"
}

func (a *Analyzer) describeNormalize() string {
	o := &a.opts
	var steps []string
	if !o.Literal {
		steps = append(steps, "text was normalised to NFKC")
	}
	switch {
	case o.Case == Keep:
		steps = append(steps, "case was kept")
	case o.Literal:
		steps = append(steps, "text was put in lower case")
	default:
		steps = append(steps, "case was folded")
	}
	switch {
	case o.Accents == Keep:
		steps = append(steps, "accents were kept")
	case o.Literal:
		steps = append(steps, "accents on Latin letters were removed")
	default:
		steps = append(steps, "accents on Latin and Greek letters were removed")
	}
	if !o.Literal && len(a.lang.spellings) > 0 {
		steps = append(steps, "variant spellings of "+capitalize(a.lang.name)+" letters were merged")
	}
	if !o.Literal && a.lang.name == turkish {
		steps = append(steps, "endings after an apostrophe were dropped")
	}
	if !o.Literal && len(a.lang.elisions) > 0 {
		steps = append(steps, "elisions were dropped")
	}
	if o.Numbers == SpellNumbers {
		steps = append(steps, "numbers were spelled out in English")
	}
	return capitalize(wording.Series(steps))
}

func (a *Analyzer) describeDrop() string {
	o := &a.opts
	var dropped []string
	switch n := len(a.StopWords()); {
	case n == 0:
	case o.StopWords != nil:
		dropped = append(dropped, "a custom stop list of "+wording.Plural(n, "word"))
	default:
		dropped = append(dropped, fmt.Sprintf("%s's %s stop list of %s (%s)",
			a.stop.author, capitalize(a.stopLang.name), wording.Plural(n, "word"), a.stop.version()))
	}
	if n := len(o.Exclude); n > 10 {
		dropped = append(dropped, wording.Plural(n, "excluded word"))
	} else if n > 0 {
		words := strings.Join(o.Exclude, ", ")
		dropped = append(dropped, fmt.Sprintf("%s (%s)", wording.Plural(n, "excluded word"), words))
	}
	if len(o.Names) > 0 {
		dropped = append(dropped, wording.Plural(len(o.Names), "name"))
	}
	if o.Numbers == DropNumbers {
		dropped = append(dropped, "numbers")
	}
	if o.MinLength > 1 {
		dropped = append(dropped, fmt.Sprintf("words of fewer than %d characters", o.MinLength))
	}
	if dropped == nil {
		return "No words were dropped"
	}
	return "Dropped were " + wording.Series(dropped)
}

func (a *Analyzer) describeStem() string {
	var steps []string
	if n := len(a.opts.Lemmas); n > 0 {
		steps = append(steps, "looked up in a custom table of lemmas for "+wording.Plural(n, "form"))
	}
	switch {
	case a.opts.Stem == Snowball:
		name := fmt.Sprintf(a.lang.stemmer.name, capitalize(a.lang.name))
		steps = append(steps, "stemmed with "+name+" ("+a.lang.stemmer.version+")")
	case a.opts.Stem == Porter:
		steps = append(steps, "stemmed with the original Porter stemmer ("+snowballstemVersion+")")
	case a.opts.Stem == Lemma && a.lang.name == english:
		steps = append(steps, "reduced to lemmas by salient's rules for English inflection ("+ownVersion+")")
	case steps == nil:
		return "Words were not stemmed"
	}
	return "Words were " + wording.Series(steps)
}

func (a *Analyzer) describeJoin() string {
	o := &a.opts
	s := "Terms were single words"
	if o.Ngram.Max > 1 {
		s = "Terms were n-grams of " + strings.ReplaceAll(o.Ngram.String(), "-", " to ") + " words"
		if o.Literal {
			s += ", running over dropped words and punctuation"
		} else {
			s += ", within one paragraph or cell, with no punctuation inside and no stop word at either end"
		}
	}
	if n := len(o.Phrases); n > 0 {
		s += ", and " + wording.Plural(n, "listed phrase")
	}
	return s
}

func (a *Analyzer) describePrune() string {
	o := &a.opts
	var limits []string
	if !o.MinDF.IsZero() {
		limits = append(limits, "in at least "+o.MinDF.describe())
	}
	if !o.MaxDF.IsZero() {
		limits = append(limits, "in at most "+o.MaxDF.describe())
	}
	if o.MaxTerms > 0 {
		limits = append(limits, fmt.Sprintf("among the %d most frequent", o.MaxTerms))
	}
	if limits == nil {
		return ""
	}
	return "A term was kept only if it was " + wording.Series(limits)
}

func (b Bound) describe() string {
	if b.Share != 0 {
		return b.String() + " of the documents"
	}
	return wording.Plural(b.Count, "document")
}

func capitalize(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
