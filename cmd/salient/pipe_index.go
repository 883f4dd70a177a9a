package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/cmd/salient/internal/pipe"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/cluster"
)

// This file has Python's salient.open and salient.index.

func errCluster() error {
	return ask.Usagef("Python cannot use an index in a cluster; copy the documents that you need into a file " +
		"with the command line, and open that")
}

// open makes an index file the session's corpus. The reply has the given notes too.
func (s *session) open(ctx context.Context, path string, notes []string) (*pipe.Reply, error) {
	if cluster.IsAddress(path) {
		return nil, errCluster()
	}
	path, err := savedPath(path)
	if err != nil {
		return nil, err
	}
	path, err = filepath.Abs(path) // Python may move to another folder
	if err != nil {
		return nil, err
	}
	ix, note, err := index.OpenAndUpgrade(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; check the name, or make the index with salient index and --index",
			path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	if note != "" {
		notes = append(notes, note)
	}
	s.ix, s.stored, s.name = ix, ix, filepath.Base(path)
	s.marks = marks.Open(path, ix)
	return &pipe.Reply{Is: "corpus", Total: int64(ix.Len()), Notes: notes}, nil
}

// bindIndexer declares the flags of salient index, but for a cluster's. With no file, the index stays in memory.
func bindIndexer() (pipe.Keywords, *indexer) {
	keywords, x := newKeywords("index"), new(indexer)
	x.indexPath = keywords.Flags.StringP("index", "i", "",
		"keep the index in `FILE`, adding to any that is there (default in memory only)")
	x.bind(keywords.Flags)
	return keywords, x
}

// index reads the call's paths or its frame, and makes the result the session's corpus.
func (s *session) index(ctx context.Context, c *pipe.Call) (*pipe.Reply, error) {
	keywords, x := bindIndexer()
	if err := keywords.Set(c); err != nil {
		return nil, err
	}
	if err := findSaved(keywords.Flags.Lookup("index")); err != nil {
		return nil, err
	}
	if err := x.checkModel(); err != nil {
		return nil, err
	}
	paths, file := c.Paths(), *x.indexPath
	notes, err := checkIndexing(ctx, c, x)
	if err != nil {
		return nil, err
	}
	change, err := x.change(ctx, paths, c.Frame != nil)
	if err != nil {
		return nil, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if c.Frame != nil {
		frame := corpus.MemoryTable{Name: "the frame", Columns: c.Frame.Columns, Next: c.Rows(ctx)}
		change.Put = func(yield func(corpus.Document) bool) {
			notes = append(notes, readFrame(ctx, frame, x.reading.given, yield, fail)...)
		}
	} else {
		change.Progress, _ = c.Progress("indexing")
	}
	useHugePages()
	var report *index.Report
	if file == "" {
		s.ix, report, err = index.Build(ctx, change)
	} else {
		report, err = marks.Update(ctx, file, change)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	failures := someFailures(report)
	if err != nil && failures != "" {
		return nil, fmt.Errorf("%w:\n%s", err, failures)
	} else if err != nil {
		return nil, err
	}
	notes = append(notes, omissions(report)...)
	if failures != "" {
		notes = append(notes, wording.Plural(len(report.Failed), "file")+" could not be read:\n"+failures)
	}
	if file != "" {
		_, note, err := x.updateVectors(ctx, c.Progress)
		if err != nil {
			return nil, err
		}
		if note != "" {
			notes = append(notes, note)
		}
		return s.open(ctx, file, notes)
	}
	if len(paths) > 0 {
		s.name = corpusName("", paths)
	}
	return &pipe.Reply{Is: "corpus", Total: int64(s.ix.Len()), Notes: notes}, nil
}

// checkIndexing refuses what cannot be done, and upgrades any index that is to be added to.
func checkIndexing(ctx context.Context, c *pipe.Call, x *indexer) (notes []string, err error) {
	paths, file := c.Paths(), *x.indexPath
	forFiles := slices.DeleteFunc(x.reading.changed(), func(flag string) bool {
		return slices.Contains([]string{"text", "id", "title", "split", "encoding"}, flag)
	})
	switch {
	case cluster.IsAddress(file) || slices.ContainsFunc(paths, cluster.IsAddress):
		return nil, errCluster()
	case len(paths) > 0 && isIndex(paths[0]):
		return nil, ask.Usagef("%s is an index, not a file to read; give it to salient.open()", paths[0])
	case c.Frame != nil && len(forFiles) > 0:
		return nil, ask.Usagef("--%s says how to read files, and has no effect on a frame; leave it out", forFiles[0])
	case c.Frame == nil && len(paths) == 0 && !x.sample && !isIndex(file):
		return nil, ask.Usagef("there is nothing to index; give a folder, a frame or a list of texts, or `sample=True`")
	case !isIndex(file):
		return nil, nil
	}
	old, note, err := index.OpenAndUpgrade(ctx, file)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	if c.Frame != nil && x.reading.given.ID == "" && old.Len() > 0 {
		return nil, ask.Usagef("%s already holds documents, which rows could replace by chance; "+
			"open it with salient.open(), delete it, or name the column of ids with --id", file)
	}
	if note != "" {
		notes = append(notes, note)
	}
	return notes, nil
}

// readFrame yields a frame's documents, and returns the notes on it. After an error it calls fail.
func readFrame(
	ctx context.Context, frame corpus.MemoryTable, o corpus.Options, yield func(corpus.Document) bool, fail func(error),
) (notes []string) {
	for batch := range frame.Read(ctx, o) {
		if batch.Err != nil {
			fail(ask.Usagef("%w", batch.Err))
			return nil
		}
		notes = append(notes, batch.Notes...)
		for _, d := range batch.Docs {
			if !yield(d) {
				return notes
			}
		}
	}
	return notes
}

// someFailures returns a line for each of the first few files that could not be read.
func someFailures(r *index.Report) string {
	const few = 10
	if r == nil || len(r.Failed) == 0 {
		return ""
	}
	text := errors.Join(r.Failed[:min(few, len(r.Failed))]...).Error()
	if len(r.Failed) > few {
		text += "\nand " + wording.Thousands(len(r.Failed)-few) + " more"
	}
	return text
}
