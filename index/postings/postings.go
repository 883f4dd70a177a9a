// Package postings compresses lists of the documents that hold a term, with
// the term's count in each.
//
// A list starts with its length and its highest count, as varints. A term in a
// fifth of the documents or more then has a byte for every document, which
// vector instructions can score whole and a probe can read at once. Other
// lists are cut into blocks of 128. A table gives each block's last document
// and two bit widths, in 32 bits; then each block has its gaps between
// documents, and its counts, packed at those widths.
package postings

import (
	"encoding/binary"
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
	Padding = 32

	docBits   = 20
	widthBits = 6
)

// A List is an encoded list. The zero value is empty.
type List struct {
	Len int    // documents
	Max uint32 // the highest count
	// Dense, if not nil, has the count in every document.
	Dense []byte
	data  []byte
}

func isDense(n int, most uint32, total int) bool { return n*5 >= total && most < 256 }

// Append encodes a list of ascending documents, each below total, with their
// counts. It overwrites docs.
func Append(dst []byte, docs, counts []uint32, total int) []byte {
	if len(docs) == 0 {
		return append(dst, 0)
	}
	most := slices.Max(counts)
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(docs))), uint64(most))
	start := len(dst)
	if isDense(len(docs), most, total) {
		dst = append(dst, make([]byte, total)...)
		for i, doc := range docs {
			dst[start+int(doc)] = byte(counts[i])
		}
		return dst
	}
	dst = append(dst, make([]byte, tableSize(len(docs)))...)
	var last uint32
	for at := 0; at < len(docs); at += BlockLen {
		end := min(at+BlockLen, len(docs))
		gaps, counts := docs[at:end], counts[at:end]
		anyGap, anyCount := uint32(1), uint32(1)
		for i, doc := range gaps {
			gaps[i], last = doc-last, doc
			anyGap, anyCount = anyGap|gaps[i], anyCount|counts[i]
		}
		gapWidth, countWidth := uint32(bits.Len32(anyGap)), uint32(bits.Len32(anyCount))
		binary.LittleEndian.PutUint32(dst[start+at/BlockLen*4:], last|gapWidth<<docBits|countWidth<<(docBits+widthBits))
		dst = pack(pack(dst, gaps, uint(gapWidth)), counts, uint(countWidth))
	}
	return dst
}

func tableSize(n int) int { return (n + BlockLen - 1) / BlockLen * 4 }

func packedSize(n int, width uint) int { return (n*int(width) + 7) / 8 }

func pack(dst []byte, values []uint32, width uint) []byte {
	n := len(dst)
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
	most, b := binary.Uvarint(data[a:])
	l := List{Len: int(min(n, uint64(total))), Max: uint32(most), data: data[a+b:]}
	if isDense(l.Len, l.Max, total) {
		l.Dense = l.data[:total]
	}
	return l
}

// New encodes a list in memory. It overwrites docs.
func New(docs, counts []uint32, total int) List {
	return Parse(append(Append(nil, docs, counts, total), make([]byte, Padding)...), total)
}

// A block is a place in a list's blocks.
type block struct {
	table, data          []byte
	left                 int // postings in this block and those after it
	n                    int
	base, last           uint32
	gapWidth, countWidth uint
}

func (l *List) blocks() block {
	return block{table: l.data, data: l.data[tableSize(l.Len):], left: l.Len}
}

func (b *block) next() bool {
	if b.left -= b.n; b.left == 0 {
		return false
	}
	b.data = b.data[b.n/8*int(b.gapWidth+b.countWidth):]
	entry := binary.LittleEndian.Uint32(b.table)
	b.table, b.n = b.table[4:], min(b.left, BlockLen)
	b.base, b.last = b.last, entry%MaxDocs
	b.gapWidth, b.countWidth = min(uint(entry>>docBits%(1<<widthBits)), 32), min(uint(entry>>(docBits+widthBits)), 32)
	return true
}

func (b *block) docs(out []uint32) {
	bitpack.Unpack(out[:b.n], b.data, b.gapWidth)
	kernel.RunningSum(out[:b.n], b.base)
}

func (b *block) counts() []byte { return b.data[packedSize(b.n, b.gapWidth):] }

// Decode returns the list's documents and their counts, in the buffers given.
func (l *List) Decode(docs, counts []uint32) (_, _ []uint32) {
	docs, counts = slices.Grow(docs[:0], l.Len+1)[:l.Len+1], slices.Grow(counts[:0], l.Len+1)[:l.Len+1]
	at := 0
	if l.Dense != nil {
		for doc, count := range l.Dense {
			docs[at], counts[at] = uint32(doc), uint32(count)
			at += int(uint(count)+255) >> 8 // no branch to guess wrong
		}
		return docs[:at], counts[:at]
	}
	for b := l.blocks(); b.next(); at += b.n {
		b.docs(docs[at:])
		bitpack.Unpack(counts[at:at+b.n], b.counts(), b.countWidth)
	}
	return docs[:at], counts[:at]
}

// Probe returns, in counts, the count in each of docs, which must ascend. It
// decodes only the blocks that could hold one.
func (l *List) Probe(docs, counts []uint32) []uint32 {
	counts = slices.Grow(counts[:0], len(docs))[:len(docs)]
	if l.Dense != nil {
		for i, doc := range docs {
			counts[i] = uint32(l.Dense[doc])
		}
		return counts
	}
	var held [BlockLen]uint32
	i := 0
	for b := l.blocks(); i < len(docs) && b.next(); {
		if docs[i] > b.last {
			continue
		}
		b.docs(held[:])
		for j := b.n; j < BlockLen; j++ {
			held[j] = MaxDocs
		}
		packed, width := b.counts(), b.countWidth
		for ; i < len(docs) && docs[i] <= b.last; i++ {
			j := search(&held, docs[i])
			count := uint32(binary.LittleEndian.Uint64(packed[j*width/8:]) >> (j * width % 8) & (1<<(width%64) - 1))
			if held[j%BlockLen] != docs[i] {
				count = 0
			}
			counts[i] = count
		}
	}
	clear(counts[i:])
	return counts
}

// search returns the place of the first document that is not below doc. It has
// no branches, so the processor runs several searches at once.
func search(held *[BlockLen]uint32, doc uint32) uint {
	var j uint
	below := func(k uint) uint { return uint(int32(held[k%BlockLen]-doc) >> 31) }
	j += 64 & below(63)
	j += 32 & below(j+31)
	j += 16 & below(j+15)
	j += 8 & below(j+7)
	j += 4 & below(j+3)
	j += 2 & below(j+1)
	return j + 1&below(j)
}
