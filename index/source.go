package index

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/store"
)

// A Source is where some of an index's documents came from.
type Source struct {
	// Name starts the ids of its documents.
	Name string `json:"name"`
	Kind Kind   `json:"kind,omitempty"`
	// Path is absolute for a source on disk, and so is Options.Meta.
	Path    string         `json:"path,omitempty"`
	Options corpus.Options `json:"options"`
	// Home is the folder that the index was in, to find the source from if the
	// two have moved together.
	Home      string `json:"home,omitempty"`
	Files     int    `json:"files"`
	Documents int    `json:"documents"`
}

// A Kind is a kind of source. Only those on disk can be read again by name.
type Kind string

// The kinds of source.
const (
	Disk    Kind = ""
	Stream  Kind = "stream"  // standard input or a pipe
	FS      Kind = "fs"      // a Go program's fs.FS
	Program Kind = "program" // documents that a Go program put
)

// Sources returns the index's sources in order, with their paths as they are now.
func (ix *Index) Sources() []Source {
	sources, home := slices.Clone(ix.manifest.Sources), homeOf(ix.path)
	for i := range sources {
		if s := &sources[i]; s.Kind == Disk && s.Home != home {
			s.Path, s.Options.Meta = follow(s.Path, s.Home, home), follow(s.Options.Meta, s.Home, home)
		}
	}
	return sources
}

func homeOf(index string) string {
	if index == "" {
		return ""
	}
	if target, err := filepath.EvalSymlinks(index); err == nil {
		index = target
	}
	home, _ := filepath.Abs(filepath.Dir(index)) // without it, sources are found by their own paths
	return home
}

// follow returns where path is, now that the index has gone from one folder to
// another: beside it still, or else where it was.
func follow(path, from, to string) string {
	rel, err := filepath.Rel(from, path)
	if path == "" || to == "" || err != nil {
		return path
	}
	if _, err := os.Stat(filepath.Join(to, rel)); err == nil {
		return filepath.Join(to, rel)
	}
	return path
}

// describe returns what the index remembers of a source, less its name.
func describe(s corpus.Source) (d Source, err error) {
	d = Source{Name: s.Name, Path: s.Path, Options: s.Options}
	if s.FS != nil {
		d.Kind = FS
		return d, nil
	}
	if info, err := os.Stat(s.Path); s.Path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		d.Kind = Stream
		return d, nil
	}
	if s.Options.Meta != "" {
		if d.Options.Meta, err = filepath.Abs(s.Options.Meta); err != nil {
			return d, err
		}
	}
	d.Path, err = filepath.Abs(s.Path)
	return d, err
}

// Is reports whether path names the source.
func (s Source) Is(path string) bool {
	d, err := describe(corpus.Source{Path: path})
	return err == nil && s.same(d)
}

func (s Source) same(other Source) bool {
	if s.Kind != other.Kind || other.Name != "" && s.Kind != Disk && s.Name != other.Name {
		return false
	}
	if s.Path == other.Path || s.Kind != Disk {
		return s.Path == other.Path
	}
	a, errA := os.Stat(s.Path)
	b, errB := os.Stat(other.Path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func unknownSource(name string, sources []*sourcePlan) error {
	var names []string
	for _, s := range sources {
		names = append(names, s.Name)
	}
	return fmt.Errorf("the index has no source %q to forget; it has: %s", name, strings.Join(names, ", "))
}

// The catalog lists every file that was read, source by source, in the order
// of their documents. A program's documents count as one file.
type catalog struct {
	records store.Array[fileRecord]
	paths   store.Array[byte] // end to end
}

type fileRecord struct {
	size, modified, changed int64
	sum                     uint64 // of its bytes
	settings                uint64 // that it was read with; 0 if it must be read again
	docs, pathLen           uint32
	// recent is 1 if it was read so soon after a change that another change
	// might have left its times the same.
	recent uint64
}

func (c *catalog) bind(l *store.Layout) {
	store.Bind(l, &c.records)
	store.Bind(l, &c.paths)
}
