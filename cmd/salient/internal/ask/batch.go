package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query"
)

// batch returns the queries of --queries, or else the request's, whose ids are their positions.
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
	idOf := func(i int) table.Cell { return table.Text(queries[i].id) }
	if r.Batch != nil {
		a.Columns[0].Kind, idOf = table.IntColumn, table.Int[int]
	}
	if s.count {
		a.Method = s.method(c, "each query", "")
		a.Columns = append(a.Columns, table.Column{Name: "count", Kind: table.IntColumn})
		a.Rows = func(emit Emit) error {
			return eachQuery(queries, 1,
				func(text string) (int, error) { return c.Count(ctx, text, s.options) },
				func(i, n int) error { return emit(idOf(i), table.Int(n)) })
		}
		return a, nil
	}
	// The formula is wanted before any row is.
	first, err := c.Search(ctx, "", s.inFull())
	if err != nil {
		return nil, err
	}
	a.Columns, a.Caption = append(a.Columns, s.columns(true)...), first.Formula
	a.Method = s.method(c, "each query", first.Formula)
	a.Rows = func(emit Emit) error {
		var empty some
		defer func() { a.Notes = append(a.Notes, empty.note("no document matches query ")...) }()
		return eachQuery(queries, cmp.Or(s.options.Limit, c.Len()),
			func(text string) (*query.Results, error) { return c.Search(ctx, text, s.options) },
			func(i int, results *query.Results) error {
				mayBeCut := s.brief && len(results.Hits) == s.options.Limit // a brief search counts no others
				if len(results.Hits) == 0 {
					empty.add(queries[i].id)
				} else if a.Cut == "" && (results.Total > len(results.Hits) || mayBeCut) {
					a.Cut = "Showing " + wording.Plural(len(results.Hits), "hit") + " for each query; -n 0 shows all."
				}
				return s.emitHits(emit, r, results.Hits, idOf(i))
			})
	}
	return a, s.fields.addTo(a, c, r)
}

// eachQuery runs queries on all cores, and uses their results in order. Each has up to that many rows.
//
// It works in rounds, which bound the rows in memory. While one round is run, the one before is used.
func eachQuery[T any](queries []batchQuery, rows int, run func(string) (T, error), use func(int, T) error) error {
	type outcome struct {
		result T
		err    error
	}
	const rowsForWorker = 2500 // a quick query takes less time than waking a core does, so a round has many
	size := parallel.Workers() * max(16, rowsForWorker/max(rows, 1))
	var ready []outcome
	used := 0
	useReady := func() error {
		for _, o := range ready {
			if o.err != nil {
				return fmt.Errorf("query %s: %w", queries[used].id, o.err)
			}
			if err := use(used, o.result); err != nil {
				return err
			}
			used++
		}
		return nil
	}
	for round := range slices.Chunk(queries, size) {
		next := make([]outcome, len(round))
		var err error
		parallel.For(parallel.Workers(), 1+len(round), func(_, job int) {
			if job == 0 {
				err = useReady()
			} else {
				next[job-1].result, next[job-1].err = run(round[job-1].text)
			}
		})
		if err != nil {
			return err
		}
		ready = next
	}
	return useReady()
}
