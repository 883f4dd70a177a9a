package index

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
)

// A List is a file that holds one of the analysis's lists of words. The index
// stores the words, and remembers the file so that a refresh can follow its edits.
type List struct {
	Kind ListKind `json:"kind"`
	Path string   `json:"path"`
	// Encoding is as in corpus.Options.
	Encoding string `json:"encoding,omitempty"`
	// Home is set by the index, as Source.Home is.
	Home string `json:"home,omitempty"`
}

// recode applies escape or unescape to the list's paths.
func (l *List) recode(code func(string) string) { l.Path, l.Home = code(l.Path), code(l.Home) }

// A ListKind says which of analysis.Options a List fills.
type ListKind string

// The kinds of list.
const (
	StopList   ListKind = "stop"
	LemmaList  ListKind = "lemmas"
	PhraseList ListKind = "phrases"
)

// part returns options that have only this kind of list, to compare.
func (k ListKind) part(o analysis.Options) analysis.Options {
	switch k {
	case StopList:
		return analysis.Options{StopWords: o.StopWords}
	case LemmaList:
		return analysis.Options{Lemmas: o.Lemmas}
	}
	return analysis.Options{Phrases: o.Phrases}
}

// into returns the options with the list as its file now has it.
func (l List) into(o analysis.Options) (analysis.Options, error) {
	text, err := corpus.ReadText(l.Path, l.Encoding)
	if err != nil {
		return o, err
	}
	switch l.Kind {
	case StopList:
		o.Stop, o.StopWords = "", analysis.ParseList(text)
	case PhraseList:
		o.Phrases = analysis.ParseList(text)
	case LemmaList:
		o.Lemmas = nil
		if text != "" {
			o.Lemmas, err = analysis.ParseLemmas(text)
		}
	default:
		err = fmt.Errorf("%q is no kind of list", l.Kind)
	}
	if err == nil {
		_, err = analysis.New(o)
	}
	if err != nil {
		return o, fmt.Errorf("%s: %w", l.Path, err)
	}
	return o, nil
}

// Lists returns the files that the index's lists of words came from, with their
// paths as they are now.
func (ix *Index) Lists() (lists []List) {
	_ = ix.Guard(func() error { // an update reports any damage
		lists = ix.manifest.lists()
		return nil
	})
	home := homeOf(ix.path)
	for i := range lists {
		l := &lists[i]
		l.Path = besideIfThere(l.Path, l.Home, home)
		l.Home = home
	}
	return lists
}

// chooseLists reads the lists that the change gives. It keeps the old index's
// others, unless the change replaces their words.
func (u *update) chooseLists() error {
	for _, l := range u.old.Lists() {
		given := slices.ContainsFunc(u.Lists, func(other List) bool { return other.Kind == l.Kind })
		if given || !sameJSON(l.Kind.part(u.next.Analysis), l.Kind.part(u.old.manifest.Analysis)) {
			continue
		}
		u.next.Lists = append(u.next.Lists, l)
		if u.Refresh || len(u.Sources) > 0 {
			u.next.Analysis = refreshList(l, u.next.Analysis, u.report)
		}
	}
	for _, l := range u.Lists {
		var err error
		u.next.Analysis, err = l.into(u.next.Analysis)
		if err != nil {
			return err
		}
		l.Home = homeOf(u.path)
		l.Path, err = filepath.Abs(l.Path)
		if err != nil {
			return err
		}
		u.next.Lists = append(u.next.Lists, l)
	}
	slices.SortStableFunc(u.next.Lists, func(a, b List) int { return cmp.Compare(a.Kind, b.Kind) })
	return nil
}

// refreshList returns the options with a remembered list read again. If it cannot
// be, the stored words serve.
func refreshList(l List, o analysis.Options, report *Report) analysis.Options {
	fresh, err := l.into(o)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		report.Notes = append(report.Notes, l.Path+" is gone, so the index keeps the words that it had")
		return o
	case err != nil:
		report.fail(fmt.Errorf("%w. The index keeps the words that it had", err))
		return o
	case !sameJSON(fresh, o):
		report.EditedLists = append(report.EditedLists, l.Path)
	}
	return fresh
}
