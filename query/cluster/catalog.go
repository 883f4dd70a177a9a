package cluster

import (
	"cmp"
	"context"
	"slices"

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
	err = cmp.Or(err, errCounts)
	if err != nil {
		return nil, err
	}
	for i, r := range records {
		r.Source.Files, r.Source.Documents = counts[2*i], counts[2*i+1]
		sources = append(sources, *r.Source)
	}
	return sources, nil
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
