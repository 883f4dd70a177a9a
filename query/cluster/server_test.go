package cluster

// These tests need real nodes: make test-cluster starts them.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newIndex returns the way to an index that does not exist yet.
func newIndex(t *testing.T) Access {
	root := os.Getenv("SALIENT_TEST_CLUSTER")
	if root == "" {
		t.Skip("SALIENT_TEST_CLUSTER is not set; make test-cluster runs this test")
	}
	a := Access{Address: fmt.Sprintf("%s/test-%x", root, rand.Uint64())}
	t.Cleanup(func() { _ = must(newClient(a)).call(context.Background(), http.MethodDelete, "", nil, nil) })
	return a
}

func words(r *rand.Rand, n int) string {
	some := strings.Fields(`the of and to be it it's king kings king's Spain tea teas rum tax taxed taxing free trade to-day today
		run running runs café Cafés C++ 1,000 village villages 東京 東、京 京都 京 大阪 <b> "so" well-known ⑴ ` + strings.Repeat("x", 300))
	some = slices.Insert(some, 12, "free-\ntrade", "to-\nday", "#tea", "ann@example.org", "🍵")
	var text strings.Builder
	for range n {
		if r.IntN(4) == 0 {
			fmt.Fprintf(&text, "w%d", r.IntN(1+r.IntN(300)))
		} else {
			text.WriteString(some[r.IntN(1+r.IntN(len(some)))])
		}
		text.WriteString([]string{" ", " ", " ", ", ", ".\n"}[r.IntN(5)])
	}
	return text.String()
}

func save(dir, name, text string) {
	path := filepath.Join(dir, name)
	must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// rows returns a table of seeded documents, in JSON Lines.
func rows(seed uint64, n int) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var lines []byte
	for i := range n {
		row := object{"ref": fmt.Sprint(seed, "-", i), "text": words(r, r.IntN(1+r.IntN(80))), "year": 1895 + r.IntN(10), "party": []string{"r", "d", "", "a, b"}[r.IntN(4)]}
		if row["head"] = ""; r.IntN(3) == 0 {
			row["head"] = words(r, 3)
		}
		lines = appendLine(lines, row)
	}
	return string(lines)
}

func table(path string) corpus.Source {
	return corpus.Source{Path: path, Options: corpus.Options{Text: []string{"text"}, ID: "ref", Title: "head"}}
}

func load(t *testing.T, a Access, change Change) *index.Report {
	t.Helper()
	report, err := Load(t.Context(), a, change)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// A pair is one corpus in a cluster and in memory.
type pair struct {
	*testing.T
	remote *Corpus
	local  *query.Corpus
}

func open(t *testing.T, a Access, s query.Settings) *Corpus {
	c := must(Open(t.Context(), a, func(query.Settings) (query.Settings, error) { return s, nil }))
	t.Cleanup(c.Close)
	return c
}

func both(t *testing.T, a Access, s query.Settings, sources ...corpus.Source) pair {
	ix, _, err := index.Build(t.Context(), index.Change{Sources: sources, Analysis: &s.Analysis})
	return pair{t, open(t, a, s), must(query.New(t.Context(), must(ix, err), s))}
}

// same holds two answers equal in every exported field, and floats to 1e-9.
func (p pair) same(what string, got, want any) {
	p.Helper()
	var g, w any
	must(0, errors.Join(json.Unmarshal(must(json.Marshal(got)), &g), json.Unmarshal(must(json.Marshal(want)), &w)))
	if where := differ(g, w); where != "" {
		p.Errorf("%s: %.600s", what, where)
	}
}

func differ(got, want any) string {
	switch w := want.(type) {
	case map[string]any:
		for key := range w {
			if where := differ(got.(map[string]any)[key], w[key]); where != "" {
				return "." + key + where
			}
		}
		return ""
	case []any:
		g, _ := got.([]any)
		for i := range min(len(g), len(w)) {
			if where := differ(g[i], w[i]); where != "" {
				return fmt.Sprint("[", i, "]", where)
			}
		}
		got, want = len(g), len(w)
	case float64:
		if math.Abs(got.(float64)-w) <= 1e-9*math.Abs(w) {
			return ""
		}
	}
	if fmt.Sprint(got) == fmt.Sprint(want) {
		return ""
	}
	return fmt.Sprintf(" is %v, want %v", got, want)
}

func (p pair) search(limit int, texts ...string) {
	p.Helper()
	for _, text := range texts {
		for _, ranker := range []weight.Ranker{weight.BM25, weight.Cosine, weight.Match} {
			o := query.SearchOptions{Ranker: ranker, Limit: limit, Explain: true}
			got, err := p.remote.Search(p.Context(), text, o)
			if err != nil {
				p.Fatalf("%s by %s: %v", text, ranker, err)
			}
			want := must(p.local.Search(p.Context(), text, o))
			for i, note := range want.Notes {
				want.Notes[i], _, _ = strings.Cut(note, "; did you mean")
			}
			p.same(fmt.Sprintf("%.40s by %s", text, ranker), got, want)
		}
	}
}

func (p pair) terms(docs ...string) {
	p.Helper()
	o := query.TermsOptions{Docs: docs, Limit: 10}
	got, want := must(p.remote.Terms(p.Context(), o)), must(p.local.Terms(p.Context(), o))
	p.same("terms", []any{must(got.Collect()), got.Formula}, []any{must(want.Collect()), want.Formula})
}

func (p pair) similar(docs ...string) {
	p.Helper()
	o := query.SimilarOptions{Docs: docs, Limit: 5, Shared: 3}
	p.same("similar", must(must(p.remote.Similar(p.Context(), o)).Collect()), must(must(p.local.Similar(p.Context(), o)).Collect()))
}

func (p pair) documents() {
	p.Helper()
	p.same("documents", must(must(p.remote.Documents(p.Context(), nil)).Collect()), must(must(p.local.Documents(p.Context(), nil)).Collect()))
}

func (p pair) agree() {
	p.Helper()
	p.documents()
	p.search(10, "tea king w3", `"of the" rum`)
	p.same("overview", must(p.remote.Overview(p.Context())), must(p.local.Overview(p.Context())))
}

func TestAnswersAreAFiles(t *testing.T) {
	a, dir := newIndex(t), t.TempDir()
	save(dir, "rows.jsonl", rows(1, 500))
	var wide strings.Builder // more terms than a query has clauses
	for i := range 1500 {
		fmt.Fprintf(&wide, "v%d ", i)
	}
	for _, name := range []string{"10", "2", "02", "a/1", "a b", "B"} {
		save(dir, "texts/"+name+".txt", "Tea\ntea and rum") // ties
	}
	for i := range 4 {
		save(dir, fmt.Sprint("texts/wide", i, ".txt"), "Wide\n"+wide.String()[i*i*300:]+strings.Repeat("v1499 ", i))
	}
	sources := []corpus.Source{{Path: filepath.Join(dir, "texts"), Options: corpus.Options{Title: "first-line"}}, table(filepath.Join(dir, "rows.jsonl"))}
	load(t, a, Change{Sources: sources, Shards: 3})

	p := both(t, a, query.Settings{}, sources...)
	p.agree()
	p.search(4, "tea rum", "", "nowhere", "tea nowhere tea", "+king -spain tax", "(tea OR rum) AND NOT tax", "-tea", "title:tea rum", "the", "+it tea", "it's",
		`"king of spain"`, `+"of the" -"to be"`, `"kings"`, `title:"the of"`, "to-day", "cafe C++", "東京", "京", `+"東京"`, `"東 京"`, "tea -tax*", "⑴", strings.Repeat("x", 300))
	p.search(0, "free trade", `"the king"`, `"free trade"`, "free-trade", `"the free trade"`, `"to day"`, "ann@example.org", "🍵")
	for _, text := range []string{"tax*", "king*", "京*", "NOT the", `"rum the"`} {
		p.same("count of "+text, must(p.remote.Count(t.Context(), text, query.SearchOptions{})), must(p.local.Count(t.Context(), text, query.SearchOptions{})))
	}
	p.terms("1-7", "1-1?", "2", "texts/a/1.txt")
	p.similar("1-7", "1-1?", "10", "wide0")
	marked := query.MarkedOptions{Docs: []string{"1-2?"}}
	p.same("marked", must(must(p.remote.Marked(t.Context(), marked)).Collect()), must(must(p.local.Marked(t.Context(), marked)).Collect()))
	p.same("values", must(p.remote.Values("party")), must(p.local.Values("party")))

	for _, s := range []query.Settings{
		{Where: []string{"year>=1900", "party!=r"}}, {Where: []string{"Party=a, b"}}, {Where: []string{"party="}}, {Where: []string{"file=ro*"}, Matching: "tea OR king"},
		{Weights: weight.Options{K1: new(0.4), B: new(1.0)}},
	} {
		p := both(t, a, s, sources...)
		p.documents()
		p.search(5, "tea king", "-rum")
		p.terms("1-1*")
	}
}

func TestOtherSettings(t *testing.T) {
	dir := t.TempDir()
	save(dir, "rows.jsonl", rows(2, 150))
	source := table(filepath.Join(dir, "rows.jsonl"))
	var sklearn query.Settings
	must(0, sklearn.Like("sklearn"))
	for _, s := range []query.Settings{sklearn, {
		Analysis: analysis.Options{Numbers: analysis.SpellNumbers, Stem: analysis.Lemma},
		Weights:  weight.Options{TF: weight.Log, LogBase: weight.Base2, IDF: weight.Shifted, SkipEmpty: true},
	}} {
		a := newIndex(t)
		load(t, a, Change{Sources: []corpus.Source{source}, Shards: 2, Analysis: s.Analysis, Weights: s.Weights})
		p := both(t, a, s, source)
		p.agree()
		p.search(5, "thousand running", "1,000")
		p.terms("2-1?")
		p.similar("2-1?")
		if _, err := Load(t.Context(), a, Change{Sources: []corpus.Source{source}}); !errors.Is(err, query.ErrUsage) {
			t.Errorf("loading under another analysis: %v", err)
		}
	}
}

func wantStale(t *testing.T, c *Corpus) {
	t.Helper()
	_, err := c.Search(t.Context(), "tea", query.SearchOptions{Ranker: weight.Cosine})
	_, errSimilar := c.Similar(t.Context(), query.SimilarOptions{Docs: []string{"*"}, Limit: 1})
	if !strings.Contains(fmt.Sprint(err), "norms") || !strings.Contains(fmt.Sprint(errSimilar), "norms") {
		t.Errorf("stale norms gave %v and %v", err, errSimilar)
	}
}

func TestUpdates(t *testing.T) {
	a, dir := newIndex(t), t.TempDir()
	for i := range uint64(4) {
		save(dir, fmt.Sprint(i, ".jsonl"), rows(i, 40))
	}
	change := Change{Sources: []corpus.Source{table(dir)}}
	load(t, a, change)
	if r := load(t, a, change); r.Written || r.Unchanged != 4 || r.Documents != 160 {
		t.Errorf("a second load did %+v", r)
	}

	// A file shrinks, one goes, one is renamed, and ids move to an earlier one.
	save(dir, "0.jsonl", strings.ReplaceAll(rows(0, 20), "tea", "rum")+rows(3, 10))
	save(dir, "3.jsonl", rows(9, 30))
	must(0, errors.Join(os.Remove(filepath.Join(dir, "1.jsonl")), os.Rename(filepath.Join(dir, "2.jsonl"), filepath.Join(dir, "20.jsonl"))))
	change.Norms = NormsNever
	if r := load(t, a, change); r.Added != 1 || r.Changed != 2 || r.Removed != 2 {
		t.Errorf("the update did %+v", r)
	}
	p := both(t, a, query.Settings{}, table(dir))
	wantStale(t, p.remote)
	p.terms("0-*") // deleted documents are in no df
	load(t, a, Change{})
	p = both(t, a, query.Settings{}, table(dir))
	p.agree()

	// Neither a broken file nor a missing folder loses a document.
	save(dir, "3.jsonl", rows(8, 9000)+"{broken")
	r := load(t, a, change)
	must(0, os.Rename(dir, dir+"-away"))
	if gone := load(t, a, change); len(r.Failed) != 1 || len(gone.Failed) != 1 {
		t.Errorf("the failures are %v and %v", r.Failed, gone.Failed)
	}
	must(0, os.Rename(dir+"-away", dir))
	p.remote = open(t, a, query.Settings{})
	p.agree()

	save(dir, "3.jsonl", "") // nor does a table that is cut to nothing
	if r := load(t, a, change); len(r.Failed) != 1 || r.Documents != p.remote.Len() {
		t.Errorf("an emptied table gave %+v", r)
	}

	save(dir, "3.jsonl", rows(2, 1))
	if _, err := Load(t.Context(), a, change); !strings.Contains(fmt.Sprint(err), `both have a document with the id "2-0"`) {
		t.Errorf("a repeated id gave %v", err)
	}
	if r := load(t, a, Change{Forget: []string{dir}}); r.Documents != 0 || len(r.Notes) > 0 {
		t.Errorf("forgetting did %+v", r)
	}
}

func TestMachinesLoadAtOnce(t *testing.T) {
	a, dir := newIndex(t), t.TempDir()
	var group sync.WaitGroup
	for i := range uint64(3) {
		path := fmt.Sprint("part", i, ".jsonl")
		save(dir, path, rows(i, 200))
		group.Go(func() {
			if _, err := Load(t.Context(), a, Change{Sources: []corpus.Source{table(filepath.Join(dir, path))}, Machine: path, Shards: 2}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	load(t, a, Change{}) // needed only if two passes for norms crossed
	var sources []corpus.Source
	for _, s := range must(open(t, a, query.Settings{}).Sources(t.Context())) {
		sources = append(sources, table(s.Path))
	}
	if both(t, a, query.Settings{}, sources...).agree(); len(sources) != 3 {
		t.Errorf("the sources are %v", sources)
	}
	if _, err := Load(t.Context(), a, Change{Sources: sources[:1], Machine: "other"}); !strings.Contains(fmt.Sprint(err), "already has a source") {
		t.Errorf("another machine's source gave %v", err)
	}
}

// bigSource returns a source that takes several requests.
func bigSource(t *testing.T) corpus.Source {
	dir := t.TempDir()
	for i := range uint64(40) {
		r := rand.New(rand.NewPCG(i, 1))
		var lines []byte
		for j := range 50 { // dashes are quick to index
			lines = appendLine(lines, object{"ref": fmt.Sprint(i, "-", j), "head": "", "text": words(r, 40) + strings.Repeat("-", 6000)})
		}
		save(dir, fmt.Sprint(i, ".jsonl"), string(lines))
	}
	return table(dir)
}

// partWay returns a Progress that calls fn once, when some requests have been answered.
func partWay(fn func()) func(done, total int64) {
	once := sync.OnceFunc(fn)
	return func(done, total int64) {
		if done > total/4 {
			once()
		}
	}
}

func TestKilledLoadResumes(t *testing.T) {
	a, source := newIndex(t), bigSource(t)
	ctx, cancel := context.WithCancel(t.Context())
	change := Change{Sources: []corpus.Source{source}, Shards: 2, Progress: partWay(cancel)}
	if _, err := Load(ctx, a, change); !errors.Is(err, context.Canceled) {
		t.Fatalf("the load ended with %v", err)
	}
	must(0, must(newClient(a)).refresh(t.Context()))
	c := open(t, a, query.Settings{})
	if wantStale(t, c); c.Len() == 0 || c.Len() == 2000 || len(c.Notes()) != 1 {
		t.Errorf("the killed load left %d documents, and the notes %q", c.Len(), c.Notes())
	}
	must(0, os.Remove(filepath.Join(source.Path, "0.jsonl"))) // loaded, but never recorded so
	load(t, a, change)
	both(t, a, query.Settings{}, source).agree()
}

func TestOthersIndexesAreLeftAlone(t *testing.T) {
	a, dir := newIndex(t), t.TempDir()
	save(dir, "a.txt", "tea")
	c := must(newClient(a))
	must(0, c.call(t.Context(), http.MethodPut, "", object{}, nil))
	if _, err := Load(t.Context(), a, Change{Sources: []corpus.Source{{Path: dir}}}); !strings.Contains(fmt.Sprint(err), "left alone") {
		t.Errorf("the load gave %v", err)
	}
}
