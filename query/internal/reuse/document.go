package reuse

import (
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/shingles"
)

// A Reader gives the documents of an index as lists of words, each normalised and
// hashed. It and its Documents must be used inside the index's Guard.
type Reader struct {
	ix      *index.Index
	hashes  [][]uint32 // by segment and form
	offsets *offsets.Table
}

// NewReader returns a reader of an index.
func NewReader(ix *index.Index, a *analysis.Analyzer) *Reader {
	hashes := parallel.Map(len(ix.Segments()), func(seg int) []uint32 {
		wide := shingles.WordHashes(ix.Segments()[seg], a)
		hashes := make([]uint32, len(wide))
		for form, hash := range wide {
			hashes[form] = uint32(hash)
		}
		return hashes
	})
	return &Reader{ix: ix, hashes: hashes, offsets: offsets.New(ix)}
}

// A Document is the words of a document, without a title that stands apart from them.
type Document struct {
	// Words is how many there are.
	Words int

	segment *segment.Segment
	hashes  []uint32
	// start is the position of the first word. After a heading of so many words,
	// the stream has a mark that is no word.
	start, heading int

	offsets    *offsets.Table
	seg, local int
	// milestones has, once the document has been quoted, the extent of its first
	// 0, 1, 2... times milestoneWords positions.
	milestones atomic.Pointer[[]offsets.Extent]
}

// Document returns one of the index's documents.
func (r *Reader) Document(doc int) *Document {
	d := &Document{offsets: r.offsets}
	d.seg, d.local = r.ix.Locate(doc)
	d.segment, d.hashes = r.ix.Segments()[d.seg], r.hashes[d.seg]
	parts := d.segment.Parts(d.local)
	d.start = parts.Text + 1
	d.Words = parts.End - d.start
	d.heading = d.Words
	if parts.Body > parts.Text {
		d.heading = parts.Body - d.start
		d.Words--
	}
	return d
}

// position returns where one of the words is in its segment's stream.
func (d *Document) position(word int) int {
	if word >= d.heading {
		return d.start + word + 1
	}
	return d.start + word
}

// Read returns, in buf, the words from start up to end.
func (d *Document) Read(buf []uint32, start, end int) []uint32 {
	if start >= end {
		return buf[:0]
	}
	buf = d.segment.Forms(buf, d.position(start), d.position(end-1)+1)
	if len(buf) > end-start {
		mark := d.heading - start
		buf = slices.Delete(buf, mark, mark+1)
	}
	hashes := d.hashes
	for i, form := range buf {
		buf[i] = hashes[form]
	}
	return buf
}
