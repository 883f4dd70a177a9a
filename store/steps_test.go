package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/store"
)

// TestEachStepFails fails each write of a whole update in turn: new segments,
// copied ones, statistics, the manifest and the renaming.
func TestEachStepFails(t *testing.T) {
	put := func(path, text string, n int) error {
		docs := make([]corpus.Document, n)
		for i := range docs {
			docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: strings.Repeat(text, 20)}
		}
		_, err := index.Update(t.Context(), path, index.Change{Put: slices.Values(docs), SegmentBytes: 200})
		return err
	}
	path := tempPath(t)
	check(put(path, "tea ", 10))
	before := must(os.ReadFile(path))

	var left atomic.Int64
	failure := errors.New("the disk failed")
	store.BeforeStep(t, func() error {
		if left.Add(-1) == 0 {
			return failure
		}
		return nil
	})
	for step := int64(1); ; step++ {
		left.Store(step)
		err := put(path, "rum ", 3)
		wantAlone(t, path)
		if left.Load() > 0 {
			if err != nil || step < 15 {
				t.Fatalf("with no failure in %d steps: %v", step, err)
			}
			break
		}
		if !errors.Is(err, failure) || !strings.HasPrefix(err.Error(), "cannot write "+path) {
			t.Fatalf("step %d: %v", step, err)
		}
		if !bytes.Equal(must(os.ReadFile(path)), before) {
			t.Fatalf("step %d changed the index", step)
		}
	}
	ix := must(index.Open(path))
	defer ix.Close()
	if d := must(ix.Document(0)); !strings.HasPrefix(d.Text, "rum") {
		t.Errorf("the first text is %q", d.Text)
	}
	check(ix.Check(t.Context()))
}
