package store

import (
	"testing"
)

// BeforeStep has fn run before each step that writes, until the test ends. An
// error from fn fails that step.
func BeforeStep(t *testing.T, fn func() error) {
	old := beforeStep
	beforeStep = fn
	t.Cleanup(func() { beforeStep = old })
}

// BlobOf returns a blob of the given bytes, with valid checksums.
func BlobOf(data []byte) *Blob {
	value, ref := seal(append(make([]byte, 0, 2*len(data)+2*blockSize), data...))
	return newBlob(ref, value, new(disk))
}

// Encode returns the bytes of the arrays that bind lists.
func Encode(bind func(*Layout)) []byte { return encode(nil, arraysOf(bind), nil) }

// SmallPieces has blobs cut into pieces of about that size, until the test ends.
func SmallPieces(t *testing.T, size int) {
	old := pieceBytes
	pieceBytes = size
	t.Cleanup(func() { pieceBytes = old })
}
