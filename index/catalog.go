package index

import (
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

// bySource returns the files of each of the sources that the catalog lists.
func (c *catalog) bySource(sources []Source) [][]filePlan {
	records, paths := c.records.All(), string(c.paths.All())
	all := make([][]filePlan, len(sources))
	doc := 0
	for i, s := range sources {
		if s.Files < 0 || s.Files > len(records) {
			store.Damaged("its sources have more files than its catalog")
		}
		all[i] = make([]filePlan, s.Files)
		for j, r := range records[:s.Files] {
			all[i][j] = filePlan{path: paths[:r.pathLen], record: r, first: doc}
			paths = paths[r.pathLen:]
			doc += int(r.docs)
		}
		records = records[s.Files:]
	}
	return all
}

func (c *catalog) bind(l *store.Layout) {
	store.Bind(l, &c.records)
	store.Bind(l, &c.paths)
}
