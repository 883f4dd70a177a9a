package index

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
)

// errStartAgain means that a file failed after some of its documents had gone
// into segments. Those cannot be taken back, so the update starts again
// without the files that are now known to be broken.
var errStartAgain = errors.New("start again")

// brokenFiles has their errors, by name.
type brokenFiles map[string]error

func (b brokenFiles) find(file *corpus.File) error {
	if len(b) == 0 {
		return nil
	}
	return b[file.Name()]
}

// sampleBytes is the text from which the language is told.
const sampleBytes = 16 << 10

// A feeder gives the packer the new index's documents in order: those kept
// from the old index, those read from files, and those that a program put.
type feeder struct {
	*update
	*packer
	reuse bool // whether the old segments suit the new analysis

	reads []corpus.File
	edits map[int]*corpus.Document // by number in the old index; nil deletes
	order []int                    // the edits still to make, ascending
	added iter.Seq[corpus.Document]

	kept             span  // old documents not yet packed
	total, done, due int64 // bytes of files: all, read, and read by the next cut
	sample           []byte
}

func (f *feeder) findReads() {
	for _, s := range f.sources {
		if s.input != nil && s.old == nil {
			f.reads = slices.Grow(f.reads, len(s.files))
		}
		for i := range s.files {
			file := &s.files[i]
			if file.listed == nil {
				continue
			}
			if err := f.broken.find(file.listed); err != nil {
				f.report.fail(err)
				file.listed = nil
				continue
			}
			f.reads, f.total = append(f.reads, *file.listed), f.total+file.listed.Size
		}
	}
}

// findEdits sorts Put and Delete into edits of old documents and new ones.
func (f *feeder) findEdits() error {
	if f.added = f.Put; f.old.Len() > 0 && (f.Put != nil || len(f.Delete) > 0) {
		f.matchEdits()
	}
	if len(f.edits) > 0 && (len(f.reads) > 0 || f.report.Removed > 0) {
		return errors.New("documents cannot be replaced or deleted by id while sources change; make that two updates")
	}
	if f.added != nil && !slices.ContainsFunc(f.sources, func(s *sourcePlan) bool { return s.Kind == Program }) {
		f.sources = append(f.sources, &sourcePlan{Source: Source{Name: "(program)", Kind: Program}, files: []filePlan{{first: -1}}})
	}
	return nil
}

func (f *feeder) matchEdits() {
	put, byID := f.given, map[string]*corpus.Document{}
	for _, id := range f.Delete {
		byID[id] = nil
	}
	for i := range put {
		byID[put[i].ID] = &put[i]
	}
	f.edits = map[int]*corpus.Document{}
	replaces := map[*corpus.Document]bool{}
	for doc, id := range f.old.IDs() {
		if d, ok := byID[string(id)]; ok && d == nil {
			f.edits[doc] = nil
			f.report.Deleted++
		} else if ok {
			f.edits[doc], replaces[d] = d, true
			f.report.Put++
		}
	}
	f.order, f.added = slices.Sorted(maps.Keys(f.edits)), nil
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

func (f *feeder) feed(ctx context.Context) error {
	batches, stop := iter.Pull(corpus.Read(ctx, f.reads))
	defer stop()
	f.due = f.share(f.total)
	for _, s := range f.sources {
		for i := range s.files {
			var err error
			if file := &s.files[i]; file.listed != nil {
				err = f.read(ctx, file, s.recordOf(file.listed), batches)
			} else {
				err = f.keep(file)
			}
			if err != nil {
				return err
			}
		}
		if s.Kind == Program && f.added != nil {
			if err := f.put(&s.files[0]); err != nil {
				return err
			}
		}
	}
	if err := f.packKept(); err != nil {
		return err
	}
	return cmp.Or(f.cut(), context.Cause(ctx))
}

func (f *feeder) put(file *filePlan) error {
	for d := range f.added {
		if err := f.addNew(&d); err != nil {
			return err
		}
		file.record.docs++
		f.report.Put++
	}
	return nil
}

func (f *feeder) addNew(d *corpus.Document) error {
	if err := f.packKept(); err != nil {
		return err
	}
	if len(f.sample) < sampleBytes && !f.reuse {
		middle := d.Text[len(d.Text)/2-min(len(d.Text)/2, 1024):] // front matter says little
		f.sample = append(append(f.sample, middle[:min(len(middle), 2048)]...), '\n')
	}
	return f.add(d)
}

// read packs the documents of the file whose batches come next.
func (f *feeder) read(ctx context.Context, file *filePlan, fresh fileRecord, batches func() (corpus.Batch, bool)) error {
	members := salvage{feeder: f, file: file}
	for {
		b, ok := batches()
		if !ok {
			return context.Cause(ctx)
		}
		if b.Err != nil && members.docs > 0 {
			return f.giveUp(b, batches)
		}
		f.report.note(b.Notes, b.Skipped, b.Failed)
		if b.Err != nil {
			f.report.fail(b.Err)
			return cmp.Or(f.advance(b.Bytes), f.keep(file))
		}
		if len(b.Failed) > 0 {
			fresh.settings = 0 // so that the failure is met, and told, again
		}
		if err := members.pack(b.Docs, b.Failed); err != nil {
			return err
		}
		if err := f.advance(b.Bytes); err != nil {
			return err
		}
		if b.Last {
			f.report.count(file)
			f.report.Bytes += fresh.size
			fresh.sum, fresh.docs = b.Sum, uint32(members.docs)
			file.record = fresh
			return nil
		}
	}
}

// advance notes that more bytes of files have been read.
func (f *feeder) advance(bytes int64) error {
	if f.done += bytes; f.Progress != nil {
		f.Progress(f.done, f.total)
	}
	if f.done < f.due || f.done >= f.total || f.SegmentBytes > 0 {
		return nil
	}
	f.due += f.share(f.total)
	return f.cut()
}

// giveUp reads on to learn of every broken file, so that one more try is enough.
func (f *feeder) giveUp(b corpus.Batch, batches func() (corpus.Batch, bool)) error {
	if f.Put != nil || slices.ContainsFunc(f.sources, func(s *sourcePlan) bool { return s.Kind == Stream && s.input != nil }) {
		return b.Err // those cannot be read twice
	}
	for ok := true; ok; b, ok = batches() {
		if b.Err != nil {
			f.broken[f.reads[b.File].Name()] = b.Err
		}
	}
	return errStartAgain
}

// keep keeps the documents that the old index has for a file, as edited.
func (f *feeder) keep(file *filePlan) error {
	if file.first < 0 {
		return nil
	}
	first, end := file.first, file.first+int(file.record.docs)
	for ; len(f.order) > 0 && f.order[0] < end; first, f.order = f.order[0]+1, f.order[1:] {
		err := f.keepRange(first, f.order[0])
		if d := f.edits[f.order[0]]; d == nil {
			file.record.docs--
		} else if err == nil {
			err = f.addNew(d)
		}
		if err != nil {
			return err
		}
		file.record.settings = 0 // the file no longer matches
	}
	return f.keepRange(first, end)
}

func (f *feeder) keepRange(first, end int) (err error) {
	if first != f.kept.end {
		err = f.packKept()
		f.kept.first = first
	}
	f.kept.end = end
	return err
}

// fits reports whether an old segment can join the open one, with room to spare.
func (f *feeder) fits(s *segment.Segment, record segmentRecord) bool {
	return f.docs > 0 && record.Bytes > 0 && f.bytes+record.Bytes <= f.limit*3/4 && f.docs+s.Docs() <= segment.MaxDocs*3/4
}

// packKept packs a run of old documents. Whole segments are copied, unless they
// or the open one are small, or the two fit in one: so edits leave no trail of
// small segments.
func (f *feeder) packKept() error {
	for k := &f.kept; k.first < k.end; {
		i, doc := f.old.Locate(k.first)
		s, record := f.old.segs[i], f.old.manifest.Segments[i]
		end := min(s.Docs(), doc+k.end-k.first)
		k.first += end - doc
		// Joining a segment of one long document would only part them again.
		if end-doc == s.Docs() && f.reuse && !record.Small && !f.fits(s, record) && (!f.small() || s.Docs() == 1) {
			f.copier.queue <- f.old.blobs[i]
			if err := f.copyOld(part{record: segmentRecord{Bytes: record.Bytes}, seg: s, from: f.old.blobs[i], stats: &f.old.stats()[i]}); err != nil {
				return err
			}
			continue
		}
		// A small run and a full segment would leave a small run over, and that
		// would take in the next segment. So they make two halves instead.
		middle := -1
		if f.small() && !record.Small && !f.fits(s, record) && end-doc == s.Docs() {
			middle = end / 2
		}
		for s = f.old.passing(i); doc < end; doc++ {
			var err error
			if doc == middle {
				err = f.cut()
			}
			if err = cmp.Or(err, f.add(new(s.Document(doc)))); err != nil {
				return err
			}
		}
	}
	return nil
}
