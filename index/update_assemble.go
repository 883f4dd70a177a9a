package index

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

// mergeEntries bounds the memory for statistics, at 8 bytes each. A corpus
// whose segments have more entries than that is merged in several passes.
// Tests lower it.
var mergeEntries = 12 << 20

// assemble makes an index of the parts. For a file, it writes all that is
// still to write but the manifest, and the index is of no further use.
func (u *update) assemble(ctx context.Context, a *analysis.Analyzer, parts []part) (*Index, error) {
	files := u.catalog()
	if u.writer != nil {
		if err := u.finishVectors(ctx, parts); err != nil {
			return nil, err
		}
		if err := u.readBack(files, a, parts); err != nil {
			return nil, err
		}
	}
	segs := make([]*segment.Segment, len(parts))
	for i, p := range parts {
		segs[i] = p.seg
	}
	ix := newIndex(u.next, a, segs)
	ix.files = files
	u.report.Documents = ix.Len()
	switch {
	case ix.Len() > math.MaxInt32:
		return nil, fmt.Errorf("there are %d documents, and an index holds at most %d", ix.Len(), math.MaxInt32)
	case u.old.file == nil && len(u.report.Failed) > 0 && u.report.Added+u.report.Put == 0:
		return nil, ErrNothingRead
	}
	unique := func() error { return ix.checkIDs(func(seg int) bool { return parts[seg].from == nil }) }
	if u.writer == nil {
		return ix, unique()
	}
	err := parallel.Do(unique, u.copier.wait, func() error { return u.writeStats(ctx, ix, parts) })
	for _, p := range parts {
		if p.from != nil {
			p.record.Text = u.copier.refs[p.from]
		}
		u.next.Segments = append(u.next.Segments, p.record)
	}
	return nil, err
}

// catalog lists the files and sources that the new index holds.
func (u *update) catalog() *catalog {
	var records []fileRecord
	var paths []byte
	for _, s := range u.sources {
		s.Files, s.Documents = 0, 0
		records = slices.Grow(records, len(s.files))
		for i := range s.files {
			f := &s.files[i]
			if f.first < 0 && f.record == (fileRecord{}) { // it is new, and could not be read
				continue
			}
			records = append(records, f.record)
			paths = append(paths, f.path...)
			s.Files++
			s.Documents += int(f.record.docs)
		}
		if s.old != nil && s.listedAt.IsZero() {
			// It was not listed, so it stays as it was: new options may be why listing failed.
			s.Name, s.Options, s.Guesses = s.old.Name, s.old.Options, s.old.Guesses
			s.Path, s.Home = s.old.Path, s.old.Home
		} else if s.Kind == Disk {
			s.Home = homeOf(u.path)
		}
		s.files = nil // frees their memory
		if s.Files > 0 || s.old != nil {
			u.next.Sources = append(u.next.Sources, s.Source)
		}
	}
	return &catalog{store.NewArray(records), store.NewArray(paths)}
}

// readBack writes the catalog, and maps the segments that are in the new file.
func (u *update) readBack(files *catalog, a *analysis.Analyzer, parts []part) (err error) {
	u.next.Files, err = u.writer.Put(files.bind)
	if err != nil {
		return err
	}
	var room int64
	for _, p := range parts {
		room += p.statsSize + 2*store.BlobOverhead
		if p.from != nil {
			room += statsSize(p.seg) + int64(p.from.Size())
		}
	}
	view, err := u.writer.View(room)
	if err != nil {
		return err
	}
	return view.Guard(func() error {
		for i := range parts {
			p := &parts[i]
			if p.from == nil {
				p.seg = segment.Load(view.Blob(p.record.Text), a)
			}
		}
		return nil
	})
}

func (u *update) writeStats(ctx context.Context, ix *Index, parts []part) error {
	return ix.eachMerged(ctx, func(seg int, m merged) (err error) {
		st := ix.statsOf(seg, m, parts[seg].stats)
		parts[seg].record.Stats, err = u.writer.Put(st.bind)
		return err
	})
}

// eachMerged calls fn for each segment, on several cores, in bounded memory.
func (ix *Index) eachMerged(ctx context.Context, fn func(seg int, m merged) error) error {
	for first, end := 0, 0; first < len(ix.segs); first = end {
		for entries := 0; end < len(ix.segs) && entries < mergeEntries; end++ {
			entries += ix.segs[end].Entries()
		}
		all := merge(ix.segs, first, end)
		errs := make([]error, len(all))
		parallel.For(packers(), len(all), func(_, i int) {
			errs[i] = context.Cause(ctx)
			if errs[i] == nil {
				errs[i] = fn(first+i, all[i])
			}
			all[i] = merged{} // frees its memory
		})
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}
