package cluster

import (
	"context"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Corpus is a cluster's index as it was when opened, under some settings. Its
// questions are query.Corpus's, with the same answers. It is safe for
// concurrent use.
type Corpus struct {
	*snapshot
	mark     *mark
	settings query.Settings
	analyzer *analysis.Analyzer
	stems    *segment.Stems
	// A search only filters its hits. Elsewhere the kept documents are the corpus.
	filter    []object
	all, kept *totals
	// blank is one document with every field and no text. It names fields and formulas.
	blank *query.Excerpt
	notes []string
	dfs   sync.Map // among the kept documents, by key
}

// Open opens an index under the settings that over makes of its defaults. Close it after use.
func Open(ctx context.Context, a Access, over func(query.Settings) (query.Settings, error)) (*Corpus, error) {
	client, err := newClient(a)
	if err != nil {
		return nil, err
	}
	c := new(Corpus)
	c.mark, err = client.readMark(ctx)
	if err != nil {
		return nil, err
	}
	if c.mark.Format != format {
		return nil, client.errOutdated()
	}
	c.settings, err = over(query.Settings{Analysis: c.mark.Analysis, Weights: c.mark.Weights})
	if err != nil {
		return nil, err
	}
	c.analyzer, err = client.servable(&c.settings, c.mark)
	if err != nil {
		return nil, err
	}
	c.stems = segment.NewStems(c.analyzer)
	c.snapshot, err = client.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.choose(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// choose applies the settings that choose documents.
func (c *Corpus) choose(ctx context.Context) (err error) {
	c.all, err = c.totals(ctx, isDocument())
	if err != nil {
		return err
	}
	if c.all.outdated > 0 { // an upgrade is under way, or was cut short
		return c.errOutdated()
	}
	c.kept, c.notes = c.all, c.all.notes()
	c.blank, err = c.newBlank(ctx)
	if err != nil {
		return err
	}
	for _, text := range c.settings.Where {
		q, err := c.meeting(ctx, text)
		if err != nil {
			return err
		}
		c.filter = append(c.filter, q)
	}
	if text := c.settings.Matching; text != "" {
		_, q, err := c.parse(text, false)
		if err != nil {
			return err
		}
		c.filter = append(c.filter, q)
	}
	if c.filter == nil {
		return nil
	}
	c.kept, err = c.totals(ctx, c.among(isDocument()))
	if err != nil {
		return err
	} else if c.kept.docs == 0 {
		c.notes = append(c.notes, "no document meets the conditions; salient info lists the fields' values")
	}
	c.blank, err = c.newBlank(ctx)
	return err
}

func (c *Corpus) newBlank(ctx context.Context) (*query.Excerpt, error) {
	d := corpus.Document{ID: "blank"}
	for _, name := range c.all.names {
		d.Fields = append(d.Fields, corpus.Field{Name: name, Value: name})
	}
	return query.NewExcerpt(ctx, []corpus.Document{d}, c.settings, c.stats(c.kept))
}

func (c *Corpus) stats(t *totals) vectors.Whole {
	return vectors.Whole{N: t.n(c.settings.Weights), Length: t.length}
}

// among narrows a query to the kept documents.
func (c *Corpus) among(q object) object { return allOf(append([]object{q}, c.filter...)...) }

// parse reads a query, and returns it with the search for what it matches.
func (c *Corpus) parse(text string, plain bool) (*syntax.Query, object, error) {
	q, err := syntax.Parse(text, c.analyzer, syntax.Options{Plain: plain})
	if err != nil {
		return nil, nil, usagef("%w", err)
	}
	matches, err := c.matches(q, &q.Root)
	return q, matches, err
}

// Settings returns the settings that the corpus was opened with.
func (c *Corpus) Settings() query.Settings { return c.settings }

// Len returns the number of documents that are kept.
func (c *Corpus) Len() int { return c.kept.docs }

// Notes returns what a user should know of the documents.
func (c *Corpus) Notes() []string { return c.notes }

// Unserved is the function of that name, for this index.
func (c *Corpus) Unserved(what string) error { return Unserved(c.address, what) }

// Size returns the bytes of the index, without its replicas.
func (c *Corpus) Size(ctx context.Context) (int64, error) { return c.size(ctx) }

// FieldNames returns the names of the stored fields that any document has.
func (c *Corpus) FieldNames() ([]string, error) { return c.all.names, nil }

// Fields returns a function that gives the named fields of a result.
func (c *Corpus) Fields(names []string) (func(query.Ref) ([]string, error), error) {
	return c.blank.Fields(names)
}

// Overview describes the corpus. Its Terms is -1 if they have not been counted,
// which only the pass that stores norms does.
func (c *Corpus) Overview(ctx context.Context) (query.Overview, error) {
	if c.filter != nil {
		return query.Overview{}, c.Unserved("info with `Settings.Where` or `Settings.Matching`")
	}
	o, err := c.blank.Overview(ctx)
	terms, fresh := c.all.terms(c.mark.Weights)
	o.Words, o.Terms = c.all.words, terms
	if !fresh {
		o.Terms = -1
	}
	return o, err
}
