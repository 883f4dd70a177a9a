package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	bolt "go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"
)

// BlobOverhead is the most that a blob adds to a file beyond its own bytes.
const BlobOverhead = 16 * blockSize

// keptBuffer is the largest buffer that is kept for the next blob.
const keptBuffer = 64 << 20

// beforeStep lets tests fail each step that writes.
var beforeStep = func() error { return nil }

// A Writer makes a new file, which takes the place of the old one on Commit.
// Put and Copy are safe for concurrent use.
type Writer struct {
	path, temp string
	lock       lock

	mu      sync.Mutex
	db      *bolt.DB
	view    *File
	buf     []byte
	next    uint32
	stored  int64
	syncing errgroup.Group
}

// Create locks the index at path against other writers, and clears what an
// earlier one left. The caller must make sure that any file there is an index,
// and must call Close.
func Create(path string) (*Writer, error) {
	path = Target(path)
	hidden := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	w := &Writer{path: path, temp: hidden + ".tmp"}
	w.syncing.SetLimit(1)
	var err error
	w.lock, err = takeLock(hidden+".lock", path)
	if errors.Is(err, ErrLocked) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; put the index in a place that you can write to", path, cause(err))
	}
	if err := os.Remove(w.temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.lock.drop()
		return nil, w.failed(err)
	}
	return w, nil
}

// Target returns the file that path leads to if it is a link, whether or not
// that file exists yet. A writer replaces that file, and leaves the link.
func Target(path string) string {
	for range 40 { // the system gives up on a loop no later
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		path = link
	}
	return path
}

// cause strips the name of a temporary file, which means nothing to the user.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

func (w *Writer) failed(err error) error {
	return fmt.Errorf("cannot write %s: %w; check the disk's free space and permissions, and run the command again",
		w.path, cause(err))
}

// steps runs each step in turn, until one fails.
func (w *Writer) steps(steps ...func() error) error {
	for _, step := range steps {
		err := beforeStep()
		if err == nil {
			err = step()
		}
		if err != nil {
			return w.failed(err)
		}
	}
	return nil
}

// Writable fails with ErrReadOnly if the old file may not be written. Renaming over
// it would work all the same, but its owner has asked that it stay as it is.
func (w *Writer) Writable() error {
	info, err := os.Stat(w.path)
	if err != nil {
		return nil // there is no old file
	}
	file, err := os.OpenFile(w.path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	// The superuser can open any file, so the mode counts too.
	if errors.Is(err, fs.ErrPermission) || info.Mode()&0o222 == 0 {
		return fmt.Errorf("%s %w; make it writable, or work on a copy", w.path, ErrReadOnly)
	}
	return nil
}

// open opens the temporary file, with at least room bytes of it mapped.
func (w *Writer) open(room int64) error {
	if err := w.Writable(); err != nil {
		return err
	}
	return w.steps(func() (err error) {
		w.db, err = bolt.Open(w.temp, 0o600, &bolt.Options{
			PageSize:        blockSize,
			InitialMmapSize: int(room),
			NoSync:          true, // Commit syncs once, at the end
			NoGrowSync:      true,
			NoStatistics:    true,
			NoFreelistSync:  true, // under a View the list only grows, and would outrun BlobOverhead
		})
		return err
	})
}

// update commits one transaction, since bbolt holds each in memory.
func (w *Writer) update(fn func(*bolt.Tx) error) error {
	if w.db == nil {
		if err := w.open(firstMap); err != nil {
			return err
		}
	}
	return w.steps(func() error { return w.db.Update(fn) })
}

// Put stores the arrays that bind lists as one blob. If the caller keeps no hold
// on them, a huge blob's arrays are freed as they are stored.
func (w *Writer) Put(bind func(*Layout)) (Ref, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pieces := cutIntoPieces(arraysOf(bind))
	first := w.next
	w.next += uint32(len(pieces))
	var next *Ref
	for i, arrays := range slices.Backward(pieces) { // each names the one after it
		value, ref := seal(encode(w.buf, arrays, next))
		clear(arrays)
		if len(value) <= keptBuffer {
			w.buf = value
		} else {
			runtime.GC() // so that bbolt's copy can take the arrays' place
		}
		ref.Key = first + uint32(i)
		if err := w.put(ref, value); err != nil {
			return ref, err
		}
		if len(pieces) > 1 {
			runtime.GC() // and the next piece this one's
		}
		next = &ref
	}
	return *next, nil
}

// Copy verifies a blob of another file and stores it. Call it inside that
// file's Guard.
func (w *Writer) Copy(b *Blob) (Ref, error) {
	b.Verify()
	w.mu.Lock()
	defer w.mu.Unlock()
	first := b.ref
	first.Key = w.next
	for ; b != nil; b = b.next {
		ref := b.ref
		ref.Key = w.next
		w.next++
		if err := w.put(ref, b.value); err != nil {
			return first, err
		}
	}
	return first, nil
}

func (w *Writer) put(ref Ref, value []byte) error {
	w.stored += int64(len(value)) + BlobOverhead
	err := w.update(func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(blobsBucket)
		for _, name := range ref.buckets() {
			if err == nil {
				bucket, err = bucket.CreateBucketIfNotExists(name)
			}
		}
		if err != nil {
			return err
		}
		return bucket.Put(valueKey, value)
	})
	if err == nil { // let the disk work while we do, so that Commit has little to wait for
		w.syncing.TryGo(w.db.Sync)
	}
	return err
}

// View returns the blobs stored so far, to read until Commit or Close. Up to
// room more bytes may be stored meanwhile: past that, bbolt would have to map
// the file anew, and would wait for the view for ever. Call it once.
func (w *Writer) View(room int64) (*File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	need := w.stored + room
	need += need/8 + 16<<20
	if w.db != nil && need > firstMap {
		if err := w.steps(w.closeDB); err != nil {
			return nil, err
		}
	}
	if w.db == nil {
		if err := w.open(need); err != nil {
			return nil, err
		}
	}
	tx, err := w.db.Begin(false)
	if err != nil {
		return nil, w.failed(err)
	}
	w.view = &File{path: w.temp, tx: tx}
	w.view.users.Store(1)
	return w.view, nil
}

func (w *Writer) closeView() {
	if w.view != nil {
		_ = w.view.Close() // it has no database of its own
	}
}

func (w *Writer) closeDB() error {
	w.closeView()
	db := w.db
	w.db = nil
	return cmp.Or(w.syncing.Wait(), db.Close())
}

// Commit stores the manifest and replaces the old file, keeping its
// permissions. On Windows the old file must be closed first.
func (w *Writer) Commit(manifest []byte) error {
	w.closeView()
	value := make([]byte, 4) // for the checksum
	value = binary.LittleEndian.AppendUint32(value, Version)
	value = append(value, manifest...)
	binary.LittleEndian.PutUint32(value, crc32.ChecksumIEEE(value[4:]))
	err := w.update(func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucket(manifestBucket)
		if err != nil {
			return err
		}
		return bucket.Put(manifestKey, value)
	})
	if err != nil {
		return err
	}
	var size int64
	measure := func() error {
		return w.db.View(func(tx *bolt.Tx) error {
			size = tx.Size()
			return nil
		})
	}
	return w.steps(
		measure,
		w.closeDB,
		func() error { return w.finish(size) },
		func() error { return replace(w.temp, w.path) },
	)
}

// finish trims the temporary file, which bbolt may have grown ahead, signs it,
// gives it the old file's permissions and makes it durable.
func (w *Writer) finish(size int64) error {
	file, err := os.OpenFile(w.temp, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if old, statErr := os.Stat(w.path); statErr == nil && old.Size() > 0 {
		err = inherit(file, old)
	}
	sign := func(at int64) error {
		_, err := file.WriteAt([]byte(signature), at)
		return err
	}
	return cmp.Or(err, file.Truncate(size), sign(signatureAt), sign(size), file.Sync(), file.Close())
}

// Close drops the lock, and all that was written unless Commit succeeded.
func (w *Writer) Close() {
	if w.db != nil {
		_ = w.closeDB() // the file is about to go
	}
	_ = os.Remove(w.temp)
	w.lock.drop()
}
