package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/store"
)

const page = 4096

// sample writes an index whose first segment has lists of every kind.
func sample(t testing.TB) (path string) {
	path = filepath.Join(t.TempDir(), db)
	change := put(drawDocuments(random(1), 330, 14)...)
	change.SegmentBytes = 12_000
	update(t, path, change)
	return path
}

// spoil returns data with one random fault.
func spoil(r *rand.Rand, data []byte) ([]byte, string) {
	data = slices.Clone(data)
	at := r.IntN(len(data))
	for r.IntN(20) > 0 && data[at] == 0 { // much of a small file is padding
		at = r.IntN(len(data))
	}
	start, size := at/page*page, 1+r.IntN(64)
	switch kind := r.IntN(10); kind {
	case 0:
		at = pick(r, at, start, 100+r.IntN(3*page), len(data)-size)
		return data[:max(at, 100)], fmt.Sprint("cut at ", at)
	case 1:
		clear(data[start:min(start+page*pick(r, 1, 3), max(start, len(data)-page))])
		return data, fmt.Sprint("blank pages at ", start)
	case 2:
		copy(data[start:], data[r.IntN(len(data)/page)*page:][:page])
		return data, fmt.Sprint("another page at ", start)
	case 3:
		for i := at; i < min(at+size, len(data)); i++ {
			data[i] = byte(r.Uint32())
		}
		return data, fmt.Sprint("noise at ", at)
	case 4, 5, 6: // bbolt's own pages start with their number
		for start = r.IntN(len(data)/page) * page; data[start] != byte(start/page) || data[start+8] == 0; {
			start = r.IntN(len(data)/page) * page
		}
		at = start + r.IntN(pick(r, 16, 64, 256))
	}
	data[at] ^= pick(r, byte(1)<<r.IntN(8), byte(1+r.IntN(255)))
	return data, fmt.Sprint("a change at ", at)
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// examine opens, questions and checks an index that may be damaged. It fails the
// test on any other error, and on a huge allocation.
// A forged index has wrong bytes under right checksums, which cannot be told
// from a bug in what wrote them.
func examine(t *testing.T, path, fault string, forged bool) (answers []string, sound bool) {
	t.Helper()
	before := allocated()
	ix, err := index.Open(path)
	errs := []error{err}
	if err == nil {
		defer ix.Close()
		ix.Sources()
		answers, err = ask(t.Context(), ix)
		errs = append(errs, err, ix.Check(t.Context()))
		if errs[1] != nil && errs[2] == nil {
			t.Fatalf("%s: Check missed that %v", fault, errs[1])
		}
	}
	for _, err := range errs {
		if forged && errors.Is(err, store.ErrBug) {
			continue
		}
		if err != nil && (!errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "salient index")) {
			t.Fatalf("%s: %v", fault, err)
		}
	}
	if used := allocated() - before; used > 128<<20 {
		t.Fatalf("%s: %d bytes were allocated", fault, used)
	}
	return answers, errors.Join(errs...) == nil
}

func TestDamage(t *testing.T) {
	original := sample(t)
	data, want := must(os.ReadFile(original)), answersAt(t, original)
	edit := put(corpus.Document{ID: "d329", Text: "tea"})
	edit.SegmentBytes = 12_000
	update(t, original, edit)
	edited := answersAt(t, original)

	project(t)
	r, harmless := random(1), 0
	for i := range 400 * *scale {
		spoilt, fault := spoil(r, data)
		write(db, string(spoilt))
		got, sound := examine(t, db, fault, false)
		if len(got) > len(want) || !slices.Equal(got, want[:len(got)]) || sound && len(got) < len(want) {
			t.Fatalf("%s gave a wrong answer", fault)
		}
		if sound {
			harmless++
		}
		if i%4 > 0 {
			continue
		}
		// An update must not put fresh checksums on damage.
		if _, err := index.Update(t.Context(), db, edit); err == nil {
			wantAnswers(t, answersAt(t, db), edited)
		} else if !errors.Is(err, store.ErrDamaged) || !bytes.Equal(must(os.ReadFile(db)), spoilt) {
			t.Fatalf("%s, then an update: %v", fault, err)
		}
		wantNoLeftovers(t)
	}
	t.Logf("%d of %d faults were harmless", harmless, 400**scale)
	if open, err := filepath.Glob("/proc/self/fd/*"); err == nil && runtime.GOOS == "linux" && len(open) > 50 {
		t.Errorf("%d files are still open", len(open))
	}
}

// A forgery is an index taken apart, to be altered and given valid checksums.
type forgery struct {
	manifest []byte
	refs     []store.Ref // the catalog, then each segment's text and statistics
	blobs    [][][]byte  // the arrays of each
}

func takeApart(path string) (f forgery) {
	file := must(store.Open(path))
	defer file.Close()
	f.manifest = file.Manifest()
	f.refs = index.Refs(f.manifest)
	for _, ref := range f.refs {
		var arrays [][]byte
		_ = file.Guard(func() error { // binds arrays until there are no more
			file.Blob(ref).Load(func(l *store.Layout) {
				for {
					var a store.Array[byte]
					store.Bind(l, &a)
					arrays = append(arrays, slices.Clone(a.All()))
				}
			})
			return nil
		})
		f.blobs = append(f.blobs, arrays)
	}
	return f
}

// with returns the forgery with one array replaced.
func (f forgery) with(blob, array int, data []byte) forgery {
	f.blobs = slices.Clone(f.blobs)
	f.blobs[blob] = slices.Clone(f.blobs[blob])
	f.blobs[blob][array] = data
	return f
}

func (f forgery) write(path string) {
	w := must(store.Create(path))
	defer w.Close()
	var swaps []string
	spelled := func(r store.Ref) string { return fmt.Sprint(r.Key, r.Blocks, r.Seed) }
	for i, arrays := range f.blobs {
		ref := must(w.Put(func(l *store.Layout) {
			for _, data := range arrays {
				store.Bind(l, new(store.NewArray(data)))
			}
		}))
		swaps = append(swaps, spelled(f.refs[i]), spelled(ref))
	}
	check(w.Commit([]byte(strings.NewReplacer(swaps...).Replace(string(f.manifest)))))
}

// TestCheckFindsWrongNumbers alters each array of a segment and of its
// statistics. Unless that only changes a text or label, Check must object.
func TestCheckFindsWrongNumbers(t *testing.T) {
	path := sample(t)
	f := takeApart(path)
	f.write(path)
	if _, sound := examine(t, path, "no fault", false); !sound {
		t.Fatal("a true copy is damaged")
	}
	found := ""
	for blob := 1; blob <= 2; blob++ {
		for array, data := range f.blobs[blob] {
			for at := 0; at < len(data); at += len(data)/3 + 1 {
				altered := slices.Clone(data)
				altered[min(at/8*8+4, len(data)-1)] ^= 1 // in a float64, more than rounding
				f.with(blob, array, altered).write(path)
				err := checkAt(t, path)
				if found += fmt.Sprintln(err); blob == 2 && err == nil {
					t.Errorf("array %d of the statistics was altered near byte %d", array, at)
				}
			}
		}
	}
	for _, part := range []string{"terms", "document frequencies", "lengths", "postings do", "norms", "score bounds", "numbered"} {
		if !strings.Contains(found, part) {
			t.Errorf("Check never found wrong %s", part)
		}
	}
	f.manifest = bytes.Replace(f.manifest, []byte(`"documents":330`), []byte(`"documents":331`), 1)
	if f.write(path); !errors.Is(checkAt(t, path), store.ErrDamaged) {
		t.Error("Check missed a wrong count of documents")
	}
}

func checkAt(t *testing.T, path string) error {
	ix, err := index.Open(path)
	if err != nil {
		return err
	}
	defer ix.Close()
	return ix.Check(t.Context())
}

// FuzzArrays alters the catalog, a segment or its statistics.
func FuzzArrays(f *testing.F) {
	path := sample(f)
	whole := takeApart(path)
	for blob, arrays := range whole.blobs[:3] {
		for array := range arrays {
			f.Add(uint8(blob), uint8(array), uint16(1), []byte{3}, false)
		}
	}
	f.Fuzz(func(t *testing.T, b, a uint8, at uint16, patch []byte, cut bool) {
		blob := int(b) % len(whole.blobs)
		array := int(a) % len(whole.blobs[blob])
		data := slices.Clone(whole.blobs[blob][array])
		if start := int(at) % (len(data) + 1); cut {
			data = append(data[:start], patch...)
		} else {
			copy(data[start:], patch)
		}
		whole.with(blob, array, data).write(path)
		examine(t, path, "the patch", true)
	})
}

func FuzzManifest(f *testing.F) {
	dir, path := f.TempDir(), filepath.Join(f.TempDir(), db)
	write(dir+"/1.txt", "tea and rum", dir+"/2.txt", "king of spain")
	update(f, path, sources(dir))
	whole := takeApart(path)
	f.Add(whole.manifest)
	f.Add([]byte("{}"))
	f.Fuzz(func(t *testing.T, manifest []byte) {
		whole.manifest = manifest
		whole.write(path)
		examine(t, path, "the manifest", true)
	})
}
