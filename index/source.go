package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
	// Guesses are what was worked out where the Options did not say.
	Guesses corpus.Guesses `json:"guesses,omitempty"`
	// Except lists files inside it, such as a stop list, that are not texts.
	Except []string `json:"except,omitempty"`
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
func (ix *Index) Sources() (sources []Source) {
	// If the catalog is damaged, they stay where they were; an update reports it.
	_ = ix.Guard(func() error {
		sources = ix.manifest.sources()
		home := homeOf(ix.path)
		moved := func(s Source) bool { return s.Kind == Disk && s.Home != home }
		if !slices.ContainsFunc(sources, moved) {
			return nil
		}
		for i, files := range ix.files.bySource(sources) {
			if moved(sources[i]) {
				sources[i].follow(home, files)
			}
		}
		return nil
	})
	return sources
}

func homeOf(index string) string {
	if index == "" {
		return ""
	}
	home, _ := filepath.Abs(filepath.Dir(store.Target(index))) // without it, sources are found by their own paths
	return home
}

// follow finds the source now that the index has gone to another folder: beside
// it still, if any of its files is there, or else where it was.
func (s *Source) follow(home string, files []filePlan) {
	path := beside(s.Path, s.Home, home)
	// If the source is a folder that holds the index, then some folder is always
	// there, and may have a file of the same name by chance. So the size must match too.
	_, around := inside(path, home)
	for _, f := range files {
		info, err := os.Stat(filepath.Join(path, f.path))
		if err == nil && (!around || info.Size() == f.record.size) {
			s.Path = path
			break
		}
	}
	s.Options.Meta = besideIfThere(s.Options.Meta, s.Home, home)
	s.Home = home
}

// beside returns where path would be, had it moved with the index from one folder to another.
func beside(path, from, to string) string {
	rel, err := filepath.Rel(from, path)
	if err != nil || path == "" {
		return path
	}
	return filepath.Join(to, rel)
}

// besideIfThere is beside, if a file is there, or else path.
func besideIfThere(path, from, to string) string {
	moved := beside(path, from, to)
	if _, err := os.Stat(moved); err != nil {
		return path
	}
	return moved
}

// inside returns the path from dir to name, and whether that stays within dir.
func inside(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return rel, err == nil && filepath.IsLocal(rel)
}

// except adds those of names that lie in the source to Except, and returns the
// full paths of all that it lists.
func (s *Source) except(names []string) (paths []string) {
	for _, name := range names {
		name, _ = filepath.Abs(name) // if that fails, it is not inside
		rel, ok := inside(s.Path, name)
		rel = filepath.ToSlash(rel)
		if ok && s.Kind == Disk && !slices.Contains(s.Except, rel) {
			s.Except = append(slices.Clip(s.Except), rel)
		}
	}
	for _, rel := range s.Except {
		paths = append(paths, filepath.Join(s.Path, rel))
	}
	return paths
}

// recode applies escape or unescape to the source's paths.
func (s *Source) recode(code func(string) string) {
	s.Path = code(s.Path)
	s.Home = code(s.Home)
	s.Options.Meta = code(s.Options.Meta)
}

// escape quotes a path that is not UTF-8, which JSON would garble.
func escape(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return "\x00" + strconv.Quote(path)
}

func unescape(path string) string {
	if quoted, ok := strings.CutPrefix(path, "\x00"); ok {
		path, _ = strconv.Unquote(quoted)
	}
	return path
}

// describe returns what the index remembers of a source, before it is read.
func describe(s corpus.Source) (d Source, err error) {
	d = Source{Name: s.Name, Path: s.Path, Options: s.Options}
	if err := s.Options.Validate(); err != nil {
		return d, err
	}
	if s.FS != nil {
		d.Kind = FS
		return d, nil
	}
	info, err := os.Stat(s.Path)
	if s.Path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		d.Kind = Stream
		return d, nil
	}
	if s.Options.Meta != "" {
		d.Options.Meta, err = filepath.Abs(s.Options.Meta)
		if err != nil {
			return d, err
		}
	}
	d.Path, err = filepath.Abs(s.Path)
	return d, err
}

// Is reports whether path names the source.
func (s Source) Is(path string) bool { return SourcesByPath([]Source{s})(path) == 0 }

// ErrNoSource is the cause when Change.Forget names a source that the index lacks.
var ErrNoSource = errors.New("the index has no source")

func unknownSource(name string, sources []Source) error {
	var names []string
	for _, s := range sources[:min(len(sources), 20)] {
		names = append(names, s.Name)
	}
	if len(sources) > len(names) {
		names = append(names, "and others, which salient info lists")
	}
	return fmt.Errorf("%w %q to forget; it has: %s", ErrNoSource, name, strings.Join(names, ", "))
}
