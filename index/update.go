package index

// An update makes a new index from the old one and a Change, in these steps:
//
//   - update_plan.go compares the sources with the catalog, to find what to read.
//   - update_feeder.go gives out the new index's documents in order, from files or
//     from the old index. update_edits.go applies a program's Put and Delete, and
//     update_salvage.go keeps the members of an archive that can no longer be read.
//   - update_packer.go builds segments of them on all cores, while update_copier.go
//     copies untouched segments whole.
//   - update_vectors.go keeps the vectors of passages, if the index has a model.
//   - update_assemble.go writes the catalog and the statistics, and update_ids.go
//     checks that no id is repeated.

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// ErrNothingRead means that a new index was not made, since every file failed.
// The Report says why.
var ErrNothingRead = errors.New("no file could be read, so there is nothing to index")

// A Change says what to put into an index, or take out.
type Change struct {
	// Sources are added, or brought up to date if the index has them. One
	// with zero Options keeps those that the index remembers.
	Sources []corpus.Source
	// Refresh brings every source on disk up to date.
	Refresh bool
	// Forget drops sources, by name or path.
	Forget []string

	// Put adds documents after those that were put before. One whose id the
	// index has takes the old one's place. To give up part way, cancel the
	// context. Unless the index is new, they are all held in memory first.
	Put iter.Seq[corpus.Document]
	// Delete drops documents by id. It ignores ids that the index lacks.
	Delete []string

	// Analysis and Weights, if not nil, become the index's defaults.
	Analysis *analysis.Options
	Weights  *weight.Options
	// Lists are read into the analysis, and read again whenever sources are. One is
	// forgotten when a later Analysis replaces its words.
	Lists []List

	// Progress, if not nil, is told how many of the bytes to read have been.
	Progress func(done, total int64)
	// SegmentBytes is the most text in a segment. If 0, it suits the machine.
	// No answer depends on it.
	SegmentBytes int

	model *modelChange // nil unless the change is Embed's or DropModel's
}

// Build makes an index in memory. Files that cannot be read are left out, and
// listed in the report.
func Build(ctx context.Context, change Change) (*Index, *Report, error) {
	broken := brokenFiles{}
	for {
		u := newUpdate(change, broken)
		var ix *Index
		err := u.old.Guard(func() (err error) {
			ix, err = u.run(ctx)
			return err
		})
		if !errors.Is(err, errStartAgain) {
			return ix, u.report, err
		}
	}
}

// Update changes the index at path, making it if there is none. The file is
// replaced in one step or not at all, and searches can go on meanwhile. A file
// that is no index is never touched, and one in an earlier format is upgraded
// first. If another writer is at work, the error wraps store.ErrLocked. The
// report is never nil.
func Update(ctx context.Context, path string, change Change) (*Report, error) {
	broken := brokenFiles{}
	var notes []string
	for {
		u := newUpdate(change, broken)
		err := u.write(ctx, path)
		switch {
		case errors.Is(err, errStartAgain):
		case errors.Is(err, errOutdated):
			note, err := upgrade(ctx, path)
			if err != nil {
				return u.report, err
			}
			if note != "" {
				notes = append(notes, note)
			}
		default:
			u.report.Notes = append(notes, u.report.Notes...)
			return u.report, err
		}
	}
}

// An update is one try at making a new index from an old one and a Change.
type update struct {
	Change
	*plan
	old     *Index
	path    string
	writer  *store.Writer // nil in memory
	copier  *copier
	vectors *vectorWriter // nil if the index has no model
	broken  brokenFiles
	next    manifest
}

func newUpdate(change Change, broken brokenFiles) *update {
	return &update{Change: change, plan: &plan{report: new(Report)}, old: newIndex(manifest{}, nil, nil), broken: broken}
}

func (u *update) write(ctx context.Context, path string) (err error) {
	u.path = path
	u.writer, err = store.Create(path)
	if err != nil {
		return err
	}
	defer u.writer.Close()
	if err := u.openOld(ctx); err != nil {
		return err
	}
	defer u.old.Close() // in case the caller's code panics
	err = u.old.Guard(func() error {
		_, err := u.run(ctx)
		return err
	})
	err = errors.Join(err, u.old.Close()) // Windows replaces no open file
	if err != nil || !u.changed() {
		return err
	}
	return u.commit(ctx)
}

// openOld opens the index that is to be replaced, if there is one.
func (u *update) openOld(ctx context.Context) error {
	if vacant(u.path) {
		return nil
	}
	file, err := store.Open(u.path)
	if err != nil {
		return err
	}
	if file.Version() != store.Version {
		_ = file.Close()
		return errOutdated
	}
	u.old, err = open(ctx, file, u.path)
	return err
}

// commit writes the manifest, and puts the new file in the old one's place.
func (u *update) commit(ctx context.Context) error {
	manifest, err := u.next.encode()
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	err = u.writer.Commit(manifest)
	u.report.Written = err == nil
	return err
}

// vacant reports whether path has no file, or an empty one such as mktemp makes.
func vacant(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return info.Mode().IsRegular() && info.Size() == 0
}

// run makes the new index. Call it inside the old one's Guard.
func (u *update) run(ctx context.Context) (*Index, error) {
	u.plan = newPlan(u.old)
	analyzer, err := u.chooseDefaults()
	if err != nil {
		return nil, err
	}
	if err := u.chooseModel(); err != nil {
		return nil, err
	}
	f := feeder{update: u, reuse: u.old.analyzer != nil && analyzer.SameTerms(u.old.analyzer)}
	if err := u.prepare(ctx, &f); err != nil {
		return nil, err
	}
	u.report.Documents = u.old.Len()
	if len(f.reads) == 0 && f.added == nil && !u.changed() {
		return u.old, nil
	}

	ctx, cancel := context.WithCancel(ctx)
	f.packer = newPacker(ctx, segment.NewStems(analyzer), u.writer, u.vectors, u.SegmentBytes)
	defer f.wait() //nolint:errcheck // only has work to do after another error
	u.copier = newCopier(ctx, u.old, u.writer)
	defer u.copier.wait() //nolint:errcheck // likewise
	defer cancel()
	if err := f.feed(ctx); err != nil {
		return nil, err
	}
	f.reads = nil
	parts, err := f.wait()
	if err != nil || !u.changed() {
		return nil, err
	}
	lang := analyzer.Suggest(string(f.sample))
	if lang != "" {
		note := "the text does not look like " + analyzer.Options().Lang + "; try `Change.Analysis.Lang` " + lang
		u.report.Notes = append(u.report.Notes, note)
	}
	return u.assemble(ctx, analyzer, parts)
}

// chooseDefaults sets the new index's analysis and weights.
func (u *update) chooseDefaults() (*analysis.Analyzer, error) {
	u.next = manifest{Analysis: u.old.manifest.Analysis, Weights: u.old.manifest.Weights}
	if u.Analysis != nil {
		u.next.Analysis = *u.Analysis
	}
	if u.Weights != nil {
		u.next.Weights = *u.Weights
	}
	if err := u.next.Weights.Validate(); err != nil {
		return nil, err
	}
	if err := u.chooseLists(); err != nil {
		return nil, err
	}
	was := &u.old.manifest
	u.stale = u.old.file == nil || !slices.Equal(u.next.Lists, u.old.Lists()) ||
		!sameJSON(u.next.Analysis, was.Analysis) || !sameJSON(u.next.Weights, was.Weights)
	return analysis.New(u.next.Analysis)
}

// sameJSON reports whether two settings would be stored alike.
func sameJSON[T any](a, b T) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}

// prepare finds what there is to read, put and delete.
func (u *update) prepare(ctx context.Context, f *feeder) error {
	if err := u.forget(u.Forget); err != nil {
		return err
	}
	var except []string
	if u.path != "" {
		except = []string{u.path}
	}
	for _, l := range u.next.Lists {
		except = append(except, l.Path)
	}
	if err := u.include(u.Sources, u.Refresh, except); err != nil {
		return err
	}
	if err := u.list(ctx); err != nil {
		return err
	}
	f.findReads()
	return cmp.Or(f.findEdits(), ctx.Err())
}

// changed reports whether the new index differs from the old.
func (u *update) changed() bool {
	r := u.report
	return u.stale || r.Added+r.Changed+r.Removed+r.Put+r.Deleted > 0
}
