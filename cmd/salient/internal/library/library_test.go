package library

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLibrary(t *testing.T) *Library { return &Library{Folder: filepath.Join(t.TempDir(), "data")} }

// draftOf takes names and texts by turns.
func draftOf(t *testing.T, l *Library, files ...string) *Draft {
	t.Helper()
	d, err := l.NewDraft()
	check(t, err)
	for file := range slices.Chunk(files, 2) {
		check(t, d.Put(file[0], strings.NewReader(file[1])))
	}
	return d
}

// contents returns every file under a folder.
func contents(t *testing.T, folder string) map[string]string {
	all := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(folder, path))
		all[path] = string(content)
		return err
	}))
	return all
}

func TestANameIsNeverAPath(t *testing.T) {
	l := newLibrary(t)
	long := strings.Repeat("é", 300)
	d := draftOf(t, l, "../../up.txt", "1", "/abs/x.txt", "2", `C:\dir\..\y.txt`, "3", "..", "4", "a\x00b?.txt. ", "5",
		"up.txt", "6", long+".txt", "7", "cafe\u0301.txt", "8")
	got := contents(t, filepath.Dir(l.Folder))
	want := map[string]string{}
	for i, name := range []string{
		"up.txt", "abs/x.txt", "C_/dir/y.txt", "unnamed", "a_b_.txt", "up (6).txt", long[:236] + ".txt", "café.txt",
	} {
		want["data/.drafts/"+d.ID+"/files/"+name] = fmt.Sprint(i + 1)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the files are %q", got)
	}
	for _, name := range []string{"", "..", "../x", "a/b", `a\b`, ".drafts", "x.", "a:b", strings.Repeat("a", maxName+1)} {
		if _, _, err := d.Save(t.Context(), Plan{Name: name}, nil); !errors.Is(err, query.ErrUsage) {
			t.Errorf("saving as %q: %v", name, err)
		}
		if err := l.Delete(name); !errors.Is(err, ErrNotFound) {
			t.Errorf("deleting %q: %v", name, err)
		}
	}
}

func TestSaveAddAndDelete(t *testing.T) {
	l := newLibrary(t)
	choices := Choices{Lang: "french", NamePattern: "{year}"}
	_, report, err := draftOf(t, l, "box/1901.txt", "thé", "box/1902.txt", "rhum", "pictures/a.xyz", "?").
		Save(t.Context(), Plan{Name: " Lettres ", Choices: choices}, nil)
	if err != nil || report.Documents != 2 || len(report.Failed) != 1 {
		t.Fatalf("%+v: %v", report, err)
	}
	if _, _, err := draftOf(t, l).Save(t.Context(), Plan{Name: "LETTRES"}, nil); !errors.Is(err, query.ErrUsage) {
		t.Errorf("a name that is taken: %v", err)
	}
	_, report, err = draftOf(t, l, "box/1902.txt", "café", "box/1903.txt", "eau\n\nvin").
		Save(t.Context(), Plan{Name: "lettres", Add: true, Choices: choices}, nil)
	if err != nil || report.Added != 1 || report.Changed != 1 || report.Unchanged != 1 {
		t.Fatalf("%+v: %v", report, err)
	}
	choices.Split = "paragraph"
	_, _, err = draftOf(t, l).Save(t.Context(), Plan{Name: "Lettres", Add: true, Choices: choices}, nil)
	check(t, err)

	next := &Library{Folder: l.Folder}
	if list := next.List(); len(list) != 1 || list[0].Name != "Lettres" || list[0].Documents != 4 || list[0].Choices != choices {
		t.Errorf("the list is %+v", list)
	}
	check(t, next.Delete("Lettres"))
	if left := contents(t, l.Folder); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	l := newLibrary(t)
	_, _, err := draftOf(t, l, "box/a.txt", "tea").Save(t.Context(), Plan{Name: "Old"}, nil)
	check(t, err)
	d := draftOf(t, l, "box/a.txt", "rum", "box/new/b.txt", "gin", "c.txt", "ale")
	before := contents(t, l.Folder)

	for _, plan := range []Plan{{Name: "Old", Add: true}, {Name: "New"}} {
		ctx, stop := context.WithCancel(t.Context())
		_, _, err = d.Save(ctx, plan, func(int64, int64) { stop() })
		stop()
		if after := contents(t, l.Folder); !errors.Is(err, context.Canceled) || !maps.Equal(after, before) {
			t.Errorf("stopped: %v, with the files %q", err, slices.Sorted(maps.Keys(after)))
		}
	}
	writer, err := store.Create(l.indexOf("Old")) // so the index cannot be written
	check(t, err)
	_, _, err = d.Save(t.Context(), Plan{Name: "Old", Add: true}, nil)
	writer.Close()
	if after := contents(t, l.Folder); !errors.Is(err, store.ErrLocked) || !maps.Equal(after, before) {
		t.Errorf("locked: %v, with the files %q", err, slices.Sorted(maps.Keys(after)))
	}
	if _, report, err := d.Save(t.Context(), Plan{Name: "Old", Add: true}, nil); err != nil || report.Documents != 3 {
		t.Errorf("another try: %+v: %v", report, err)
	}
}

func TestAFailedUploadIsNeverSaved(t *testing.T) {
	for want, put := range map[string]func(*Draft) error{
		"check that the disk has room": func(d *Draft) error {
			return d.Put("b.txt", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(syscall.ENOSPC)))
		},
		"at most 4 GB": func(d *Draft) error {
			d.room = 3
			return d.Put("b.txt", strings.NewReader("four"))
		},
		"at most 200,000 files": func(d *Draft) error {
			d.files = MaxFiles
			return d.Put("b.txt", strings.NewReader(""))
		},
	} {
		l := newLibrary(t)
		d := draftOf(t, l, "a.txt", "tea")
		if err := put(d); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v, want %q", err, want)
		}
		if _, _, err := d.Save(t.Context(), Plan{Name: "New"}, nil); !errors.Is(err, ErrNotFound) || len(contents(t, l.Folder)) > 0 {
			t.Errorf("%s: %v, with the files %q", want, err, contents(t, l.Folder))
		}
	}
}
