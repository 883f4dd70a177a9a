package index_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/index/meaning/meaningtest"
)

func modelServer(t *testing.T) (*meaningtest.Server, index.EmbedOptions) {
	mock := meaningtest.Start()
	t.Cleanup(mock.Close)
	return mock, index.EmbedOptions{Model: meaningtest.Model, ModelServer: index.ModelServer{Address: mock.URL}}
}

// embedded returns the texts of the passages that have vectors, and of those that
// have none. Each vector must be the model's for the text beside it.
func embedded(t *testing.T) (has, lacks map[string]bool) {
	t.Helper()
	has, lacks = map[string]bool{}, map[string]bool{}
	use(db, func(ix *index.Index) {
		check(ix.Check(t.Context()))
		for doc := range ix.Len() {
			d := must(ix.Document(doc))
			seg, local := ix.Locate(doc)
			table := ix.Vectors().Tables[seg]
			for i, end := table.Span(local); i < end; i++ {
				text := table.Passage(i).Input(&d)
				want := meaning.Round(meaningtest.Vector(text, meaningtest.Size, 0))
				if !table.Has(i) {
					lacks[text] = true
				} else if got := table.Vector(i); got.Scale == want.Scale && slices.Equal(got.Numbers, want.Numbers) {
					has[text] = true
				} else {
					t.Fatalf("%s has the wrong vector for %q", d.ID, text)
				}
			}
		}
	})
	return has, lacks
}

func TestUpdatesKeepVectors(t *testing.T) {
	project(t)
	mock, o := modelServer(t)
	r := random(1)
	change := put(drawDocuments(r, 30, 500)...)
	var had map[string]bool
	for step := range 10 {
		change.SegmentBytes = 6000
		update(t, db, change)
		if sent := mock.Take(); sent != nil {
			t.Fatalf("an update sent %q", sent)
		}
		if step%3 != 2 { // otherwise the next update finds some vectors missing
			n := must(index.Embed(t.Context(), db, o))
			has, lacks := embedded(t)
			sent := mock.Take()
			slices.Sort(sent)
			if len(lacks) > 0 || n != len(sent) || len(slices.Compact(sent)) != n ||
				step%3 == 1 && slices.ContainsFunc(sent, func(text string) bool { return had[text] }) {
				t.Fatalf("step %d: %d lack vectors; %d were reported, of %q", step, len(lacks), n, sent)
			}
			had = has
		} else if _, lacks := embedded(t); slices.ContainsFunc(slices.Collect(maps.Keys(lacks)), func(text string) bool { return had[text] }) {
			t.Fatalf("step %d lost a vector", step)
		}
		docs := drawDocuments(r, 3, 500)
		for i := range docs {
			docs[i].ID = fmt.Sprint("d", 12*i+r.IntN(12))
		}
		change = put(docs...)
		change.Delete = []string{fmt.Sprint("d", r.IntN(30))}
		if step == 3 { // which makes every segment anew
			change.Analysis = &analysis.Options{Words: analysis.Simple}
		}
	}
}

func TestEmbedResumes(t *testing.T) {
	for _, how := range []string{"cancelled", "refused", "saving often"} {
		t.Run(how, func(t *testing.T) {
			project(t)
			mock, o := modelServer(t)
			var docs []corpus.Document
			for i := range 5 * meaning.Batch {
				docs = append(docs, corpus.Document{ID: fmt.Sprint(i), Text: "ship " + strings.Repeat("a", i+1)})
			}
			update(t, db, put(docs...))
			answers := answersAt(t, db)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			want, stopping := index.ErrModelServer, o
			stopping.Progress = func(done, total int64) {
				if total != int64(len(docs)) {
					t.Errorf("the total is %d", total)
				}
				if done == 2*meaning.Batch && how == "cancelled" {
					want = context.Canceled
					cancel()
				} else if done == 2*meaning.Batch {
					mock.Intercept = func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(500); return true }
				}
			}
			if how == "saving often" {
				index.SaveAlways(t)
			}
			if n, err := index.Embed(ctx, db, stopping); n != 2*meaning.Batch || !errors.Is(err, want) {
				t.Fatalf("saved %d: %v", n, err)
			}
			wantAnswers(t, answersAt(t, db), answers)
			mock.Intercept, o.Model = nil, ""
			n := must(index.Embed(t.Context(), db, o))
			if has, _ := embedded(t); n != 3*meaning.Batch || len(has) != len(docs) || len(mock.Take()) != len(docs) {
				t.Errorf("the second run saved %d, and the index has %d", n, len(has))
			}
			wantNoLeftovers(t)
		})
	}
}

func TestModelsAreNotMixed(t *testing.T) {
	project(t)
	mock, o := modelServer(t)
	update(t, db, put(corpus.Document{ID: "a", Text: "tea"}))
	size := must(os.Stat(db)).Size()
	refused := func(o index.EmbedOptions, want string) {
		t.Helper()
		before := must(os.ReadFile(db))
		_, err := index.Embed(t.Context(), db, o)
		if !strings.Contains(fmt.Sprint(err), want) || !slices.Equal(before, must(os.ReadFile(db))) {
			t.Errorf("got %v, want %q and the file unchanged", err, want)
		}
	}
	other := index.EmbedOptions{Model: "other", ModelServer: o.ModelServer}
	refused(other, "not found")
	refused(index.EmbedOptions{ModelServer: o.ModelServer}, "has no model")
	must(index.Embed(t.Context(), db, o))
	if strings.Contains(string(must(os.ReadFile(db))), strings.TrimPrefix(mock.URL, "http://")) {
		t.Error("the index holds the server's address")
	}
	update(t, db, put(corpus.Document{ID: "b", Text: "rum"}))
	refused(other, "cannot be mixed")
	refused(index.EmbedOptions{}, "needs a server")
	mock.Seed++
	refused(o, "another model")
	mock.Size++
	refused(o, "101 numbers")

	check(index.DropModel(t.Context(), db))
	use(db, func(ix *index.Index) {
		if info := must(ix.Model()); info != (index.ModelInfo{}) || ix.Size() > size {
			t.Errorf("%+v in %d bytes, after %d", info, ix.Size(), size)
		}
	})
	if n := must(index.Embed(t.Context(), db, o)); n != 2 {
		t.Errorf("the new model embedded %d", n)
	}
}
