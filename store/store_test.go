package store_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/salient-search/salient/store"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A record is a stored type with arrays of three widths.
type record struct {
	text  store.Array[byte]
	short store.Array[uint16]
	long  store.Array[uint64]
}

func (r *record) bind(l *store.Layout) {
	store.Bind(l, &r.text)
	store.Bind(l, &r.short)
	store.Bind(l, &r.long)
}

func (r *record) equal(other *record) bool {
	return slices.Equal(r.text.All(), other.text.All()) && slices.Equal(r.short.All(), other.short.All()) && slices.Equal(r.long.All(), other.long.All())
}

func drawArray[T byte | uint16 | uint64](r *rand.Rand, most int) store.Array[T] {
	data := make([]T, r.IntN(most)*min(r.IntN(4), 1))
	for i := range data {
		data[i] = T(r.Uint64())
	}
	return store.NewArray(data)
}

func drawRecords(seed uint64, n, most int) []record {
	r, records := rand.New(rand.NewPCG(seed, 0)), make([]record, n)
	for i := range records {
		records[i] = record{drawArray[byte](r, most), drawArray[uint16](r, most), drawArray[uint64](r, most)}
	}
	return records
}

func write(path string, records []record) error {
	w, err := store.Create(path)
	if err != nil {
		return err
	}
	defer w.Close()
	refs := make([]store.Ref, len(records))
	for i := range records {
		if refs[i], err = w.Put(records[i].bind); err != nil {
			return err
		}
	}
	return w.Commit(must(json.Marshal(refs)))
}

var errWrong = errors.New("wrong data")

// holds returns nil if the file at path has just these records.
func holds(path string, want []record) error {
	f, err := store.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return fileHolds(f, want)
}

func fileHolds(f *store.File, want []record) error {
	return f.Guard(func() error {
		var refs []store.Ref
		if json.Unmarshal(f.Manifest(), &refs) != nil || len(refs) != len(want) {
			return errWrong
		}
		for i, ref := range refs {
			var got record
			if f.Blob(ref).Load(got.bind); !got.equal(&want[i]) {
				return errWrong
			}
		}
		return nil
	})
}

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "test.db") }

// wantAlone fails unless the file at path is the only one in its folder.
func wantAlone(t *testing.T, path string) {
	t.Helper()
	if entries := must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Fatalf("the folder holds %v", entries)
	}
}

func TestRoundTrip(t *testing.T) {
	for _, records := range [][]record{nil, drawRecords(1, 200, 10), drawRecords(2, 5, 100_000)} {
		path := tempPath(t)
		check(write(path, records))
		check(holds(path, records))
		wantAlone(t, path)
		db := must(bolt.Open(path, 0, &bolt.Options{ReadOnly: true}))
		check(db.View(func(tx *bolt.Tx) error { return <-tx.Check() }))
		check(db.Close())
	}
}

func TestCopyWhileViewing(t *testing.T) {
	path, records := tempPath(t), drawRecords(1, 70, 3000)
	check(write(path, records[1:]))
	old, w := must(store.Open(path)), must(store.Create(path))
	defer w.Close()
	var refs []store.Ref
	check(json.Unmarshal(old.Manifest(), &refs))
	first := must(w.Put(records[0].bind))
	view := must(w.View(1 << 30)) // more than is mapped at first
	check(old.Guard(func() error {
		for i, ref := range refs {
			refs[i] = must(w.Copy(old.Blob(ref)))
		}
		return nil
	}))
	check(view.Guard(func() error {
		var got record
		if view.Blob(first).Load(got.bind); !got.equal(&records[0]) {
			return errWrong
		}
		return nil
	}))
	check(old.Close())
	check(w.Commit(must(json.Marshal(append([]store.Ref{first}, refs...)))))
	check(holds(path, records))
}

func TestCloseWaitsForGuard(t *testing.T) {
	path, records := tempPath(t), drawRecords(1, 3, 5000)
	check(write(path, records))
	f := must(store.Open(path))
	check(f.Guard(func() error { return errors.Join(f.Close(), f.Close(), fileHolds(f, records)) }))
	if err := fileHolds(f, records); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestGuardTellsBugsFromDamage(t *testing.T) {
	path := tempPath(t)
	check(write(path, nil))
	onDisk := must(store.Open(path))
	defer onDisk.Close()
	var none []int
	var nowhere *record
	for _, f := range []*store.File{onDisk, nil} {
		for name, fault := range map[string]func(){
			"a panic":       func() { panic("mine") },
			"a bad index":   func() { none[0]++ },
			"a nil pointer": func() { *nowhere = record{} },
		} {
			err := f.Guard(func() error { fault(); return nil })
			if !errors.Is(err, store.ErrBug) || errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "store_test.go") {
				t.Errorf("%s: %v", name, err)
			}
		}
		if err := f.Guard(func() error { store.Damaged("bad"); return nil }); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("damage: %v", err)
		}
	}
}

func TestSecondWriter(t *testing.T) {
	path := tempPath(t)
	w := must(store.Create(path))
	ref := must(w.Put(new(record).bind))
	_, err := store.Create(path)
	if !errors.Is(err, store.ErrLocked) || !strings.Contains(err.Error(), fmt.Sprintf("process %d on ", os.Getpid())) {
		t.Errorf("second writer: %v", err)
	}
	check(w.Commit(must(json.Marshal([]store.Ref{ref}))))
	w.Close()
	check(holds(path, make([]record, 1)))
	check(write(path, nil))
}

func TestLeftoversAreCleared(t *testing.T) {
	path := tempPath(t)
	for _, name := range []string{".test.db.tmp", ".test.db.lock"} {
		check(os.WriteFile(filepath.Join(filepath.Dir(path), name), bytes.Repeat([]byte("left"), 5000), 0o644))
	}
	check(write(path, nil))
	check(holds(path, nil))
	wantAlone(t, path)
}

func TestNewerFormat(t *testing.T) {
	path := tempPath(t)
	check(write(path, nil))
	data := must(os.ReadFile(path))
	value := data[bytes.LastIndex(data, []byte("manifest"))+len("manifest"):][:8+len("[]")]
	binary.LittleEndian.PutUint32(value[4:], store.Version+1)
	binary.LittleEndian.PutUint32(value, crc32.ChecksumIEEE(value[4:]))
	check(os.WriteFile(path, data, 0o600))
	if err := holds(path, nil); !errors.Is(err, store.ErrNewer) || !strings.Contains(err.Error(), fmt.Sprint("format ", store.Version+1)) {
		t.Error(err)
	}
}

func TestOtherFilesAreNoIndex(t *testing.T) {
	dir := t.TempDir()
	other := must(bolt.Open(filepath.Join(dir, "bolt"), 0o600, &bolt.Options{Timeout: time.Second}))
	check(other.Update(func(tx *bolt.Tx) error { return must(tx.CreateBucket([]byte("blobs"))).Put([]byte("k"), []byte("v")) }))
	if err := holds(other.Path(), nil); !errors.Is(err, store.ErrNotIndex) {
		t.Errorf("a database in use: %v", err)
	}
	data := must(os.ReadFile(other.Path()))
	check(other.Close())
	for name, content := range map[string][]byte{
		"empty": nil, "short": []byte("tea"), "long": bytes.Repeat([]byte("tea "), 9000), "bolt": data, "cut bolt": data[:9000],
	} {
		path := filepath.Join(dir, name)
		check(os.WriteFile(path, content, 0o600))
		if err := holds(path, nil); !errors.Is(err, store.ErrNotIndex) || !bytes.Equal(must(os.ReadFile(path)), content) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := holds(dir, nil); !errors.Is(err, store.ErrNotIndex) {
		t.Errorf("a folder: %v", err)
	}
	if err := holds(filepath.Join(dir, "none"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: %v", err)
	}
}

// An interrupted copy over an older index leaves parts of both.
func TestSplicedFiles(t *testing.T) {
	path := tempPath(t)
	version := func(c byte) ([]record, []byte) {
		records := []record{{text: store.NewArray(bytes.Repeat([]byte{c}, 9000))}}
		check(write(path, records))
		return records, must(os.ReadFile(path))
	}
	_, a := version('a')
	records, b := version('b')
	blob := bytes.Index(a, []byte("aaaa")) / 4096 * 4096
	copy(b[blob:], a[blob:][:4*4096])
	check(os.WriteFile(path, b, 0o600))
	if err := holds(path, records); !errors.Is(err, store.ErrDamaged) {
		t.Error(err)
	}
}

// TestPageHeaders changes each byte at the start of each page, where bbolt
// keeps its links and sizes.
func TestPageHeaders(t *testing.T) {
	path, records := tempPath(t), drawRecords(1, 3, 300)
	check(write(path, records))
	data, file := must(os.ReadFile(path)), must(os.OpenFile(path, os.O_WRONLY, 0))
	defer file.Close()
	for at, old := range data {
		if at%4096 >= 144 {
			continue
		}
		for _, b := range []byte{old ^ 1, old ^ 3, old ^ 0x40, 0} {
			must(file.WriteAt([]byte{b}, int64(at)))
			if err := holds(path, records); err != nil && !errors.Is(err, store.ErrDamaged) {
				t.Fatalf("byte %d as %#x: %v", at, b, err)
			}
		}
		must(file.WriteAt([]byte{old}, int64(at)))
	}
}

func FuzzLayout(f *testing.F) {
	for _, r := range drawRecords(1, 4, 9) {
		f.Add(store.Encode(r.bind))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) == 0 {
			return
		}
		// With no file, Guard lets an index out of range through as a panic.
		err := (*store.File)(nil).Guard(func() error {
			var got, again record
			blob := store.BlobOf(data)
			blob.Load(got.bind)
			if got.text.Len()+2*got.short.Len()+8*got.long.Len() > blob.Size() {
				t.Error("the arrays overrun the blob")
			}
			if store.BlobOf(store.Encode(got.bind)).Load(again.bind); !again.equal(&got) {
				return errWrong
			}
			return nil
		})
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			t.Error(err)
		}
	})
}

func TestBlobsInPieces(t *testing.T) {
	store.SmallPieces(t, 5000)
	var arrays [6]store.Array[byte]
	for i, size := range []int{0, 3000, 3000, 20_000, 0, 10} {
		arrays[i] = store.NewArray(bytes.Repeat([]byte{byte('a' + i)}, size))
	}
	bind := func(arrays *[6]store.Array[byte]) func(*store.Layout) {
		return func(l *store.Layout) {
			for i := range arrays {
				store.Bind(l, &arrays[i])
			}
		}
	}
	first := must(store.Create(tempPath(t)))
	defer first.Close()
	ref := must(first.Put(bind(&arrays)))
	after := must(first.Put(bind(&arrays)))
	if after.Key < 3 {
		t.Fatalf("the blob has only %d pieces", after.Key)
	}

	path := tempPath(t)
	second := must(store.Create(path))
	defer second.Close()
	must(second.Put(new(record).bind)) // so that the copy gets other keys
	ref = must(second.Copy(must(first.View(0)).Blob(ref)))
	check(second.Commit(nil))
	read := func() error {
		f := must(store.Open(path))
		defer f.Close()
		return f.Guard(func() error {
			var got [6]store.Array[byte]
			blob := f.Blob(ref)
			blob.Verify()
			blob.Load(bind(&got))
			for i := range got {
				if !bytes.Equal(got[i].All(), arrays[i].All()) {
					t.Errorf("array %d differs", i)
				}
			}
			return nil
		})
	}
	check(read())
	data := must(os.ReadFile(path))
	data[bytes.Index(data, arrays[5].All())] ^= 1
	check(os.WriteFile(path, data, 0o600))
	if err := read(); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("damage to the last piece: %v", err)
	}
}
