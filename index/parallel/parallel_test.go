package parallel_test

import (
	"io"
	"io/fs"
	"slices"
	"testing"

	"github.com/salient-search/salient/index/parallel"
)

func TestForCallsEachOnce(t *testing.T) {
	var byWorker [4][]int // unguarded, as a worker's calls never overlap
	parallel.For(len(byWorker), 1000, func(worker, i int) { byWorker[worker] = append(byWorker[worker], i) })
	got := slices.Concat(byWorker[:]...)
	if slices.Sort(got); len(got) != 1000 || !slices.Equal(got, parallel.Map(1000, func(i int) int { return i })) {
		t.Error(got)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if r := recover(); r != "damage" {
			t.Errorf("recovered %v", r)
		}
	}()
	parallel.For(4, 100, func(_, _ int) { panic("damage") })
}

func TestDoReturnsTheFirstError(t *testing.T) {
	give := func(err error) func() error { return func() error { return err } }
	if err := parallel.Do(give(nil), give(io.EOF), give(fs.ErrClosed)); err != io.EOF { //nolint:errorlint // it must not be wrapped
		t.Error(err)
	}
}
