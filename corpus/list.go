package corpus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// ErrNoFiles reports a folder or archive that is empty or holds no readable type.
var ErrNoFiles = errors.New("no files to read")

// A Listing is what a source holds just now. Package index lists and reads
// sources itself, so most programs need neither a Listing nor Read.
type Listing struct {
	Files   []File // in document order
	Skipped []Skipped
	Failed  []*FileError // entries that could not be listed
	// Empty has the paths of the folders that hold nothing, and of the files of no
	// bytes that would hold many documents. An unplugged drive and a failed export
	// look like that, so an index keeps what it has of them.
	Empty map[string]bool
	Notes []string
	// Guesses are the source's, less those for files that have gone, and with any
	// that listing made.
	Guesses Guesses
	// Settings is a stable hash of all that shapes a file's documents besides
	// its path and bytes: the source's name, its options and its table of fields.
	Settings uint64
}

// List finds the source's files, at the cost of about one stat each. The error
// wraps fs.ErrNotExist if the path is missing, and ErrNoFiles if there is
// nothing to read. Standard input and pipes are listed as modified just now.
func (s Source) List(ctx context.Context) (*Listing, error) {
	src, err := s.prepare()
	if err != nil {
		return nil, err
	}
	l, err := s.list(ctx, src)
	if err != nil {
		return nil, err
	}
	if len(l.Files) == 0 && len(l.Failed) == 0 {
		return nil, fmt.Errorf("%s: %w", s.Path, noFiles(l.Skipped))
	}
	l.findEmptyFiles()
	made := l.Guesses
	l.Guesses = s.Guesses.stillListed(l)
	l.Guesses.Add(made)
	if src.Meta != "" {
		src.meta, err = readMeta(ctx, src.rules)
		if err != nil {
			return nil, fmt.Errorf("`Options.Meta` %s: %w", src.Meta, explain(err))
		}
		l.Notes = slices.Clone(src.meta.Notes)
	}
	notes, err := src.review(l.Files)
	if err != nil {
		return nil, err
	}
	l.Notes = slices.Concat(l.Notes, notes, src.idleOptions(l.Files))
	l.Settings, err = src.settings()
	return l, err
}

func (l *Listing) findEmptyFiles() {
	for _, f := range l.Files {
		if f.Size > 0 || f.source.stream {
			continue
		}
		if f.source.split != nil || !f.source.typeOf(f.Name()).isText() {
			l.markEmpty(f.Path)
		}
	}
}

func (l *Listing) markEmpty(path string) {
	if l.Empty == nil {
		l.Empty = map[string]bool{}
	}
	l.Empty[path] = true
}

// prepare checks the options, and makes what the source's files will share.
func (s Source) prepare() (*source, error) {
	r, err := s.Options.compile()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(s.Name, s.tail(1))
	return &source{rules: r, path: s.Path, name: name, folder: ".", fs: s.FS, guesses: s.Guesses}, nil
}

func (s Source) list(ctx context.Context, src *source) (*Listing, error) {
	stream := &Listing{Files: []File{{Modified: time.Now().UnixNano(), source: src}}}
	if s.isStdin() {
		if s.Stdin == nil {
			return nil, errors.New("-: standard input is not available here; name a file or folder")
		}
		src.stdin, src.stream = s.Stdin, true
		return stream, nil
	}
	info, err := src.stat("")
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.Path, explain(err))
	case info.Mode().IsRegular():
		src.folder = path.Dir(s.tail(2))
		return &Listing{Files: []File{src.file("", info)}}, nil
	case !info.IsDir():
		src.stream = s.onDisk()
		return stream, nil
	}
	return s.listFolder(ctx, src)
}

func (s Source) listFolder(ctx context.Context, src *source) (*Listing, error) {
	w := walker{source: src, chooser: src.chooser(), except: map[string]bool{}, ahead: map[string]chan folder{}}
	if s.onDisk() {
		w.roots = []string{resolved(s.Path)}
		for _, name := range append([]string{src.Meta}, s.Except...) {
			if rel, ok := within(w.roots[0], resolved(name)); ok && name != "" {
				w.except[rel] = !slices.Contains(src.include, fold(rel))
			}
		}
	}
	if err := w.walk(ctx, ""); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, explain(err))
	}
	pathOf := func(f File) string { return f.Path }
	var holds string
	w.Files, holds = textsOrTables(w.chooser, s.Guesses[""].Holds, w.Files, pathOf, w.skip)
	if holds != "" {
		w.Guesses = Guesses{"": {Holds: holds}}
	}
	return &w.Listing, nil
}

// reads reports whether the source takes the file at rel, or any below it.
func (s Source) reads(rel string) bool {
	src, err := s.prepare()
	if err != nil {
		return false
	}
	l, err := s.list(context.Background(), src)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(l.Files, func(f File) bool {
		return f.Path == rel || strings.HasPrefix(f.Path, rel+"/")
	})
}

func noFiles(skipped []Skipped) error {
	if len(skipped) == 0 {
		return fmt.Errorf("%w: it is empty; name a folder with files of type %s", ErrNoFiles, knownTypes)
	}
	var found []string
	remedy := "`Options.Include` '*' reads every file, unknown types as text"
	for _, s := range skipped {
		if s.Reason == skipImage {
			remedy = "`Options.OCR` reads images, given their language, such as eng"
		}
		found = append(found, fmt.Sprintf("%d %s (such as %s)", s.Count, s.Reason, s.Example))
	}
	return fmt.Errorf("%w: looked for %s, and skipped %s; %s",
		ErrNoFiles, knownTypes, strings.Join(found, ", "), remedy)
}

// readersVersion is raised when a reader comes to give other text for the same
// file, so that the next update reads every file again.
const readersVersion = 2

// settings computes Listing.Settings.
func (s *source) settings() (uint64, error) {
	o := s.Options
	if s.meta != nil {
		o.Meta = fmt.Sprint(s.meta.origin.sum) // its content counts, not where it lies
	}
	b, err := json.Marshal(o)
	return xxhash.Sum64(fmt.Appendf(b, "%q%q%d", s.name, s.folder, readersVersion)), err
}

func (s *source) stat(rel string) (fs.FileInfo, error) {
	if s.fs != nil {
		return fs.Stat(s.fs, path.Join(s.path, rel))
	}
	return os.Stat(s.diskPath(rel))
}

func (s *source) readDir(rel string) ([]fs.DirEntry, error) {
	if s.fs != nil {
		return fs.ReadDir(s.fs, path.Join(s.path, rel))
	}
	dir, err := os.Open(s.diskPath(rel))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1) // unlike os.ReadDir, it does not sort
}

func (s *source) file(rel string, info fs.FileInfo) File {
	f := File{Path: rel, Size: info.Size(), Changed: changeTime(info), source: s}
	if !info.ModTime().IsZero() {
		f.Modified = info.ModTime().UnixNano()
	}
	return f
}
