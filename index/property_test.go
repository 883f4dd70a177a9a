package index_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
)

// content is the text of each member of an archive, or of a plain file under "".
type content map[string]string

func (c content) bytes() []byte {
	if text, plain := c[""]; plain {
		return []byte(text)
	}
	return []byte(zipped(c))
}

// A folder models a source: what is on disk, and what the index should hold.
type folder struct {
	corpus.Source
	dir        string
	fs         *watchedFS
	disk, held map[string]content
	docs       []corpus.Document
}

// A world makes random changes, and knows what an index should make of them.
type world struct {
	*rand.Rand
	t        *testing.T
	folders  []*folder
	program  *folder
	indexed  []*folder // in the order of the index
	settings index.Change
	serial   int
}

// secrets are words that each text has one of, to be sought in the file.
var secrets = regexp.MustCompile(`zq\d{5}qz`)

func (w *world) text() string {
	w.serial++
	return fmt.Sprintf("zq%05dqz %s", w.serial, drawText(w.Rand, w.IntN(pick(w.Rand, 4, 30, 90))))
}

func (w *world) content(name string) content {
	switch path.Ext(name) {
	case ".zip":
		return content{"1.txt": w.text(), pick(w.Rand, "2.txt", "in/3.txt"): w.text(), "10.txt": w.text()}
	case ".csv":
		table := pick(w.Rand, "text,who,where\n", "text,where,who\n")
		for range 1 + w.IntN(8) {
			table += fmt.Sprintf("%q,%s,%s\n", w.text(), pick(w.Rand, "", "x"), pick(w.Rand, "", "y", "z"))
		}
		return content{"": table}
	}
	return content{"": w.text()}
}

func (w *world) newName() string {
	w.serial++
	return fmt.Sprint(pick(w.Rand, "", "", "sub/"), 1900+w.IntN(20), "_", w.serial, pick(w.Rand, ".txt", ".txt", ".txt", ".csv", ".zip"))
}

func (f *folder) save(name string, c content) {
	f.disk[name] = c
	write(path.Join(f.dir, name), string(c.bytes()))
}

func (f *folder) remove(name string) {
	delete(f.disk, name)
	check(os.Remove(path.Join(f.dir, name)))
}

// anchor is a file in each folder that stays readable, as an emptied folder counts as missing.
const anchor = "0_anchor.txt"

func (w *world) changeFile(f *folder) {
	name := pick(w.Rand, slices.Sorted(maps.Keys(f.disk))...)
	c := maps.Clone(f.disk[name])
	member := pick(w.Rand, slices.Sorted(maps.Keys(c))...)
	switch action := w.IntN(9); {
	case action < 2 || path.Base(name) == anchor:
		name = w.newName()
		f.save(name, w.content(name))
	case action == 2:
		f.save(name, w.content(name))
	case action == 3 && runtime.GOOS != "windows": // which has no ctime
		c[member] = secrets.ReplaceAllString(c[member], w.text()[:9])
		before := must(os.Stat(path.Join(f.dir, name))).ModTime()
		f.save(name, c)
		check(os.Chtimes(path.Join(f.dir, name), before, before))
	case action == 4:
		to := strings.TrimSuffix(w.newName(), ".zip") + path.Ext(name)
		check(os.Rename(path.Join(f.dir, name), path.Join(f.dir, to)))
		f.disk[to] = c
		delete(f.disk, name)
	case action == 5:
		f.remove(name)
	case action == 6 && f.fs != nil:
		f.fs.denied["sub"] = !f.fs.denied["sub"]
	default:
		if path.Ext(name) == ".csv" && w.IntN(3) == 0 { // so long that it fails part way
			c[member] += strings.Repeat("tea"+strings.Repeat(".", 400_000)+",x,y\n", 4)
		}
		c[member] += unreadable
		f.save(name, c)
	}
}

// changeSettings first mends every file: a last version has the old settings.
func (w *world) changeSettings(f *folder) {
	if f.fs != nil {
		clear(f.fs.denied)
	}
	for _, name := range slices.Sorted(maps.Keys(f.disk)) {
		if bytes.Contains(f.disk[name].bytes(), []byte(unreadable)) {
			f.save(name, w.content(name))
		}
	}
	if f.Options.Meta != "" && w.IntN(2) == 0 || w.IntN(3) == 0 {
		f.Options.Meta = f.dir + ".csv"
		write(f.Options.Meta, fmt.Sprintf("file,party\n%s,p%d\n", anchor, w.IntN(1000)))
	} else {
		f.Options.NamePattern = pick(w.Rand, "{year}_{n}", "{when}_{rest...}")
		f.Options.Split = pick(w.Rand, "", "", "sentence")
	}
}

// read does what an update should: it takes what can be read, and keeps the rest.
func (f *folder) read(t *testing.T) {
	hidden := func(name string) bool { return f.fs != nil && f.fs.denied[path.Dir(name)] }
	maps.DeleteFunc(f.held, func(name string, _ content) bool { return f.disk[name] == nil && !hidden(name) })
	for name, c := range f.disk {
		next := content{}
		for member, text := range c {
			if !strings.Contains(text, unreadable) {
				next[member] = text
			} else if last, ok := f.held[name][member]; ok {
				next[member] = last
			}
		}
		if !hidden(name) && (len(next) > 0 || f.held[name] != nil) {
			f.held[name] = next
		}
	}
	files := fstest.MapFS{}
	for name, c := range f.held {
		files[name] = &fstest.MapFile{Data: c.bytes()}
	}
	f.docs = nil
	listing := must(corpus.Source{FS: files, Path: ".", Name: f.dir, Options: f.Options}.List(t.Context()))
	for b := range corpus.Read(t.Context(), listing.Files) {
		check(b.Err)
		f.docs = append(f.docs, b.Docs...)
	}
}

func (w *world) add(f *folder) {
	if !slices.Contains(w.indexed, f) {
		w.indexed = append(w.indexed, f)
	}
}

// editByID returns a change that adds, replaces and deletes a program's documents.
func (w *world) editByID() (change index.Change) {
	p := w.program
	var docs []corpus.Document
	for _, n := range w.Perm(30)[:1+w.IntN(12)] {
		d := corpus.Document{ID: fmt.Sprint("p", n), Text: w.text()}
		switch i := slices.IndexFunc(p.docs, func(old corpus.Document) bool { return old.ID == d.ID }); {
		case w.IntN(3) == 0:
			change.Delete = append(change.Delete, d.ID)
			p.docs = slices.Delete(p.docs, max(i, 0), i+1)
		case i >= 0:
			p.docs[i], docs = d, append(docs, d)
		default:
			p.docs, docs = append(p.docs, d), append(docs, d)
			w.add(p)
		}
	}
	if docs != nil {
		change.Put = slices.Values(docs)
	}
	return change
}

// step changes the world, and returns the change that brings an index up to date.
func (w *world) step() (change index.Change) {
	f := pick(w.Rand, w.folders...)
	switch action := w.IntN(12); {
	case len(w.indexed) == 0:
	case action == 0:
		i := w.IntN(len(w.indexed))
		f = w.indexed[i]
		f.docs, f.held, w.indexed = nil, map[string]content{}, slices.Delete(w.indexed, i, i+1)
		return index.Change{Forget: []string{f.dir}}
	case action == 1:
		w.settings.Analysis = new(pick(w.Rand, analysis.Options{}, analysis.Options{Stop: "none"}, analysis.Options{Stem: analysis.NoStem}, analysis.Options{Lang: "fr"}))
		w.settings.Weights = &weight.Options{TF: pick(w.Rand, "", weight.Count)}
		return w.settings
	case action <= 3:
		return w.editByID()
	case action == 4:
		w.changeSettings(f)
		change.Sources = []corpus.Source{f.Source}
	}
	for n := w.IntN(5); n > 0 && change.Sources == nil; n-- {
		w.changeFile(pick(w.Rand, f, pick(w.Rand, w.folders...)))
	}
	if f.fs != nil || !slices.Contains(w.indexed, f) {
		change.Sources = []corpus.Source{f.Source}
	}
	w.add(f)
	change.Refresh = change.Sources == nil || w.IntN(2) == 0
	for _, other := range w.indexed {
		if other == f || change.Refresh && other.fs == nil && other != w.program {
			other.read(w.t)
		}
	}
	return change
}

func newWorld(t *testing.T, seed int) *world {
	project(t)
	w := &world{Rand: random(seed), t: t, program: &folder{dir: "(program)"}}
	for _, dir := range []string{"a", "b", "c"} {
		f := &folder{Source: corpus.Source{Path: dir}, dir: dir, disk: map[string]content{}, held: map[string]content{}}
		if dir == "c" {
			f.fs = watch(dir)
			f.Source = corpus.Source{FS: f.fs, Path: ".", Name: dir}
		}
		f.Options.Include = []string{"*"} // else tables beside texts are left out
		check(os.MkdirAll(dir+"/sub", 0o755))
		f.save(anchor, w.content(anchor))
		f.save("sub/"+anchor, w.content(anchor))
		for range 6 {
			name := w.newName()
			f.save(name, w.content(name))
		}
		w.folders = append(w.folders, f)
	}
	return w
}

func TestUpdatesEqualAFreshBuild(t *testing.T) {
	for seed := range 6 * *scale {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed)
			segmentBytes := pick(w.Rand, 0, 400, 1000, 3000)
			for range 25 {
				change := w.step()
				change.SegmentBytes = segmentBytes
				update(t, db, change)

				var docs []corpus.Document
				for _, f := range w.indexed {
					docs = append(docs, f.docs...)
				}
				fresh := w.settings
				fresh.Put = slices.Values(docs)
				wantFresh(t, fresh)
				live := fmt.Sprint(docs)
				for _, secret := range secrets.FindAllString(string(must(os.ReadFile(db))), -1) {
					if !strings.Contains(live, secret) {
						t.Fatalf("%s is still in the file", secret)
					}
				}
			}
			wantNoLeftovers(t)
		})
	}
}

func TestSegmentsDoNotFragment(t *testing.T) {
	project(t)
	r := random(1)
	docs := drawDocuments(r, 300, 30)
	apply := func(change index.Change) (segments int) {
		change.SegmentBytes = 2000
		update(t, db, change)
		use(db, func(ix *index.Index) { segments = len(ix.Segments()) })
		return segments
	}
	apply(put(docs...))
	for i := range 90 * *scale {
		at, d := r.IntN(len(docs)), corpus.Document{ID: fmt.Sprint("new", i), Text: drawText(r, r.IntN(40))}
		change := put(d)
		switch i % 3 {
		case 0:
			docs = append(docs, d)
		case 1:
			d.ID = docs[at].ID
			docs[at], change = d, put(d)
		default:
			change = index.Change{Delete: []string{docs[at].ID}}
			docs = slices.Delete(docs, at, at+1)
		}
		segments := apply(change)
		if i%10 < 9 {
			continue
		}
		// Segments split in halves and join when two fit in one, so they settle at about half full.
		if least := len(build(t, index.Change{Put: slices.Values(docs), SegmentBytes: 2000}).Segments()); segments > least*5/2 {
			t.Fatalf("after %d edits there are %d segments, where %d would do", i, segments, least)
		} else if i%90 == 89 {
			t.Logf("after %d edits: %d segments, and %d in a fresh build", i+1, segments, least)
		}
	}
	var most []string
	for i, d := range docs {
		if i%20 != 0 {
			most = append(most, d.ID)
		}
	}
	if got := apply(index.Change{Delete: most}); got > 2 {
		t.Errorf("%d segments for %d documents", got, len(docs)-len(most))
	}
}
