package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// A File is one entry of a Listing.
type File struct {
	Path     string // with slashes, inside the source; "" if the source is the file itself
	Size     int64
	Modified int64 // mtime, in nanoseconds
	Changed  int64 // ctime, in nanoseconds, or 0 where it is unknown

	source *source
}

// Name returns the file's name as it is shown to the user and used in ids.
func (f File) Name() string { return f.source.nameOf(f.Path) }

// Sum returns the xxhash of the file's bytes. Standard input and pipes, which
// can be read only once, have none.
func (f File) Sum() (uint64, error) {
	if f.source.stream {
		return 0, f.source.failure(f.Path, errors.New("can be read only once; save it as a file"))
	}
	r, err := f.open()
	if err != nil {
		return 0, f.source.failure(f.Path, err)
	}
	defer r.Close()
	sum := xxhash.New()
	if _, err := io.Copy(sum, r); err != nil {
		return 0, f.source.failure(f.Path, err)
	}
	return sum.Sum64(), nil
}

func (f File) open() (fs.File, error) {
	s := f.source
	if s.fs != nil {
		return s.fs.Open(path.Join(s.path, f.Path))
	}
	// Without O_NONBLOCK, a file that has become a pipe would hang the open.
	return os.OpenFile(s.diskPath(f.Path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// A source is what the files of one listing share.
type source struct {
	*rules
	path, name string
	folder     string // the value of the field "folder" for a file that is itself the source
	fs         fs.FS
	stdin      io.Reader
	stream     bool       // standard input or a pipe
	guesses    Guesses    // from earlier readings
	meta       *metaTable // or nil
}

func (s *source) diskPath(rel string) string {
	if rel == "" {
		return s.path
	}
	return s.path + string(filepath.Separator) + filepath.FromSlash(rel)
}

func (s *source) nameOf(rel string) string { return join(s.name, printable(rel)) }

func join(dir, name string) string {
	if dir == "" || name == "" {
		return dir + name
	}
	return dir + "/" + name
}

// printable writes the bytes of a name that are not UTF-8 as %XX, which keeps
// names distinct.
func printable(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var b strings.Builder
	for i, r := range name {
		if r == utf8.RuneError && !strings.HasPrefix(name[i:], "\uFFFD") {
			fmt.Fprintf(&b, "%%%02X", name[i])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A FileError says why a file, a folder or a member of an archive was not read.
type FileError struct {
	Path string // as in File; for a member, that of its archive
	Name string // as shown to the user
	Err  error
}

func (e *FileError) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

func (s *source) failure(rel string, err error) *FileError {
	return &FileError{rel, s.nameOf(rel), explain(err)}
}

// explain drops the path from a system error, and adds the next step.
func explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; check the spelling, and that it was not moved or its drive unplugged", err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; make it readable, or leave it out with `Options.Ignore`", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w; check that the file is complete", err)
	}
	return err
}

// ReadText reads a small file, such as a stop list, and decodes it as sources
// are decoded. It is not for users: the command calls it.
func ReadText(path, encoding string) (string, error) {
	enc, err := decode.Lookup(encoding)
	if err != nil {
		return "", fmt.Errorf("`Options.Encoding`: %w", err)
	}
	var text string
	b, err := os.ReadFile(path)
	if err == nil {
		text, err = decode.String(b, enc)
	}
	if err != nil {
		return "", &FileError{Name: path, Err: explain(err)}
	}
	return text, nil
}
