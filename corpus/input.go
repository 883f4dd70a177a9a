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
	// Unlike io.ReadAll, this joins the pieces only once all has gone well.
	var pieces [][]byte
	for total, room := 0, int(in.size)+1; ; room = min(total+4096, 16<<20) {
		piece, err := fill(in, make([]byte, 0, room))
		switch total += len(piece); {
		case total > decode.MaxText:
			return nil, decode.ErrTooLong
		case err == nil:
			pieces = append(pieces, piece)
		case !errors.Is(err, io.EOF):
			return nil, err
		case pieces == nil:
			return piece, nil
		default:
			return bytes.Join(append(pieces, piece), nil), nil
		}
	}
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
