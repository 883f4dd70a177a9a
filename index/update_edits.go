package index

import (
	"errors"
	"maps"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/store"
)

// findEdits sorts Put and Delete into edits of old documents and new ones.
func (f *feeder) findEdits() error {
	f.added = f.Put
	if f.old.Len() > 0 && (f.Put != nil || len(f.Delete) > 0) {
		f.matchEdits()
	}
	if len(f.edits) > 0 && (len(f.reads) > 0 || f.report.Removed > 0) {
		return errors.New("documents cannot be replaced or deleted by id while sources change; make that two updates")
	}
	isProgram := func(s *sourcePlan) bool { return s.Kind == Program }
	if f.added != nil && !slices.ContainsFunc(f.sources, isProgram) {
		program := Source{Name: "(program)", Kind: Program}
		f.sources = append(f.sources, &sourcePlan{Source: program, files: []filePlan{{first: -1}}})
	}
	return nil
}

func (f *feeder) matchEdits() {
	var put []corpus.Document
	if f.Put != nil {
		store.CallOut(func() { put = slices.Collect(f.Put) })
	}
	byID := map[string]*corpus.Document{}
	for _, id := range f.Delete {
		byID[id] = nil
	}
	for i := range put {
		byID[put[i].ID] = &put[i]
	}
	f.edits = map[int]*corpus.Document{}
	replaces := map[*corpus.Document]bool{}
	for doc, id := range f.old.IDs() {
		d, ok := byID[string(id)]
		if !ok {
			continue
		}
		f.edits[doc] = d
		if d == nil {
			f.report.Deleted++
		} else {
			replaces[d] = true
			f.report.Put++
		}
	}
	f.order = slices.Sorted(maps.Keys(f.edits))
	f.added = nil
	if len(replaces) < len(put) {
		f.added = func(yield func(corpus.Document) bool) {
			for i := range put {
				if !replaces[&put[i]] && !yield(put[i]) {
					return
				}
			}
		}
	}
}

// put packs the documents that a program adds.
func (f *feeder) put(file *filePlan) (err error) {
	store.CallOut(func() {
		for d := range f.added {
			// Back in our own code, which needs a Guard of its own.
			err = f.old.Guard(func() error { return f.addNew(&d) })
			if err != nil {
				return
			}
			file.record.docs++
			f.report.Put++
		}
	})
	return err
}
