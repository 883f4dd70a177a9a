package corpus

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/salient-search/salient/corpus/internal/program"
)

// A Batch is a run of documents from one file.
type Batch struct {
	File int // index into the files given to Read
	// Docs hold about 1 MB of text at most, or are one larger document. The
	// receiver may keep them, but their strings share memory: clone a title or
	// field that is to outlive the text.
	Docs  []Document
	Bytes int64  // of the file, consumed since its last batch
	Last  bool   // each file ends with exactly one Last batch
	Sum   uint64 // with Last: what File.Sum gives
	// Err, with Last, is a *FileError. Docs is then empty, and the file's earlier
	// batches are only a part of it.
	Err     error
	Notes   []string
	Guesses Guesses      // those that were made, for the next reading
	Skipped []Skipped    // members of an archive
	Failed  []*FileError // members of an archive that failed while the rest were read
}

const (
	batchSize = 1 << 20
	lookAhead = 24 << 20 // bytes of text that may wait for the receiver
	queueSize = 3        // deliveries of one job that may wait
	jobFiles  = 64
)

// A job is a run of files for one worker. Small files travel together, since
// a handover between goroutines costs about as much as reading one.
type job struct {
	first, end int
	cost       int64
	out        chan []Batch
	turn       chan struct{} // closed once the receiver waits for this job
}

// Read reads files, of any listings, on all cores and yields their documents in
// order. If ctx is cancelled it ends early, so check ctx.Err afterwards.
func Read(ctx context.Context, files []File) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		var office program.Office
		defer office.Close()
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		budget := semaphore.NewWeighted(lookAhead)
		todo, inOrder := make(chan job), make(chan job, 64)
		running.Go(func() {
			defer close(todo)
			defer close(inOrder)
			for j := range jobs(files) {
				if budget.Acquire(ctx, j.cost) != nil || !send(ctx, todo, j) || !send(ctx, inOrder, j) {
					return
				}
			}
		})
		for range min(runtime.GOMAXPROCS(0), len(files)) {
			running.Go(func() {
				r := reader{ctx: ctx, office: &office}
				for j := range todo {
					r.run(j, files)
				}
			})
		}
		for j := range inOrder {
			close(j.turn)
			for batches := range j.out {
				for _, b := range batches {
					if ctx.Err() != nil || !yield(b) {
						return
					}
				}
			}
			budget.Release(j.cost)
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// jobs deals the files out in order.
func jobs(files []File) iter.Seq[job] {
	return func(yield func(job) bool) {
		for next := 0; next < len(files); {
			j := job{first: next, out: make(chan []Batch, queueSize), turn: make(chan struct{})}
			for next < len(files) && next-j.first < jobFiles && j.cost < batchSize/2 {
				j.cost = min(j.cost+files[next].cost(), lookAhead)
				next++
			}
			j.end = next
			if !yield(j) {
				return
			}
		}
	}
}

// cost estimates how much of the file's text is in memory at once.
func (f File) cost() int64 {
	t := f.source.typeOf(f.Name())
	if t.program {
		return batchSize / 2 // which gives it a job of its own
	}
	size := f.Size
	if t.compression != nil || t.zipped {
		size *= 4
	}
	wholeTable := t.isTable() && f.source.Tables == asWhole
	if t.streamed && !wholeTable || t.format == plainText && f.source.split.streams() {
		size = min(size, (queueSize+2)*batchSize)
	}
	return size
}
