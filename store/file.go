// Package store keeps checksummed blobs in a bbolt file that never changes
// once it is written.
//
// A file holds one manifest, which lists the blobs, so that a lost key is
// damage and not an absent word. bbolt checksums no data, so each block of a
// blob is checked here when it is first read. A Writer makes a new file and
// renames it over the old one: readers never wait, and a crash leaves the old
// file. docs/format.md gives the layout.
//
// Programs that use salient need only this package's errors. The rest is for
// salient's own packages, and may change in any release.
package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Version is the version of the file format that this program writes.
const Version = 2

// signature tells a damaged index from another program's file. It is at
// signatureAt, where bbolt's first page is blank, and at the end of the file.
const (
	signature   = "salient index\n"
	signatureAt = 80
)

// Names have 8 bytes, so that buckets are aligned in memory. bbolt copies a bucket
// that is not aligned, and a damaged page could make that copy enormous.
var (
	manifestBucket = []byte("salient.")
	manifestKey    = []byte("manifest")
	blobsBucket    = []byte("blobs...")
	// valueKey is as long as it takes to start a value 64 bytes into its page.
	valueKey = []byte("data............................")
)

// A File is an open index file. It is safe for concurrent use.
type File struct {
	path     string
	db       *bolt.DB
	tx       *bolt.Tx
	size     int64
	version  int
	manifest []byte
	users    atomic.Int64 // calls inside Guard, and one more until Close
	closed   atomic.Bool
	disk     disk
}

// Open opens the file at path for reading. The error wraps fs.ErrNotExist,
// ErrNotIndex, ErrNewer or ErrDamaged where one of them is the cause.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, notIndex(path)
	}
	f := &File{path: path}
	f.users.Store(1)
	if err := f.Guard(f.open); err != nil {
		_ = f.Close()
		unreadable := errors.Is(err, ErrDamaged) || errors.Is(err, bolterrors.ErrTimeout)
		if unreadable && !signed(path, info.Size()) {
			return nil, notIndex(path)
		}
		return nil, err
	}
	return f, nil
}

func (f *File) open() (err error) {
	defer boltPanicIsDamage()
	var file *os.File
	f.db, err = bolt.Open(f.path, 0, &bolt.Options{
		ReadOnly:     true,
		NoStatistics: true,
		Timeout:      time.Second, // only another program's database is ever locked
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	_, bySystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
	case file == nil:
		return err
	case bySystem || errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("cannot open %s: %w; close other programs that use it, or copy it to a local disk", f.path, err)
	default:
		Damaged("%v", err)
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	f.size = info.Size()
	f.tx, err = f.db.Begin(false)
	if err != nil {
		return err
	}
	if f.size < f.tx.Size() {
		Damaged("it has %d of its %d bytes", f.size, f.tx.Size())
	}
	return f.readManifest()
}

// signed reports whether either end of the file has the signature.
func signed(path string, size int64) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	has := func(at int64) bool {
		var found [len(signature)]byte
		_, err := file.ReadAt(found[:], at)
		return err == nil && string(found[:]) == signature
	}
	return has(signatureAt) || has(size-int64(len(signature)))
}

// readManifest reads a checksum, a version and the caller's bytes.
func (f *File) readManifest() error {
	var value []byte
	if bucket := f.tx.Bucket(manifestBucket); bucket != nil {
		value = bucket.Get(manifestKey)
	}
	if len(value) < 8 || int64(len(value)) > f.size ||
		binary.LittleEndian.Uint32(value) != crc32.ChecksumIEEE(value[4:]) {
		Damaged("its manifest is missing or altered")
	}
	f.version = int(binary.LittleEndian.Uint32(value[4:]))
	if f.version < 1 || f.version > Version {
		return fmt.Errorf("%s %w (format %d, and this one reads format %d); upgrade salient to open it",
			f.path, ErrNewer, f.version, Version)
	}
	f.manifest = bytes.Clone(value[8:])
	return nil
}

// Manifest returns the bytes that were given to Writer.Commit.
func (f *File) Manifest() []byte { return f.manifest }

// Version returns the file's format, which may be earlier than the current one.
func (f *File) Version() int { return f.version }

// Size returns the file's size in bytes.
func (f *File) Size() int64 { return f.size }

// Blob returns the blob that ref names. Call it inside Guard, from one
// goroutine at a time.
func (f *File) Blob(ref Ref) *Blob {
	b := newBlob(ref, f.value(ref), &f.disk)
	if next, ok := b.nextRef(); ok {
		b.next = f.Blob(next)
	}
	return b
}

func (f *File) value(ref Ref) []byte {
	defer boltPanicIsDamage()
	bucket := f.tx.Bucket(blobsBucket)
	for _, name := range ref.buckets() {
		if bucket != nil {
			bucket = bucket.Bucket(name)
		}
	}
	if bucket == nil {
		Damaged("blob %d is missing", ref.Key)
	}
	return bucket.Get(valueKey)
}

// Close closes the file as soon as no call is inside Guard. From then on,
// Guard fails with fs.ErrClosed.
func (f *File) Close() error {
	if f.closed.Swap(true) {
		return nil
	}
	return f.release()
}

// acquire counts one more user, unless the file is closed.
func (f *File) acquire() bool {
	for n := f.users.Load(); n > 0; n = f.users.Load() {
		if f.users.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

// release counts one user less. The last one closes the file.
func (f *File) release() error {
	if f.users.Add(-1) > 0 {
		return nil
	}
	if f.tx != nil {
		_ = f.tx.Rollback() // a read transaction has nothing to undo
	}
	if f.db == nil {
		return nil
	}
	return f.db.Close()
}
