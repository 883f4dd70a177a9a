package index

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/store"
)

// A copier copies segments of the old index to the new file, while the rest of
// the update goes on.
type copier struct {
	queue chan *store.Blob
	refs  map[*store.Blob]store.Ref // complete once wait has returned
	// wait ends the copying. It may be called twice.
	wait func() error
}

func newCopier(ctx context.Context, old *Index, w *store.Writer) *copier {
	c := &copier{queue: make(chan *store.Blob, len(old.segs)), refs: map[*store.Blob]store.Ref{}}
	var group errgroup.Group
	group.Go(func() error {
		return old.Guard(func() error {
			for blob := range c.queue {
				if err := context.Cause(ctx); err != nil {
					return err
				}
				ref, err := w.Copy(blob)
				if err != nil {
					return err
				}
				c.refs[blob] = ref
			}
			return nil
		})
	})
	c.wait = sync.OnceValue(func() error {
		close(c.queue)
		return group.Wait()
	})
	return c
}
