package query

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/salient-search/salient/index/parallel"
)

// stream yields work's result for each of units, in order. The work is done on
// all cores, inside Guard, a little ahead of the consumer.
func stream[T any](ctx context.Context, m *model, units []int, work func(k *counter, unit int) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var err error
		batches := make(chan []T, 1)
		go func() {
			defer close(batches)
			var ahead sync.Once
			for run := range slices.Chunk(units, parallel.Workers()*m.batch(1<<18)) {
				rows := make([]T, len(run))
				if err = m.ix.Guard(func() error {
					ahead.Do(func() { m.readAhead(len(units)) })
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

// inRuns is parallel.For for small jobs, which stops if ctx is cancelled.
func inRuns(ctx context.Context, workers, n int, fn func(worker, i int)) error {
	return inRunsOf(ctx, workers, n, min(n/(8*workers)+1, 128), fn)
}

func inRunsOf(ctx context.Context, workers, n, step int, fn func(worker, i int)) error {
	parallel.For(workers, (n+step-1)/step, func(worker, run int) {
		if ctx.Err() != nil {
			return
		}
		for i := run * step; i < min(n, (run+1)*step); i++ {
			fn(worker, i)
		}
	})
	return ctx.Err()
}
