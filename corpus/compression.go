package corpus

import (
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// A compression packs one file of any format.
type compression struct {
	name      string
	extension string
	ofTar     []string // the short extensions for a tar that is so packed
	open      func(io.Reader) (io.Reader, error)
}

// largestWindow bounds the memory of xz and Zstandard, whose files say how much
// they need. Their programs' highest usual settings stay within it.
const largestWindow = 128 << 20

var compressions = []*compression{
	{"gzip", "gz", []string{"tgz"}, func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"bzip2", "bz2", []string{"tbz", "tbz2"}, func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"xz", "xz", []string{"txz"}, func(r io.Reader) (io.Reader, error) { return xz.NewReader(r, largestWindow) }},
	{"Zstandard", "zst", []string{"tzst"}, func(r io.Reader) (io.Reader, error) {
		// With a concurrency of 1 it starts no goroutine, and needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	}},
}

func compressionOf(extension string) *compression {
	for _, c := range compressions {
		if c.extension == extension || slices.Contains(c.ofTar, extension) {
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
	// A small file was let ahead of its turn, and has proved to be a large one.
	if r.expanded > lookAhead && r.turn != nil {
		select {
		case <-r.turn:
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
	return nil
}

// fileSize is the size of the outermost file or, of a stream, what has come so far.
func (r *reader) fileSize() int64 { return max(r.file.Size, r.in.read) }

// decompress returns what in holds. If c is nil, that is in itself.
func (r *reader) decompress(in input, c *compression) (input, error) {
	if c == nil {
		return in, nil
	}
	head, err := in.peek(16)
	if err != nil {
		return in, err
	}
	if decode.Sniff(head) != c.extension {
		return in, fmt.Errorf("not in %s format; if it was unpacked already, take .%s off its name", c.name, c.extension)
	}
	content, err := c.open(in.Reader)
	return input{Reader: expander{content, r}, name: in.name}, damaged(err)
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
	return n, cmp.Or(e.reader.ctx.Err(), e.reader.expand(uint64(n), consumed), damaged(err))
}

// damaged adds the next step to the errors of decompression.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, xz.ErrMemlimit) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return fmt.Errorf("needs more than %d MB of memory to unpack; unpack it and name what it holds", largestWindow>>20)
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	_, malformed := errors.AsType[bzip2.StructuralError](err)
	known := []error{gzip.ErrChecksum, gzip.ErrHeader, zip.ErrChecksum, xz.ErrData, xz.ErrBuf, zstd.ErrCRCMismatch}
	if corrupt || malformed || slices.ContainsFunc(known, func(e error) bool { return errors.Is(err, e) }) {
		return fmt.Errorf("damaged (%s); fetch or pack it again", err.Error())
	}
	return err
}
