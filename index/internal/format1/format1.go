// Package format1 reads the documents and settings of an index file in format 1,
// so that they can be indexed anew. It shares no code with the reader of the
// current format, which is thus free to change. docs/format.md gives the layout.
//
// Call its functions inside the file's Guard.
package format1

import (
	"strconv"
	"strings"

	"github.com/salient-search/salient/store"
)

// An Index is what a file in format 1 holds.
type Index struct {
	Lang string
	// Analysis, Weights and Sources are JSON.
	Analysis, Weights, Sources string
	// Files has each source's files in turn, in the order of their documents.
	Files []File
	// Paths has the files' paths, end to end.
	Paths []byte
	// Blobs has every blob of the file, for a caller that wants to verify them.
	Blobs []*store.Blob

	segments []*store.Blob
}

// A File is a record of the catalog, as it lies in the file.
type File struct {
	Size, Modified, Changed int64
	Sum, Settings           uint64
	Docs, PathLen           uint32
	Recent                  uint64
}

// Read reads the manifest and the catalog.
func Read(file *store.File) *Index {
	const refFields, segmentFields = 3, 8
	lines := strings.Split(string(file.Manifest()), "\n")
	fields := strings.Fields(lines[0])
	if len(lines) != 5 || len(fields)%segmentFields != refFields {
		store.Damaged("its manifest is cut short")
	}
	ix := &Index{Lang: parsed(strconv.Unquote(lines[1])), Analysis: lines[2], Weights: lines[3], Sources: lines[4]}
	blobAt := func(field int) *store.Blob {
		number := func(i int) uint32 { return uint32(parsed(strconv.ParseUint(fields[field+i], 10, 32))) }
		blob := file.Blob(store.Ref{Key: number(0), Blocks: int(number(1)), Seed: number(2)})
		ix.Blobs = append(ix.Blobs, blob)
		return blob
	}
	blobAt(0).Load(func(l *store.Layout) {
		ix.Files = array[File](l)
		ix.Paths = array[byte](l)
	})
	for field := refFields; field < len(fields); field += segmentFields {
		ix.segments = append(ix.segments, blobAt(field))
		blobAt(field + refFields) // its statistics
	}
	return ix
}

func parsed[T any](value T, err error) T {
	if err != nil {
		store.Damaged("its manifest: %v", err)
	}
	return value
}

// array reads a blob's next array.
func array[T any](l *store.Layout) []T {
	var a store.Array[T]
	store.Bind(l, &a)
	return a.All()
}
