package index

import (
	"context"
	"iter"
	"sort"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// This file has the methods through which package query reads an index.

// Guard runs fn, which may use Segments, Scorer and Vocabulary, and returns
// any damage that it meets as an error. So it does any bug.
//
// It is plumbing, not for users.
func (ix *Index) Guard(fn func() error) error { return ix.file.Guard(fn) }

// Segments returns the segments in order. Use them inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) Segments() []*segment.Segment { return ix.segs }

// HasField reports whether any document has a field of exactly that name. Use it
// inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) HasField(name string) bool { return ix.fields().has[name] }

// Base returns the number of a segment's first document.
//
// It is plumbing, not for users.
func (ix *Index) Base(seg int) int { return ix.bases[seg] }

// Locate returns a document's segment, and its number there.
//
// It is plumbing, not for users.
func (ix *Index) Locate(doc int) (seg, local int) {
	seg = sort.SearchInts(ix.bases, doc+1) - 1
	return seg, doc - ix.bases[seg]
}

// IDs yields each document's number and id, in a buffer that the next
// overwrites. Use it inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) IDs() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i, s := range ix.segs {
			for doc, id := range s.IDs(0) {
				if !yield(ix.bases[i]+doc, id) {
					return
				}
			}
		}
	}
}

// Under returns the same documents under another analysis, as a fresh index
// would have them. It needs no source files, and no Close of its own.
//
// It is plumbing, not for users.
func (ix *Index) Under(ctx context.Context, a *analysis.Analyzer) (*Index, error) {
	if a.SameTerms(ix.analyzer) {
		return ix, nil
	}
	suits := func(other *Index) bool { return a.SameTerms(other.analyzer) }
	return ix.others.get(suits, func() (other *Index, err error) {
		err = ix.Guard(func() error {
			segs, err := ix.reanalyse(ctx, a)
			other = newIndex(ix.manifest, a, segs)
			other.path, other.file = ix.path, ix.file
			other.blobs, other.files = ix.blobs, ix.files
			return err
		})
		return other, err
	})
}

func (ix *Index) reanalyse(ctx context.Context, a *analysis.Analyzer) ([]*segment.Segment, error) {
	stems := segment.NewStems(a)
	segs := parallel.Map(len(ix.segs), func(i int) *segment.Segment {
		s := ix.segs[i]
		switch {
		case ctx.Err() != nil:
			return s
		case a.SameSplit(ix.analyzer):
			return s.Under(stems)
		}
		b := segment.NewBuilder(stems)
		b.Grow(6 * s.Positions()) // about six bytes to a word
		for doc := range s.Docs() {
			b.Add(new(s.Document(doc)))
		}
		return b.Finish(false)
	})
	return segs, ctx.Err()
}
