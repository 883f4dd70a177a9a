package ask

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// Recent keeps one index's corpus under the last few settings that were asked
// for, with all that each has worked out. It is for a program that answers many
// questions. The zero value is empty, and it is safe for concurrent use.
type Recent struct {
	mu   sync.Mutex
	kept []*cached // the last used first
}

// maxCached is how many settings the workings are kept for.
const maxCached = 6

// cached is the corpus under some settings.
type cached struct {
	key    string
	ngrams bool
	turn   chan struct{} // held while corpus is read or made
	corpus *query.Corpus
}

// Corpus returns ix under some settings. Callers that want the same share one,
// and if the one that is making it goes away, the next takes over.
func (r *Recent) Corpus(ctx context.Context, ix *index.Index, s query.Settings) (*query.Corpus, error) {
	key, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	key = fmt.Appendf(key, " %q", s.ModelServer)
	for _, table := range s.Meta { // a table never changes, so its address tells it from another
		key = fmt.Appendf(key, " %p", table)
	}
	c := r.lookUp(string(key), s.Analysis.Ngram.Max > 1)
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.corpus == nil {
		c.corpus, err = query.New(ctx, ix, s)
	}
	return c.corpus, err
}

func (r *Recent) lookUp(key string, ngrams bool) *cached {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := &cached{key: key, ngrams: ngrams, turn: make(chan struct{}, 1)}
	i := slices.IndexFunc(r.kept, func(c *cached) bool { return c.key == key })
	if i >= 0 {
		c = r.kept[i]
	}
	// N-grams take many times the memory of words, so only one such corpus is kept.
	others := slices.DeleteFunc(r.kept, func(old *cached) bool { return old == c || ngrams && old.ngrams })
	r.kept = append([]*cached{c}, others[:min(len(others), maxCached-1)]...)
	return c
}
