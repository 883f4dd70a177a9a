package corpus

import (
	"bytes"
	"errors"
	"io"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// An input is the content of a file, or of a member of an archive.
type input struct {
	io.Reader
	name string      // as in ids
	size int64       // expected, or 0 if unknown
	at   io.ReaderAt // or nil
	path string      // of a file on the disk that has just this content, or ""
}

// read adds the documents of one input.
func (r *reader) read(in input, t fileType) error {
	defer r.cleanUp(len(r.cleanups))
	in, f, err := r.unwrap(in, t)
	switch {
	case err != nil:
		return err
	case f.container != nil:
		return f.container(r, in)
	case f.mail != nil:
		return f.mail(r, in)
	}
	r.holding = r.depth > 0
	defer func() { r.holding = false }()
	switch {
	case f.isTable() && r.envelope != nil && r.Tables == "": // nobody has said which of its columns is the text
		return r.readWholeTable(in, f.table)
	case f.isTable():
		return r.readTableAsBefore(in, f.table)
	}
	return r.readText(in, f)
}

// unwrap does all that comes before a format's reader: it decompresses the
// input, settles its format, and converts an old Office file.
func (r *reader) unwrap(in input, t fileType) (input, *format, error) {
	f := t.format
	in, err := r.decompress(in, t.compression)
	if err == nil && t.unsure {
		in, f, err = r.sniff(in, f)
	}
	if err != nil || f.convert == nil {
		return in, f, err
	}
	converted, err := r.office.Convert(r.ctx, *f.convert, in)
	content := bytes.NewReader(converted)
	return input{Reader: content, at: content, size: content.Size(), name: in.name}, f, err
}

// peek returns up to n bytes from the start of the input, and leaves them to be read.
func (in *input) peek(n int) ([]byte, error) {
	head, err := fill(in.Reader, make([]byte, 0, n))
	if errors.Is(err, io.EOF) {
		in.Reader = bytes.NewReader(head)
		return head, nil
	}
	in.Reader = io.MultiReader(bytes.NewReader(head), in.Reader)
	return head, err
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
