package store

import (
	"encoding/binary"
	"hash/crc32"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// blockSize is the bytes under one checksum. With a page to a block, a search
// checks no more than the system had to read for it.
const blockSize = 4096

// A Ref names a blob. The caller keeps it in the manifest.
type Ref struct {
	Key    uint32
	Blocks int
	// Seed is a hash of the whole blob that is mixed into each checksum, so that
	// no part of another blob, or of an older version, can pass for it.
	Seed uint32
}

// buckets returns the path to the blob's own bucket. bbolt rewrites a whole
// bucket page when one value changes, so each blob has a bucket to itself. Those
// are grouped in 64s, which keeps the first 6,000 blobs off bbolt's branch pages:
// a damaged link in one of those could make bbolt loop for ever.
func (r Ref) buckets() [2][]byte {
	group := binary.BigEndian.AppendUint64(nil, uint64(r.Key/64))
	own := binary.BigEndian.AppendUint64(nil, uint64(r.Key%64))
	return [2][]byte{group, own}
}

// A Blob is a stored value: whole blocks, then a CRC-32 for each.
type Blob struct {
	ref   Ref
	value []byte
	seen  []atomic.Uint64 // a bit for each block that has been checked
	waits atomic.Int64    // how many reads have had to wait for the disk
	disk  *disk           // the file's
	next  *Blob           // the next piece, or nil

	sumsExpected atomic.Bool
}

func newBlob(ref Ref, value []byte, d *disk) *Blob {
	rightSize := ref.Blocks >= 1 && ref.Blocks <= len(value) && len(value) == ref.Blocks*(blockSize+4)
	if !rightSize || uintptr(unsafe.Pointer(&value[0]))%8 != 0 {
		Damaged("blob %d has the wrong size or place", ref.Key)
	}
	return &Blob{ref: ref, value: value, disk: d, seen: make([]atomic.Uint64, (ref.Blocks+63)/64)}
}

// padding returns the zeros that bring n bytes to a multiple of size.
func padding(n, size int) []byte { return make([]byte, (size-n%size)%size) }

// seal pads data to whole blocks and appends their checksums.
func seal(data []byte) (value []byte, ref Ref) {
	data = append(data, padding(len(data), blockSize)...)
	ref.Blocks = len(data) / blockSize
	for i := range ref.Blocks {
		data = binary.LittleEndian.AppendUint32(data, checksum(data, i))
	}
	sums := data[ref.Blocks*blockSize:]
	ref.Seed = uint32(xxhash.Sum64(sums))
	for ; len(sums) > 0; sums = sums[4:] {
		binary.LittleEndian.PutUint32(sums, binary.LittleEndian.Uint32(sums)^ref.Seed)
	}
	return data, ref
}

func checksum(data []byte, block int) uint32 {
	return crc32.ChecksumIEEE(data[block*blockSize:][:blockSize])
}

// Size returns about the bytes that the blob takes in its file.
func (b *Blob) Size() int {
	if b.next == nil {
		return len(b.value)
	}
	return len(b.value) + BlobOverhead + b.next.Size()
}

// Verify checks every block.
func (b *Blob) Verify() {
	for ; b != nil; b = b.next {
		b.check(0, b.ref.Blocks*blockSize)
	}
}

// isChecked reports whether the n bytes at off lie in one block that has been checked, as
// those of nearly every read do. It is small enough to be inlined.
func (b *Blob) isChecked(off, n uint) bool {
	block := off / blockSize
	return n-1 < blockSize-off%blockSize && b.seen[block/64].Load()>>(block%64)&1 != 0
}

// check makes sure that the n bytes at off are as they were written. It tests the bits
// of up to 64 blocks at once.
func (b *Blob) check(off, n int) {
	if n == 0 {
		return
	}
	first, last := uint(off)/blockSize, uint(off+n-1)/blockSize
	want := ^uint64(0) << (first % 64)
	for w := first / 64; w <= last/64; w++ {
		if w == last/64 {
			want &= ^uint64(0) >> (63 - last%64)
		}
		if b.seen[w].Load()&want != want {
			b.verify(int(first), int(last))
			return
		}
		want = ^uint64(0)
	}
}

func (b *Blob) isSeen(block int) bool { return b.seen[block/64].Load()>>(block%64)&1 != 0 }

// verify checks the blocks from first to last, and marks them as seen.
func (b *Blob) verify(first, last int) {
	sums := b.value[b.ref.Blocks*blockSize:]
	if last-first >= 8 {
		prefetch(b.value[first*blockSize : (last+1)*blockSize])
	} else {
		defer b.noteWait(time.Now())
		b.expect(first, last)
	}
	for i := first; i <= last; i++ {
		seen, bit := &b.seen[i/64], uint64(1)<<(i%64)
		if seen.Load()&bit != 0 {
			continue
		}
		if checksum(b.value, i)^b.ref.Seed != binary.LittleEndian.Uint32(sums[4*i:]) {
			Damaged("block %d of blob %d fails its checksum", i, b.ref.Key)
		}
		seen.Or(bit)
	}
}
