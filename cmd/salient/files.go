package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A fileSet writes files under temporary names, and renames them only when all
// are whole, so that a failure leaves old output alone.
type fileSet struct {
	guard   *guard
	pending []pendingFile
	renamed int
	// placeAllowed says that the guard has passed the place of every new file.
	placeAllowed bool
}

type pendingFile struct{ temporary, path string }

// write fills the file that will be at path.
func (s *fileSet) write(path string, fill func(*os.File) error) error {
	f, err := s.create(path)
	if err != nil {
		return err
	}
	err = cmp.Or(fill(f), f.Close())
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == f.Name() {
		return cannotWrite(path, err)
	}
	return err
}

func (s *fileSet) create(path string) (f *os.File, err error) {
	target, mode := path, fs.FileMode(0o666)
	old, _ := os.Stat(path) // any trouble but absence comes up again below
	if old == nil && !s.placeAllowed {
		if err := s.guard.allowNew(path); err != nil {
			return nil, err
		}
	}
	if old != nil {
		if err := s.guard.allow(path, old); err != nil {
			return nil, err
		}
		// A rename would replace a pipe or device, and a read-only file.
		f, err = os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, cannotWrite(path, err)
		} else if !old.Mode().IsRegular() {
			return f, nil
		}
		_ = f.Close()
		target, err = filepath.EvalSymlinks(path)
		if err != nil {
			return nil, cannotWrite(path, err)
		}
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(target), fmt.Sprintf(".salient-%016x.tmp", rand.Uint64()))
	f, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	if old != nil {
		_ = f.Chmod(mode) // undoes the umask, on file systems that have modes
	}
	s.pending = append(s.pending, pendingFile{temporary, target})
	return f, nil
}

// commit puts the files in their places.
func (s *fileSet) commit() error {
	for _, p := range s.pending {
		if err := os.Rename(p.temporary, p.path); err != nil {
			return cannotWrite(p.path, err)
		}
		s.renamed++
	}
	return nil
}

// discard removes the files that were not committed.
func (s *fileSet) discard() {
	for _, p := range s.pending[s.renamed:] {
		_ = os.Remove(p.temporary)
	}
}

// cannotWrite words a system's error, which would name the temporary file.
func cannotWrite(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s; make it first", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %s: %w; mend that, or name another place", path, cmp.Or(errors.Unwrap(err), err))
}
