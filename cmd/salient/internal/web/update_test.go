package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

func TestManyClientsDuringUpdates(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows an update waits until the server is idle")
	}
	o := stored(t, fruit())
	s := start(t, o)
	paths := []string{"search?q=cherry", "terms?", "text?doc=d2", "similar?doc=d1", "kwic?q=banana", "vocab?format=xlsx", "trend?q=apple&by=year&format=svg"}
	settings := []string{"", "&stem=none", "&ngram=1-2", "&like=sklearn", "&exclude=date", "&idf=smooth", "&where=year>1", "&tf=log"}
	var clients sync.WaitGroup
	done := make(chan struct{})
	defer clients.Wait()
	defer close(done)
	for seed := range uint64(16) {
		clients.Go(func() {
			for r := rand.New(rand.NewPCG(seed, 7)); ; {
				path := "/api/" + paths[r.IntN(len(paths))] + settings[r.IntN(len(settings))]
				if got := s.get(path); got.status != http.StatusOK {
					t.Errorf("%s: %d %s", path, got.status, got.body)
					return
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for i := 1; i <= 10; i++ {
		_, err := index.Update(t.Context(), o.Path, index.Change{Put: slices.Values([]corpus.Document{{ID: fmt.Sprint("new", i), Text: "quince"}})})
		check(t, err)
		if got := s.get("/api/search?q=quince&count"); !strings.Contains(got.body, fmt.Sprintf("[%d]", i)) {
			t.Fatalf("after update %d: %s", i, got.body)
		}
	}
}

func TestABadReplacementLeavesTheOldIndex(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows an open file cannot be replaced")
	}
	o := stored(t, fruit())
	s := start(t, o)
	check(t, os.WriteFile(o.Path+".new", []byte("no index"), 0o600))
	check(t, os.Rename(o.Path+".new", o.Path))
	if n := getJSON[listing](s, "/api/documents").Total; n != 3 {
		t.Errorf("%d documents", n)
	}
}

func TestAnIdleIndexIsClosed(t *testing.T) {
	o := stored(t, fruit())
	synctest.Test(t, func(t *testing.T) {
		s := newSource(o)
		s.linger = time.Second
		for range 2 {
			var used *index.Index
			check(t, s.with(func(e *edition) error {
				used = e.ix
				time.Sleep(2 * s.linger)
				_, err := used.Document(0)
				return err
			}))
			time.Sleep(2 * s.linger)
			if _, err := used.Document(0); err == nil {
				t.Error("the index is still open")
			}
		}
	})
}
