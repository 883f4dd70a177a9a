package ask

import (
	"context"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

// A Corpus is what questions are put to, wherever its index is. [Local] and
// [Remote] each make one.
type Corpus interface {
	Settings() query.Settings
	Len() int
	Notes() []string
	Overview(context.Context) (query.Overview, error)
	FieldNames() ([]string, error)
	Fields(names []string) (func(query.Ref) ([]string, error), error)
	Values(field string) ([]query.Value, error)

	Search(context.Context, string, query.SearchOptions) (*query.Results, error)
	Count(context.Context, string, query.SearchOptions) (int, error)
	Terms(context.Context, query.TermsOptions) (*query.Rows[query.DocTerms], error)
	Similar(context.Context, query.SimilarOptions) (*query.Rows[query.DocNeighbours], error)
	Documents(ctx context.Context, names []string) (*query.Rows[query.Document], error)
	Marked(context.Context, query.MarkedOptions) (*query.Rows[query.Marked], error)

	// local returns the corpus for work that a cluster cannot do. A cluster
	// returns an error that names the work.
	local(work string) (*query.Corpus, error)
	// stored reports whether there is an index, and not just files that were
	// read for this question.
	stored() bool
	// describe adds the facts about that index, and returns notes on how up to date it is.
	describe(ctx context.Context, f *facts, o query.Overview) (notes []string, err error)
}

// Local returns c as a Corpus. file is the stored index that c came from, or
// nil if it was built in memory.
func Local(c *query.Corpus, file *index.Index) Corpus { return localCorpus{c, file} }

type localCorpus struct {
	*query.Corpus
	file *index.Index
}

func (c localCorpus) local(string) (*query.Corpus, error) { return c.Corpus, nil }
func (c localCorpus) stored() bool                        { return c.file != nil }

func (c localCorpus) describe(ctx context.Context, f *facts, _ query.Overview) ([]string, error) {
	if c.file == nil {
		return nil, nil
	}
	return f.addIndex(ctx, c.file)
}

// Remote returns a cluster's index as a Corpus.
func Remote(c *cluster.Corpus) Corpus { return remoteCorpus{c} }

type remoteCorpus struct{ *cluster.Corpus }

func (c remoteCorpus) local(work string) (*query.Corpus, error) { return nil, c.Unserved(work) }
func (remoteCorpus) stored() bool                               { return true }

func (c remoteCorpus) describe(ctx context.Context, f *facts, o query.Overview) ([]string, error) {
	size, err := c.Size(ctx)
	if err != nil {
		return nil, err
	}
	f.count("corpus", "bytes", size, Bytes(size)+" in the index, without replicas")
	sources, err := c.Sources(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		if s.Kind == index.Disk {
			s.Path += " on " + s.Machine
		}
		f.addSource(s.Source)
	}
	if o.Terms < 0 {
		return []string{"the norms for cosines and the count of terms are out of date; salient index refreshes them"}, nil
	}
	return nil, nil
}
