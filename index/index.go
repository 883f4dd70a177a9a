// Package index builds, updates and reads an index: documents, their exact
// text, and the postings and statistics of their terms.
//
// Update writes an index to a file, and Open reads one. Build makes one in
// memory. Package query asks questions of either.
//
// Some names are exported only so that package query can use them. Each says
// that it is plumbing. Those may change in any release, as may the packages below
// this one, apart from the options in package weight.
package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// An Index is a corpus under one analysis. It never changes, and is safe for
// concurrent use. Its documents are numbered from 0, in order.
type Index struct {
	manifest manifest
	analyzer *analysis.Analyzer
	segs     []*segment.Segment
	bases    []int // each segment's first document, then the number of documents

	path  string
	file  *store.File   // nil in memory
	blobs []*store.Blob // in a file: each segment's, then all others
	files *catalog
	// converted has the file's blobs instead, if they are in an earlier format.
	converted []*store.Blob

	// stored says that postings, ids and stats come from a file. Otherwise they
	// are made on first use.
	stored bool
	stats  func() []stats

	inverted sync.Once
	searches atomic.Int64 // so far, unless it is stored

	fields     func() fieldList
	vocabulary func() *Vocabulary
	vectors    func() *Vectors
	stems      stemTable
	dictionary lazyDictionary
	scorers    recent[*Scorer]
	others     recent[*Index]
}

func newIndex(m manifest, a *analysis.Analyzer, segs []*segment.Segment) *Index {
	ix := &Index{manifest: m, analyzer: a, segs: segs, bases: make([]int, len(segs)+1), files: new(catalog)}
	for i, s := range segs {
		ix.bases[i+1] = ix.bases[i] + s.Docs()
	}
	ix.stats = sync.OnceValue(ix.computeStats)
	ix.fields = sync.OnceValue(ix.listFields)
	ix.vectors = sync.OnceValue(ix.loadVectors)
	ix.vocabulary = sync.OnceValue(ix.newVocabulary)
	ix.dictionary.init(segs)
	return ix
}

// Open opens the index at path. Where one of them is the cause, the error wraps
// fs.ErrNotExist, or store.ErrNotIndex, ErrNewer or ErrDamaged. Any later call
// may fail with store.ErrDamaged too, as bytes are checked when first read.
//
// Open never writes. A file in an earlier format is converted in memory, which
// takes about as long as indexing its text. OpenAndUpgrade does that only once.
func Open(path string) (*Index, error) {
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	return open(context.Background(), file, path)
}

// open takes the file over, and closes it if it fails.
func open(ctx context.Context, file *store.File, path string) (ix *Index, err error) {
	err = file.Guard(func() (err error) {
		if file.Version() == store.Version {
			ix = load(file)
		} else {
			ix, err = convertInMemory(ctx, file, path)
		}
		return err
	})
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	ix.path = path
	return ix, nil
}

func load(file *store.File) *Index {
	m := decodeManifest(string(file.Manifest()))
	a, err := analysis.New(m.Analysis)
	if err := cmp.Or(err, m.Weights.Validate()); err != nil {
		store.Damaged("its settings: %v", err)
	}
	n := len(m.Segments)
	segs, blobs := make([]*segment.Segment, n), make([]*store.Blob, 2*n+1)
	all := make([]stats, n)
	for i, record := range m.Segments {
		blobs[i] = file.Blob(record.Text)
		segs[i] = segment.Load(blobs[i], a)
		blobs[n+i] = file.Blob(record.Stats)
		blobs[n+i].Load(all[i].bind)
	}
	ix := newIndex(m, a, segs)
	ix.file, ix.blobs = file, blobs
	ix.stored = true
	ix.stats = func() []stats { return all }
	blobs[2*n] = file.Blob(m.Files)
	blobs[2*n].Load(ix.files.bind)
	return ix
}

// Close releases the file once calls in progress have ended. Calls after that fail.
func (ix *Index) Close() error {
	if ix.file == nil {
		return nil
	}
	return ix.file.Close()
}

// Len returns the number of documents.
func (ix *Index) Len() int { return ix.bases[len(ix.segs)] }

// Size returns the bytes of the index's file, or 0 if it is in memory.
func (ix *Index) Size() int64 {
	if ix.file == nil {
		return 0
	}
	return ix.file.Size()
}

// Defaults returns the settings that were given when the index was written.
func (ix *Index) Defaults() (analysis.Options, weight.Options) {
	return ix.manifest.Analysis, ix.manifest.Weights
}

// Totals are counts over a whole index.
type Totals struct {
	Words  int64 // dropped ones too
	Length int64 // terms, repeats included
	Empty  int   // documents with no terms
}

// Totals returns the index's totals.
func (ix *Index) Totals() Totals {
	var t Totals
	for _, s := range ix.segs {
		t.Words += int64(s.Words)
		t.Length += int64(s.Length)
		t.Empty += int(s.Empty)
	}
	return t
}

// uncached returns a segment whose documents are to be read only once. A segment
// keeps the fields that it decodes, which over a whole corpus would take too much
// memory. So this loads a copy that can be thrown away.
func (ix *Index) uncached(seg int) *segment.Segment {
	if ix.blobs == nil {
		return ix.segs[seg]
	}
	return segment.Load(ix.blobs[seg], ix.analyzer)
}

// invert makes the postings of an index in memory, on all cores, where each
// segment would otherwise make its own when it needs them.
func (ix *Index) invert() {
	ix.inverted.Do(func() {
		parallel.For(parallel.Workers(), len(ix.segs), func(_, i int) { ix.segs[i].Invert() })
	})
}

// Document returns a document as it was indexed.
func (ix *Index) Document(doc int) (d corpus.Document, err error) {
	if doc < 0 || doc >= ix.Len() {
		return d, fmt.Errorf("no document %d in an index of %d", doc, ix.Len())
	}
	err = ix.Guard(func() error {
		seg, local := ix.Locate(doc)
		d = ix.segs[seg].Document(local)
		return nil
	})
	return d, err
}

// Fields returns the names of the fields that any document has.
func (ix *Index) Fields() (names []string, err error) {
	err = ix.Guard(func() error {
		names = slices.Clone(ix.fields().names)
		return nil
	})
	return names, err
}

// A fieldList has the names of an index's fields, in order and as a set.
type fieldList struct {
	names []string
	has   map[string]bool
}

func (ix *Index) listFields() fieldList {
	list := fieldList{has: map[string]bool{}}
	for _, s := range ix.segs {
		for _, name := range s.FieldNames() {
			if !list.has[name] {
				list.has[name] = true
				list.names = append(list.names, name)
			}
		}
	}
	return list
}
