package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/store"
)

// EmbedOptions say how to give an index vectors.
type EmbedOptions struct {
	// Model is the name by which the server knows an embedding model. If it is empty,
	// it is the index's own. An index that has another model is refused.
	Model string
	// ModelServer is sent the text of the passages.
	ModelServer ModelServer
	// Progress, if not nil, is told how many of the passages to send have been.
	Progress func(done, total int64)
}

// Embed lets the index at path be searched by meaning. It gets a vector for each
// passage that has none, and returns how many it got. Vectors are kept by a hash of
// their text, so after an Update only the passages that changed are sent.
//
// It saves its work about once a minute, and when it fails or is cancelled, so
// another call resumes it. The index can be searched by words meanwhile.
func Embed(ctx context.Context, path string, o EmbedOptions) (embedded int, err error) {
	e := &embedder{EmbedOptions: o, path: path, pause: savePause}
	for done := false; !done; {
		e.change = nil
		done, err = e.round(ctx)
		if e.change != nil {
			err = cmp.Or(err, e.save(ctx))
		}
		if err != nil {
			break
		}
	}
	return e.saved, err
}

// DropModel takes the vectors out of the index at path, so that another model can be used.
func DropModel(ctx context.Context, path string) error {
	_, err := Update(ctx, path, Change{model: new(modelChange)})
	return err
}

// unsavedBytes bounds the memory for vectors that are not yet in the file.
const unsavedBytes = 64 << 20

// savePause is the least time between two saves. Tests lower it.
var savePause = time.Minute

// An embedder works in rounds. Each reads the index, asks the server for a while, and
// hands the vectors to an update. So the index is locked only while it is being saved.
type embedder struct {
	EmbedOptions
	path   string
	pause  time.Duration
	change *modelChange // what this round has to save, or nil
	saved  int
	sent   int
	total  int
}

// round reports whether it has left no passage without a vector.
func (e *embedder) round(ctx context.Context) (done bool, err error) {
	ix, _, err := OpenAndUpgrade(ctx, e.path)
	if err != nil {
		return false, err
	}
	defer ix.Close()
	err = ix.Guard(func() error {
		v := ix.Vectors()
		switch {
		case v.Name == "" && e.Model == "":
			return errors.New("the index has no model; name one with `EmbedOptions.Model`")
		case v.Name == "": // the first save only cuts the documents into passages
			model, err := e.ModelServer.Model(ctx, e.Model)
			if err == nil {
				e.change = &modelChange{model: model}
			}
			return err
		case e.Model != "" && e.Model != v.Name:
			return fmt.Errorf("the index has vectors from %s, which cannot be mixed with those of %s; "+
				"to change models, first drop them with salient index --model ''", v.Name, e.Model)
		}
		e.total = max(e.total, e.sent+v.Missing)
		done, err = e.fill(ctx, ix)
		return err
	})
	return done, err
}

// fill gets vectors until none is missing, or it is time to save.
func (e *embedder) fill(ctx context.Context, ix *Index) (done bool, err error) {
	change := &modelChange{model: ix.Vectors().Model, fresh: map[uint64]meaning.Vector{}}
	start := time.Now()
	for hashes, texts := range ix.missingPassages() {
		vectors, err := e.ModelServer.Embed(ctx, change.model, texts)
		if err != nil {
			return false, err
		}
		for i, hash := range hashes {
			change.fresh[hash] = vectors[i]
		}
		e.change = change
		e.sent += len(texts)
		if e.Progress != nil {
			store.CallOut(func() { e.Progress(int64(e.sent), int64(e.total)) })
		}
		if time.Since(start) >= e.pause || len(change.fresh)*change.model.Size() > unsavedBytes {
			return false, nil
		}
	}
	return true, nil
}

// missingPassages yields, in batches, the distinct passages that have no vector.
func (ix *Index) missingPassages() iter.Seq2[[]uint64, []string] {
	return func(yield func([]uint64, []string) bool) {
		var hashes []uint64
		var texts []string
		seen := map[uint64]bool{}
		for seg, table := range ix.Vectors().Tables {
			s := ix.uncached(seg)
			for doc := range s.Docs() {
				var d *corpus.Document // restored only if it is needed
				for i, end := table.Span(doc); i < end; i++ {
					p := table.Passage(i)
					if table.Has(i) || seen[p.Hash] {
						continue
					}
					if d == nil {
						d = new(s.Document(doc))
					}
					seen[p.Hash] = true
					hashes = append(hashes, p.Hash)
					texts = append(texts, p.Input(d))
					if len(texts) < meaning.Batch {
						continue
					}
					if !yield(hashes, texts) {
						return
					}
					hashes, texts = nil, nil
				}
			}
		}
		if texts != nil {
			yield(hashes, texts)
		}
	}
}

// save puts the round's vectors in the index. Once ctx is cancelled it has one more second.
func (e *embedder) save(ctx context.Context) error {
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	start := time.Now()
	if _, err := Update(saving, e.path, Change{model: e.change}); err != nil {
		return err
	}
	e.saved += len(e.change.fresh)
	// A save rewrites the file, so a large index is saved less often.
	e.pause = savePause * (1 + time.Since(start)/(3*time.Second))
	return nil
}
