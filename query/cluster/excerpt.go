package cluster

import (
	"context"
	"fmt"
	"iter"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

// each returns the rows that fn makes of each page of the named documents.
func each[T any](
	ctx context.Context, c *Corpus, names []string, rows *query.Rows[T], fn func([]hit) (iter.Seq2[T, error], error),
) (*query.Rows[T], error) {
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
func excerpted[T any](
	ctx context.Context, c *Corpus, names []string, weighs bool, ask func(*query.Excerpt) (*query.Rows[T], error),
) (*query.Rows[T], error) {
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
		whole.DF, err = c.dfsOf(ctx, docs)
		if err != nil {
			return nil, err
		}
	}
	return query.NewExcerpt(ctx, docs, c.settings, whole)
}

// dfsOf returns the df, among the kept documents, of each term of docs.
func (c *Corpus) dfsOf(ctx context.Context, docs []corpus.Document) (map[string]int, error) {
	terms := newStats()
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
		terms.df[keys[i]] = df
		if df == 0 {
			return nil, fmt.Errorf("%s lacks the term %q of a document that it holds, "+
				"so another version of salient made its terms; load a new index", c.address, keys[i])
		}
		c.dfs.Store(keys[i], df)
	}
	return terms.df, err
}

// Documents returns the documents that names stand for, or all if there are no names.
func (c *Corpus) Documents(ctx context.Context, names []string) (*query.Rows[query.Document], error) {
	return excerpted(ctx, c, names, false, func(e *query.Excerpt) (*query.Rows[query.Document], error) {
		return e.Documents(ctx, nil)
	})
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
	documents := func(page []hit) (iter.Seq2[corpus.Document, error], error) {
		return func(yield func(corpus.Document, error) bool) {
			for _, d := range documentsOf(page) {
				if !yield(d, nil) {
					return
				}
			}
		}, nil
	}
	rows, _ := each(ctx, c, nil, new(query.Rows[corpus.Document]), documents) // only a name can be wrong
	return rows.All
}
