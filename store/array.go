package store

import (
	"encoding/binary"
	"unsafe"
)

// An Array is a slice that may lie in a file, where it is checked as it is
// read. T must hold no pointers. What its methods return must not be changed,
// or kept after the file is closed.
type Array[T any] struct {
	data []T
	blob *Blob // nil if data needs no check
	off  int   // of data in blob
}

// NewArray wraps a slice in memory.
func NewArray[T any](data []T) Array[T] { return Array[T]{data: data} }

// Len returns the number of elements.
func (a *Array[T]) Len() int { return len(a.data) }

// Slice returns the elements from i up to j.
func (a *Array[T]) Slice(i, j int) []T {
	s := a.data[i:j:len(a.data)]
	size := int(unsafe.Sizeof(s[0]))
	if off, n := a.off+i*size, len(s)*size; a.blob != nil && !a.blob.isChecked(uint(off), uint(n)) {
		a.blob.check(off, n)
	}
	return s
}

// At returns element i.
func (a *Array[T]) At(i int) T { return a.Slice(i, i+1)[0] }

// All returns every element.
func (a *Array[T]) All() []T { return a.Slice(0, len(a.data)) }

// Cold reports whether the array's file has kept a reader waiting for the disk.
func (a *Array[T]) Cold() bool { return a.blob != nil && a.blob.disk.isCold() }

// Expect says that the elements from i up to j will soon be read. If the file is cold,
// it asks the disk for them without waiting. Pages that are asked for together come
// about six times as fast as one after another. Nothing is checked, so i and j may be
// any numbers.
func (a *Array[T]) Expect(i, j int) {
	j = min(j, len(a.data))
	if !a.Cold() || i < 0 || i >= j {
		return
	}
	size := int(unsafe.Sizeof(a.data[0]))
	start, end := a.off+i*size, a.off+j*size
	if first, last := start/blockSize, (end-1)/blockSize; !a.blob.isSeen(first) || !a.blob.isSeen(last) {
		a.blob.expect(first, last)
	}
}

// Unchecked returns every element, for a caller that only means to prefetch.
func (a *Array[T]) Unchecked() []T { return a.data }

// A Layout joins arrays to a blob. A stored type lists its arrays once, in a
// function that calls Bind for each, and that list serves to write and to read.
//
// A blob starts with a count of arrays and the bytes in each, as 64-bit
// numbers. The arrays follow as they lie in memory, each padded to 8 bytes.
// A large blob is stored in pieces, each laid out like that: see piece.go.
type Layout struct {
	parts [][]byte // when writing

	blob  *Blob // when reading
	sizes []uint64
	off   int
}

// Bind adds a to the blob being written, or points it into the one being read.
func Bind[T any](l *Layout, a *Array[T]) {
	size := int(unsafe.Sizeof(a.data[0]))
	if l.blob == nil {
		data := a.All()
		l.parts = append(l.parts, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*size))
		return
	}
	if len(l.sizes) == 0 && l.blob.next != nil {
		*l = l.blob.next.layout()
	}
	if len(l.sizes) == 0 || l.sizes[0] > uint64(l.blob.ref.Blocks*blockSize-l.off) {
		Damaged("blob %d lacks an array", l.blob.ref.Key)
	}
	n := int(l.sizes[0])
	*a = Array[T]{blob: l.blob, off: l.off}
	if n >= size {
		a.data = unsafe.Slice((*T)(unsafe.Pointer(&l.blob.value[l.off])), n/size)
	}
	l.sizes = l.sizes[1:]
	l.off += (n + 7) / 8 * 8
}

// Load points the arrays that bind lists into the blob, and reads none of them.
func (b *Blob) Load(bind func(*Layout)) { bind(new(b.layout())) }

// head returns the first block, as 64-bit numbers.
func (b *Blob) head() Array[uint64] {
	return Array[uint64]{data: unsafe.Slice((*uint64)(unsafe.Pointer(&b.value[0])), blockSize/8), blob: b}
}

// layout returns a layout that is ready to read the first array.
func (b *Blob) layout() Layout {
	head := b.head()
	n := head.At(0) &^ continued
	first := uint64(1)
	if head.At(0)&continued != 0 {
		first += linkWords
	}
	if n > blockSize/8-first {
		Damaged("blob %d has too many arrays", b.ref.Key)
	}
	end := int(first + n)
	return Layout{blob: b, sizes: head.Slice(int(first), end), off: 8 * end}
}

// arraysOf returns the bytes of the arrays that bind lists.
func arraysOf(bind func(*Layout)) [][]byte {
	var l Layout
	bind(&l)
	return l.parts
}

// encode lays arrays out in buf, with room for seal. next, if not nil, is the
// piece that follows.
func encode(buf []byte, arrays [][]byte, next *Ref) []byte {
	size := 2 * blockSize
	for _, part := range arrays {
		size += len(part) + 16
	}
	size += size / 512 // for the checksums
	if cap(buf) < size {
		buf = make([]byte, 0, size+size/8)
	}
	head := []uint64{uint64(len(arrays))}
	if next != nil {
		head = []uint64{head[0] | continued, uint64(next.Blocks), uint64(next.Seed)}
	}
	buf = buf[:0]
	for _, number := range head {
		buf = binary.LittleEndian.AppendUint64(buf, number)
	}
	for _, part := range arrays {
		buf = binary.LittleEndian.AppendUint64(buf, uint64(len(part)))
	}
	for _, part := range arrays {
		buf = append(buf, part...)
		buf = append(buf, padding(len(part), 8)...)
	}
	return buf
}
