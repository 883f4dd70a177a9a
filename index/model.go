package index

import (
	"slices"

	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/store"
)

// A ModelServer runs embedding models. It has an Address, such as
// http://localhost:11434, and perhaps a Key. It is never stored in an index.
type ModelServer = meaning.Server

// ErrModelServer matches any error that says that a ModelServer could not be
// reached, refused, or sent something other than the model's vectors.
var ErrModelServer = meaning.ErrServer

// A ModelInfo describes an index's vectors.
type ModelInfo struct {
	// Name is that of the model that made them, or "" if the index has none.
	Name string
	// Size is how many numbers each vector has.
	Size int
	// Passages is how many the documents are cut into. Missing counts those that
	// have no vector until Embed is run again.
	Passages, Missing int
}

// Model describes the vectors that Embed has given the index.
func (ix *Index) Model() (info ModelInfo, err error) {
	err = ix.Guard(func() error {
		info = ix.Vectors().ModelInfo
		return nil
	})
	return info, err
}

// A modelRecord is the manifest's last line, in an index that has a model.
type modelRecord struct {
	meaning.Model
	Tables []store.Ref // one for each segment
}

// Vectors are those of an index's passages.
//
// It is plumbing, not for users.
type Vectors struct {
	ModelInfo
	Model  meaning.Model
	Tables []*meaning.Table // one for each segment, or none
	blobs  []*store.Blob
}

// Vectors returns the index's vectors. Use them inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) Vectors() *Vectors { return ix.vectors() }

func (ix *Index) loadVectors() *Vectors {
	if ix.manifest.modelJSON == "" {
		return new(Vectors)
	}
	record := fromJSON[modelRecord](ix.manifest.modelJSON)
	if len(record.Tables) != len(ix.segs) || record.Size() == 0 {
		store.Damaged("its vectors do not fit its segments")
	}
	v := &Vectors{ModelInfo: ModelInfo{Name: record.Name, Size: record.Size()}, Model: record.Model}
	for seg, ref := range record.Tables {
		blob := ix.file.Blob(ref)
		table := meaning.LoadTable(blob, ix.segs[seg].Docs(), v.Size)
		v.blobs = append(v.blobs, blob)
		v.Tables = append(v.Tables, table)
		v.Passages += table.Len()
		v.Missing += table.Missing()
	}
	return v
}

// checkVectors verifies that each vector is kept under the text that it stands beside.
func (ix *Index) checkVectors(seg int) {
	v := ix.Vectors()
	if v.Tables == nil {
		return
	}
	v.blobs[seg].Verify()
	s := ix.uncached(seg)
	for doc := range s.Docs() {
		if !slices.Equal(v.Tables[seg].PassagesOf(doc), meaning.Cut(new(s.Document(doc)))) {
			store.Damaged("its passages do not agree with its text")
		}
	}
}
