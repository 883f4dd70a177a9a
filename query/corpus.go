// Package query asks questions of an index: which documents match, what sets
// each apart, which are alike, and where and how a word is used.
//
// A Corpus is an index seen under some Settings, which may differ from those
// it was built with. Each question is a method of [Corpus] that returns rows:
//
//   - Which documents? Search, Rank and Count.
//   - Which terms? Terms, Overall, Vocab, Matrix and Compare.
//   - Which are alike? Similar, SimilarTo, Cosines and Duplicates.
//   - How is a word used? Kwic, Collocates and Trend.
//   - What does it say? Documents, Marked and Summary.
//
// An answer for each document comes as [Rows], worked out as they are read, and
// one for the whole corpus as a [Ranking]. Both carry their formula, and notes
// to pass on to the user. [Excerpt] is only for corpora that are kept elsewhere.
package query

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
)

// A Corpus is an index under some settings. It is safe for concurrent use, and
// keeps what it works out, so later questions are quicker.
type Corpus struct {
	settings Settings
	analyzer *analysis.Analyzer
	ix       *index.Index // under analyzer
	// filter has the documents that Where and Matching keep, or is nil for all.
	filter bitset
	// Statistics are those of the kept documents, but a search only filters its
	// hits. With no filter, or with groups, the two views are one.
	kept, searched *view
	notes          []string
	spelled        sync.Once    // each segment has its Spelling
	wildcards      atomic.Int64 // how many have been asked
}

// New returns ix under the given settings. Defaults gives the index's own.
func New(ctx context.Context, ix *index.Index, s Settings) (*Corpus, error) {
	c := &Corpus{settings: s}
	var err error
	if c.analyzer, err = analysis.New(s.Analysis); err != nil {
		return nil, usageError{err}
	}
	if err := s.validate(); err != nil {
		return nil, usageError{err}
	}
	if c.ix, err = ix.Under(ctx, c.analyzer); err != nil {
		return nil, err
	}
	c.searched = c.newView(nil)
	if err := c.ix.Guard(func() error { return c.choose(ctx) }); err != nil {
		return nil, err
	}
	return c, nil
}

// choose applies the settings that choose and group documents.
func (c *Corpus) choose(ctx context.Context) error {
	if err := c.applyFilter(ctx); err != nil {
		return err
	}
	if c.settings.Weights.TitleWeight != nil && !c.hasTitles() {
		c.notes = append(c.notes, "no document has a title, so `Settings.Weights.TitleWeight` only scales the weights down; name the titles with `corpus.Options.Title` as the files are read")
	}
	switch s := c.settings; {
	case s.GroupBy != "" || s.Merge != "":
		groups, err := c.group()
		c.kept = c.newView(groups)
		c.searched = c.kept
		return err
	case c.filter != nil:
		c.kept = c.newView(singles(c.filter))
	default:
		c.kept = c.searched
	}
	return nil
}

// Settings returns the settings that the corpus was made with.
func (c *Corpus) Settings() Settings { return c.settings }

// Len returns the number of documents that are kept, or of their groups.
func (c *Corpus) Len() int { return c.kept.len() }

// Notes returns what a user should know of how the documents were chosen.
func (c *Corpus) Notes() []string { return c.notes }

// listing returns the scheme for listing and adding weights.
func (c *Corpus) listing() weight.Scheme { return c.settings.Weights.Scheme(weight.Match) }

// prepare returns the kept view's model, and the units that names stand for.
func (c *Corpus) prepare(ctx context.Context, names []string) (m *model, units []int, err error) {
	err = c.ix.Guard(func() error {
		if units, err = c.kept.pick(names); err == nil {
			m, err = c.kept.stats(ctx)
		}
		return err
	})
	return m, units, err
}
