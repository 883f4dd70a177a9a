package index_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/store"
)

// format1 is an index of the sample as version 0.1.0 wrote it: once a life to a
// document, and seven times a sentence. format1Sum is the hash that wantWhole
// gave for its documents under that version.
const (
	format1    = "testdata/format1.db"
	format1Sum = "f97d152e7da5f27b656cbdf0d5f6e52351966152adc799fc8094db7ff46f4a6a"
)

// oldProject starts a project whose index is a copy of format1, and returns its bytes.
func oldProject(t *testing.T) []byte {
	data := must(os.ReadFile(format1))
	project(t, db, string(data))
	return data
}

// wantWhole fails unless ix has format1's documents, and answers as a new index
// of them does.
func wantWhole(t *testing.T, ix *index.Index) {
	t.Helper()
	wantDocuments(t, ix, format1Sum, 8)
}

// wantDocuments is wantWhole for the documents with any hash.
func wantDocuments(t *testing.T, ix *index.Index, hash string, sources int) {
	t.Helper()
	check(ix.Check(t.Context()))
	var docs []corpus.Document
	sum := sha256.New()
	for doc := range ix.Len() {
		d := must(ix.Document(doc))
		docs = append(docs, d)
		p := d.Place
		fmt.Fprintf(sum, "{%s %s %s %d %v {%d %d %d %t}}%s\n", d.ID, d.Title, d.Text, d.Heading, d.Fields, p.Line, p.Offset, p.Page, p.Row, d.Cues)
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != hash || len(ix.Sources()) != sources {
		t.Fatalf("%d documents from %d sources, with the hash %s", len(docs), len(ix.Sources()), got)
	}
	wantAnswers(t, must(ask(t.Context(), ix)), must(ask(t.Context(), build(t, put(docs...)))))
}

func wantBytes(t *testing.T, path string, want []byte) {
	t.Helper()
	if !bytes.Equal(must(os.ReadFile(path)), want) {
		t.Fatalf("%s has other bytes", path)
	}
}

func TestFormat1OpensUnchanged(t *testing.T) {
	old := oldProject(t)
	use(db, func(ix *index.Index) { wantWhole(t, ix) })
	wantBytes(t, db, old)
}

func TestFormat1IsUpgradedOnce(t *testing.T) {
	old := oldProject(t)
	write(db+".old", "another file")
	for _, want := range []string{db + ".old2", ""} {
		ix, note, err := index.OpenAndUpgrade(t.Context(), db)
		check(err)
		wantWhole(t, ix)
		check(ix.Close())
		if !strings.Contains(note, want) || (note == "") != (want == "") {
			t.Errorf("the note is %q, want %q in it", note, want)
		}
	}
	wantBytes(t, db+".old", []byte("another file"))
	wantBytes(t, db+".old2", old)
	wantNoLeftovers(t)
}

func TestFormat1AnswersWhenItCannotBeUpgraded(t *testing.T) {
	old := oldProject(t)
	answers := func(reason string) {
		ix, note, err := index.OpenAndUpgrade(t.Context(), db)
		check(err)
		defer ix.Close()
		wantWhole(t, ix)
		wantBytes(t, db, old)
		if !strings.Contains(note, reason) {
			t.Errorf("the note is %q, want %q in it", note, reason)
		}
	}
	writer := must(store.Create(db))
	answers("is being written")
	writer.Close()
	check(os.Chmod(db, 0o444))
	answers("is read-only")
	wantNoLeftovers(t)
}

func TestFormat1CanBeUpdated(t *testing.T) {
	oldProject(t)
	report := update(t, db, put(corpus.Document{ID: "new", Text: "radium"}))
	if len(report.Notes) == 0 || !strings.Contains(report.Notes[0], "upgraded") {
		t.Errorf("the notes are %q", report.Notes)
	}
	update(t, db, index.Change{Forget: []string{"(program)"}})
	use(db, func(ix *index.Index) { wantWhole(t, ix) })
}

func TestDamagedFormat1IsNeverUpgradedWrongly(t *testing.T) {
	old := oldProject(t)
	r := random(1)
	for range 12 * *scale {
		spoilt, fault := spoil(r, old)
		_ = os.Remove(db + ".old")
		write(db, string(spoilt))
		ix, _, err := index.OpenAndUpgrade(t.Context(), db)
		if err == nil {
			wantWhole(t, ix)
			check(ix.Close())
		} else if !errors.Is(err, store.ErrDamaged) || !slices.Equal(must(os.ReadFile(db)), spoilt) {
			t.Fatalf("%s: %v", fault, err)
		}
	}
}

// format1Sources is an index that version 0.1.0 wrote of the project that
// TestFormat1KeepsItsDocumentsInARefresh makes, in French and with a stop list.
const format1Sources = "testdata/format1-sources.db"

func TestFormat1KeepsItsDocumentsInARefresh(t *testing.T) {
	old := must(os.ReadFile(format1Sources))
	project(t, db, string(old), "rows/a.csv", "who,said\nAnne,le thé vert\n", "linked/1.txt", "un", "plain/1.txt", "deux",
		"elsewhere.txt", "trois")
	if err := os.Symlink("../elsewhere.txt", "linked/2.txt"); err != nil {
		t.Skip(err)
	}
	if _, err := os.Lstat("linked/2.txt"); err != nil {
		t.Skip(err) // Wine reports success, and makes no link
	}
	use(db, func(ix *index.Index) {
		if a, _ := ix.Defaults(); a.Lang != "fr" || !slices.Equal(a.StopWords, []string{"le"}) {
			t.Errorf("the analysis is %+v", a)
		}
		wantCounts(t, must(ix.Changes(t.Context())), "+0 ~0 -0 =4 !0")
	})

	write("rows/README.md", "About", "rows/a.csv", "who,said\nAnne,le thé vert\nMarie Anne de la Tour du Pin,oui\n")
	check(os.Symlink("../elsewhere.txt", "plain/2.txt"))
	wantCounts(t, update(t, db, refresh), "+0 ~4 -0 =0 !0") // today's readers read every file
	wantTexts(t, db, "rows/a.csv:2=le thé vert", "rows/a.csv:3=oui", "linked/1.txt=un", "linked/2.txt=trois", "plain/1.txt=deux")
	wantCounts(t, update(t, db, refresh), "+0 ~0 -0 =4 !0")
}
