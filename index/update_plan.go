package index

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/parallel"
)

// A sourcePlan is a source, and what is to become of its files.
type sourcePlan struct {
	Source
	files []filePlan
	input *corpus.Source // nil if it is to stay as it is
	old   *Source        // as the old index has it, or nil

	// These are set if it could be listed.
	listedAt time.Time
	settings uint64
}

// A filePlan is a file of the index to be.
type filePlan struct {
	path   string
	record fileRecord   // of the version in the old index, until it is read
	first  int          // its first document in the old index, or -1
	listed *corpus.File // if it is to be read
}

// A plan says what an update is to read, keep and drop.
type plan struct {
	sources []*sourcePlan
	report  *Report
	stale   bool // the catalog needs writing, even if no document changes
	// asking says that the plan is only to find what has changed on disk.
	asking bool
}

// newPlan starts from the old index's sources, all to be kept.
func newPlan(old *Index) *plan {
	p := &plan{report: new(Report)}
	written := old.manifest.sources()
	files := old.files.bySource(written)
	for i, s := range old.Sources() {
		p.sources = append(p.sources, &sourcePlan{Source: s, old: &written[i], files: files[i]})
	}
	return p
}

// forget drops the sources with the given names or paths.
func (p *plan) forget(names []string) error {
	found, err := FindSources(p.known(), names)
	for _, i := range found {
		if p.sources[i] != nil { // it may have been named twice
			p.report.Removed += len(p.sources[i].files)
		}
		p.sources[i] = nil
		p.stale = true
	}
	p.sources = slices.DeleteFunc(p.sources, func(s *sourcePlan) bool { return s == nil })
	return err
}

func (p *plan) known() []Source {
	sources := make([]Source, len(p.sources))
	for i, s := range p.sources {
		sources[i] = s.Source
	}
	return sources
}

// include marks the sources that are to be read, adding those that are new.
func (p *plan) include(inputs []corpus.Source, refresh bool, except []string) error {
	intakes, err := PlanIntakes(p.known(), inputs, refresh, except)
	if err != nil {
		return err
	}
	for i, intake := range intakes {
		if !intake.Known {
			p.sources = append(p.sources, new(sourcePlan))
		}
		p.sources[i].Source, p.sources[i].input = intake.Source, intake.Input
	}
	return nil
}

// list compares the sources that are to be read with what the index has of them.
func (p *plan) list(ctx context.Context) error {
	for _, s := range p.sources {
		if s.input == nil {
			continue
		}
		now := time.Now()
		intake := Intake{Source: s.Source, Input: s.input, Known: s.old != nil}
		listing, err := intake.List(ctx, p.report)
		if err != nil {
			return err
		}
		if listing == nil {
			continue
		}
		s.Source = intake.Source
		s.listedAt = now
		s.settings = listing.Settings | 1 // never 0, which means "read it again"
		p.compare(s, listing, &intake)
		p.skipUnchanged(ctx, s)
		if s.old != nil && s.redefined() {
			p.stale = true
		}
	}
	return ctx.Err()
}

// redefined reports whether a known source has a new place or new settings.
func (s *sourcePlan) redefined() bool {
	return s.Path != s.old.Path || len(s.Except) != len(s.old.Except) || !sameJSON(s.Options, s.old.Options)
}

// compare sets a source's files to those listed. Both lists are in order.
func (p *plan) compare(s *sourcePlan, listing *corpus.Listing, intake *Intake) {
	old, files := s.files, make([]filePlan, 0, len(listing.Files))
	missing := func() {
		if intake.Keeps(old[0].path, p.report) {
			files = append(files, old[0])
		} else {
			p.report.Removed++
		}
		old = old[1:]
	}
	for i := range listing.Files {
		f := &listing.Files[i]
		for len(old) > 0 && old[0].path != f.Path && corpus.Compare(old[0].path, f.Path) < 0 {
			missing()
		}
		fp := filePlan{first: -1}
		if len(old) > 0 && old[0].path == f.Path {
			fp = old[0]
			old = old[1:]
		}
		fp.path = f.Path // the same, but lets the old paths be freed
		if f.Size > 0 || fp.record.docs == 0 || !intake.Keeps(f.Path, p.report) {
			fp.listed = f
		}
		files = append(files, fp)
	}
	for len(old) > 0 {
		missing()
	}
	s.files = files
}

// recordOf returns a listed file's record, less its sum and documents.
func (s *sourcePlan) recordOf(f *corpus.File) fileRecord {
	r := fileRecord{
		size:     f.Size,
		modified: f.Modified,
		changed:  f.Changed,
		settings: s.settings,
		pathLen:  uint32(len(f.Path)),
	}
	if TooRecent(f, s.listedAt) {
		r.recent = 1
	}
	return r
}

// skipUnchanged keeps the files whose times, or else whose bytes, are as they were.
func (p *plan) skipUnchanged(ctx context.Context, s *sourcePlan) {
	var doubtful []*filePlan
	keep := func(f *filePlan) {
		fresh := s.recordOf(f.listed)
		fresh.sum, fresh.docs = f.record.sum, f.record.docs
		f.record, f.listed = fresh, nil
		p.report.Unchanged++
	}
	sameTimes := func(f *filePlan) bool {
		return f.record.modified == f.listed.Modified && f.record.changed == f.listed.Changed
	}
	for i := range s.files {
		f := &s.files[i]
		sameSettings := f.record.settings == s.settings || p.asking && f.record.settings == earlierReaders
		switch {
		case f.listed == nil || !sameSettings || f.record.size != f.listed.Size:
			// It was not listed, or has certainly changed.
		case sameTimes(f) && f.record.recent == 0:
			keep(f)
		default:
			doubtful = append(doubtful, f)
		}
	}
	sameBytes := parallel.Map(len(doubtful), func(i int) bool {
		if ctx.Err() != nil {
			return false
		}
		sum, err := doubtful[i].listed.Sum()
		return err == nil && sum == doubtful[i].record.sum
	})
	for i, same := range sameBytes {
		if same {
			p.stale = p.stale || !sameTimes(doubtful[i])
			keep(doubtful[i])
		}
	}
}

// Changes returns what a refresh of the index would find: how many files of
// its sources are new, changed or gone, which sources cannot be listed, and which
// lists of words were edited.
func (ix *Index) Changes(ctx context.Context) (report *Report, err error) {
	err = ix.Guard(func() error {
		p := newPlan(ix)
		p.asking = true
		except := []string{ix.path}
		for _, l := range ix.Lists() {
			refreshList(l, ix.manifest.Analysis, p.report)
			except = append(except, l.Path)
		}
		if err := errors.Join(p.include(nil, true, except), p.list(ctx)); err != nil {
			return err
		}
		for _, s := range p.sources {
			for i := range s.files {
				if s.files[i].listed != nil {
					p.report.count(&s.files[i])
				}
			}
		}
		report = p.report
		return nil
	})
	return report, err
}
