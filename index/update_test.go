package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/store"
)

// refused fails unless the change gives an error with these words, and leaves
// the file as it was.
func refused(t *testing.T, path string, change index.Change, words string) {
	t.Helper()
	before, _ := os.ReadFile(path)
	report, err := index.Update(t.Context(), path, change)
	if err == nil || !strings.Contains(err.Error(), words) || report.Written {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Fatal("the file changed")
	}
	wantNoLeftovers(t)
}

func TestReportsWhatChanged(t *testing.T) {
	project(t, "in/1.txt", "tea", "in/2.txt", "rum", "in/3.txt", "sea", "in/4.txt", "tax")
	wantCounts(t, update(t, db, sources("in")), "+4 ~0 -0 =0 !0")
	if update(t, db, refresh).Written || update(t, db, sources("./in/")).Written {
		t.Error("an update with no change wrote the file")
	}
	write("in/1.txt", "ship", "in/10.txt", "king")
	check(os.Rename("in/2.txt", "in/5.txt"))
	check(os.Remove("in/3.txt"))
	use(db, func(ix *index.Index) { wantCounts(t, must(ix.Changes(t.Context())), "+2 ~1 -2 =1 !0") })
	var done, total int64
	report := update(t, db, index.Change{Refresh: true, Progress: func(d, t int64) { done, total = d, t }})
	wantCounts(t, report, "+2 ~1 -2 =1 !0")
	if report.Bytes != 11 || done != 11 || total != 11 || !report.Written {
		t.Errorf("%+v after %d of %d bytes", report, done, total)
	}
	wantTexts(t, db, "in/1.txt=ship", "in/4.txt=tax", "in/5.txt=rum", "in/10.txt=king")
	wantFresh(t, sources("in"))
	if bytes.Contains(must(os.ReadFile(db)), []byte("3.txt")) {
		t.Error("a deleted file's name is still there")
	}
}

// watched returns a change that reads files, and their watcher.
func watched(files fstest.MapFS) (index.Change, *watchedFS) {
	w := &watchedFS{StatFS: files, denied: map[string]bool{}}
	return index.Change{Sources: []corpus.Source{{FS: w, Path: "."}}}, w
}

func TestReadsOnlyWhatChanged(t *testing.T) {
	project(t)
	old := time.Now().Add(-time.Hour)
	files := fstest.MapFS{"1.txt": {Data: []byte("tea"), ModTime: old}, "2.txt": {Data: []byte("rum"), ModTime: old}}
	change, w := watched(files)
	step := func(counts string, opened ...string) {
		t.Helper()
		w.opened = nil
		wantCounts(t, update(t, db, change), counts)
		if slices.Sort(w.opened); !slices.Equal(slices.Compact(w.opened)[1:], opened) { // the first is the folder
			t.Fatalf("opened %q, want %q", w.opened, opened)
		}
	}
	step("+2 ~0 -0 =0 !0", "1.txt", "2.txt")
	step("+0 ~0 -0 =2 !0")
	files["1.txt"].ModTime = old.Add(time.Second) // only touched
	step("+0 ~0 -0 =2 !0", "1.txt")
	change.Analysis = &analysis.Options{Stop: "none"}
	step("+0 ~0 -0 =2 !0")

	// A clock that ticks once a second may show nothing of a second edit.
	*files["2.txt"] = fstest.MapFile{Data: []byte("sea"), ModTime: time.Now().Add(time.Minute).Truncate(time.Second)}
	step("+0 ~1 -0 =1 !0", "2.txt")
	files["2.txt"].Data = []byte("tax")
	step("+0 ~1 -0 =1 !0", "2.txt")
	wantTexts(t, db, "1.txt=tea", "2.txt=tax")
}

func TestUnreadableFileKeepsItsLastVersion(t *testing.T) {
	project(t)
	files := fstest.MapFS{"1.txt": {Data: []byte("tea")}, "sub/2.txt": {Data: []byte("rum")}}
	change, w := watched(files)
	update(t, db, change)
	files["1.txt"].Data, files["3.txt"] = []byte("ship"), &fstest.MapFile{Data: []byte("sea")}
	w.denied["1.txt"], w.denied["sub"] = true, true
	report := update(t, db, change)
	if wantCounts(t, report, "+1 ~0 -0 =0 !2"); !errors.Is(report.Failed[0], fs.ErrPermission) {
		t.Error(report.Failed)
	}
	wantTexts(t, db, "1.txt=tea", "3.txt=sea", "sub/2.txt=rum")
	clear(w.denied)
	wantCounts(t, update(t, db, change), "+0 ~1 -0 =2 !0")
	wantTexts(t, db, "1.txt=ship", "3.txt=sea", "sub/2.txt=rum")
}

func TestUnreadableMemberKeepsItsLastVersion(t *testing.T) {
	project(t, "x.zip", zipped(content{"1.txt": "tea", "2.txt": "rum", "3.txt": "sea", "4.txt": "tax"}))
	update(t, db, sources("x.zip"))
	write("x.zip", zipped(content{"1.txt": "king", "2.txt": unreadable, "4.txt": "ship", "5.txt": unreadable}))
	for range 2 {
		wantCounts(t, update(t, db, refresh), "+0 ~1 -0 =0 !2")
		wantTexts(t, db, "x.zip/1.txt=king", "x.zip/2.txt=rum", "x.zip/4.txt=ship")
	}
}

func TestTableThatFailsPartWay(t *testing.T) {
	broken := "text\n" + strings.Repeat(strings.Repeat("ship ", 100)+"\n", 6000) + unreadable
	project(t, "in/1.txt", "tea", "in/2.csv", "text\nrum\n")
	all := index.Change{Sources: []corpus.Source{{Path: "in", Options: corpus.Options{Include: []string{"*"}}}}}
	update(t, db, all)
	write("in/1.txt", "king", "in/2.csv", broken, "in/3.csv", broken, "in/4.txt", "sea")
	wantCounts(t, update(t, db, refresh), "+1 ~1 -0 =0 !2")
	wantTexts(t, db, "in/1.txt=king", "in/2.csv:2=rum", "in/4.txt=sea")
	if ix := build(t, all); ix.Len() != 2 {
		t.Errorf("%d documents in memory", ix.Len())
	}
	refused(t, "new.db", sources("in/2.csv"), index.ErrNothingRead.Error())
	stream := corpus.Source{Path: "-", Stdin: strings.NewReader(broken), Options: corpus.Options{Type: "csv"}}
	refused(t, db, index.Change{Sources: []corpus.Source{stream}}, "Options.Encoding`")
}

func TestMissingSourceKeepsItsDocuments(t *testing.T) {
	project(t, "drive/1.txt", "tea", "home/2.txt", "rum")
	update(t, db, sources("drive", "home"))
	check(os.Rename("drive", "away"))
	write("home/2.txt", "ship")
	wantCounts(t, update(t, db, refresh), "+0 ~1 -0 =0 !1")
	check(os.Mkdir("drive", 0o755)) // a mount point
	report := update(t, db, sources("drive"))
	if wantCounts(t, report, "+0 ~0 -0 =0 !1"); !strings.Contains(report.Failed[0].Error(), "`Change.Forget` drive") {
		t.Error(report.Failed)
	}
	wantTexts(t, db, "drive/1.txt=tea", "home/2.txt=ship")
	refused(t, db, sources("typo"), "typo")
	refused(t, db, index.Change{Forget: []string{"typo"}}, "drive, home")
	check(os.Remove("drive"))
	wantCounts(t, update(t, db, index.Change{Forget: []string{"drive/"}}), "+0 ~0 -1 =0 !0")
	wantTexts(t, db, "home/2.txt=ship")
}

func TestSettingsAreRemembered(t *testing.T) {
	table := "file,party\n1.txt,whig\n"
	project(t, "in/1.txt", "tea\nrum", "in/stop.txt", "rum", "other/2.txt", "sea", "meta.csv", table)
	source := corpus.Source{Path: "in", Options: corpus.Options{Split: "line", Meta: "meta.csv"}, Except: []string{"in/stop.txt"}}
	with := func(meta string) index.Change {
		source.Options.Meta = meta
		return index.Change{Sources: []corpus.Source{source, {Path: "other"}}}
	}
	update(t, db, with("meta.csv"))
	write("meta.csv", strings.Replace(table, "whig", "tory", 1))
	wantCounts(t, update(t, db, refresh), "+0 ~1 -0 =1 !0")
	wantCounts(t, update(t, db, sources("in")), "+0 ~0 -0 =1 !0")
	wantFresh(t, with("meta.csv"))

	check(os.Rename("meta.csv", "moved.csv"))
	wantCounts(t, update(t, db, with("moved.csv")), "+0 ~0 -0 =2 !0")
	wantCounts(t, update(t, db, refresh), "+0 ~0 -0 =2 !0")

	write("other/2.txt", "ship")
	wantCounts(t, update(t, db, with("typo.csv")), "+0 ~1 -0 =0 !1")
	wantCounts(t, update(t, db, refresh), "+0 ~0 -0 =2 !0")
	source.Options.Split = "("
	refused(t, db, with(""), "Options.Split`")
}

func TestMovedProject(t *testing.T) {
	files := []string{"p/in/1.txt", "tea", "p/meta.csv", "file,party\n1.txt,whig\n", "far/away/2.txt", "rum"}
	start := func(t *testing.T) {
		project(t, files...)
		update(t, "p/"+db, index.Change{Sources: []corpus.Source{{Path: "p/in", Options: corpus.Options{Meta: "p/meta.csv"}}, {Path: "far/away"}}})
	}
	t.Run("moved", func(t *testing.T) {
		start(t)
		check(os.Rename("p", "far/q"))
		write("far/q/in/1.txt", "ship")
		wantCounts(t, update(t, "far/q/"+db, refresh), "+0 ~1 -0 =1 !0")
		check(os.Rename("far/q", "r"))
		wantCounts(t, update(t, "r/"+db, sources("r/in")), "+0 ~0 -0 =1 !0")
		wantTexts(t, "r/"+db, "in/1.txt=ship", "away/2.txt=rum")
	})
	t.Run("copied", func(t *testing.T) {
		start(t)
		check(os.CopyFS("q", os.DirFS("p")))
		write("p/in/1.txt", "original", "q/in/3.txt", "copy")
		wantCounts(t, update(t, "q/"+db, refresh), "+1 ~0 -0 =2 !0")
		wantTexts(t, "q/"+db, "in/1.txt=tea", "in/3.txt=copy", "away/2.txt=rum")
	})
	t.Run("while a source is away", func(t *testing.T) {
		start(t)
		check(os.Rename("p/in", "aside"))
		check(os.Rename("p", "q"))
		write("far/away/2.txt", "ship")
		wantCounts(t, update(t, "q/"+db, refresh), "+0 ~1 -0 =0 !1")
		check(os.Rename("aside", "q/in"))
		wantCounts(t, update(t, "q/"+db, refresh), "+0 ~0 -0 =2 !0")
	})
	t.Run("the index alone, out of its source", func(t *testing.T) {
		project(t, "in/1.txt", "tea", "desk/1.txt", "a letter")
		update(t, "in/"+db, sources("in"))
		check(os.Rename("in/"+db, "desk/"+db))
		wantCounts(t, update(t, "desk/"+db, refresh), "+0 ~0 -0 =1 !0")
		use("desk/"+db, func(ix *index.Index) {
			if got := ix.Sources()[0].Path; got != must(filepath.Abs("in")) {
				t.Errorf("the source is at %s", got)
			}
		})
	})
}

func TestPathThatIsNotUTF8(t *testing.T) {
	project(t)
	if os.Mkdir("caf\xe9", 0o755) != nil || must(os.ReadDir("."))[0].Name() != "caf\xe9" {
		t.Skip("this file system has no such names")
	}
	write("caf\xe9/\xe0.txt", "tea")
	update(t, db, sources("caf\xe9"))
	wantCounts(t, update(t, db, refresh), "+0 ~0 -0 =1 !0")
}

func TestStreamIsReadOnce(t *testing.T) {
	project(t)
	stdin := func(text string) index.Change {
		return index.Change{Sources: []corpus.Source{{Path: "-", Stdin: strings.NewReader(text)}}}
	}
	update(t, db, stdin("tea"))
	wantCounts(t, update(t, db, refresh), "+0 ~0 -0 =0 !0")
	refused(t, db, stdin("rum"), "`Change.Forget` -")
	wantTexts(t, db, "stdin=tea")
	again := stdin("rum")
	again.Forget = []string{"-"}
	update(t, db, again)
	wantTexts(t, db, "stdin=rum")
}

func TestEditFilesByID(t *testing.T) {
	project(t, "in/1.txt", "tea", "in/2.txt", "rum")
	update(t, db, sources("in"))
	change := put(corpus.Document{ID: "new", Text: "sea"}, corpus.Document{ID: "in/1.txt", Text: "ship"})
	change.Delete = []string{"in/2.txt", "unknown"}
	if r := update(t, db, change); r.Put != 2 || r.Deleted != 1 {
		t.Errorf("%+v", r)
	}
	wantTexts(t, db, "in/1.txt=ship", "new=sea")
	refused(t, db, index.Change{Refresh: true, Delete: []string{"new"}}, "two updates")
	update(t, db, refresh)
	wantTexts(t, db, "in/1.txt=tea", "in/2.txt=rum", "new=sea")
}

func TestBadDocumentsAreRefused(t *testing.T) {
	project(t, "t.csv", "id,text\nx,tea\ny,rum\nx,sea\n", "1.txt", "tea")
	refused(t, db, index.Change{Sources: []corpus.Source{{Path: "t.csv", Options: corpus.Options{ID: "id"}}}}, "t.csv line 2 and t.csv line 4")
	update(t, db, put(corpus.Document{ID: "1.txt"}))
	refused(t, db, sources("1.txt"), `the id "1.txt"`)
	refused(t, db, put(corpus.Document{ID: "a"}, corpus.Document{ID: "a"}), `the id "a"`)
	refused(t, db, put(corpus.Document{Text: "tea"}), "no id")
	refused(t, db, put(corpus.Document{ID: "a", Heading: 1}), "heading")
	refused(t, db, index.Change{Analysis: &analysis.Options{Lang: "elvish"}}, "elvish")
}

func TestOtherFilesAreNotReplaced(t *testing.T) {
	project(t, "thesis.docx", zipped(content{"word/document.xml": strings.Repeat("<p/>", 9000)}), "in/1.txt", "tea", "empty", "")
	for _, path := range []string{"thesis.docx", "in/1.txt", "in"} {
		refused(t, path, sources("in"), store.ErrNotIndex.Error())
	}
	refused(t, "no/folder/"+db, sources("in"), "cannot write")
	update(t, "empty", sources("in"))
}

func TestSecondWriterIsTold(t *testing.T) {
	project(t, "1.txt", "tea")
	var err error
	change := sources("1.txt")
	change.Progress = func(_, _ int64) { _, err = index.Update(t.Context(), db, refresh) }
	if update(t, db, change); !errors.Is(err, store.ErrLocked) || !strings.Contains(err.Error(), fmt.Sprint(os.Getpid())) {
		t.Error(err)
	}
}

func TestUnderEqualsAFreshBuild(t *testing.T) {
	project(t)
	change := put(drawDocuments(random(1), 200, 20)...)
	change.SegmentBytes = 4000
	update(t, db, change)
	use(db, func(ix *index.Index) {
		for _, o := range []analysis.Options{{Stop: "none"}, {Lang: "fr"}, {Words: "simple"}} {
			other := must(ix.Under(t.Context(), must(analysis.New(o))))
			check(other.Check(t.Context()))
			if change.Analysis = &o; other.Totals() != build(t, change).Totals() {
				t.Errorf("%+v: totals %+v", o, other.Totals())
			}
		}
	})
}

func TestManyPasses(t *testing.T) {
	project(t)
	docs := drawDocuments(random(1), 300, 20)
	want := must(ask(t.Context(), build(t, put(docs...))))
	index.ManyPasses(t)
	update(t, db, index.Change{Put: slices.Values(docs), SegmentBytes: 1500})
	wantAnswers(t, answersAt(t, db), want)
	for _, d := range docs[:30] {
		if _, _, err := index.Build(t.Context(), put(append(docs, d)...)); err == nil {
			t.Errorf("%s was taken twice", d.ID)
		}
	}
}

func TestCallersPanicIsNotDamage(t *testing.T) {
	project(t)
	docs := drawDocuments(random(1), 1, 5)
	update(t, db, put(docs...))
	defer func() {
		if recover() == nil {
			t.Error("the panic was swallowed")
		}
		wantNoLeftovers(t)
	}()
	_, _ = index.Update(t.Context(), db, index.Change{Put: func(yield func(corpus.Document) bool) { yield(docs[len(docs)]) }})
}

func TestArchiveKeepsItsGuesses(t *testing.T) {
	project(t, "d/a.zip", zipped(map[string]string{"rows.csv": "who,said\nAnne,green tea\n"}))
	update(t, db, sources("d"))
	write("d/a.zip", zipped(map[string]string{
		"README.md": "About", "rows.csv": "who,said\nAnne,green tea\nJean de la Tour du Pin,no\n",
	}))
	update(t, db, refresh)
	wantTexts(t, db, "d/a.zip/rows.csv:2=green tea", "d/a.zip/rows.csv:3=no")
}

func TestBugInAWorkerIsAnError(t *testing.T) {
	ix := build(t, put(drawDocuments(random(1), 3, 5)...))
	err := ix.Guard(func() error {
		parallel.For(2, 2, func(_, i int) { ix.Segments()[0].Document(100 + i) })
		return nil
	})
	if !errors.Is(err, store.ErrBug) || errors.Is(err, store.ErrDamaged) {
		t.Error(err)
	}
}
