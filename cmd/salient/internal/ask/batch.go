package ask

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query"
)

// batch returns the queries of --queries, or else the request's, whose ids count from 0.
func (s *searcher) batch(r Request) ([]batchQuery, error) {
	if r.Batch != nil {
		queries := make([]batchQuery, len(r.Batch))
		for i, text := range r.Batch {
			queries[i] = batchQuery{id: strconv.Itoa(i), text: text}
		}
		return queries, nil
	}
	text, err := s.queries.read()
	if err != nil {
		return nil, err
	}
	queries, err := parseBatch(s.queries.path, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.queries.path, err)
	} else if len(queries) == 0 {
		return nil, fmt.Errorf("%s holds no queries; write one on each line", s.queries.path)
	}
	return queries, nil
}

// askBatch answers each query of a batch, in order.
func (s *searcher) askBatch(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	queries, err := s.batch(r)
	if err != nil {
		return nil, err
	}
	a := &Answer{Columns: []table.Column{{Name: "query", Kind: table.IDColumn, Group: true}}}
	if s.count {
		a.Method = s.method(c, "each query", "")
		a.Columns = append(a.Columns, table.Column{Name: "count", Kind: table.IntColumn})
		a.Rows = func(emit Emit) error {
			return eachQuery(queries,
				func(t batchQuery) (int, error) { return c.Count(ctx, t.text, s.options) },
				func(t batchQuery, n int) error { return emit(table.Text(t.id), table.Int(n)) })
		}
		return a, nil
	}
	// The formula is wanted before any row is.
	first, err := c.Search(ctx, "", s.options)
	if err != nil {
		return nil, err
	}
	a.Columns, a.Caption = append(a.Columns, s.columns(true)...), first.Formula
	a.Method = s.method(c, "each query", first.Formula)
	a.Rows = func(emit Emit) error {
		var empty some
		defer func() { a.Notes = append(a.Notes, empty.note("no document matches query ")...) }()
		return eachQuery(queries,
			func(t batchQuery) (*query.Results, error) { return c.Search(ctx, t.text, s.options) },
			func(t batchQuery, results *query.Results) error {
				if len(results.Hits) == 0 {
					empty.add(t.id)
				} else if results.Total > len(results.Hits) {
					a.Cut = "Showing " + wording.Plural(len(results.Hits), "hit") + " for each query; -n 0 shows all."
				}
				return s.emitHits(emit, r, results.Hits, table.Text(t.id))
			})
	}
	return a, s.fields.addTo(a, c, r)
}

// eachQuery runs queries on all cores, a bounded number at a time, and uses
// their results in order.
func eachQuery[T any](queries []batchQuery, run func(batchQuery) (T, error), use func(batchQuery, T) error) error {
	type outcome struct {
		result T
		err    error
	}
	for chunk := range slices.Chunk(queries, 32*runtime.GOMAXPROCS(0)) {
		for i, o := range parallel.Map(len(chunk), func(i int) outcome {
			result, err := run(chunk[i])
			return outcome{result, err}
		}) {
			if o.err != nil {
				return fmt.Errorf("query %s: %w", chunk[i].id, o.err)
			}
			if err := use(chunk[i], o.result); err != nil {
				return err
			}
		}
	}
	return nil
}
