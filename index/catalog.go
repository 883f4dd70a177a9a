package index

import (
	"iter"

	"github.com/salient-search/salient/store"
)

// The catalog lists every file that was read, source by source, in the order
// of their documents. A program's documents count as one file.
type catalog struct {
	records store.Array[fileRecord]
	paths   store.Array[byte] // end to end
}

type fileRecord struct {
	size, modified, changed int64
	sum                     uint64 // of its bytes
	settings                uint64 // that it was read with; 0 if it must be read again
	docs, pathLen           uint32
	// recent is 1 if it was read so soon after a change that another change
	// might have left its times the same.
	recent uint64
}

// earlierReaders stands for the settings of a file that an earlier salient read.
// Readers improve, so the next refresh reads it again. Real settings are odd.
const earlierReaders = 2

// each yields the path and record of n files, from the given one on.
func (c *catalog) each(first, n int) iter.Seq2[string, fileRecord] {
	return func(yield func(string, fileRecord) bool) {
		paths := c.paths.All()
		for i, r := range c.records.Slice(0, first+n) {
			if i >= first && !yield(string(paths[:r.pathLen]), r) {
				return
			}
			paths = paths[r.pathLen:]
		}
	}
}

func (c *catalog) bind(l *store.Layout) {
	store.Bind(l, &c.records)
	store.Bind(l, &c.paths)
}
