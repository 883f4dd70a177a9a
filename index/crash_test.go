package index_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// version returns a change that takes an index of either version to this one,
// by rebuilding some segments and copying the rest.
func version(v int, whole bool) index.Change {
	docs := drawDocuments(random(0), 120, 30)
	for i := range 40 {
		docs[i].Text += []string{"tea", "rum"}[v%2]
	}
	if !whole {
		docs = docs[:40]
	}
	return index.Change{Put: slices.Values(docs), SegmentBytes: 1500}
}

// versions writes version 0, and returns a test of whether answers are those of either.
func versions(t *testing.T) func([]string) bool {
	project(t)
	update(t, db, version(1, true))
	one := answersAt(t, db)
	update(t, db, version(0, false))
	zero := answersAt(t, db)
	return func(answers []string) bool { return slices.Equal(answers, zero) || slices.Equal(answers, one) }
}

// TestMain lets TestKill start this program as a writer.
func TestMain(m *testing.M) {
	if os.Getenv("SALIENT_TEST_WRITER") == "" {
		os.Exit(m.Run())
	}
	fmt.Println("started")
	for v := range 10_000 {
		must(index.Update(context.Background(), db, version(v+1, false)))
	}
}

func TestKill(t *testing.T) {
	program := must(os.Executable())
	whole, r, midway := versions(t), random(1), 0
	start := time.Now()
	update(t, db, version(1, false))
	length := time.Since(start)
	for range 10 * *scale {
		writer := exec.Command(program)
		writer.Env, writer.Stderr = append(os.Environ(), "SALIENT_TEST_WRITER=1"), os.Stderr
		out := must(writer.StdoutPipe())
		check(writer.Start())
		must(bufio.NewReader(out).ReadString('\n'))
		time.Sleep(time.Duration(r.Int64N(int64(3 * length))))
		check(writer.Process.Kill())
		if err := writer.Wait(); writer.ProcessState.Exited() && runtime.GOOS != "windows" {
			t.Fatalf("the writer stopped by itself: %v", err)
		}
		if _, err := os.Stat("." + db + ".tmp"); err == nil {
			midway++
		}
		if !whole(answersAt(t, db)) {
			t.Fatal("the index is neither the old nor the new")
		}
		update(t, db, refresh)
		wantNoLeftovers(t)
	}
	t.Logf("%d of %d kills left a temporary file", midway, 10**scale)
}

// A fuse is a context that is cancelled once it has been consulted often enough.
type fuse struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) == 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func TestCancelAtAnyPoint(t *testing.T) {
	project(t)
	r := random(1)
	for i := range 12 {
		write(fmt.Sprintf("in/%d.txt", i), drawText(r, 40))
	}
	change := sources("in")
	change.SegmentBytes = 500
	update(t, db, change)
	file, old := string(must(os.ReadFile(db))), answersAt(t, db)
	write("in/3.txt", "tea", "in/20.txt", "rum")
	goroutines := runtime.NumGoroutine()

	// Each try cancels at a later point: a look at the context, or a batch read.
	for point := int64(1); ; point++ {
		write(db, file)
		ctx := new(fuse)
		ctx.Context, ctx.cancel = context.WithCancel(t.Context())
		ctx.left.Store(point)
		change.Progress = func(_, _ int64) { _ = ctx.Err() }
		_, err := index.Update(ctx, db, change)
		wantNoLeftovers(t)
		if err == nil {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("at point %d: %v", point, err)
		}
		wantAnswers(t, answersAt(t, db), old)
	}
	wantFresh(t, sources("in"))

	// Workers see only a context made from ours, so they are stopped by the clock.
	fresh, start := answersAt(t, db), time.Now()
	write(db, file)
	update(t, db, change)
	length := time.Since(start)
	for range 30 * *scale {
		write(db, file)
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(r.Int64N(int64(length))))
		_, err := index.Update(ctx, db, change)
		cancel()
		if wantNoLeftovers(t); err == nil {
			wantAnswers(t, answersAt(t, db), fresh)
		} else if wantAnswers(t, answersAt(t, db), old); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
	}
	for tries := 0; runtime.NumGoroutine() > goroutines; tries++ {
		if time.Sleep(10 * time.Millisecond); tries == 500 {
			t.Fatal("goroutines were left running")
		}
	}
}

func TestCancelDuringPut(t *testing.T) {
	project(t)
	for _, n := range []int{0, 3} {
		ctx, cancel := context.WithCancel(t.Context())
		change := index.Change{Put: func(yield func(corpus.Document) bool) {
			slices.Values(drawDocuments(random(1), n, 9))(yield)
			cancel()
		}}
		if _, err := index.Update(ctx, db, change); !errors.Is(err, context.Canceled) {
			t.Errorf("after %d documents: %v", n, err)
		}
		if _, err := index.Open(db); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("after %d documents there is a file: %v", n, err)
		}
	}
}

func TestSearchDuringUpdates(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a writer there waits for a moment with no readers")
	}
	whole := versions(t)
	var done atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer done.Store(true)
	held := must(index.Open(db))
	t.Cleanup(func() { _ = held.Close() })
	for range 2 {
		readers.Go(func() {
			for !done.Load() {
				if !whole(answersAt(t, db)) || !whole(must(ask(t.Context(), held))) {
					t.Error("a search saw half an update")
				}
			}
		})
	}
	for v := range 8 * *scale {
		update(t, db, version(v+1, false))
	}
}

func TestCloseDuringSearches(t *testing.T) {
	whole, r := versions(t), random(1)
	for range 20 * *scale {
		ix := must(index.Open(db))
		var readers sync.WaitGroup
		for range 3 {
			readers.Go(func() {
				if answers, err := ask(t.Context(), ix); err == nil && !whole(answers) || err != nil && !errors.Is(err, fs.ErrClosed) {
					t.Errorf("a wrong answer, or %v", err)
				}
			})
		}
		time.Sleep(time.Duration(r.IntN(3000)) * time.Microsecond)
		check(ix.Close())
		readers.Wait()
		if _, err := ix.Document(0); !errors.Is(err, fs.ErrClosed) {
			t.Fatalf("after Close: %v", err)
		}
	}
}
