package marks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files has the texts of a folder, by name.
type files map[string]string

// A desk is a folder of texts with its index.
type desk struct {
	t      *testing.T
	path   string
	opened []*index.Index
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, path: filepath.Join(t.TempDir(), "test.db")}
	t.Cleanup(d.close)
	return d
}

// close lets go of the index, which Windows cannot replace while it is open.
func (d *desk) close() {
	for _, ix := range d.opened {
		check(d.t, ix.Close())
	}
	d.opened = nil
}

// index makes the index hold just these files. It does not refresh the marks, as a program in Go would not.
func (d *desk) index(texts files, split string) *Book {
	d.t.Helper()
	_, err := index.Update(d.t.Context(), d.path, d.lay(texts, split))
	check(d.t, err)
	return d.open()
}

// lay writes the files, and returns the change that indexes them. Books opened before are closed.
func (d *desk) lay(texts files, split string) index.Change {
	d.close()
	folder := filepath.Join(filepath.Dir(d.path), "x")
	check(d.t, errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)))
	for name, text := range texts {
		check(d.t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	options := corpus.Options{Split: split, Tables: "rows"}
	return index.Change{Sources: []corpus.Source{{Path: folder, Options: options}}}
}

func (d *desk) open() *Book {
	ix, err := index.Open(d.path)
	check(d.t, err)
	d.opened = append(d.opened, ix)
	return Open(d.path, ix)
}

func (d *desk) file() string {
	content, err := os.ReadFile(PathFor(d.path))
	check(d.t, err)
	return string(content)
}

func (d *desk) write(content string) {
	check(d.t, os.WriteFile(PathFor(d.path), []byte(content), 0o600))
}

func (d *desk) add(b *Book, target Target, tag string) {
	d.t.Helper()
	target.Whole = target.Passage == ""
	check(d.t, b.Add(d.t.Context(), target, Comment{Tag: tag}))
}

// where lists the marks' places, such as "a.txt@12 lost".
func (d *desk) where(b *Book) string {
	d.t.Helper()
	all, err := b.Marks(d.t.Context())
	check(d.t, err)
	var places []string
	for _, m := range all {
		switch doc := strings.TrimPrefix(m.Doc, "x/"); {
		case m.Lost:
			places = append(places, "lost")
		case m.Passage == "":
			places = append(places, doc)
		default:
			places = append(places, fmt.Sprint(doc, "@", m.Place.Offset))
		}
	}
	return strings.Join(places, " ")
}

const (
	opening = "Dear Zoë, the harbour froze in the night and no boat has left it since.\n\n"
	middle  = "We have tea for a week and rum for a month. The keeper counts the candles twice a day.\n\n"
	ending  = "Write by the first packet, and send more tea if the tax allows it. Your brother Tom.\n"
	letter  = opening + middle + ending
	other   = "Minutes of the parish council, held in the vestry. The roof leaks again, and tea for a week was voted."
	added   = "Tuesday.\n"
)

func at(text, words string) int { return len([]rune(text[:strings.Index(text, words)])) }

func TestMarksFollowAFile(t *testing.T) {
	const passage = "tea for a week"
	place := func(name, text string) string { return fmt.Sprint(name, "@", at(text, passage)) }
	wrapped := strings.ReplaceAll(letter, "a week", "a\r\n  week")
	for _, c := range []struct {
		name  string
		now   files
		split string
		want  string
	}{
		{"unchanged", files{"a.txt": letter}, "", "a.txt " + place("a.txt", letter)},
		{"renamed", files{"b.txt": letter}, "", "b.txt " + place("b.txt", letter)},
		{"copied", files{"0.txt": letter, "a.txt": letter}, "", "a.txt " + place("a.txt", letter)},
		{"names swapped", files{"a.txt": other, "z.txt": letter}, "", "z.txt " + place("z.txt", letter)},
		{"edited", files{"a.txt": added + letter}, "", "a.txt " + place("a.txt", added+letter)},
		{"wrapped anew", files{"a.txt": wrapped}, "", "a.txt " + place("a.txt", letter)},
		{"renamed and edited", files{"b.txt": added + letter}, "", "lost " + place("b.txt", added+letter)},
		{"split", files{"a.txt": letter}, "paragraph", "lost " + place("a.txt:2", letter)},
		{"passage cut", files{"a.txt": opening + ending}, "", "a.txt lost"},
		{"passage cut, and its words elsewhere", files{"a.txt": opening + ending + "No tea for a week now."}, "", "a.txt lost"},
		{"replaced", files{"a.txt": other}, "", "lost lost"},
		{"deleted", files{"z.txt": other}, "", "lost lost"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t)
			b := d.index(files{"a.txt": letter, "z.txt": other}, "")
			d.add(b, Target{Doc: "x/a.txt"}, "whole")
			d.add(b, Target{Doc: "x/a.txt", Passage: passage}, "part")
			if got := d.where(d.index(c.now, c.split)); got != c.want {
				t.Errorf("the marks are at %s, want %s", got, c.want)
			}
			if got, want := d.where(d.index(files{"a.txt": letter}, "")), "a.txt "+place("a.txt", letter); got != want {
				t.Errorf("with the text back, the marks are at %s, want %s", got, want)
			}
		})
	}
}

func TestUpdateFollowsOneStepAtATime(t *testing.T) {
	d := newDesk(t)
	d.index(files{"a.txt": letter}, "")
	d.write("doc,tag\nx/a.txt,typed\n")
	for _, texts := range []files{{"b.txt": letter}, {"b.txt": added + letter}} {
		_, err := Update(t.Context(), d.path, d.lay(texts, ""))
		check(t, err)
	}
	if got := d.where(d.open()); got != "b.txt" || !strings.Contains(d.file(), "x/b.txt,typed") {
		t.Errorf("the mark is at %s, and the file has %q", got, d.file())
	}
}

func TestARefrainKeepsItsOwnMark(t *testing.T) {
	const refrain = "and the wind it blew over the hill and away to the sea, and the rain it came after, as ever it does. "
	verse := func(first string) string { return first + refrain }
	song := verse("One for the miller who ground all the corn, ") + verse("Two for the baker awake before morn, ")
	d := newDesk(t)
	b := d.index(files{"a.txt": song}, "")
	second := strings.LastIndex(song, "the sea")
	d.add(b, Target{Doc: "x/a.txt", Passage: "the sea", Offset: second - 3}, "sea")
	if got, want := d.where(b), fmt.Sprint("a.txt@", second); got != want {
		t.Errorf("the mark is at %s, want %s", got, want)
	}
	cut := verse("One for the miller who ground all the corn, ") + "Two for the baker awake before morn, and there it ends."
	if got := d.where(d.index(files{"a.txt": cut}, "")); got != "lost" {
		t.Errorf("with its verse cut, the mark is at %s", got)
	}
}

// Rows are inserted, deleted and shuffled. A mark is then on its own row or lost, and on
// its own row if that is there and either it is long or its neighbours are the same.
func TestMarksFollowRows(t *testing.T) {
	d := newDesk(t)
	table := func(rows []string) files { return files{"t.csv": "n,text\n" + strings.Join(rows, "\n") + "\n"} }
	rapid.Check(t, func(t *rapid.T) {
		made := 0
		row := rapid.Custom(func(t *rapid.T) string {
			made++
			if rapid.Bool().Draw(t, "short") {
				return fmt.Sprintf("%d,Yes sir.", made)
			}
			return fmt.Sprintf("%d,Received of the parish for candles and for oil the sum of %d shillings", made, made)
		})
		rows := rapid.SliceOfN(row, 3, 6).Draw(t, "rows")
		marked := rapid.IntRange(0, len(rows)-1).Draw(t, "marked")
		_ = os.Remove(PathFor(d.path))
		b := d.inMemory(table(rows))
		d.add(b, Target{Doc: fmt.Sprint("x/t.csv:", b.firstRow()+marked)}, "kept")

		now := slices.Concat(rapid.SliceOfN(row, 0, 2).Draw(t, "before"), rows)
		untouched := true
		if rapid.Bool().Draw(t, "delete") {
			gone := rapid.IntRange(0, len(now)-1).Draw(t, "gone")
			now, untouched = slices.Delete(now, gone, gone+1), false
		}
		if rapid.Bool().Draw(t, "shuffle") {
			now, untouched = rapid.Permutation(now).Draw(t, "order"), false
		}
		b = d.inMemory(table(now))
		got, want := d.where(b), "lost"
		if i := slices.Index(now, rows[marked]); i >= 0 {
			want = fmt.Sprint("t.csv:", b.firstRow()+i)
		}
		// A row that comes to be between the very same neighbours cannot be told from an edit.
		around := func(rows []string, i int) string {
			padded := slices.Concat([]string{","}, rows, []string{","})
			_, previous, _ := strings.Cut(padded[i], ",")
			_, next, _ := strings.Cut(padded[i+2], ",")
			return previous + "|" + next
		}
		for i := range now {
			if !untouched && got == fmt.Sprint("t.csv:", b.firstRow()+i) && around(now, i) == around(rows, marked) {
				return
			}
		}
		mayBeLost := !untouched && strings.HasSuffix(rows[marked], "sir.")
		if got != want && (got != "lost" || !mayBeLost) {
			t.Fatalf("%q of %q is at %s in %q, want %s", rows[marked], rows, got, now, want)
		}
	})
}

func (d *desk) inMemory(texts files) *Book {
	change := d.lay(texts, "")
	change.Sources[0].Options.Text = []string{"text"}
	ix, _, err := index.Build(d.t.Context(), change)
	check(d.t, err)
	return Open(d.path, ix)
}

func (b *Book) firstRow() int {
	first, _ := b.follower.ix.Document(0)
	return first.Place.Line
}

// The file was written by the release that first had marks. Never write it again: users have files like it.
func TestFrozenFile(t *testing.T) {
	frozen, err := os.ReadFile("testdata/frozen.marks.csv")
	check(t, err)
	rows := "who,text\nAnn,Is the ice thick enough to walk on\nTom,Yes sir.\nAnn,Then we walk\n"
	d := newDesk(t)
	d.index(files{"a.txt": letter, "t.csv": rows, "z.txt": other}, "")
	d.write(string(frozen))
	check(t, d.open().edit(t.Context(), func(*sheet) error { return nil }))
	if d.file() != string(frozen) {
		t.Errorf("the same texts now give another file:\n%s", d.file())
	}
	b := d.index(files{"a.txt": added + letter, "t.csv": strings.Replace(rows, "\n", "\nTom,Yes sir.\n", 1)}, "")
	if got, want := d.where(b), "a.txt a.txt@90 t.csv:4 lost"; got != want {
		t.Errorf("the marks are at %s, want %s", got, want)
	}
	all, _ := b.Marks(t.Context())
	if !slices.Equal(all[0].Tags, []string{"family", "winter"}) || all[1].Note != "=Short, \"they\" say.\nSee Zoë's reply." {
		t.Errorf("the marks are %+v", all)
	}
}

func TestSpreadsheetEditsAreKept(t *testing.T) {
	d := newDesk(t)
	b := d.index(files{"a.txt": letter, "z.txt": other}, "")
	d.write("Checked;Tag;Doc;passage\r\n1,5;\"tax;tea\";x/a.txt;the tax\r\n;;;\r\nno;old;x/gone.txt;\r\n")
	if got, want := d.where(b), fmt.Sprint("a.txt@", at(letter, "the tax"), " lost"); got != want {
		t.Errorf("the marks are at %s, want %s", got, want)
	}
	d.add(b, Target{Doc: "x/a.txt"}, "new")
	for _, want := range []string{"Checked;Tag;Doc;passage;note;", "\n1,5;\"tax;tea\";x/a.txt;the tax;", "\nno;old;x/gone.txt;", "\n;new;"} {
		if !strings.Contains(d.file(), want) {
			t.Errorf("the file lacks %q:\n%s", want, d.file())
		}
	}
	d.write(strings.Replace(d.file(), "new;x/a.txt", "other;x/z.txt", 1)) // a row is given to another document
	if got := d.where(b); !strings.HasSuffix(got, " z.txt") {
		t.Errorf("the marks are at %s", got)
	}
}

func TestCellsThatASpreadsheetWouldRewriteAreGuarded(t *testing.T) {
	for _, c := range [][3]string{
		{"tag", "007", "'007"}, {"tag", "3/4", "'3/4"}, {"tag", "1914", "1914"}, {"tag", "box 7", "box 7"},
		{"passage", "May 1865", "'May 1865"}, {"note", "'=1", "''=1"}, {"note", "'tis so", "'tis so"},
	} {
		if got := guard(c[0], c[1]); got != c[2] || unguard(c[0], got) != c[1] {
			t.Errorf("the %s %q is written as %q, and read as %q", c[0], c[1], got, unguard(c[0], got))
		}
	}
}

func TestAFailureLeavesTheFileWhole(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*desk)
		want    string
	}{
		"full disk": {func(*desk) {
			writeAll = func(f *os.File, content []byte) (int, error) {
				n, _ := f.Write(content[:10])
				return n, syscall.ENOSPC
			}
		}, "is left as it was"},
		"open in a spreadsheet": {func(d *desk) {
			check(t, os.WriteFile(filepath.Join(filepath.Dir(d.path), ".~lock.test.marks.csv#"), nil, 0o600))
		}, "open in a spreadsheet"},
		"read-only":  {func(d *desk) { check(t, os.Chmod(PathFor(d.path), 0o400)) }, "permission denied"},
		"not UTF-8":  {func(d *desk) { d.write("doc,tag\nx/a.txt,caf\xe9\n") }, "CSV UTF-8"},
		"open quote": {func(d *desk) { d.write("doc,tag\nx/a.txt,\"a\nx/a.txt,b\n") }, "line 2"},
		"no header":  {func(d *desk) { d.write("x/a.txt,a\n") }, "no column named doc"},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() { writeAll = (*os.File).Write }()
			d := newDesk(t)
			b := d.index(files{"a.txt": letter}, "")
			d.add(b, Target{Doc: "x/a.txt"}, "first")
			c.prepare(d)
			before := d.file()
			err := b.Add(t.Context(), Target{Doc: "x/a.txt", Whole: true}, Comment{Tag: "second"})
			left, _ := filepath.Glob(filepath.Join(filepath.Dir(d.path), "*.tmp"))
			if !strings.Contains(fmt.Sprint(err), c.want) || d.file() != before || left != nil {
				t.Errorf("error %v, temporary files %q, and the file has %q", err, left, d.file())
			}
		})
	}
}

func TestWritersDoNotUndoEachOther(t *testing.T) {
	d := newDesk(t)
	tabs := []*Book{d.index(files{"a.txt": letter}, ""), d.open()}
	var writers sync.WaitGroup
	for i := range 10 {
		writers.Go(func() {
			if err := tabs[i%2].Add(t.Context(), Target{Doc: "x/a.txt", Whole: true}, Comment{Tag: fmt.Sprint(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	all, err := tabs[0].Marks(t.Context())
	if err != nil || len(all) != 10 {
		t.Fatalf("%d marks: %v", len(all), err)
	}
	check(t, tabs[1].Change(t.Context(), all[0].Key, Comment{Note: "one tab's"}))
	if err := tabs[0].Change(t.Context(), all[0].Key, Comment{Note: "the other's"}); !errors.Is(err, ErrConflict) {
		t.Errorf("a change to a mark that has changed: %v", err)
	}

	defer func() { writeAll = (*os.File).Write }()
	writeAll = func(f *os.File, content []byte) (int, error) {
		d.write("doc,tag\nx/a.txt,saved meanwhile\n")
		return f.Write(content)
	}
	if err := tabs[0].Remove(t.Context(), all[1].Key); !errors.Is(err, ErrConflict) || !strings.Contains(d.file(), "meanwhile") {
		t.Errorf("error %v, and the file has %q", err, d.file())
	}
}

func TestRefusals(t *testing.T) {
	d := newDesk(t)
	b := d.index(files{"a.txt": letter}, "")
	for _, c := range []struct {
		Target
		Comment
	}{
		{Target{Doc: "x/a.txt", Whole: true}, Comment{Tag: " ; "}},
		{Target{Doc: "x/a.txt", Whole: true}, Comment{Note: strings.Repeat("é", maxNote+1)}},
		{Target{Doc: "x/a.txt", Passage: " "}, Comment{Tag: "a"}},
		{Target{Doc: "x/a.txt", Passage: "parish", Whole: true}, Comment{Tag: "a"}},
		{Target{Doc: "x/b.txt", Whole: true}, Comment{Tag: "a"}},
	} {
		if err := b.Add(t.Context(), c.Target, c.Comment); !errors.Is(err, query.ErrUsage) || Exist(d.path) {
			t.Errorf("%.80v: %v", c, err)
		}
	}
}

// Whatever can be read is written so that it reads back the same, and starts no formula.
func FuzzSheet(f *testing.F) {
	f.Add("doc,tag,note,passage\na,=1+1,\"'=x\ny\",1914\n")
	f.Add("\ufeffnote;doc;;doc\n'tis;''@a;x;y;z\n")
	f.Fuzz(func(t *testing.T, content string) {
		s := &sheet{content: []byte(strings.ReplaceAll(content, "\r", ""))} // CSV readers drop some
		if s.parse() != nil {
			return
		}
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return strings.TrimSpace(r.doc) == "" || r.passage == "" && r.offset != 0 })
		again := &sheet{content: s.format()}
		if err := again.parse(); err != nil || !slices.EqualFunc(s.rows, again.rows, func(a, b row) bool { return a.key() == b.key() }) {
			t.Fatalf("%q is written as %q: %v", content, again.content, err)
		}
		for _, r := range s.rows {
			if strings.IndexAny(strings.TrimSpace(guard("note", r.note)), "=+-@") == 0 {
				t.Errorf("%q would be run", r.note)
			}
		}
	})
}
