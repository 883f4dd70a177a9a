// Package query asks questions of an index: which documents match, what sets
// each apart, which are alike, and where and how a word is used.
//
// A Corpus is an index seen under some Settings, which may differ from those
// it was built with. Each question is a method of [Corpus] that returns rows:
//
//   - Which documents? Search, Rank and Count.
//   - Which terms? Terms, Overall, Vocab, Matrix and Compare.
//   - Which are alike? Similar, SimilarTo, Cosines, CosinesByMeaning and Duplicates.
//   - Who wrote it, and what was borrowed? Style, StyleTree and Reuse.
//   - What is it about? Topics.
//   - How is a word used? Kwic, Tally, Dispersion, Collocates, Versus and Trend.
//   - What does it say? Documents, Marked and Summary.
//
// An answer for each document comes as [Rows], worked out as they are read, and
// one for the whole corpus as a [Ranking]. Both carry their formula, and notes
// to pass on to the user. Each row has a [Ref], which gives its document's fields.
package query

import (
	"context"
	"fmt"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Corpus is an index under some settings. It is safe for concurrent use, and
// keeps what it works out, so later questions are quicker.
type Corpus struct {
	settings Settings
	analyzer *analysis.Analyzer
	ix       *index.Index // under analyzer
	notes    []string

	all    *scope.Scope // each document of the index
	filter bitset.Set   // the documents that Where and Matching keep, or nil for all
	kept   *scope.Scope // those documents, or their groups
	space  *vectors.Space

	// A search only filters its hits, and keeps the statistics of all documents,
	// unless they are grouped.
	searched *scope.Scope
	searcher *search.Searcher
	words    *search.Searcher // finds words as they are written, in all documents

	remembered sync.Map // see remember
}

// New returns ix under the given settings.
func New(ctx context.Context, ix *index.Index, s Settings) (*Corpus, error) {
	return newCorpus(ctx, ix, s, nil)
}

func newCorpus(ctx context.Context, ix *index.Index, s Settings, whole *vectors.Whole) (*Corpus, error) {
	s = s.over(ix)
	analyzer, err := analysis.New(s.Analysis)
	if err != nil {
		return nil, misuse.Wrap(err)
	}
	if err := s.check(); err != nil {
		return nil, misuse.Wrap(err)
	}
	var notes []string
	if s.Names == "drop" {
		s.Analysis.Names, notes, err = findNames(ctx, ix, analyzer)
		if err != nil {
			return nil, err
		}
		analyzer, err = analysis.New(s.Analysis)
		if err != nil {
			return nil, err
		}
	}
	ix, err = ix.Under(ctx, analyzer)
	if err != nil {
		return nil, err
	}
	c := &Corpus{settings: s, analyzer: analyzer, ix: ix, all: scope.All(ix), words: search.ForWords(ix, analyzer)}
	if err := ix.Guard(func() error { return c.choose(ctx) }); err != nil {
		return nil, err
	}
	c.notes = append(c.notes, notes...)
	c.space = vectors.NewSpace(c.kept, analyzer, s.Weights, whole)
	if c.filter == nil || c.kept.Grouped() {
		c.searched, c.searcher = c.kept, search.New(c.space, nil)
	} else {
		c.searched, c.searcher = c.all, search.New(vectors.NewSpace(c.all, analyzer, s.Weights, whole), c.filter)
	}
	return c, nil
}

// choose applies the settings that choose and group documents.
func (c *Corpus) choose(ctx context.Context) error {
	for _, table := range c.settings.Meta {
		joined, notes, err := c.all.Join(table)
		if err != nil {
			return err
		}
		c.all = joined
		c.notes = append(c.notes, notes...)
	}
	if err := c.applyFilter(ctx); err != nil {
		return err
	}
	if c.settings.Weights.TitleWeight != nil && !c.all.HasTitles() {
		c.notes = append(c.notes, "no document has a title, "+
			"so `Settings.Weights.TitleWeight` only scales the weights down; "+
			"name the titles with `corpus.Options.Title` as the files are read")
	}
	c.kept = c.all
	if c.filter != nil {
		c.kept = c.all.Only(c.filter)
	}
	switch {
	case c.settings.GroupBy != "":
		return c.group()
	case c.settings.Merge != "":
		return c.merge()
	}
	return nil
}

// applyFilter keeps the documents that Where and Matching choose. If there are
// none, the first note says why.
func (c *Corpus) applyFilter(ctx context.Context) error {
	var whyNone []string
	for _, condition := range c.settings.Where {
		docs, notes, err := c.all.Where(condition)
		if err != nil {
			return err
		}
		if docs.Count() == 0 {
			whyNone = append(whyNone, c.all.WhyNone(condition))
		}
		c.keep(docs, notes)
	}
	if text := c.settings.Matching; text != "" {
		docs, notes, err := c.words.Matching(ctx, text)
		if err != nil {
			return err
		}
		if docs.Count() == 0 {
			whyNone = append(whyNone, fmt.Sprintf("no document matches %q", text))
		}
		c.keep(docs, notes)
	}
	if whyNone == nil && c.filter != nil && c.filter.Count() == 0 {
		whyNone = []string{"no document meets all of the conditions together"}
	}
	c.notes = wording.Distinct(append(whyNone, c.notes...))
	return nil
}

func (c *Corpus) keep(docs bitset.Set, notes []string) {
	if c.filter == nil {
		c.filter = docs
	}
	c.filter.Intersect(docs)
	c.notes = append(c.notes, notes...)
}

func (c *Corpus) group() error {
	field, err := c.all.Field(c.settings.GroupBy)
	if err != nil {
		return err
	}
	groups, notes := c.kept.GroupBy(field, c.settings.TopGroups)
	c.kept = groups
	c.notes = append(c.notes, notes...)
	return nil
}

func (c *Corpus) merge() error {
	condition := c.settings.Merge
	docs, notes, err := c.all.Where(condition)
	if err != nil {
		return err
	}
	if docs.Count() == 0 {
		return Usagef("there is nothing to merge: %s", c.all.WhyNone(condition))
	}
	c.kept = c.kept.Merge(condition, docs)
	c.notes = append(c.notes, notes...)
	return nil
}

// Settings returns the settings that the corpus is under.
func (c *Corpus) Settings() Settings { return c.settings }

// Len returns the number of documents that are kept, or of their groups.
func (c *Corpus) Len() int { return c.kept.Len() }

// Notes returns what a user should know of how the documents were chosen.
func (c *Corpus) Notes() []string { return c.notes }
