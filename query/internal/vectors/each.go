package vectors

import (
	"context"
	"iter"
	"slices"

	"github.com/salient-search/salient/index/parallel"
)

// Each calls fn for each i below n, on all cores. Usually i is a unit, or an index
// into a list of them. Each core has a Counter, and an S of its own to work in or
// to add things up in. Each returns those that were used.
func Each[S any](ctx context.Context, st *Stats, n int, fn func(k *Counter, state *S, i int)) ([]*S, error) {
	states := make([]*S, parallel.Workers())
	err := each(ctx, st, states, n, fn)
	return started(states), err
}

// each is Each with one worker for each of states, which it makes when they are first needed.
func each[S any](ctx context.Context, st *Stats, states []*S, n int, fn func(k *Counter, state *S, i int)) error {
	st.prefetch(n)
	counters := make([]*Counter, len(states))
	run := min(st.unitsHolding(1<<15), 256)
	err := parallel.EachBy(ctx, len(states), n, run, func(worker, i int) {
		if counters[worker] == nil {
			counters[worker] = st.Counter()
			counters[worker].done = ctx.Done()
		}
		if states[worker] == nil {
			states[worker] = new(S)
		}
		fn(counters[worker], states[worker], i)
	})
	for _, k := range started(counters) {
		k.Release()
	}
	return err
}

// started returns the values of the workers that got any work.
func started[T any](byWorker []*T) []*T {
	return slices.DeleteFunc(slices.Clone(byWorker), func(v *T) bool { return v == nil })
}

// Stream yields what work returns for each of units, in order. The work is done as
// by Each, a little ahead of the consumer, and inside the index's Guard.
func Stream[S, T any](
	ctx context.Context, st *Stats, units []int, work func(k *Counter, state *S, unit int) T,
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		batches := make(chan []T, 1)
		var err error
		go func() {
			defer close(batches)
			err = produce(ctx, st, units, work, batches)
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

func produce[S, T any](
	ctx context.Context, st *Stats, units []int, work func(*Counter, *S, int) T, batches chan<- []T,
) error {
	err := st.ix.Guard(func() error {
		st.prefetch(len(units))
		return nil
	})
	if err != nil {
		return err
	}
	states := make([]*S, parallel.Workers())
	for batch := range slices.Chunk(units, len(states)*st.unitsHolding(1<<18)) {
		rows := make([]T, len(batch))
		// The Guard ends before the consumer is waited for, or Close would wait too.
		err := st.ix.Guard(func() error {
			return each(ctx, st, states, len(batch), func(k *Counter, state *S, i int) { rows[i] = work(k, state, batch[i]) })
		})
		if err != nil {
			return err
		}
		batches <- rows
	}
	return nil
}

// unitsHolding returns how many units hold about the given number of words.
func (st *Stats) unitsHolding(words int64) int {
	const overhead = 32 // starting on a unit costs about as much as reading so many words
	units := int64(st.Scope.Len())
	return int(max(1, words*units/(st.Scope.RoughWords()+overhead*units+1)))
}

// prefetch reads the whole stream from disk in one go, if n units are much of it.
func (st *Stats) prefetch(n int) {
	if 4*n > st.Scope.Len() && 4*st.Scope.RoughWords() > st.ix.Totals().Words {
		segs := st.ix.Segments()
		parallel.For(parallel.Workers(), len(segs), func(_, i int) { segs[i].ReadAhead() })
	}
}
