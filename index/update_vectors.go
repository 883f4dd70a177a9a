package index

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

// A modelChange is what Embed or DropModel asks of an update.
type modelChange struct {
	model meaning.Model             // with no name, to drop the vectors
	fresh map[uint64]meaning.Vector // by the hash of their text
}

// A vectorWriter gives each segment of the new index its table of vectors. It asks no
// server: a passage gets the vector that is known for its text, or none for now.
type vectorWriter struct {
	modelChange
	writer *store.Writer
	old    *Vectors
	// known says where the old index has the vector for each hash.
	known func() map[uint64]vectorPlace
}

type vectorPlace struct{ seg, passage uint32 }

// chooseModel sets u.vectors, if the new index is to have a model.
func (u *update) chooseModel() error {
	old := u.old.Vectors()
	change := modelChange{model: old.Model}
	if u.model != nil {
		change = *u.model
		mixes := old.Name != "" && change.model.Name != "" && !old.Model.Same(change.model)
		if mixes || u.old.file == nil {
			return errors.New("the index was replaced while its vectors were being made; run the command again")
		}
		u.stale = true
	}
	if change.model.Name != "" {
		u.vectors = &vectorWriter{modelChange: change, writer: u.writer, old: old, known: sync.OnceValue(old.places)}
	}
	return nil
}

func (v *Vectors) places() map[uint64]vectorPlace {
	places := make(map[uint64]vectorPlace, v.Passages-v.Missing)
	for seg, table := range v.Tables {
		for i := range table.Len() {
			if table.Has(i) {
				places[table.Passage(i).Hash] = vectorPlace{uint32(seg), uint32(i)}
			}
		}
	}
	return places
}

func (w *vectorWriter) find(hash uint64) meaning.Vector {
	if at, ok := w.known()[hash]; ok {
		return w.old.Tables[at.seg].Vector(int(at.passage))
	}
	return w.fresh[hash]
}

// cutAndPut cuts a segment's documents into passages, and stores their table.
func (w *vectorWriter) cutAndPut(s *segment.Segment) (store.Ref, error) {
	return w.put(s.Docs(), func(doc int) []meaning.Passage { return meaning.Cut(new(s.Document(doc))) })
}

func (w *vectorWriter) put(docs int, passagesOf func(doc int) []meaning.Passage) (store.Ref, error) {
	return w.writer.Put(meaning.NewTable(docs, w.model.Size(), passagesOf, w.find).Bind)
}

// keep stores the table for a segment that is copied from the old index.
func (w *vectorWriter) keep(old *Index, seg int) (store.Ref, error) {
	if w.old.Tables == nil {
		return w.cutAndPut(old.uncached(seg))
	}
	table := w.old.Tables[seg]
	if table.Missing() > 0 {
		return w.put(old.segs[seg].Docs(), table.PassagesOf)
	}
	return w.writer.Copy(w.old.blobs[seg])
}

// finishVectors stores the tables that the packer has not, and lists them all in the manifest.
func (u *update) finishVectors(ctx context.Context, parts []part) (err error) {
	if u.vectors == nil {
		return nil
	}
	u.next.Model = &modelRecord{Model: u.vectors.model}
	for _, p := range parts {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if p.from != nil {
			p.vectors, err = u.vectors.keep(u.old, slices.Index(u.old.blobs, p.from))
			if err != nil {
				return err
			}
		}
		u.next.Model.Tables = append(u.next.Model.Tables, p.vectors)
	}
	return nil
}
