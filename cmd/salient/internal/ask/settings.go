package ask

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/query"
)

// The headings of the flags that every question takes.
const (
	WordFlags     = "Words"
	WeightFlags   = "Weights"
	DocumentFlags = "Choosing documents"
	OutputFlags   = "Index and output"
)

// Settings are the flags for words, weights and choosing documents. They hold
// only what was given, since the rest is up to the index.
type Settings struct {
	flags *Flags
	all   []*setting // in the order that they apply
}

// A setting is one flag, and what each value given to it does.
type setting struct {
	name, kind string
	values     []string
	apply      func(s *query.Settings, value string) error
}

func (v *setting) Set(s string) error { v.values = append(v.values, s); return nil }
func (v *setting) String() string     { return strings.Join(v.values, " ") }
func (v *setting) GetSlice() []string { return v.values }
func (v *setting) Type() string       { return v.kind }

// BindDefaults declares the settings that an index keeps as its defaults.
func BindDefaults(f *Flags) *Settings {
	s := &Settings{flags: f}
	f.Group(WordFlags, s.bindWords)
	f.Group(WeightFlags, s.bindWeights)
	return s
}

// BindSettings declares all the settings.
func BindSettings(f *Flags) *Settings {
	s := &Settings{flags: f}
	f.Group(WordFlags, s.bindWords)
	f.Group(WordFlags, s.bindNames)
	f.Group(WeightFlags, s.bindWeights)
	f.Group(DocumentFlags, s.bindDocuments)
	return s
}

// Over returns base as changed by the preset, and then by the other flags.
func (s *Settings) Over(base query.Settings) (query.Settings, error) {
	for _, v := range s.all {
		for _, value := range v.values {
			if err := v.apply(&base, value); err != nil {
				return base, fmt.Errorf("--%s: %w", v.name, err)
			}
		}
	}
	if _, err := analysis.New(base.Analysis); err != nil {
		return base, Usagef("%w", err)
	}
	if err := base.Weights.Validate(); err != nil {
		return base, Usagef("%w", err)
	}
	return base, nil
}

func (s *Settings) declare(name, kind, usage string, apply func(*query.Settings, string) error) {
	v := &setting{name: name, kind: kind, apply: apply}
	s.all = append(s.all, v)
	s.flags.Var(v, name, usage)
}

// add declares a setting whose only errors are the user's.
func (s *Settings) add(name, kind, usage string, apply func(*query.Settings, string) error) {
	s.declare(name, kind, usage, func(q *query.Settings, value string) error {
		if err := apply(q, value); err != nil {
			return Usagef("%w", err)
		}
		return nil
	})
}

// addFile declares a setting that is given a file's text, or "" for none.
func (s *Settings) addFile(name, usage string, apply func(*query.Settings, string) error) {
	if s.flags.ReadFile == nil {
		return
	}
	s.declare(name, "FILE", usage, func(q *query.Settings, path string) error {
		if path == "" || path == analysis.None {
			return apply(q, "")
		}
		text, err := s.flags.ReadFile(path)
		if err != nil {
			return err
		}
		return apply(q, text)
	})
}

func (s *Settings) bindWords() {
	s.add("like", "PRESET", "agree with another tool: "+strings.Join(query.Presets(), ", "), (*query.Settings).Like)
	s.add("lang", "NAME", "the language of stems and stop words: a name, an ISO code or none (default english)",
		func(q *query.Settings, v string) error { q.Analysis.Lang = v; return nil })
	s.add("words", "RULE", "where words end: unicode (the default), uax29, simple or hyphens",
		func(q *query.Settings, v string) error { return q.Analysis.Words.Set(v) })
	s.add("case", "fold|keep", "ignore or respect capitals (default fold)",
		func(q *query.Settings, v string) error { return q.Analysis.Case.Set(v) })
	s.add("accents", "fold|keep", "ignore or respect accents (default fold in English and Greek)",
		func(q *query.Settings, v string) error { return q.Analysis.Accents.Set(v) })
	s.add("numbers", "HOW", "keep (the default) or drop numbers, or spell them as words",
		func(q *query.Settings, v string) error { return q.Analysis.Numbers.Set(v) })
	s.declare("stop", "LANG|FILE|snowball|none", "the stop words (default the language's)", s.stop)
	s.bindExclude()
	s.add("min-length", "N", "drop words of fewer than N characters",
		func(q *query.Settings, v string) error { return setCount(&q.Analysis.MinLength, v) })
	s.add("stem", "STEMMER", "snowball (the default), porter, lemma or none",
		func(q *query.Settings, v string) error { return q.Analysis.Stem.Set(v) })
	s.addFile("lemmas", "a table of forms and their lemmas", func(q *query.Settings, text string) (err error) {
		q.Analysis.Lemmas = nil
		if text != "" {
			q.Analysis.Lemmas, err = analysis.ParseLemmas(text)
		}
		return err
	})
	s.add("ngram", "N|N-M", "make terms of this many adjacent words, such as 2 or 1-3",
		func(q *query.Settings, v string) error { return q.Analysis.Ngram.Set(v) })
	s.addFile("phrases", "a list of phrases, each to be one term",
		func(q *query.Settings, text string) error { q.Analysis.Phrases = list(text); return nil })
	s.add("min-df", "N|N%", "drop terms that are in fewer than so many documents",
		func(q *query.Settings, v string) error { return q.Analysis.MinDF.Set(v) })
	s.add("max-df", "N|N%", "drop terms that are in more than so many documents",
		func(q *query.Settings, v string) error { return q.Analysis.MaxDF.Set(v) })
	s.add("max-terms", "N", "keep only the N commonest terms",
		func(q *query.Settings, v string) error { return setCount(&q.Analysis.MaxTerms, v) })
}

// bindNames declares a setting that no index keeps, since each new text may change the names.
func (s *Settings) bindNames() {
	s.add("names", "keep|drop", "keep or drop the words that nearly always have a capital in mid-sentence "+
		"(default keep, except in the topics of books)", func(q *query.Settings, v string) error {
		q.Analysis.Names = nil
		return setText(&q.Names, strings.ToLower(v))
	})
}

// bindExclude declares a flag whose values together replace the index's list.
func (s *Settings) bindExclude() {
	at := len(s.all)
	s.add("exclude", "A,B,C", "more words to drop; repeatable", func(q *query.Settings, _ string) error {
		q.Analysis.Exclude = list(strings.Join(s.all[at].values, "\n"))
		return nil
	})
}

// list is analysis.ParseList, but nil if empty, as an unset option is.
func list(text string) []string { return append([]string(nil), analysis.ParseList(text)...) }

// stop takes a language or, failing that, a file.
func (s *Settings) stop(q *query.Settings, value string) error {
	q.Analysis.Stop, q.Analysis.StopWords = value, nil
	_, unknown := analysis.New(analysis.Options{Stop: value})
	if unknown == nil {
		return nil
	} else if s.flags.ReadFile == nil {
		return Usagef("%w", unknown)
	}
	text, err := s.flags.ReadFile(value)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(value, `./\`) {
		return Usagef("%w, or name a file; to drop a few words, give --exclude %s", unknown, value)
	}
	q.Analysis.Stop, q.Analysis.StopWords = "", analysis.ParseList(text)
	return err
}

func (s *Settings) bindWeights() {
	s.add("tf", "NAME", "count, share, log or binary (default share; log in cosines)",
		func(q *query.Settings, v string) error { return q.Weights.TF.Set(v) })
	s.add("idf", "NAME", "plain, smooth, shifted, plus-one, bm25 or none (default plain; cosines differ)",
		func(q *query.Settings, v string) error { return q.Weights.IDF.Set(v) })
	s.add("norm", "none|l1|l2", "what each document's weights are divided by (default none)",
		func(q *query.Settings, v string) error { return q.Weights.Norm.Set(v) })
	s.add("log-base", "e|2|10", "the base of logarithms in tf and idf (default e)",
		func(q *query.Settings, v string) error { return q.Weights.LogBase.Set(v) })
	s.add("k1", "X", "how long repeats go on adding to BM25 (default 1.2)",
		func(q *query.Settings, v string) error { return setReal(&q.Weights.K1, v) })
	s.add("b", "X", "how much length counts in BM25, from 0 to 1 (default 0.75)",
		func(q *query.Settings, v string) error { return setReal(&q.Weights.B, v) })
	s.add("title-weight", "X", "the title's share of a weight, from 0 to 1 (default none: it is part of the text)",
		func(q *query.Settings, v string) error { return setReal(&q.Weights.TitleWeight, v) })
}

// setReal parses a number, or none for the default.
func setReal(dst **float64, s string) error {
	*dst = nil
	if s == analysis.None {
		return nil
	}
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("%q is not a number; write one such as 0.5", s)
	}
	*dst = &x
	return nil
}

// setText refuses "", which would be taken for no setting at all.
func setText(dst *string, s string) error {
	*dst = s
	if s == "" {
		return errors.New("the value is empty; give one, or leave out the flag")
	}
	return nil
}

func (s *Settings) bindDocuments() {
	s.add("where", "COND", "keep documents by a field, as in party=r,d or 'year>=1900'; repeatable",
		func(q *query.Settings, v string) error {
			q.Where = append(slices.Clip(q.Where), v)
			return query.CheckCondition(v)
		})
	s.add("matching", "QUERY", "keep the documents that a query finds",
		func(q *query.Settings, v string) error { return setText(&q.Matching, v) })
	s.add("group-by", "FIELD", "make one document of all that share a value",
		func(q *query.Settings, v string) error { return setText(&q.GroupBy, v) })
	s.add("top-groups", "N", "keep only the N groups with most members",
		func(q *query.Settings, v string) error { return setCount(&q.TopGroups, v) })
	s.add("merge", "COND", "make one document of those that meet a condition",
		func(q *query.Settings, v string) error { return setText(&q.Merge, v) })
}
