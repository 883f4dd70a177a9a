package store

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"strings"
)

var (
	// ErrNotIndex is the cause when a file is something other than an index.
	ErrNotIndex = errors.New("is not a salient index")
	// ErrNewer is the cause when an index has a later format than Version.
	ErrNewer = errors.New("was written by a newer salient")
	// ErrDamaged is the cause when an index was cut short or altered.
	ErrDamaged = errors.New("is damaged")
	// ErrLocked is the cause when another writer is at work on an index.
	ErrLocked = errors.New("is being written")
)

func notIndex(path string) error {
	return fmt.Errorf("%s %w; name another file with -i, or if it was an index and is now damaged, delete it and run salient index again", path, ErrNotIndex)
}

type damage string

// Damaged reports that stored bytes are wrong, by a panic that Guard turns
// into an error. Returning errors instead would put a test in every loop that
// reads a word.
func Damaged(format string, args ...any) {
	panic(damage(fmt.Sprintf(format, args...)))
}

// Guard runs fn, which may read the file's blobs, and keeps the file open
// meanwhile. Damage that fn meets comes back as ErrDamaged. Each goroutine
// that reads needs its own Guard. A nil File stands for data in memory.
func (f *File) Guard(fn func() error) (err error) {
	path := "the index"
	if f != nil {
		if !f.acquire() {
			return fmt.Errorf("%s: %w", f.path, fs.ErrClosed)
		}
		defer f.release() //nolint:errcheck // nothing is lost if a read-only file fails to close
		path = f.path
	}
	// A file cut short under us faults, rather than reads wrong.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if _, ok := r.(damage); !ok && (f == nil || !fromBadBytes(r)) {
			panic(r)
		}
		err = fmt.Errorf("%s %w (%v); restore a copy, or delete it and rebuild it with salient index", path, ErrDamaged, r)
	}()
	return fn()
}

// fromBadBytes reports whether a panic is of a kind that bad bytes cause: a
// fault, an index out of range, or one of bbolt's assertions.
func fromBadBytes(r any) bool {
	if _, ok := r.(runtime.Error); ok {
		return true
	}
	return strings.Contains(string(debug.Stack()), "go.etcd.io/bbolt")
}
