package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/sample"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// SampleSource returns the corpus that is built into the program.
func SampleSource() corpus.Source {
	options := corpus.Options{Title: "first-line", NamePattern: "{year}_{who...}"}
	return corpus.Source{FS: sample.FS, Path: "lives", Options: options}
}

// Save moves the draft's files into a corpus, where they replace any of the same
// names, and brings its index up to date. It returns the name that the corpus has.
// If it fails or is cancelled, the corpus and the draft are as they were.
// The report is never nil.
func (d *Draft) Save(ctx context.Context, plan Plan, progress func(done, total int64)) (string, *index.Report, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.discarded {
		return "", new(index.Report), errDiscarded
	}
	if !d.library.changing.TryLock() {
		return "", new(index.Report), errBusy()
	}
	defer d.library.changing.Unlock()
	name, err := d.library.nameFor(plan)
	if err != nil {
		return "", new(index.Report), err
	}
	s := saving{draft: d, plan: plan, name: name, report: new(index.Report)}
	if err := s.run(ctx, progress); err != nil {
		return name, s.report, errors.Join(err, s.undo())
	}
	d.discard()
	return name, s.report, nil
}

func (l *Library) nameFor(plan Plan) (string, error) {
	name := norm.NFC.String(strings.TrimSpace(plan.Name))
	saved, _, err := l.Find(name)
	if plan.Add {
		return saved, err
	} else if err == nil {
		return "", query.Usagef("there is already a corpus named %s; choose another name, or add the files to that one", saved)
	}
	return name, checkName(name)
}

// A saving is one try at saving a draft. It notes each step, to be able to take it back.
type saving struct {
	draft  *Draft
	plan   Plan
	name   string
	report *index.Report
	steps  []func() error // each undoes one
}

func (s *saving) run(ctx context.Context, progress func(done, total int64)) error {
	options, err := s.plan.Choices.options()
	if err != nil {
		return err
	}
	library := s.draft.library
	path, files := library.indexOf(s.name), library.filesOf(s.name)
	names := entriesOf(s.draft.filesFolder())
	if names == nil && s.plan.Add {
		names = entriesOf(files)
	}
	if err := s.moveIn(files); err != nil {
		return fmt.Errorf("cannot put the files into %s: %w", s.name, cause(err))
	}
	change := index.Change{Progress: progress}
	change.Sources, _ = listSources(ctx, files, names, options, s.report)
	if s.plan.Sample {
		change.Sources = append(change.Sources, SampleSource())
	}
	if err := ctx.Err(); err != nil {
		return err
	} else if change.Sources == nil {
		return query.Usagef("%w", index.ErrNothingRead)
	}
	var settings query.Settings
	if s.plan.Add {
		ix, err := index.Open(path)
		if err != nil {
			return err
		}
		settings = query.Defaults(ix)
		_ = ix.Close() // it was only read
	}
	settings.Analysis.Lang = s.plan.Choices.Lang
	change.Analysis = &settings.Analysis
	report, err := marks.Update(ctx, path, change)
	report.Failed = slices.Concat(s.report.Failed, report.Failed)
	s.report = report
	return err
}

// moveIn moves the draft's files to a corpus's folder. Those that they replace wait in the draft's.
func (s *saving) moveIn(files string) error {
	if err := errors.Join(s.makeFolder(filepath.Dir(files)), s.makeFolder(files)); err != nil {
		return err
	}
	sent := s.draft.filesFolder()
	return filepath.WalkDir(sent, func(from string, entry fs.DirEntry, err error) error {
		if from == sent {
			return nil // it is missing if nothing was sent
		} else if err != nil {
			return err
		}
		to := filepath.Join(files, strings.TrimPrefix(from, sent))
		old, err := os.Lstat(to)
		switch {
		case err != nil && entry.IsDir():
			if err := s.move(from, to); err != nil {
				return err
			}
			return fs.SkipDir
		case err != nil:
			return s.move(from, to)
		case old.IsDir() && entry.IsDir():
			return nil
		case old.IsDir() || entry.IsDir():
			return query.Usagef("%s is the name of both a file and a folder; rename it", entry.Name())
		}
		if err := s.move(to, filepath.Join(s.draft.folder, fmt.Sprint("replaced-", len(s.steps)))); err != nil {
			return err
		}
		return s.move(from, to)
	})
}

func (s *saving) makeFolder(folder string) error {
	err := os.Mkdir(folder, private)
	if err == nil {
		s.steps = append(s.steps, func() error { return os.Remove(folder) })
	} else if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (s *saving) move(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		s.steps = append(s.steps, func() error { return os.Rename(to, from) })
	}
	return err
}

func (s *saving) undo() error {
	var failed []error
	for _, step := range slices.Backward(s.steps) {
		failed = append(failed, step())
	}
	return errors.Join(failed...)
}
