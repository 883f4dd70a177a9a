package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/internal/scope"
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
	if c.mark, err = client.readMark(ctx); err != nil {
		return nil, err
	}
	if c.settings, err = over(query.Settings{Analysis: c.mark.Analysis, Weights: c.mark.Weights}); err != nil {
		return nil, err
	}
	if c.analyzer, err = client.servable(&c.settings, c.mark); err != nil {
		return nil, err
	}
	c.stems = segment.NewStems(c.analyzer)
	if c.snapshot, err = client.snapshot(ctx); err != nil {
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
	if c.all, err = c.totals(ctx, isDocument()); err != nil {
		return err
	}
	c.kept, c.notes = c.all, c.all.notes()
	if c.blank, err = c.newBlank(ctx); err != nil {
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
	if c.kept, err = c.totals(ctx, c.among(isDocument())); err != nil {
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
	if o.Words, o.Terms = c.all.words, terms; !fresh {
		o.Terms = -1
	}
	return o, err
}

// maxDistinct is the most values of a field that are fetched.
const maxDistinct = 500_000

// Values returns a field's values, commonest first. The error matches
// query.ErrUsage if they are too many or too long.
func (c *Corpus) Values(name string) ([]query.Value, error) {
	values, err := c.values(context.Background(), name, c.among(isDocument()))
	slices.SortFunc(values, func(a, b query.Value) int {
		if a.Docs != b.Docs {
			return b.Docs - a.Docs
		}
		return corpus.Compare(a.Value, b.Value)
	})
	return values, err
}

// values pages through the one list of all fields' values, from a name's first on.
func (c *Corpus) values(ctx context.Context, name string, q object) (values []query.Value, err error) {
	if slices.Contains(c.all.long, name) {
		return nil, usagef("the field %s has values of over %d bytes, which a cluster cannot compare; choose by another field, or with `Settings.Matching`", name, maxValue)
	}
	prefix := name + fieldMark
	for after, size := prefix, 500; len(values) <= maxDistinct; size = 10_000 {
		reply, err := c.search(ctx, object{"size": 0, "query": q, "aggs": object{"values": object{"composite": object{
			"size": size, "after": object{"value": after}, "sources": []object{{"value": object{"terms": object{"field": "fields"}}}},
		}}}})
		if err != nil {
			return nil, err
		}
		buckets := reply.Aggregations["values"].Buckets
		for _, b := range buckets {
			var key struct{ Value string }
			if err := json.Unmarshal(b.Key, &key); err != nil || !strings.HasPrefix(key.Value, prefix) {
				return values, err
			}
			after, values = key.Value, append(values, query.Value{Value: key.Value[len(prefix):], Docs: b.Docs})
		}
		if len(buckets) < size {
			return values, nil
		}
	}
	return nil, usagef("the field %s has over %d values, which is too many to fetch from a cluster; choose by another field", name, maxDistinct)
}

// meeting returns a query for the documents that meet a condition. Each of the
// field's values is tested here, so numbers, dates and globs compare as in a file.
func (c *Corpus) meeting(ctx context.Context, text string) (object, error) {
	cond, err := scope.ParseCondition(text)
	if err != nil {
		return nil, err
	}
	i := slices.Index(c.all.names, cond.Field)
	if i < 0 && cond.Field != "doc" && cond.Field != "title" {
		i = slices.IndexFunc(c.all.names, func(name string) bool { return strings.EqualFold(name, cond.Field) })
	}
	if i < 0 {
		if _, err := c.Fields([]string{cond.Field}); err != nil {
			return nil, err
		}
		return nil, c.Unserved("`Settings.Where` on " + cond.Field + ", which is no stored field")
	}
	cond.Field = c.all.names[i]
	values, err := c.values(ctx, cond.Field, isDocument())
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Value
	}
	meets, notes, err := cond.Test(slices.Values(texts))
	if c.notes = append(c.notes, notes...); err != nil {
		return nil, err
	}
	var unlike []string // documents with no value
	for _, v := range values {
		if meets(v.Value) != meets("") {
			unlike = append(unlike, cond.Field+fieldMark+v.Value)
		}
	}
	if meets("") {
		return not(oneOf("fields", unlike)), nil
	}
	return oneOf("fields", unlike), nil
}

// pick returns a query for the kept documents that names stand for, or for all
// if there are no names.
func (c *Corpus) pick(ctx context.Context, names []string) (object, error) {
	if len(names) == 0 || slices.Contains(names, "*") {
		return c.among(isDocument()), nil
	}
	var ids []string
	for _, name := range names {
		slashed := strings.TrimPrefix(filepath.ToSlash(name), "./")
		start, _, _ := strings.Cut(slashed, ":") // an extension may come before the colon
		before, fits := len(ids), scope.Naming(name)
		for _, q := range []object{term("id", name), {"wildcard": object{"id": "*" + strings.ReplaceAll(start, `\`, `\\`) + "*"}}} {
			request := fetch(c.among(q))
			request["_source"] = []string{"id"}
			for page, err := range c.pages(ctx, request, 5000, 0) {
				if err != nil {
					return nil, err
				}
				for _, h := range page {
					if h.Source.ID == name || fits(h.Source.ID) {
						ids = append(ids, h.Source.ID)
					}
				}
			}
			if len(ids) > before {
				break
			}
		}
		if len(ids) == before {
			return nil, usagef("no document %q among those chosen; give an id as search shows it, a file name or a glob", name)
		}
	}
	return oneOf("id", ids), nil
}

// each returns the rows that fn makes of each page of the named documents.
func each[T any](ctx context.Context, c *Corpus, names []string, rows *query.Rows[T], fn func([]hit) (iter.Seq2[T, error], error)) (*query.Rows[T], error) {
	q, err := c.pick(ctx, names)
	rows.All = func(yield func(T, error) bool) {
		for page, err := range c.pages(ctx, fetch(q), c.kept.pageSize(), 0) {
			var some iter.Seq2[T, error]
			if err == nil {
				some, err = fn(page)
			}
			if err != nil {
				yield(*new(T), err)
				return
			}
			for row, err := range some {
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
	return rows, err
}

// excerpted asks a question of the named documents, a page at a time. If it
// weighs their terms, it needs each one's df.
func excerpted[T any](ctx context.Context, c *Corpus, names []string, weighs bool, ask func(*query.Excerpt) (*query.Rows[T], error)) (*query.Rows[T], error) {
	rows, err := ask(c.blank) // for the formula and the notes
	if err != nil {
		return nil, err
	}
	return each(ctx, c, names, rows, func(page []hit) (iter.Seq2[T, error], error) {
		e, err := c.excerpt(ctx, documentsOf(page), weighs)
		if err != nil {
			return nil, err
		}
		rows, err := ask(e)
		if err != nil {
			return nil, err
		}
		return rows.All, nil
	})
}

func (c *Corpus) excerpt(ctx context.Context, docs []corpus.Document, weighs bool) (e *query.Excerpt, err error) {
	whole := c.stats(c.kept)
	if weighs {
		if whole.DF, err = c.dfsOf(ctx, docs); err != nil {
			return nil, err
		}
	}
	return query.NewExcerpt(ctx, docs, c.settings, whole)
}

// dfsOf returns the df, among the kept documents, of each term of docs.
func (c *Corpus) dfsOf(ctx context.Context, docs []corpus.Document) (map[string]int, error) {
	terms := census{df: map[string]int{}}
	terms.add(newCounter(c.analyzer, c.stems), docs)
	var keys []string
	var queries []object
	for key := range terms.df {
		if df, ok := c.dfs.Load(key); ok {
			terms.df[key] = df.(int)
		} else {
			keys, queries = append(keys, key), append(queries, c.among(term("terms", token(key))))
		}
	}
	counts, err := c.counts(ctx, queries)
	for i, df := range counts {
		if terms.df[keys[i]] = df; df == 0 {
			return nil, fmt.Errorf("%s lacks the term %q of a document that it holds, so another version of salient made its terms; load a new index", c.address, keys[i])
		}
		c.dfs.Store(keys[i], df)
	}
	return terms.df, err
}

// Documents returns the documents that names stand for, or all if there are no names.
func (c *Corpus) Documents(ctx context.Context, names []string) (*query.Rows[query.Document], error) {
	return excerpted(ctx, c, names, false, func(e *query.Excerpt) (*query.Rows[query.Document], error) { return e.Documents(ctx, nil) })
}

// Marked tells what became of each word of some documents.
func (c *Corpus) Marked(ctx context.Context, o query.MarkedOptions) (*query.Rows[query.Marked], error) {
	return excerpted(ctx, c, o.Docs, true, func(e *query.Excerpt) (*query.Rows[query.Marked], error) {
		return e.Marked(ctx, query.MarkedOptions{From: o.From, To: o.To})
	})
}

// Terms lists the most distinctive terms of the named documents.
func (c *Corpus) Terms(ctx context.Context, o query.TermsOptions) (*query.Rows[query.DocTerms], error) {
	if len(o.Docs) == 0 {
		return nil, c.Unserved("terms without `TermsOptions.Docs`")
	}
	return excerpted(ctx, c, o.Docs, true, func(e *query.Excerpt) (*query.Rows[query.DocTerms], error) {
		return e.Terms(ctx, query.TermsOptions{Limit: o.Limit})
	})
}

// All yields the kept documents in order, for a copy.
func (c *Corpus) All(ctx context.Context) iter.Seq2[corpus.Document, error] {
	rows, _ := each(ctx, c, nil, new(query.Rows[corpus.Document]), func(page []hit) (iter.Seq2[corpus.Document, error], error) {
		return func(yield func(corpus.Document, error) bool) {
			for _, d := range documentsOf(page) {
				if !yield(d, nil) {
					return
				}
			}
		}, nil
	}) // only a name can be wrong
	return rows.All
}
