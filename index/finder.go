package index

import (
	"io/fs"
	"os"

	"github.com/salient-search/salient/corpus"
)

// A finder tells which of an index's sources a path names. A shell turns
// texts/*.txt into thousands of sources, so it never compares all with all.
type finder struct {
	sources []Source
	byPath  map[string][]int
	// byStamp is for paths that reach a source by another way, as through a link.
	// It is made on first use.
	byStamp map[stamp][]statted
}

// A stamp is the same for every path to one file.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

type statted struct {
	source int
	info   fs.FileInfo
}

func newFinder(sources []Source) *finder {
	f := &finder{sources: sources, byPath: make(map[string][]int, len(sources))}
	for i, s := range sources {
		f.byPath[s.Path] = append(f.byPath[s.Path], i)
	}
	return f
}

// find returns the position of the source that is the same as given, or -1.
func (f *finder) find(given Source) int {
	for _, i := range f.byPath[given.Path] {
		s := f.sources[i]
		if s.Kind == given.Kind && (s.Kind == Disk || given.Name == "" || given.Name == s.Name) {
			return i
		}
	}
	if given.Kind != Disk {
		return -1
	}
	if f.byStamp == nil {
		f.statAll()
	}
	info, err := os.Stat(given.Path)
	if err != nil {
		return -1
	}
	for _, known := range f.byStamp[stampOf(info)] {
		if os.SameFile(known.info, info) {
			return known.source
		}
	}
	return -1
}

func (f *finder) statAll() {
	f.byStamp = map[stamp][]statted{}
	for i, s := range f.sources {
		if s.Kind != Disk {
			continue
		}
		if info, err := os.Stat(s.Path); err == nil {
			f.byStamp[stampOf(info)] = append(f.byStamp[stampOf(info)], statted{i, info})
		}
	}
}

// SourcesByPath returns a function that gives the position of the source that a
// path names, or -1.
//
// It is plumbing, not for users.
func SourcesByPath(sources []Source) func(path string) int {
	f := newFinder(sources)
	return func(path string) int {
		given, err := describe(corpus.Source{Path: path})
		if err != nil {
			return -1
		}
		return f.find(given)
	}
}
