package query

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/scope"
)

// Settings say what a word is, how it is weighed, and what a document is.
//
// The zero value means the index's own settings, over every document, and each
// option that is left empty is the index's. To turn off something that the index
// has on, such as its list of excluded words, start from [Defaults] and clear it.
type Settings struct {
	Analysis analysis.Options
	Weights  weight.Options

	// Names is "drop" to drop the words that the whole index nearly always writes with a
	// capital in mid-sentence, which Corpus.Settings then lists in Analysis.Names. Or it is
	// "keep", which is the default except for the topics of books.
	Names string

	// Meta has tables whose columns are fields too, for as long as these settings last.
	// A value in one overrules a stored field of the same name, and an earlier table.
	Meta []*corpus.FieldTable `json:"-"`

	// Where keeps the documents that meet every condition, such as party=r,d
	// or year>=1900, and Matching those that a query finds. A search only
	// filters its hits by them. Elsewhere, the kept documents are the corpus.
	Where    []string
	Matching string

	// GroupBy makes one document of all that share a value of this field.
	GroupBy string
	// TopGroups keeps only that many groups, those with the most members.
	TopGroups int
	// Merge makes one document of those that meet a condition.
	Merge string

	// ModelServer runs the index's model, to rank by meaning. It is sent each such query.
	ModelServer index.ModelServer `json:"-"`

	// complete says that an empty option in Analysis or Weights is meant, and is
	// not to be filled in from the index.
	complete bool
}

// Defaults returns the settings that the index was written with.
func Defaults(ix *index.Index) Settings {
	s := Settings{complete: true}
	s.Analysis, s.Weights = ix.Defaults()
	return s
}

// over returns the settings with the index's own in place of those left empty.
func (s Settings) over(ix *index.Index) Settings {
	own := Defaults(ix)
	s.Analysis.Lang = cmp.Or(s.Analysis.Lang, own.Analysis.Lang)
	if s.complete {
		return s
	}
	if s.Analysis.Stop != "" { // the index's own words would take the place of this list
		own.Analysis.StopWords = nil
	}
	fillEmpty(&s.Analysis, own.Analysis)
	fillEmpty(&s.Weights, own.Weights)
	s.complete = true
	return s
}

// fillEmpty copies from defaults each field that is zero in options.
func fillEmpty[T any](options *T, defaults T) {
	to, from := reflect.ValueOf(options).Elem(), reflect.ValueOf(defaults)
	for i := range to.NumField() {
		if to.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
}

// CheckCondition says what is wrong with the form of a condition, if anything. It needs no index.
func CheckCondition(condition string) error {
	_, err := scope.ParseCondition(condition)
	return err
}

func (s *Settings) check() error {
	switch {
	case s.GroupBy != "" && s.Merge != "":
		return errors.New("documents cannot be both grouped and merged; give `Settings.GroupBy` or `Settings.Merge`")
	case slices.Contains(s.Meta, nil):
		return errors.New("a table in `Settings.Meta` is nil")
	case !slices.Contains([]string{"", "keep", "drop"}, s.Names):
		return fmt.Errorf("`Settings.Names` is %q; use keep or drop", s.Names)
	case s.TopGroups < 0:
		return fmt.Errorf("the number of top groups is %d; give 1 or more", s.TopGroups)
	case s.TopGroups > 0 && s.GroupBy == "":
		return errors.New("there are no groups to keep the top of; add `Settings.GroupBy` FIELD")
	}
	return s.Weights.Validate()
}

// Presets returns the names that Like takes.
func Presets() []string { return []string{"textbook", "sklearn", "tidytext", "sheets"} }

// Like sets the words and weights so that results agree with another tool's.
// It keeps the language, and the choice of documents.
func (s *Settings) Like(preset string) error {
	a := analysis.Options{
		Lang: s.Analysis.Lang, Words: analysis.Simple, Literal: true, Stop: analysis.None, Stem: analysis.NoStem,
	}
	w := weight.Options{TF: weight.Count, IDF: weight.Plain}
	switch strings.ToLower(preset) {
	case "textbook":
	case "sklearn":
		a.MinLength, w.IDF, w.Norm = 2, weight.Smooth, weight.L2
	case "tidytext":
		a.Words, w.TF, w.SkipEmpty = analysis.UAX29, weight.Share, true
	case "sheets":
		a.Words, a.Accents, a.Stop, a.Stem = analysis.Hyphens, analysis.Fold, "", analysis.Porter
		w.TF, w.IDF = weight.Share, weight.PlusOne
	default:
		return Usagef("unknown preset %q; use one of %s", preset, strings.Join(Presets(), ", "))
	}
	s.Analysis, s.Weights, s.complete = a, w, true
	return nil
}
