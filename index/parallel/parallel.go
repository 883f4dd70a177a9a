// Package parallel runs loops on all cores. A worker's panic is raised again in
// the caller, whose Guard turns it into an error.
//
// It is for salient's own packages, and may change in any release.
package parallel

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/store"
)

// Workers returns how many goroutines For uses at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls fn for each i below n, and returns when all calls have. Calls with
// the same worker, which is below workers, never overlap.
func For(workers, n int, fn func(worker, i int)) {
	var (
		next     atomic.Int64
		wg       sync.WaitGroup
		once     sync.Once
		panicked any
	)
	work := func(worker int) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if p := store.Classify(recover()); p != nil {
				next.Store(int64(n)) // the other workers stop too
				once.Do(func() { panicked = p })
			}
		}()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			fn(worker, int(i))
		}
	}
	for worker := 1; worker < min(workers, n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if panicked != nil {
		panic(panicked)
	}
}

// Map returns fn of each i below n.
func Map[T any](n int, fn func(i int) T) []T {
	out := make([]T, n)
	For(Workers(), n, func(_, i int) { out[i] = fn(i) })
	return out
}

// Do runs the functions at the same time, and returns the first one's error
// that is not nil.
func Do(fns ...func() error) error {
	errs := make([]error, len(fns))
	For(len(fns), len(fns), func(_, i int) { errs[i] = fns[i]() })
	return cmp.Or(errs...)
}
