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
func (r *reader) read(in input, t fileType) error {
	name := strings.TrimSuffix(in.name, ".gz")
	if strings.HasSuffix(name, ".tar") || strings.HasSuffix(name, ".tgz") {
		return errors.New("tar archives are not read; unpack it and name the folder")
	}
	in, err := r.decompress(in, t.compression)
	switch {
	case err != nil:
		return err
	case t.container != nil:
		return t.container(r, in)
	case t.isTable():
		return r.readTableAsBefore(in, t.table)
	}
	return r.readText(in, t.format)
}

// all reads the input into memory, in one allocation if its size is known.
// Unlike io.ReadAll it joins the pieces only at the end, so an input that is
// too long is refused before it has been copied.
func (in input) all() ([]byte, error) {
	if in.size > decode.MaxText {
		return nil, decode.ErrTooLong
	}
	var pieces [][]byte
	total := 0
	room := int(in.size) + 1 // one byte more, to meet the end of the file
	for {
		piece, err := fill(in, make([]byte, 0, room))
		total += len(piece)
		switch {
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
		room = min(total+4096, 16<<20)
	}
}

// fill reads until b is full or there is an error, which may be io.EOF.
func fill(r io.Reader, b []byte) ([]byte, error) {
	for len(b) < cap(b) {
		n, err := r.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
		if err != nil {
			return b, err
		}
	}
	return b, nil
}
