package index

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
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
			f.reads = append(f.reads, *file.listed)
			f.total += file.listed.Size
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
			file := &s.files[i]
			if file.listed != nil {
				err = f.read(ctx, s, file, batches)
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

func (f *feeder) addNew(d *corpus.Document) error {
	if err := f.packKept(); err != nil {
		return err
	}
	if len(f.sample) < sampleBytes && !f.reuse {
		middle := len(d.Text) / 2 // front matter says little of the language
		start := max(middle-1024, 0)
		f.sample = append(f.sample, d.Text[start:min(start+2048, len(d.Text))]...)
		f.sample = append(f.sample, '\n')
	}
	return f.add(d)
}

// read packs the documents of the file whose batches come next.
func (f *feeder) read(ctx context.Context, s *sourcePlan, file *filePlan, batches func() (corpus.Batch, bool)) error {
	fresh := s.recordOf(file.listed)
	members := salvage{feeder: f, file: file}
	for {
		b, ok := batches()
		if !ok {
			return context.Cause(ctx)
		}
		if b.Err != nil && members.docs > 0 {
			return f.giveUp(b, batches)
		}
		f.report.Note(b.Notes, b.Skipped, b.Failed)
		if b.Err != nil {
			f.report.fail(b.Err)
			return cmp.Or(f.advance(b.Bytes), f.keep(file))
		}
		s.Guesses.Add(b.Guesses)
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
	f.done += bytes
	if f.Progress != nil {
		store.CallOut(func() { f.Progress(f.done, f.total) })
	}
	if f.done < f.due || f.done >= f.total || f.SegmentBytes > 0 {
		return nil
	}
	f.due += f.share(f.total)
	return f.cut()
}

// giveUp reads on to learn of every broken file, so that one more try is enough.
func (f *feeder) giveUp(b corpus.Batch, batches func() (corpus.Batch, bool)) error {
	readsStream := func(s *sourcePlan) bool { return s.Kind == Stream && s.input != nil }
	if f.Put != nil || slices.ContainsFunc(f.sources, readsStream) {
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
	for len(f.order) > 0 && f.order[0] < end {
		edited := f.order[0]
		f.order = f.order[1:]
		if err := f.keepRange(first, edited); err != nil {
			return err
		}
		d := f.edits[edited]
		if d == nil {
			file.record.docs--
		} else if err := f.addNew(d); err != nil {
			return err
		}
		file.record.settings = 0 // the file no longer matches its documents
		first = edited + 1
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
	return f.docs > 0 && record.Bytes > 0 &&
		f.bytes+record.Bytes <= f.limit*3/4 && f.docs+s.Docs() <= segment.MaxDocs*3/4
}

// packKept packs the run of old documents that is waiting.
func (f *feeder) packKept() error {
	for f.kept.first < f.kept.end {
		seg, first := f.old.Locate(f.kept.first)
		end := min(f.old.segs[seg].Docs(), first+f.kept.end-f.kept.first)
		f.kept.first += end - first
		if err := f.packOld(seg, first, end); err != nil {
			return err
		}
	}
	return nil
}

// packOld packs an old segment's documents from first up to end. A whole segment
// is copied as it is, unless it should be joined to the open one. Without such
// joins, every edit would leave a small segment behind.
func (f *feeder) packOld(seg, first, end int) error {
	s, record := f.old.segs[seg], f.old.manifest.Segments[seg]
	standsAlone := end-first == s.Docs() && !record.Small && !f.fits(s, record)
	// A segment of one long document cannot give any to a small open one.
	if standsAlone && f.reuse && (!f.small() || s.Docs() == 1) {
		blob := f.old.blobs[seg]
		f.copier.queue <- blob
		return f.copyOld(part{record: segmentRecord{Bytes: record.Bytes}, seg: s, from: blob, stats: &f.old.stats()[seg]})
	}
	// Filling a small open segment from a full one would leave another small one
	// open, and so on through the whole index. So the two make two halves instead.
	middle := -1
	if standsAlone && f.small() {
		middle = end / 2
	}
	s = f.old.uncached(seg)
	for doc := first; doc < end; doc++ {
		if doc == middle {
			if err := f.cut(); err != nil {
				return err
			}
		}
		if err := f.add(new(s.Document(doc))); err != nil {
			return err
		}
	}
	return nil
}
