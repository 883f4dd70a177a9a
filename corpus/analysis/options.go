package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Options say how text becomes terms. The zero value is default English.
// They hold lists, never paths, so that stored options need no other file.
type Options struct {
	// Lang is a name from [Languages], its ISO 639 code, or "none".
	Lang  string `json:"lang,omitempty"`
	Words Rule   `json:"words,omitempty"`
	// Case is folded by default. Accents on Latin letters are folded by
	// default in English, and kept in other languages. Folding takes in Greek
	// letters too, and is the default in Greek.
	Case    Folding `json:"case,omitempty"`
	Accents Folding `json:"accents,omitempty"`
	Numbers Numbers `json:"numbers,omitempty"`
	// Literal lowers the case as Python and R do, and does no other
	// normalising unless Accents is Fold. N-grams then run over dropped words
	// and punctuation.
	Literal bool `json:"literal,omitempty"`

	// Stop is the language whose stop list is used, which is Lang by default.
	// It may also be [SnowballStop] or "none".
	Stop string `json:"stop,omitempty"`
	// StopWords, if not nil, are used instead of Stop's list.
	StopWords []string `json:"stop_words,omitzero"`
	// Exclude lists more words to drop, whatever their case and accents.
	Exclude []string `json:"exclude,omitempty"`
	// Names lists more again, whose accents do count. query.Settings.Names fills it in.
	Names []string `json:"names,omitempty"`
	// MinLength drops words of fewer characters.
	MinLength int `json:"min_length,omitempty"`

	// Stem is Snowball by default, or Lemma if there are Lemmas.
	Stem Stemmer `json:"stem,omitempty"`
	// Lemmas map words to their dictionary forms, ahead of Stem.
	Lemmas map[string]string `json:"lemmas,omitempty"`

	// The rest concern runs of words and whole corpora, so an Analyzer only
	// checks and describes them.

	Ngram    Range    `json:"ngram,omitzero"`
	Phrases  []string `json:"phrases,omitempty"`
	MinDF    Bound    `json:"min_df,omitzero"`
	MaxDF    Bound    `json:"max_df,omitzero"`
	MaxTerms int      `json:"max_terms,omitempty"`
}

// None stands for no language, or no stop list.
const None = "none"

// SnowballStop names the Snowball project's published stop list for the language.
const SnowballStop = "snowball"

// A Rule says where words begin and end.
type Rule string

// The word rules.
const (
	Unicode Rule = "unicode" // letters, marks and digits, and what joins them in ordinary writing
	UAX29   Rule = "uax29"   // Unicode's word boundaries
	Simple  Rule = "simple"  // runs of letters, numbers and _
	Hyphens Rule = "hyphens" // runs of letters, digits and -
)

// Set parses a flag's value.
func (r *Rule) Set(s string) error {
	return choose(r, "word rule", s, Rules()...)
}

// Rules lists every Rule.
func Rules() []Rule { return []Rule{Unicode, UAX29, Simple, Hyphens} }

func (r Rule) String() string { return string(r) }

// Type names the value in a usage message.
func (Rule) Type() string { return "rule" }

// Folding says whether a difference in spelling is ignored.
type Folding string

// The choices for case and accents.
const (
	Fold Folding = "fold"
	Keep Folding = "keep"
)

// Set parses a flag's value.
func (f *Folding) Set(s string) error { return choose(f, "folding", s, Fold, Keep) }

func (f Folding) String() string { return string(f) }

// Type names the value in a usage message.
func (Folding) Type() string { return "fold|keep" }

// Numbers says what becomes of words written in digits.
type Numbers string

// The choices for numbers.
const (
	KeepNumbers  Numbers = "keep"
	DropNumbers  Numbers = "drop"
	SpellNumbers Numbers = "words" // in English: 102 is one hundred two
)

// Set parses a flag's value.
func (n *Numbers) Set(s string) error {
	return choose(n, "treatment of numbers", s, NumberWays()...)
}

// NumberWays lists every value of Numbers.
func NumberWays() []Numbers { return []Numbers{KeepNumbers, DropNumbers, SpellNumbers} }

func (n Numbers) String() string { return string(n) }

// Type names the value in a usage message.
func (Numbers) Type() string { return "keep|drop|words" }

// A Stemmer says how the forms of a word are brought together.
type Stemmer string

// The stemmers.
const (
	Snowball Stemmer = "snowball" // the language's own
	Porter   Stemmer = "porter"   // the original, for English
	Lemma    Stemmer = "lemma"    // undoes English inflection only
	NoStem   Stemmer = None
)

// Set parses a flag's value.
func (st *Stemmer) Set(s string) error {
	return choose(st, "stemmer", s, Stemmers()...)
}

// Stemmers lists every Stemmer.
func Stemmers() []Stemmer { return []Stemmer{Snowball, Porter, Lemma, NoStem} }

func (st Stemmer) String() string { return string(st) }

// Type names the value in a usage message.
func (Stemmer) Type() string { return "stemmer" }

func choose[T ~string](dst *T, what, s string, valid ...T) error {
	v := T(strings.ToLower(strings.TrimSpace(s)))
	if !slices.Contains(valid, v) {
		return unknown(what, s, valid)
	}
	*dst = v
	return nil
}

func unknown[T ~string](what, s string, valid []T) error {
	names := make([]string, len(valid))
	for i, v := range valid {
		names[i] = string(v)
	}
	last := len(names) - 1
	return fmt.Errorf("unknown %s %q: use %s or %s", what, s, strings.Join(names[:last], ", "), names[last])
}

// MaxNgram is the most words that an n-gram can have.
const MaxNgram = 8

// A Range gives the lengths of n-grams, in words. Zero means single words.
type Range struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// Set parses a length such as 2, or a range such as 1-3.
func (r *Range) Set(s string) error {
	from, to, isRange := strings.Cut(strings.NewReplacer("–", "-", ",", "-", " ", "").Replace(s), "-")
	if !isRange {
		to = from
	}
	lo, err1 := strconv.Atoi(from)
	hi, err2 := strconv.Atoi(to)
	if err1 != nil || err2 != nil || lo < 1 || hi < lo || hi > MaxNgram {
		return fmt.Errorf("bad n-gram length %q: use a number from 1 to %d, or a range such as 1-3", s, MaxNgram)
	}
	*r = Range{lo, hi}
	return nil
}

func (r Range) String() string {
	switch {
	case r == Range{}:
		return ""
	case r.Min == r.Max:
		return strconv.Itoa(r.Min)
	}
	return fmt.Sprintf("%d-%d", r.Min, r.Max)
}

// Type names the value in a usage message.
func (Range) Type() string { return "range" }

// A Bound is a number of documents, or a share of them all. Zero is no bound.
type Bound struct {
	Count int     `json:"count,omitempty"`
	Share float64 `json:"share,omitempty"` // at most 1
}

// Of returns the bound among n documents, not rounded, or 0 if there is none.
func (b Bound) Of(n int) float64 {
	if b.Share != 0 {
		return b.Share * float64(n)
	}
	return float64(b.Count)
}

// IsZero reports whether there is no bound.
func (b Bound) IsZero() bool { return b == Bound{} }

// Set parses a count such as 5, or a share such as 65% or 0.65.
func (b *Bound) Set(s string) error {
	number, percent := strings.CutSuffix(strings.TrimSpace(s), "%")
	if percent {
		// Dividing by 100 would round twice, and could miss the float that
		// the same share gives when it is written as a fraction.
		number = strings.TrimSpace(number) + "e-2"
	}
	if n, err := strconv.Atoi(number); err == nil && n >= 0 {
		*b = Bound{Count: n}
		return nil
	}
	if f, err := strconv.ParseFloat(number, 64); err == nil && f >= 0 && f <= 1 {
		*b = Bound{Share: f}
		return nil
	}
	return fmt.Errorf("bad number of documents %q: use a count such as 5, or a share up to 100%% such as 65%% or 0.65", s)
}

func (b Bound) String() string {
	switch {
	case b.Share != 0:
		return strconv.FormatFloat(100*b.Share, 'g', 14, 64) + "%"
	case b.Count != 0:
		return strconv.Itoa(b.Count)
	}
	return ""
}

// Type names the value in a usage message.
func (Bound) Type() string { return "count|share" }

// check refuses values that no flag could have set, and puts the others in
// their standard spelling.
func (o *Options) check() error {
	for _, v := range [...]interface {
		Set(string) error
		String() string
	}{&o.Words, &o.Case, &o.Accents, &o.Numbers, &o.Stem, &o.Ngram} {
		if s := v.String(); s != "" {
			if err := v.Set(s); err != nil {
				return err
			}
		}
	}
	for _, b := range [...]Bound{o.MinDF, o.MaxDF} {
		if err := b.Set(b.String()); err != nil && !b.IsZero() {
			return err
		}
	}
	lo, hi := o.MinDF, o.MaxDF
	switch {
	case hi.Count > 0 && lo.Count > hi.Count, hi.Share > 0 && lo.Share > hi.Share:
		return fmt.Errorf("the least df, %v, is above the greatest, %v, so no term would be left: "+
			"lower `Options.MinDF` or raise `Options.MaxDF`", lo, hi)
	case o.MinLength < 0:
		return errors.New("the least length of a word is negative: give `Options.MinLength` 0 or more")
	case o.MaxTerms < 0:
		return errors.New("the number of terms to keep is negative: give `Options.MaxTerms` 1 or more, or 0 for all")
	}
	return nil
}
