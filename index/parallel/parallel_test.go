package parallel_test

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/store"
)

func TestForCallsEachOnce(t *testing.T) {
	var byWorker [4][]int // unguarded, as a worker's calls never overlap
	parallel.For(len(byWorker), 1000, func(worker, i int) { byWorker[worker] = append(byWorker[worker], i) })
	got := slices.Concat(byWorker[:]...)
	if slices.Sort(got); len(got) != 1000 || !slices.Equal(got, parallel.Map(1000, func(i int) int { return i })) {
		t.Error(got)
	}
}

func brokenWorker(_, _ int) { panic("oops") }

func TestPanicReachesGuardWithItsStack(t *testing.T) {
	var memory *store.File
	err := memory.Guard(func() error {
		parallel.For(4, 100, brokenWorker)
		return nil
	})
	if !errors.Is(err, store.ErrBug) || !strings.Contains(err.Error(), "brokenWorker") {
		t.Error(err)
	}
	err = memory.Guard(func() error {
		parallel.For(4, 100, func(_, _ int) { store.Damaged("bad") })
		return nil
	})
	if !errors.Is(err, store.ErrDamaged) {
		t.Error(err)
	}
}

func TestDoReturnsTheFirstError(t *testing.T) {
	give := func(err error) func() error { return func() error { return err } }
	if err := parallel.Do(give(nil), give(io.EOF), give(fs.ErrClosed)); err != io.EOF { //nolint:errorlint // it must not be wrapped
		t.Error(err)
	}
}
