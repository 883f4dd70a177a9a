package main

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// A guard keeps output from replacing the files that a corpus is made of.
type guard struct {
	indexPath string
	// inputs has those files by size. Sources are listed only if output would
	// replace something.
	inputs func() map[int64][]string
}

func newGuard(in *input, c *opened) *guard {
	return &guard{*in.indexPath, sync.OnceValue(func() map[int64][]string {
		sources, others := c.sources, in.reading.lists
		if c.stored != nil {
			sources = sourcesOf(c.stored)
		} else if ix, err := index.Open(*in.indexPath); err == nil {
			sources = slices.Concat(sources, sourcesOf(ix))
			_ = ix.Close()
		}
		bySize := map[int64][]string{}
		for _, s := range sources {
			others = append(slices.Clip(others), s.Path, s.Options.Meta)
			for path, f := range filesOf(s) {
				bySize[f.Size] = append(bySize[f.Size], path)
			}
		}
		for _, path := range others {
			if info, err := os.Stat(path); err == nil {
				bySize[info.Size()] = append(bySize[info.Size()], path)
			}
		}
		return bySize
	})}
}

// allow refuses to replace the file at path if it is an input or an index.
func (g *guard) allow(path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return nil
	}
	if isFile(g.indexPath, info) || isIndex(path) {
		return ask.Usagef("%s is an index, and the results would replace it; write them to another file", path)
	}
	stdin, err := os.Stdin.Stat()
	if err == nil && os.SameFile(stdin, info) ||
		slices.ContainsFunc(g.inputs()[info.Size()], func(input string) bool { return isFile(input, info) }) {
		return ask.Usagef("%s is one of the files that are read, and the results would replace it; "+
			"write them to another file", path)
	}
	return nil
}

// filesOf yields the files that a source on disk holds now, with their paths.
func filesOf(s corpus.Source) iter.Seq2[string, corpus.File] {
	return func(yield func(string, corpus.File) bool) {
		if s.Path == "-" {
			return
		}
		listing, err := s.List(context.Background())
		if err != nil {
			return
		}
		for _, f := range listing.Files {
			if !yield(filepath.Join(s.Path, filepath.FromSlash(f.Path)), f) {
				return
			}
		}
	}
}

// nameIn returns the name that a file has in a source's ids, or "".
func nameIn(s corpus.Source, info fs.FileInfo) string {
	for path, f := range filesOf(s) {
		if f.Size == info.Size() && isFile(path, info) {
			return f.Name()
		}
	}
	return ""
}

func isFile(path string, info fs.FileInfo) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(other, info)
}
