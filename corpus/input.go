package corpus

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// An input is the content of a file, or of a member of an archive.
type input struct {
	io.Reader
	name string      // as in ids
	size int64       // expected, or 0 if unknown
	at   io.ReaderAt // or nil
}

// read adds the documents of one input.
func (r *reader) read(in input, f format) error {
	if name := strings.TrimSuffix(in.name, ".gz"); strings.HasSuffix(name, ".tar") || strings.HasSuffix(name, ".tgz") {
		return errors.New("tar archives are not read; unpack it and name the folder")
	}
	if f.gzipped {
		var err error
		if in, err = r.gunzip(in); err != nil {
			return err
		}
	}
	switch {
	case f.kind == zipArchive:
		return r.readZip(in)
	case f.kind.isTable():
		return r.readTable(in, f.kind)
	}
	return r.readText(in, f.kind)
}

// all reads the input into memory, in one allocation if its size is known.
func (in input) all() ([]byte, error) {
	if in.size > decode.MaxText {
		return nil, decode.ErrTooLong
	}
	b, err := fill(in, make([]byte, 0, in.size+1))
	if err == nil { // there is more than expected
		b, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(b), in), decode.MaxText+1))
	}
	if len(b) > decode.MaxText {
		return nil, decode.ErrTooLong
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return b, err
}

// fill reads until b is full or there is an error, which may be io.EOF.
func fill(r io.Reader, b []byte) ([]byte, error) {
	for len(b) < cap(b) {
		n, err := r.Read(b[len(b):cap(b)])
		if b = b[:len(b)+n]; err != nil {
			return b, err
		}
	}
	return b, nil
}
