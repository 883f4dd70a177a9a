//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// firstMap is how much of a new file is mapped. It costs only address space.
const firstMap = 1 << 30

// noFollow keeps a link that has the lock's name from leading to another file.
const noFollow = syscall.O_NOFOLLOW

// prefetch asks for data to be read from disk in one go. bbolt tells the
// system to expect random access, so it would otherwise come a page at a time.
func prefetch(data []byte) {
	start := unsafe.Pointer(&data[0])
	lead := int(uintptr(start)) & (os.Getpagesize() - 1)
	data = unsafe.Slice((*byte)(unsafe.Add(start, -lead)), lead+len(data))
	const most = 128 << 10 // Linux reads no more than its read-ahead at each call
	for part := range slices.Chunk(data, most) {
		_ = unix.Madvise(part, unix.MADV_WILLNEED) // only advice
	}
}

// replace renames from over to, and makes the new name durable.
func replace(from, to string) error {
	dir, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if err := dir.Sync(); err != nil && !os.IsPermission(err) && !unsupported(err) {
		return err
	}
	return nil
}

// unsupported reports whether a file system lacks an operation altogether.
func unsupported(err error) bool {
	return errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported)
}

// inherit gives file the permissions of old, and its owner and group as far as
// this user may. Rights meant for one group never pass to another.
func inherit(file *os.File, old os.FileInfo) error {
	mode := old.Mode().Perm()
	if s, ok := old.Sys().(*syscall.Stat_t); ok {
		if file.Chown(int(s.Uid), int(s.Gid)) != nil && file.Chown(-1, int(s.Gid)) != nil {
			mode &^= 0o070
		}
	}
	if err := file.Chmod(mode); err != nil && !os.IsPermission(err) && !unsupported(err) {
		return err
	}
	return nil
}
