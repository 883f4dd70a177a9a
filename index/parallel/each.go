package parallel

import "context"

// Each is For for many small jobs. It hands them out in runs, and stops early if ctx is cancelled.
func Each(ctx context.Context, workers, n int, fn func(worker, i int)) error {
	return EachBy(ctx, workers, n, min(n/(8*workers)+1, 128), fn)
}

// EachBy is Each with runs of a given length.
func EachBy(ctx context.Context, workers, n, run int, fn func(worker, i int)) error {
	For(workers, (n+run-1)/run, func(worker, r int) {
		for i := r * run; i < min(n, (r+1)*run) && ctx.Err() == nil; i++ {
			fn(worker, i)
		}
	})
	return ctx.Err()
}
