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
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// A guard keeps output from replacing the files that a corpus is made of, and
// from becoming one of them.
type guard struct {
	indexPath string
	// inputs are looked up only if there is output to a file, and bySize, which
	// lists every source, only if that would replace something.
	inputs func() inputs
	bySize func() map[int64][]string
}

// inputs are what a corpus, and the index beside it, are made of.
type inputs struct {
	sources []corpus.Source
	lists   []string // such as stop lists
}

func newGuard(in *input, c *opened) *guard {
	g := &guard{indexPath: *in.indexPath}
	g.inputs = sync.OnceValue(func() inputs {
		found := inputs{c.sources, in.reading.lists}
		ix := c.stored
		if ix == nil {
			var err error
			ix, err = index.Open(g.indexPath)
			if err != nil {
				return found
			}
			defer ix.Close()
		}
		return inputs{slices.Concat(found.sources, sourcesOf(ix)), slices.Concat(found.lists, listsOf(ix))}
	})
	g.bySize = sync.OnceValue(func() map[int64][]string { return g.inputs().bySize() })
	return g
}

func listsOf(ix *index.Index) (paths []string) {
	for _, list := range ix.Lists() {
		paths = append(paths, list.Path)
	}
	return paths
}

// bySize returns the paths of all the files, by their sizes.
func (in inputs) bySize() map[int64][]string {
	paths := map[int64][]string{}
	others := slices.Clone(in.lists)
	for _, s := range in.sources {
		others = append(others, s.Path, s.Options.Meta)
		for path, f := range filesOf(s) {
			paths[f.Size] = append(paths[f.Size], path)
		}
	}
	for _, path := range others {
		if info, err := os.Stat(path); err == nil {
			paths[info.Size()] = append(paths[info.Size()], path)
		}
	}
	return paths
}

// allow refuses to replace the file at path if it is an input or an index.
func (g *guard) allow(path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return nil
	}
	if isFile(g.indexPath, info) || isIndex(path) {
		return ask.Usagef("%s is an index, and the results would replace it; write them to another file", path)
	}
	if isFile(marks.PathFor(g.indexPath), info) {
		return ask.Usagef("%s holds your marks, and the results would replace it; write them to another file", path)
	}
	stdin, err := os.Stdin.Stat()
	piped := err == nil && os.SameFile(stdin, info)
	if piped || slices.ContainsFunc(g.bySize()[info.Size()], func(input string) bool { return isFile(input, info) }) {
		return ask.Usagef("%s is one of the files that are read, and the results would replace it; "+
			"write them to another file", path)
	}
	return nil
}

// allowNew refuses a new file that a source would take for one of its texts.
func (g *guard) allowNew(path string) error {
	for _, s := range g.inputs().sources {
		if s.WouldRead(path) {
			return ask.Usagef("%s would be read as part of the corpus from now on, since it is inside %s; "+
				"write the results outside that folder", path, s.Path)
		}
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
