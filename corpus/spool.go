package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// spoolMemory is the most that a spool holds in memory.
const spoolMemory = 16 << 20

// A spool keeps bytes that came as a stream, so that they can be read in any
// order: in memory while they are few, and then in a temporary file.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
}

// newSpool returns a spool that lasts until the input that is being read ends.
func (r *reader) newSpool() *spool {
	s := new(spool)
	r.cleanups = append(r.cleanups, s.close)
	return s
}

func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	if s.size <= spoolMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if err := s.spill(); err != nil {
			return 0, noRoom(err)
		}
	}
	n, err := s.file.Write(p)
	return n, noRoom(err)
}

func (s *spool) spill() (err error) {
	s.file, err = os.CreateTemp("", "salient-")
	if err != nil {
		return err
	}
	_ = os.Remove(s.file.Name()) // so that a crash leaves nothing; Windows refuses until close
	_, err = s.file.Write(s.memory)
	s.memory = nil
	return err
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file != nil {
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(p, offset)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// noRoom describes a fault of the temporary folder, which is not the input's fault.
func noRoom(err error) error {
	if err == nil {
		return nil
	}
	return errors.New("cannot be unpacked: " + err.Error() + "; set TMPDIR to a folder with room for it")
}

// seekable returns the input in a form that can be read in any order.
func (r *reader) seekable(in input) (input, error) {
	if in.at != nil {
		return in, nil
	}
	s := r.newSpool()
	_, err := io.Copy(s, in)
	at := &meter{ctx: r.ctx, at: s} // which notices cancellation
	return input{Reader: io.NewSectionReader(at, 0, s.size), at: at, size: s.size, name: in.name}, err
}

// pathOf returns the absolute path of the input, for another program to read.
// If it is no file on the disk, that is a copy, which lasts until the input ends.
func (r *reader) pathOf(in input) (string, error) {
	if in.path != "" {
		return filepath.Abs(in.path)
	}
	f, err := os.CreateTemp("", "salient-")
	if err != nil {
		return "", noRoom(err)
	}
	r.cleanups = append(r.cleanups, func() { _ = os.Remove(f.Name()) })
	_, err = io.Copy(f, in)
	err = cmp.Or(err, noRoom(f.Close()))
	if err != nil {
		return "", err
	}
	return filepath.Abs(f.Name())
}

// cleanUp undoes all but the first n of the things that reading has set up.
func (r *reader) cleanUp(n int) {
	for _, undo := range slices.Backward(r.cleanups[n:]) {
		undo()
	}
	r.cleanups = slices.Delete(r.cleanups, n, len(r.cleanups))
}
