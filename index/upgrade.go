package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/internal/format1"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// The rules for words change between formats, so the terms and postings of a file
// in an earlier one are of no use. Its text is exact, though. So its documents are
// restored and indexed anew, under the same settings and with the same catalog.

// OpenAndUpgrade is Open, but a file in an earlier format is first rewritten in
// the current one, so that it need not be converted each time. If the file or its
// folder cannot be written, it is converted in memory. The note, if not "", tells
// a user which was done.
func OpenAndUpgrade(ctx context.Context, path string) (ix *Index, note string, err error) {
	file, err := store.Open(path)
	if err != nil {
		return nil, "", err
	}
	if file.Version() != store.Version {
		_ = file.Close()
		note, err = upgrade(ctx, path)
		if ctx.Err() != nil || errors.Is(err, store.ErrDamaged) {
			return nil, "", err
		}
		if err != nil {
			note = fmt.Sprintf("%s was written by an earlier salient, and is converted each time that it is "+
				"opened, since it cannot be upgraded: %v", path, err)
		}
		file, err = store.Open(path)
		if err != nil {
			return nil, "", err
		}
	}
	ix, err = open(ctx, file, path)
	return ix, note, err
}

// errOutdated means that an update must upgrade the file first.
var errOutdated = errors.New("the file has an earlier format")

// upgrade rewrites the file at path in the current format, and returns a note
// that says so. The old file is kept under another name, since only the salient
// that wrote it can give the very figures that someone may have published.
func upgrade(ctx context.Context, path string) (note string, err error) {
	w, err := store.Create(path)
	if err != nil {
		return "", err
	}
	defer w.Close()
	file, err := store.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if file.Version() == store.Version { // another process was quicker
		return "", nil
	}
	if err := w.Writable(); err != nil {
		return "", err
	}
	u := newUpdate(Change{}, nil)
	u.path, u.writer = path, w
	err = file.Guard(func() error {
		_, err := u.convert(ctx, format1.Read(file))
		return err
	})
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	kept, err := keepCopy(store.Target(path))
	if err != nil {
		return "", fmt.Errorf("cannot keep a copy of %s before upgrading it: %w", path, err)
	}
	if err := u.commit(ctx); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s was upgraded from an earlier salient's format. The old file is now %s, "+
		"which you can delete unless you still use that version", path, kept), nil
}

// keepCopy gives a file a second name, which no other file has, and returns it.
func keepCopy(path string) (string, error) {
	for n := 1; ; n++ {
		name := path + ".old"
		if n > 1 {
			name = fmt.Sprint(name, n)
		}
		err := os.Link(path, name)
		if err != nil && !errors.Is(err, fs.ErrExist) { // some file systems have no links
			err = copyFile(path, name)
		}
		if !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		if sameFile(path, name) { // from an upgrade that was cut short
			return name, nil
		}
	}
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err := errors.Join(err, out.Sync(), out.Close()); err != nil {
		_ = os.Remove(to)
		return err
	}
	return nil
}

// convertInMemory opens a file in format 1. Call it inside the file's Guard.
func convertInMemory(ctx context.Context, file *store.File, path string) (*Index, error) {
	old := format1.Read(file)
	u := newUpdate(Change{}, nil)
	u.path = path
	ix, err := u.convert(ctx, old)
	if err != nil {
		return nil, err
	}
	ix.file, ix.converted = file, old.Blobs
	return ix, nil
}

// convert makes a new index of an old one's documents, as run does of a Change.
func (u *update) convert(ctx context.Context, old *format1.Index) (*Index, error) {
	u.old = withoutDocuments(old)
	u.old.path = u.path
	u.plan = newPlan(u.old)
	analyzer, err := u.chooseDefaults()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	p := newPacker(ctx, segment.NewStems(analyzer), u.writer, nil, 0)
	defer p.wait() //nolint:errcheck // only has work to do after another error
	u.copier = newCopier(ctx, u.old, u.writer)
	defer u.copier.wait() //nolint:errcheck // likewise
	defer cancel()
	witness := witness{sources: u.sources}
	for d := range old.Documents() {
		witness.see(d)
		if err := p.add(d); err != nil {
			return nil, err
		}
	}
	for _, s := range u.sources { // one that is not listed is written as old has it
		s.old.Guesses = s.Guesses
		paths := make([]string, len(s.files))
		for i, f := range s.files {
			paths[i] = f.path
		}
		s.old.Options.Follow = NeedsFollow(s.Source, paths)
	}
	if err := p.cut(); err != nil {
		return nil, err
	}
	parts, err := p.wait()
	if err != nil {
		return nil, err
	}
	return u.assemble(ctx, analyzer, parts)
}

// withoutDocuments returns an index that has the old one's settings and catalog.
func withoutDocuments(old *format1.Index) *Index {
	m := manifest{
		Analysis:    fromJSON[analysis.Options](old.Analysis),
		Weights:     fromJSON[weight.Options](old.Weights),
		sourcesJSON: old.Sources,
	}
	m.Analysis.Lang = old.Lang
	records := make([]fileRecord, len(old.Files))
	for i, f := range old.Files {
		records[i] = fileRecord{
			size:     f.Size,
			modified: f.Modified,
			changed:  f.Changed,
			sum:      f.Sum,
			settings: earlierReaders,
			docs:     f.Docs,
			pathLen:  f.PathLen,
			recent:   f.Recent,
		}
	}
	ix := newIndex(m, nil, nil)
	ix.files = &catalog{store.NewArray(records), store.NewArray(slices.Clone(old.Paths))}
	return ix
}

func sameFile(path, other string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && os.SameFile(a, b)
}
