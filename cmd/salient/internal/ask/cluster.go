package ask

import (
	"context"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

// A Corpus is what both a *query.Corpus and a *cluster.Corpus can be asked.
type Corpus interface {
	Settings() query.Settings
	Len() int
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
}

// anywhere returns an Asker that asks the request's cluster, if it has one.
func anywhere(ask func(context.Context, Corpus, Request) (*Answer, error)) Asker {
	return func(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
		if r.Cluster != nil {
			return ask(ctx, r.Cluster, r)
		}
		return ask(ctx, c, r)
	}
}

// local returns c for something that a cluster cannot do.
func local(c Corpus, what string) (*query.Corpus, error) {
	if remote, ok := c.(*cluster.Corpus); ok {
		return nil, remote.Unserved(what)
	}
	return c.(*query.Corpus), nil
}

// addCluster tells of a cluster's index, and returns a note if its norms are stale.
func (f *facts) addCluster(ctx context.Context, c *cluster.Corpus, fresh bool) (notes []string, err error) {
	size, err := c.Size(ctx)
	if err != nil {
		return nil, err
	}
	f.count("corpus", "bytes", size, Bytes(size)+" in the index, without replicas")
	sources, err := c.Sources(ctx)
	for _, s := range sources {
		if s.Kind == index.Disk {
			s.Path += " on " + s.Machine
		}
		f.addSource(s.Source)
	}
	if !fresh {
		notes = []string{"the norms for cosines and the count of terms are out of date; salient index refreshes them"}
	}
	return notes, err
}
