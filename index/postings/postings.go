// Package postings compresses lists of the documents that hold a term, with
// the term's count in each.
//
// A list starts with two varints: twice its length, and twice its highest count, plus
// one if it is dense. A dense list then has a byte for every document, which
// vector instructions can score whole and a probe can read at once. Other
// lists are cut into blocks of 128. A table gives each block's last document
// and two bit widths, in 32 bits; then each block has its gaps between
// documents, and its counts less one, packed at those widths.
//
// Most lists are short, and that head and table would be most of their bytes. A
// short list has one odd varint instead, and then one block: see appendShort.
//
// It is for salient's own packages, and may change in any release.
package postings

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"

	"github.com/salient-search/salient/index/kernel"
)

const (
	// BlockLen is the postings in a full block.
	BlockLen = 128
	// MaxDocs is the most documents that a list can range over.
	MaxDocs = 1 << docBits
	// Padding is the bytes, of any value, that must follow a list.
	Padding = kernel.Padding
	// Spare is the room that Decode needs in a buffer, beyond the list's length.
	Spare = 8

	docBits   = 20
	widthBits = 6

	shortLen      = 32           // the most postings in a short list
	minShortWidth = docBits - 15 // so that its width of gaps fits in four bits
)

// A List is an encoded list. The zero value is empty.
type List struct {
	Len   int    // documents
	Max   uint32 // the highest count; a Pile's sum may give a higher one
	short uint32 // of a short list: what a table would say of its block
	// Dense, if not nil, has the count in every document.
	Dense []byte
	data  []byte
	plain []uint32 // of a list in an Arena, unless it is dense: the documents, then their counts
}

// DenseShare says that a list is worth storing dense if it has one document in
// this many. Then it is several times larger, and several times quicker.
const DenseShare = 5

// Append encodes a list of ascending documents, each below total, with their
// counts. The list is stored dense if it has at least one document in share.
func Append(dst []byte, docs, counts []uint32, total, share int) []byte {
	if len(docs) == 0 {
		return append(dst, 0)
	}
	most := slices.Max(counts)
	dense := isDense(len(docs), most, total, share)
	if !dense && len(docs) <= shortLen {
		return appendShort(dst, docs, counts, most)
	}
	dst = binary.AppendUvarint(dst, 2*uint64(len(docs)))
	if dense {
		dst = binary.AppendUvarint(dst, 2*uint64(most)+1)
		dst = slices.Grow(dst, total)[:len(dst)+total]
		fillDense(dst[len(dst)-total:], docs, counts)
		return dst
	}
	dst = binary.AppendUvarint(dst, 2*uint64(most))
	return appendBlocks(dst, docs, counts)
}

// appendShort writes a varint that has, from its lowest bit: a 1; the width of the gaps,
// less minShortWidth, in 4 bits; the length less one, in 5; and the highest count less
// one. So it is one byte for up to four documents that have a term once.
func appendShort(dst []byte, docs, counts []uint32, most uint32) []byte {
	var gaps, extras [shortLen]uint32
	var last, gapBits uint32
	for i, doc := range docs {
		gaps[i], extras[i] = doc-last, counts[i]-1
		gapBits |= gaps[i]
		last = doc
	}
	n, width := len(docs), max(bits.Len32(gapBits), minShortWidth)
	dst = binary.AppendUvarint(dst, 1|uint64(width-minShortWidth)<<1|uint64(n-1)<<5|uint64(most-1)<<10)
	dst = pack(dst, gaps[:n], uint(width))
	return pack(dst, extras[:n], uint(bits.Len32(most-1)))
}

func parseShort(head uint64, data []byte, total int) List {
	gapWidth, extra := uint32(head>>1%16)+minShortWidth, uint32(head>>10)
	entry := tableEntry(MaxDocs-1, gapWidth, uint32(bits.Len32(extra)))
	return List{Len: min(int(head>>5%shortLen)+1, total), Max: extra + 1, short: entry, data: data}
}

func tableEntry(last, gapWidth, countWidth uint32) uint32 {
	return last | gapWidth<<docBits | countWidth<<(docBits+widthBits)
}

func isDense(n int, most uint32, total, share int) bool {
	return n*share >= total && most <= math.MaxUint8
}

func fillDense(dense []byte, docs, counts []uint32) {
	clear(dense)
	for i, doc := range docs {
		dense[doc] = byte(counts[i])
	}
}

func appendBlocks(dst []byte, docs, counts []uint32) []byte {
	table := len(dst)
	dst = append(dst, make([]byte, tableSize(len(docs)))...)
	var gaps, extras [BlockLen]uint32 // an extra is a count less one
	var last uint32
	for at := 0; at < len(docs); at += BlockLen {
		n := min(BlockLen, len(docs)-at)
		var gapBits, extraBits uint32
		for i, doc := range docs[at : at+n] {
			gaps[i] = doc - last
			extras[i] = counts[at+i] - 1
			gapBits |= gaps[i]
			extraBits |= extras[i]
			last = doc
		}
		gapWidth, countWidth := uint32(bits.Len32(gapBits)), uint32(bits.Len32(extraBits))
		binary.LittleEndian.PutUint32(dst[table+at/BlockLen*4:], tableEntry(last, gapWidth, countWidth))
		dst = pack(dst, gaps[:n], uint(gapWidth))
		dst = pack(dst, extras[:n], uint(countWidth))
	}
	return dst
}

func tableSize(n int) int { return (n + BlockLen - 1) / BlockLen * 4 }

func packedSize(n int, width uint) int { return (n*int(width) + 7) / 8 }

func pack(dst []byte, values []uint32, width uint) []byte {
	n := len(dst)
	if width == 0 {
		return dst
	}
	dst = slices.Grow(dst, packedSize(len(values), width)+Padding)
	bitpack.Pack(dst[n:cap(dst)], values, width)
	return dst[:n+packedSize(len(values), width)]
}

// Parse reads the head of a list that Append wrote for total documents.
func Parse(data []byte, total int) List {
	n, a := binary.Uvarint(data)
	if n == 0 {
		return List{}
	}
	if n%2 == 1 {
		return parseShort(n, data[a:], total)
	}
	most, b := binary.Uvarint(data[a:])
	l := List{Len: int(min(n/2, uint64(total))), Max: uint32(most / 2), data: data[a+b:]}
	if most%2 == 1 {
		l.Dense = l.data[:total]
	}
	return l
}

// New encodes a list in memory.
func New(docs, counts []uint32, total int) List {
	data := make([]byte, 0, 2*len(docs)+2*Padding)
	data = Append(data, docs, counts, total, DenseShare)
	data = append(data, make([]byte, Padding)...)
	return Parse(data, total)
}

// A block is a cursor over the blocks of a list.
type block struct {
	table, data          []byte
	left                 int    // postings in this block and those after it
	n                    int    // postings in this block
	base, last           uint32 // the last document of the block before, and of this one
	gapWidth, countWidth uint
	short                uint32 // as in List
}

func (l *List) blocks() block {
	if l.short != 0 {
		return block{data: l.data, left: l.Len, short: l.short}
	}
	return block{table: l.data, data: l.data[tableSize(l.Len):], left: l.Len}
}

// next moves to the next block, and reports whether there is one.
func (b *block) next() bool {
	b.left -= b.n
	if b.left == 0 {
		return false
	}
	b.data = b.data[b.n/8*int(b.gapWidth+b.countWidth):]
	b.n = min(b.left, BlockLen)
	entry := b.short
	if entry == 0 {
		entry = binary.LittleEndian.Uint32(b.table)
		b.table = b.table[4:]
	}
	b.base = b.last
	b.last = entry % MaxDocs
	b.gapWidth = min(uint(entry>>docBits%(1<<widthBits)), 32)
	b.countWidth = min(uint(entry>>(docBits+widthBits)), 32)
	return true
}

// present returns 1 if a dense list's count is above 0, with no branch.
func present(count byte) int { return int(uint(count)+255) >> 8 }

func (b *block) docs(out []uint32) {
	kernel.Unpack(out[:b.n], b.data, b.gapWidth, b.base, true)
}

func (b *block) counts() []byte { return b.data[packedSize(b.n, b.gapWidth):] }

// Mark sets the bit of each of the list's documents, counting from base.
func (l *List) Mark(set []uint64, base uint32) {
	switch {
	case l.plain != nil:
		markDocs(set, l.plain[:l.Len], base)
	case l.Dense != nil:
		markDense(set, l.Dense, base)
	default:
		var docs [BlockLen]uint32
		for b := l.blocks(); b.next(); {
			b.docs(docs[:])
			markDocs(set, docs[:b.n], base)
		}
	}
}

func markDocs(set []uint64, docs []uint32, base uint32) {
	for _, doc := range docs {
		set[(base+doc)/64] |= 1 << ((base + doc) % 64)
	}
}

func markDense(set []uint64, counts []byte, base uint32) {
	for len(counts) > 0 {
		var word uint64
		n := min(len(counts), 64-int(base%64))
		for i := n - 1; i >= 0; i-- {
			word = word<<1 | uint64(present(counts[i]))
		}
		set[base/64] |= word << (base % 64)
		counts = counts[n:]
		base += uint32(n)
	}
}

// Decode returns the list's documents and their counts, in the buffers given.
func (l *List) Decode(docs, counts []uint32) (_, _ []uint32) {
	docs = slices.Grow(docs[:0], l.Len+Spare)[:l.Len+1]
	counts = slices.Grow(counts[:0], l.Len+Spare)[:l.Len+1]
	if l.plain != nil {
		return append(docs[:0], l.plain[:l.Len]...), append(counts[:0], l.plain[l.Len:]...)
	}
	at := 0
	if l.Dense != nil {
		for doc, count := range l.Dense {
			docs[at], counts[at] = uint32(doc), uint32(count)
			at += present(count)
		}
		return docs[:at], counts[:at]
	}
	for b := l.blocks(); b.next(); at += b.n {
		b.docs(docs[at:])
		kernel.Unpack(counts[at:at+b.n], b.counts(), b.countWidth, 1, false)
	}
	return docs[:at], counts[:at]
}

// Prefetch starts to bring the head of the list into the processor's cache.
func (l *List) Prefetch() { kernel.Prefetch(l.data[:min(len(l.data), 1024)]) }
