package store

// Storing a value takes two copies of it: ours, with checksums, and bbolt's. Most
// blobs are a few megabytes, but one huge document makes a huge blob. So that is
// cut between arrays into pieces, which are stored one at a time under consecutive
// keys. Only the first has a Ref in the manifest. Each of the others is named in
// the head of the piece before.

// pieceBytes is the size at which a piece ends. Tests lower it.
var pieceBytes = 48 << 20

const (
	// continued is set in the count of arrays if another piece follows. The count is
	// then followed by linkWords numbers: that piece's Blocks and Seed.
	continued = 1 << 63
	linkWords = 2
)

// cutIntoPieces groups arrays into pieces. There is always at least one.
func cutIntoPieces(arrays [][]byte) (pieces [][][]byte) {
	start, size := 0, 0
	for i, array := range arrays {
		if size > 0 && size+len(array) > pieceBytes {
			pieces = append(pieces, arrays[start:i])
			start, size = i, 0
		}
		size += len(array)
	}
	return append(pieces, arrays[start:])
}

// nextRef returns the piece that follows, if one does.
func (b *Blob) nextRef() (Ref, bool) {
	head := b.head()
	if head.At(0)&continued == 0 {
		return Ref{}, false
	}
	return Ref{Key: b.ref.Key + 1, Blocks: int(head.At(1)), Seed: uint32(head.At(2))}, true
}
