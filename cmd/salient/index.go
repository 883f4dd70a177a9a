package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/sample"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

// indexMemory is where the collector starts to work harder, so that indexing
// stays under 512 MB.
const indexMemory = 400 << 20

func indexCommand() command {
	return command{
		use:     "index [PATH...]",
		summary: "Add files to the index, or bring it up to date",
		help: `Add files and folders to the index, or bring it up to date. Only what changed is
read. With no paths, every source is refreshed.

The index remembers each flag until it is given again; --split '' clears one.
It reads text, Markdown, HTML, XML, office files, PDF, EPUB, mail, subtitles,
scans, spreadsheets, JSON, Parquet, and zip and tar archives.`,
		example: `salient index letters/
salient index reviews.csv --text review --id ref -i reviews.db
salient index speeches/ --name-pattern '{year}_{who...}_{party}'`,
		full: []string{readingFlags},
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			x := new(indexer)
			x.indexPath = bindIndex(f)
			x.bind(f)
			f.Group(clusterGroup, func() { x.bindCluster(f) })
			return x.run
		},
	}
}

type indexer struct {
	input
	forget []string
	sample bool
	model  string
	clusterFlags
}

// bind declares the flags that say what to index, and how.
func (x *indexer) bind(f *ask.Flags) {
	f.StringArrayVar(&x.forget, "forget", nil, "drop the `SOURCE` with this name or path; repeatable")
	f.BoolVar(&x.sample, "sample", false, "add a small built-in corpus: model-written lives of well-known people")
	x.bindModel(f)
	x.reading = bindReading(f)
	x.settings = ask.BindDefaults(f)
}

func (x *indexer) run(ctx context.Context, paths []string) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(80) // the heap has few pointers, so collecting costs less than new pages do
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(indexMemory)
	}
	useHugePages()
	if err := x.checkModel(); err != nil {
		return err
	}
	if handled, err := x.runCluster(ctx, paths); handled {
		return err
	}
	if err := indexAsPath(paths); err != nil {
		return err
	}
	start := time.Now()
	change, err := x.change(ctx, paths, false)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	var done func()
	change.Progress, done = progressBar("indexing")
	report, err := marks.Update(ctx, *x.indexPath, change)
	done()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, index.ErrNoSource) {
		return ask.Usagef("%w", err)
	}
	sayOmissions(report)
	if err != nil {
		return err
	}
	say("", x.account(report, time.Since(start)))
	if err := x.sayVectors(ctx); err != nil {
		return err
	}
	if len(report.Failed) > 0 {
		return errReported
	}
	return nil
}

// change lays the flags that were given over what the index remembers.
// putting says that the caller will add documents of its own.
func (x *indexer) change(ctx context.Context, paths []string, putting bool) (change index.Change, err error) {
	adding := len(paths) > 0 || x.sample || putting
	var known []index.Source
	var defaults query.Settings
	if cluster.IsAddress(*x.indexPath) {
		if known, defaults, err = x.remembered(ctx, adding); err != nil {
			return change, err
		}
	} else if info, err := os.Stat(*x.indexPath); err == nil && (info.Size() > 0 || !adding) {
		ix, err := openIndex(ctx, *x.indexPath)
		if err != nil {
			return change, err
		}
		known, defaults = ix.Sources(), query.Defaults(ix)
		_ = ix.Close()
	} else if !adding {
		return change, ask.Usagef("there is no index %s to bring up to date; name the files to index, as in salient index letters/, or try salient index --sample", *x.indexPath)
	}
	settings, err := x.settings.Over(defaults)
	if err != nil {
		return change, err
	}
	change = index.Change{Forget: x.forget, Refresh: !adding && x.forget == nil, Analysis: &settings.Analysis, Weights: &settings.Weights}
	change.Lists = x.lists()
	known = remaining(known, x.forget)
	if !adding && (x.forget == nil || x.reading.changed() != nil) {
		for _, s := range known {
			paths = append(paths, s.Path)
		}
	}
	byPath := index.SourcesByPath(known)
	for _, path := range expandWildcards(paths) {
		var remembered corpus.Options
		i := byPath(path)
		if i >= 0 {
			remembered = known[i].Options
		}
		s, err := x.reading.source(path, remembered)
		if err != nil {
			return change, err
		}
		if marks.Exist(*x.indexPath) { // which may lie among the texts, as the index may
			s.Except = append(slices.Clip(s.Except), marks.PathFor(*x.indexPath))
		}
		change.Sources = append(change.Sources, s)
	}
	if x.sample {
		s := library.SampleSource()
		s, err = x.reading.source(s.Path, s.Options)
		s.FS = sample.FS
		change.Sources = append(change.Sources, s)
	}
	return change, err
}

// remaining returns the sources on disk that are not to be forgotten.
func remaining(sources []index.Source, forget []string) (kept []index.Source) {
	found, _ := index.FindSources(sources, forget) // the update reports a wrong name
	forgotten := make([]bool, len(sources))
	for _, i := range found {
		forgotten[i] = true
	}
	for i, s := range sources {
		if s.Kind == index.Disk && !forgotten[i] {
			kept = append(kept, s)
		}
	}
	return kept
}

// lists returns the files of words that flags named, if they can be read again.
func (x *indexer) lists() (lists []index.List) {
	for _, kind := range []index.ListKind{index.StopList, index.LemmaList, index.PhraseList} {
		given, ok := x.reading.flags.Lookup(string(kind)).Value.(interface{ GetSlice() []string })
		if !ok || len(given.GetSlice()) == 0 {
			continue
		}
		path := given.GetSlice()[len(given.GetSlice())-1]
		info, err := os.Stat(path)
		isFile := err == nil && info.Mode().IsRegular() && path != "/dev/stdin" && !strings.HasPrefix(path, "/dev/fd/")
		if isFile && slices.Contains(x.reading.lists, path) { // and not a language's name
			lists = append(lists, index.List{Kind: kind, Path: path, Encoding: x.reading.given.Encoding})
		}
	}
	return lists
}

// account says in one line what was done.
func (x *indexer) account(r *index.Report, took time.Duration) string {
	holds := wording.Plural(r.Documents, "document")
	if info, err := os.Stat(*x.indexPath); err == nil {
		holds += " in " + ask.Bytes(info.Size())
	}
	if !r.Written && len(r.Failed) == 0 {
		return fmt.Sprintf("%s is up to date: %s", *x.indexPath, holds)
	}
	var parts []string
	for _, part := range []struct {
		n    int
		what string
	}{{r.Added, "added"}, {r.Changed, "changed"}, {r.Removed, "removed"}, {r.Unchanged, "unchanged"}, {len(r.Failed), "not read"}} {
		if part.n > 0 && parts == nil {
			parts = append(parts, wording.Plural(part.n, "file")+" "+part.what)
		} else if part.n > 0 {
			parts = append(parts, wording.Thousands(part.n)+" "+part.what)
		}
	}
	for _, path := range r.EditedLists {
		parts = append(parts, filepath.Base(path)+" read again")
	}
	did := cmp.Or(strings.Join(parts, ", "), "settings saved")
	if r.Bytes > 0 {
		did += fmt.Sprintf(" (%s read in %.2f s)", ask.Bytes(r.Bytes), took.Seconds())
	}
	return fmt.Sprintf("%s; %s holds %s", did, *x.indexPath, holds)
}
