//go:build unix

package store_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/salient-search/salient/store"
)

func TestPermissions(t *testing.T) {
	path := tempPath(t)
	want := func(when, name string, mode fs.FileMode) {
		t.Helper()
		if got := must(os.Stat(name)).Mode().Perm(); got != mode {
			t.Errorf("%s: mode %v, want %v", when, got, mode)
		}
	}
	check(write(path, nil))
	want("new", path, 0o600)
	for _, mode := range []fs.FileMode{0o644, 0o640, 0o660} {
		check(os.Chmod(path, mode))
		check(write(path, nil))
		want("replaced", path, mode)
	}

	check(os.Chmod(path, 0o440))
	if err := write(path, nil); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("a read-only file: %v", err)
	}
	check(os.Chmod(path, 0o640))

	w := must(store.Create(path))
	must(w.Put(new(record).bind))
	want("being written", filepath.Join(filepath.Dir(path), ".test.db.tmp"), 0o600)
	w.Close()

	check(os.Truncate(path, 0))
	check(write(path, nil))
	want("over an empty file", path, 0o600)
}

func TestLinkToIndexStays(t *testing.T) {
	link, target, records := tempPath(t), tempPath(t), drawRecords(1, 2, 10)
	check(os.Symlink(must(filepath.Rel(filepath.Dir(link), target)), link))
	for n := range 2 { // at first the link leads nowhere
		check(write(link, records[n:]))
		check(holds(target, records[n:]))
	}
	w := must(store.Create(target))
	defer w.Close()
	if _, err := store.Create(link); !errors.Is(err, store.ErrLocked) {
		t.Errorf("by another name: %v", err)
	}
}

func TestLockFollowsNoLink(t *testing.T) {
	path, other := tempPath(t), tempPath(t)
	check(os.WriteFile(other, []byte("thesis"), 0o600))
	check(os.Symlink(other, filepath.Join(filepath.Dir(path), ".test.db.lock")))
	if err := write(path, nil); err == nil || string(must(os.ReadFile(other))) != "thesis" {
		t.Errorf("the link was followed: %v", err)
	}
}

func TestOpenFileOutlivesReplacement(t *testing.T) {
	path, records := tempPath(t), drawRecords(1, 3, 5000)
	check(write(path, records))
	f := must(store.Open(path))
	defer f.Close()
	check(write(path, nil))
	check(fileHolds(f, records))
}

func TestCutWhileOpen(t *testing.T) {
	path, records := tempPath(t), drawRecords(1, 3, 5000)
	check(write(path, records))
	f := must(store.Open(path))
	defer f.Close()
	for _, size := range []int64{f.Size() / 2, 0} {
		check(os.Truncate(path, size))
		if err := fileHolds(f, records); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("cut to %d: %v", size, err)
		}
	}
}

// TestFullDisk has the system refuse writes past each size in turn.
func TestFullDisk(t *testing.T) {
	// The limit would also stop go test's own log, so it gets a process to itself.
	if os.Getenv("SALIENT_TEST_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run=^TestFullDisk$")
		child.Env = append(os.Environ(), "SALIENT_TEST_CHILD=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	path, old, records := tempPath(t), drawRecords(1, 2, 100), drawRecords(2, 4, 2000)
	check(write(path, records))
	size := must(os.Stat(path)).Size()
	check(write(path, old))
	var unlimited syscall.Rlimit
	check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	limit := unlimited
	for limit.Cur = 0; int64(limit.Cur) < size; limit.Cur += 2048 {
		check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
		err := write(path, records)
		check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited))
		if !errors.Is(err, syscall.EFBIG) {
			t.Fatalf("with room for %d bytes: %v", limit.Cur, err)
		}
		check(holds(path, old))
		wantAlone(t, path)
	}
}
