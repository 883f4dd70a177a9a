package index_test

import (
	"archive/zip"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

var scale = flag.Int("scale", 1, "make the seeded tests this many times as long")

// must returns v, and fails the test by a panic if there is an error.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func random(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

var lexis = strings.Fields(`the of tea king a rum Kings ship to ships run running spain café sea tax king's well-known 東京 1,000 zebra quay`)

func drawText(r *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		text.WriteString(lexis[int(math.Pow(float64(len(lexis)+1), r.Float64()))-1])
		text.WriteString(pick(r, " ", " ", " ", " ", "; ", ". "))
	}
	return text.String()
}

func drawDocuments(r *rand.Rand, n, words int) []corpus.Document {
	docs := make([]corpus.Document, n)
	for i := range docs {
		docs[i] = corpus.Document{ID: fmt.Sprint("d", i), Title: drawText(r, r.IntN(3)), Text: drawText(r, r.IntN(words))}
		docs[i].Fields = []corpus.Field{{Name: "year", Value: fmt.Sprint(1900 + r.IntN(9))}}
	}
	return docs
}

func put(docs ...corpus.Document) index.Change { return index.Change{Put: slices.Values(docs)} }

func sources(paths ...string) (c index.Change) {
	for _, path := range paths {
		c.Sources = append(c.Sources, corpus.Source{Path: path})
	}
	return c
}

var refresh = index.Change{Refresh: true}

// project moves to a new folder, and writes pairs of a name and a text there.
func project(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	write(files...)
}

func write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		check(os.MkdirAll(filepath.Dir(pair[0]), 0o755))
		check(os.WriteFile(pair[0], []byte(pair[1]), 0o644))
	}
}

func zipped(members map[string]string) string {
	var data strings.Builder
	z := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		must(must(z.CreateHeader(&zip.FileHeader{Name: name})).Write([]byte(members[name])))
	}
	check(z.Close())
	return data.String()
}

// unreadable makes a text fail to decode, whoever runs the test.
const unreadable = "caf\xe9 "

// db is the index of a project.
const db = "test.db"

// update changes the index at path, and checks it.
func update(t testing.TB, path string, change index.Change) *index.Report {
	t.Helper()
	report, err := index.Update(t.Context(), path, change)
	if err != nil {
		t.Fatal(err)
	}
	use(path, func(ix *index.Index) {
		if err := ix.Check(t.Context()); err != nil || ix.Len() != report.Documents {
			t.Fatalf("%d documents, reported as %d: %v", ix.Len(), report.Documents, err)
		}
	})
	return report
}

func use(path string, fn func(*index.Index)) {
	ix := must(index.Open(path))
	defer ix.Close()
	fn(ix)
}

func build(t testing.TB, change index.Change) *index.Index {
	t.Helper()
	ix, _, err := index.Build(t.Context(), change)
	check(err)
	check(ix.Check(t.Context()))
	return ix
}

// wantTexts fails unless the index holds just these, each as id=text.
func wantTexts(t *testing.T, path string, want ...string) {
	t.Helper()
	var got []string
	use(path, func(ix *index.Index) {
		for doc := range ix.Len() {
			d := must(ix.Document(doc))
			got = append(got, d.ID+"="+d.Text)
		}
	})
	if !slices.Equal(got, want) {
		t.Fatalf("the index holds %.80q, want %.80q", got, want)
	}
}

// wantCounts compares a report's counts of files with, say, "+1 ~0 -0 =2 !0":
// added, changed, removed, unchanged and failed.
func wantCounts(t *testing.T, r *index.Report, want string) {
	t.Helper()
	if got := fmt.Sprintf("+%d ~%d -%d =%d !%d", r.Added, r.Changed, r.Removed, r.Unchanged, len(r.Failed)); got != want {
		t.Fatalf("the report has %s, want %s; failures: %v", got, want, r.Failed)
	}
}

// wantNoLeftovers fails if a lock or temporary file is in the project's folder.
func wantNoLeftovers(t *testing.T) {
	t.Helper()
	if left := must(filepath.Glob(".*")); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

// ask returns the answers to many questions, up to the first error. Scores are
// given to the last bit.
func ask(ctx context.Context, ix *index.Index) (answers []string, err error) {
	c, err := query.New(ctx, ix, query.Defaults(ix))
	answer := func(value any, failure error) {
		if err == nil && failure == nil {
			answers = append(answers, fmt.Sprintf("%+v", value))
		} else if err == nil {
			err = failure
		}
	}
	if err != nil {
		return nil, err
	}
	for _, text := range []string{"tea", "king rum ship", `"king of"`, "+tea -rum", "shi*", "東京"} {
		for _, ranker := range []weight.Ranker{weight.BM25, weight.Cosine, weight.Match} {
			answer(c.Rank(ctx, text, query.SearchOptions{Ranker: ranker, Limit: 5}))
		}
		answer(c.Rank(ctx, text, query.SearchOptions{}))
	}
	answer(ix.Totals(), nil)
	answer(ix.Fields())
	for doc := 0; doc < ix.Len() && err == nil; doc++ {
		answer(ix.Document(doc))
	}
	if err != nil {
		return answers, err
	}
	rows, err := c.Terms(ctx, query.TermsOptions{})
	if err != nil {
		return answers, err
	}
	for d, failure := range rows.All {
		answer([]any{d.ID, d.Length, d.Norm, d.Terms}, failure)
	}
	return answers, err
}

func answersAt(t testing.TB, path string) (answers []string) {
	use(path, func(ix *index.Index) { answers = must(ask(t.Context(), ix)) })
	return answers
}

func wantAnswers(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("answer %d is\n%.600s\nwant\n%.600s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d answers, want %d", len(got), len(want))
	}
}

// wantFresh fails unless the project's index answers as a fresh build does.
func wantFresh(t *testing.T, change index.Change) {
	t.Helper()
	wantAnswers(t, answersAt(t, db), must(ask(t.Context(), build(t, change))))
}

// A watchedFS is a folder on disk that notes what is opened, and refuses some names.
type watchedFS struct {
	fs.StatFS
	mu     sync.Mutex
	opened []string
	denied map[string]bool
}

func watch(dir string) *watchedFS {
	return &watchedFS{StatFS: os.DirFS(dir).(fs.StatFS), denied: map[string]bool{}}
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.denied[name] {
		return nil, fs.ErrPermission
	}
	w.opened = append(w.opened, name)
	return w.StatFS.Open(name)
}
