package cluster

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// The kinds of record. They lie in the index beside the documents, so that the
// two are backed up and deleted together.
const (
	sourceKind  = "source"
	fileKind    = "file"    // all its documents are stored, and no others of it
	pendingKind = "pending" // a file whose documents may be in any state
)

// A record tells of a source or a file. A source's File starts that of its files.
type record struct {
	Kind   string  `json:"kind,omitempty"`
	Source *Source `json:"source,omitempty"`

	Path  string   `json:"path,omitempty"`
	Stamp string   `json:"stamp,omitempty"` // its size, times and settings, if they can be trusted
	Names []string `json:"names,omitempty"` // of its fields, each after its place and fieldMark
	Long  []string `json:"long,omitempty"`  // the fields that have a value over maxValue
}

// A Source is where some documents came from, and the machine that loads them.
type Source struct {
	index.Source
	Machine string `json:"machine"`
}

// of finds the documents and records of the source whose key is given.
func of(source string) object { return object{"prefix": object{"file": source}} }

func (s *stored) write(verb string) write {
	id := "file " + s.File
	if s.Source != nil {
		id = "source " + s.Source.Name
	}
	w := write{verb: verb, id: "r" + digest(id)}
	if verb != "delete" {
		w.body = appendLine(nil, s)
	}
	return w
}

// writeAll writes or deletes records.
func (c *client) writeAll(ctx context.Context, verb string, records []*stored) error {
	for some := range slices.Chunk(records, 2000) {
		writes := make([]write, len(some))
		for i, r := range some {
			writes[i] = r.write(verb)
		}
		if _, err := c.bulk(ctx, writes); err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) records(ctx context.Context, q object) (records []*stored, err error) {
	hits, err := all(s.pages(ctx, object{"query": q, "sort": "file"}, 5000, 0))
	for i := range hits {
		records = append(records, &hits[i].Source)
	}
	return records, err
}

// Sources returns the index's sources, in order.
func (c *Corpus) Sources(ctx context.Context) (sources []Source, err error) {
	records, err := c.records(ctx, term("kind", sourceKind))
	var queries []object
	for _, r := range records {
		queries = append(queries, allOf(of(r.File), term("kind", fileKind)), allOf(of(r.File), isDocument()))
	}
	counts, errCounts := c.counts(ctx, queries)
	if err = cmp.Or(err, errCounts); err != nil {
		return nil, err
	}
	for i, r := range records {
		r.Source.Files, r.Source.Documents = counts[2*i], counts[2*i+1]
		sources = append(sources, *r.Source)
	}
	return sources, nil
}

// forget drops sources. Their records go last, so a killed run can be repeated.
func (l *loader) forget(ctx context.Context, s *snapshot) error {
	for _, name := range l.Forget {
		i := slices.IndexFunc(l.sources, func(r *stored) bool { return r.Source.Machine == l.Machine && r.Source.Is(name) })
		if i < 0 {
			i = slices.IndexFunc(l.sources, func(r *stored) bool { return r.Source.Name == strings.TrimRight(name, `/\`) })
		}
		if i < 0 {
			return usagef("%s has no source %q to forget; salient info lists those that it has", l.address, name)
		}
		files, err := s.records(ctx, filesOf(l.sources[i]))
		if err == nil {
			err = l.drop(ctx, files)
		}
		if err == nil {
			err = l.writeAll(ctx, "delete", l.sources[i:i+1])
		}
		if err != nil {
			return err
		}
		l.sources, l.report.Written = slices.Delete(l.sources, i, i+1), true
	}
	return nil
}

func filesOf(source *stored) object {
	return allOf(of(source.File), oneOf("kind", []string{fileKind, pendingKind}))
}

// drop deletes files' documents, and then their records.
func (l *loader) drop(ctx context.Context, files []*stored) error {
	for some := range slices.Chunk(files, filesAtOnce) {
		keys := make([]string, len(some))
		for i, f := range some {
			f.Kind, keys[i] = pendingKind, f.File
		}
		if err := l.writeAll(ctx, "index", some); err != nil {
			return err
		}
		if err := l.remove(ctx, allOf(oneOf("file", keys), isDocument())); err != nil {
			return err
		}
		if err := l.writeAll(ctx, "delete", some); err != nil {
			return err
		}
		l.report.Removed += len(some)
	}
	return nil
}

// name returns the sources to read, named as a file's would be, and the record
// of each. One that is new has no File yet.
func (l *loader) name() (inputs []corpus.Source, records []*stored, err error) {
	var others []corpus.Source
	for _, in := range l.Sources {
		r := &stored{record: record{Kind: sourceKind, Source: &Source{Machine: l.Machine}}}
		if i := slices.IndexFunc(l.sources, func(r *stored) bool { return l.loads(r.Source, &in) }); i >= 0 {
			r, in.Name = l.sources[i], l.sources[i].Source.Name
			if reflect.ValueOf(in.Options).IsZero() {
				in.Options = r.Source.Options
			}
		}
		s := r.Source
		if s.Kind, s.Path, s.Options = index.FS, in.Path, in.Options; in.FS == nil {
			if s.Kind, s.Path = index.Disk, absolute(in.Path); !s.Is(in.Path) {
				return nil, nil, usagef("%s is a pipe, which could not be read again if the load stopped; save it to a file, and load that", in.Path)
			}
			s.Options.Meta = absolute(s.Options.Meta)
			for _, path := range in.Except {
				if path = absolute(path); !slices.Contains(s.Except, path) {
					s.Except = append(s.Except, path)
				}
			}
			in.Except = s.Except
		}
		inputs, records = append(inputs, in), append(records, r)
	}
	for _, r := range l.sources {
		if s := r.Source; s.Machine == l.Machine && s.Kind == index.Disk && !slices.Contains(records, r) {
			others = append(others, corpus.Source{Path: s.Path, Name: s.Name, Options: s.Options})
		}
	}
	named := slices.Concat(inputs, others)
	return named[:len(inputs)], records, corpus.Name(named)
}

// loads reports whether in is a source that this machine has loaded before.
func (l *loader) loads(s *Source, in *corpus.Source) bool {
	if in.FS != nil {
		return s.Kind == index.FS && s.Path == in.Path
	}
	return s.Machine == l.Machine && s.Is(in.Path)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil && path != "" {
		return abs
	}
	return path
}

// claim stores a source's record. A name belongs to whoever creates it first:
// two machines that shared one would each delete the other's files.
func (l *loader) claim(ctx context.Context, r *stored, name string) error {
	verb := "index"
	if r.File == "" {
		l.clock = max(l.clock+1, time.Now().UnixNano())
		verb, r.File, r.Source.Name = "create", fmt.Sprintf("%016x", l.clock), name
	}
	w := r.write(verb)
	conflicts, err := l.bulk(ctx, []write{w})
	if err != nil || conflicts == nil {
		return err
	}
	owners, err := l.get(ctx, []string{w.id})
	if err != nil || owners[0].Source.File == r.File { // the request was repeated
		return err
	}
	owner := cmp.Or(owners[0].Source.Source, new(Source))
	return usagef("%s already has a source named %q, from %s on %s; rename this one, replace that one with `Change.Forget` %[2]q, or if they are the same, set SALIENT_MACHINE=%[4]s",
		l.address, name, owner.Path, owner.Machine)
}

// list finds which of a source's files may need loading, and drops those that have gone.
func (l *loader) list(ctx context.Context, s *snapshot, in corpus.Source, source *stored) error {
	// A file that changed this lately could change again and keep its times.
	recent := time.Now().Add(-3 * time.Second).UnixNano()
	listing, err := in.List(ctx)
	if err != nil && (source.File == "" || ctx.Err() != nil) {
		return err
	} else if err != nil { // an unplugged drive looks like a missing or empty folder
		l.report.Failed = append(l.report.Failed, fmt.Errorf("%w. Its documents stay in the index; `Change.Forget` %s drops them", err, in.Name))
		return nil
	}
	l.report.Note(listing.Notes, listing.Skipped, listing.Failed)
	if err := l.claim(ctx, source, in.Name); err != nil {
		return err
	}
	records, err := s.records(ctx, filesOf(source))
	if err != nil {
		return err
	}
	known := make(map[string]*stored, len(records))
	for _, r := range records {
		known[r.File] = r
	}
	for _, f := range listing.Files {
		next := &file{listed: f, settings: listing.Settings, stored: stored{File: source.File + pathKey(f.Path), record: record{Path: f.Path}}}
		if changed := max(f.Modified, f.Changed); changed > 0 && changed < recent {
			next.Stamp = fmt.Sprint(f.Size, f.Modified, f.Changed, listing.Settings)
		}
		next.old = known[next.File]
		if delete(known, next.File); next.old != nil && next.old.Kind == fileKind && next.Stamp != "" && next.Stamp == next.old.Stamp {
			l.report.Unchanged++
		} else {
			l.files = append(l.files, next)
		}
	}
	return l.drop(ctx, slices.DeleteFunc(records, func(r *stored) bool {
		return known[r.File] == nil || slices.ContainsFunc(listing.Failed, func(e *corpus.FileError) bool {
			return e.Path == "" || strings.HasPrefix(r.Path+"/", e.Path+"/")
		})
	}))
}
