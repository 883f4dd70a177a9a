package query

import (
	"context"
	"iter"
	"slices"

	"github.com/salient-search/salient/index/parallel"
)

// Rows are the answer to a question that may be too long to hold.
type Rows[T any] struct {
	// All works the rows out as it yields them. An error is the last thing yielded.
	All iter.Seq2[T, error]
	// Formula says how the scores are reckoned.
	Formula string
	// Notes say what a user should know of the answer.
	Notes []string
}

// Collect returns all the rows.
func (r *Rows[T]) Collect() (rows []T, err error) {
	for row, err := range r.All {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// stream yields work's result for each of units, in order. The work is done on
// all cores, inside Guard, a little ahead of the consumer.
func stream[T any](ctx context.Context, m *model, units []int, work func(k *counter, unit int) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var err error
		batches := make(chan []T, 1)
		go func() {
			defer close(batches)
			for run := range slices.Chunk(units, parallel.Workers()*m.batch(1<<18)) {
				rows := make([]T, len(run))
				if err = m.ix.Guard(func() error {
					return m.eachUnit(ctx, parallel.Workers(), len(run), func(_ int, k *counter, i int) { rows[i] = work(k, run[i]) })
				}); err != nil {
					return
				}
				batches <- rows
			}
		}()
		defer func() {
			cancel()
			for range batches { //nolint:revive // waits for the goroutine to end
			}
		}()
		for rows := range batches {
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(*new(T), err)
		}
	}
}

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

// A Ranking is the answer to a question about the whole corpus, best first.
type Ranking[T any] struct {
	Rows []T
	// Total is how many rows there would be with no limit.
	Total int
	// Formula says how the scores are reckoned.
	Formula string
	// Notes say what a user should know of the answer.
	Notes []string
}
