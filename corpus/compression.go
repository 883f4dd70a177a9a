package corpus

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

// A compression packs one file of any format.
type compression struct {
	extension, name string
	open            func(io.Reader) (io.Reader, error)
}

var compressions = []*compression{
	{"gz", "gzip", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
}

func compressionOf(extension string) *compression {
	for _, c := range compressions {
		if c.extension == extension {
			return c
		}
	}
	return nil
}

// A compressed file may expand to freeExpansion plus maxRatio times its size.
// Prose shrinks about 3 times, and a spreadsheet's XML about 20.
const (
	freeExpansion = 256 << 20
	maxRatio      = 100
)

var errExpansion = fmt.Errorf("expands past the limit of %d MB plus %d times its size; "+
	"if you trust it, unpack it and name what it holds", freeExpansion>>20, maxRatio)

// expand counts n more unpacked bytes against the limit for a file of the given size.
func (r *reader) expand(n uint64, size int64) error {
	r.expanded += int64(min(n, 1<<60))
	if r.expanded > freeExpansion+maxRatio*size {
		return errExpansion
	}
	return nil
}

// decompress returns what in holds. If c is nil, that is in itself.
func (r *reader) decompress(in input, c *compression) (input, error) {
	if c == nil {
		return in, nil
	}
	content, err := c.open(in.Reader)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) {
		err = fmt.Errorf("not in %s format; if it was unpacked already, take .%s off its name", c.name, c.extension)
	}
	return input{Reader: expander{content, r}, name: in.name}, err
}

// An expander holds a decompressed stream to the limit.
type expander struct {
	content io.Reader
	reader  *reader
}

func (e expander) Read(p []byte) (int, error) {
	n, err := e.content.Read(p)
	// The limit grows with the bytes read so far, not with the file's size, so
	// that a large file is refused as quickly as a small one.
	consumed := max(e.reader.in.read, e.reader.in.readAt)
	return n, cmp.Or(e.reader.expand(uint64(n), consumed), damaged(err))
}

// damaged adds the next step to the errors of decompression.
func damaged(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, zip.ErrChecksum) {
		return fmt.Errorf("damaged (%w); fetch or pack it again", err)
	}
	return err
}
