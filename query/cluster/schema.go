// Package cluster keeps an index in OpenSearch, for a corpus that is too large
// for one machine. docs/cluster.md is its manual.
//
// The cluster is given salient's own terms, and only counts them and picks the
// best documents. Those are then fetched and indexed in memory, as a
// query.Excerpt, so scores, snippets and shown words come from the same code as
// a file's. No statistic is stored but the norms, and each of those names the
// state of the corpus that it holds for.
package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// ErrNoIndex means that the cluster has no index of that name.
var ErrNoIndex = errors.New("there is no index")

func usagef(format string, args ...any) error { return query.Usagef(format, args...) }

// Unserved returns the error for what only a local index can do. It matches
// query.ErrUsage.
func Unserved(address, what string) error {
	return usagef("a cluster cannot serve %s; copy the documents that you need into a file, and ask that:\n  salient index %s --matching QUERY --where COND -i slice.db", what, address)
}

// stored is what the index holds for a document, but for its terms and words, or
// with a Kind, for a record.
type stored struct {
	// File, Seq and Version sort in document order, with no ties. Version
	// stands for the file, its bytes and the way that it was read.
	File    string `json:"file"`
	Seq     int    `json:"seq"`
	Version string `json:"version,omitempty"`

	ID      string   `json:"id,omitempty"`
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Heading int      `json:"heading,omitempty"`
	Fields  []string `json:"fields,omitempty"` // each a name, fieldMark and a value
	Place   [4]int   `json:"place,omitzero"`   // line, offset, page, and 1 for a row

	Length int     `json:"length"`
	Size   int     `json:"size"` // in words
	Hash   int     `json:"hash"` // of its terms and their counts
	Norm   float64 `json:"norm"`
	Basis  string  `json:"basis,omitempty"` // the state of the corpus that Norm holds for

	record
}

const (
	fieldMark = "\x1f"
	// maxValue is the most bytes of a field that --where can test. Lucene
	// refuses a term of over 32,766.
	maxValue = 8000
	// maxText keeps a document, with its terms and words, under the 100 MB
	// that a request may have.
	maxText = 24 << 20
	// maxValues is under the 65,536 that a terms query may have.
	maxValues = 50_000
)

func newStored(d *corpus.Document) stored {
	s := stored{ID: d.ID, Title: d.Title, Text: d.Text, Heading: d.Heading, Place: [...]int{d.Place.Line, d.Place.Offset, d.Place.Page, int(kernel.One(d.Place.Row))}}
	for _, f := range d.Fields {
		if f.Value != "" {
			s.Fields = append(s.Fields, f.Name+fieldMark+f.Value)
		}
	}
	return s
}

func documentsOf(hits []hit) []corpus.Document {
	docs := make([]corpus.Document, len(hits))
	for i := range hits {
		s, d := &hits[i].Source, &docs[i]
		*d = corpus.Document{ID: s.ID, Title: s.Title, Text: s.Text, Heading: s.Heading}
		d.Place = corpus.Place{Line: s.Place[0], Offset: s.Place[1], Page: s.Place[2], Row: s.Place[3] == 1}
		for _, f := range s.Fields {
			name, value, _ := strings.Cut(f, fieldMark)
			d.Fields = append(d.Fields, corpus.Field{Name: name, Value: value})
		}
	}
	return docs
}

// fetch returns a search for the documents that q finds, less their terms and
// words, in document order after any other.
func fetch(q object, first ...string) object {
	return object{"query": q, "sort": append(first, "file", "seq", "version"), "_source": object{"excludes": []string{"*terms", "*words"}}}
}

func inOrder(a, b hit) int {
	return cmp.Or(strings.Compare(a.Source.File, b.Source.File), a.Source.Seq-b.Source.Seq)
}

// documentID returns the _id of a document, which may have only 512 bytes. The
// cluster looks up ids that come in order much sooner than it does digests.
func documentID(id string) string { return "d" + token(id) }

// digest returns a short name for any text.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}

// pathKey returns a key whose byte order is corpus.Compare's order of paths.
func pathKey(path string) string {
	var key []byte
	for name := range strings.SplitSeq(path, "/") {
		for rest := name; rest != ""; {
			after := strings.TrimLeft(rest, "0123456789")
			if digits := strings.TrimLeft(rest[:len(rest)-len(after)], "0"); after != rest {
				key, rest = append(binary.BigEndian.AppendUint16(append(key, '0'), uint16(len(digits))), digits...), after
			} else {
				key, rest = append(key, rest[0]), rest[1:]
			}
		}
		key = append(append(append(key, 0), name...), 0)
	}
	return base32.HexEncoding.WithPadding(base32.NoPadding).EncodeToString(key)
}

// format goes up when older programs could not read the index.
const format = 2

// A mark shows that salient made an index, and has its settings.
type mark struct {
	Format   int              `json:"format"`
	Analysis analysis.Options `json:"analysis"`
	Weights  weight.Options   `json:"weights"`
}

func (m *mark) meta() object { return object{"salient": m} }

// readMark is the way in to any index, so that one which is not salient's is
// never touched.
func (c *client) readMark(ctx context.Context) (*mark, error) {
	var reply map[string]struct {
		Mappings struct {
			Meta struct{ Salient *mark } `json:"_meta"`
		}
	}
	err := c.call(ctx, http.MethodGet, "_mapping", nil, &reply)
	m := reply[c.name].Mappings.Meta.Salient // an alias answers under other names
	switch {
	case refusedAs(err, "index_not_found_exception"):
		return nil, fmt.Errorf("%w %s; check the name, or make it with salient index PATH -i %[2]s", ErrNoIndex, c.address)
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fmt.Errorf("%s is not an index that salient made, so it is left alone; choose another name", c.address)
	case m.Format != format:
		return nil, fmt.Errorf("%s was made by another version of salient; use that one, or load a new index", c.address)
	}
	return m, nil
}

// create makes the index, unless another machine just has.
func (c *client) create(ctx context.Context, m *mark, shards int, replicas *int) error {
	counted := func(options string) object {
		return object{"type": "text", "analyzer": "whitespace", "similarity": "count", "norms": false, "index_options": options}
	}
	number := func(kind string) object { return object{"type": kind, "index": false} }
	keyword, label := object{"type": "keyword"}, object{"type": "keyword", "index": false}
	settings := object{
		"number_of_shards": shards, "auto_expand_replicas": "0-1",
		"refresh_interval": "30s", // a load ends with a refresh of its own
		// So the score of a term or a phrase is its count, for a script to weigh.
		"similarity.count": object{"type": "scripted", "script": object{"source": "return query.boost * doc.freq;"}},
	}
	if replicas != nil {
		settings["number_of_replicas"], settings["auto_expand_replicas"] = *replicas, false
	}
	err := c.call(ctx, http.MethodPut, "", object{"settings": settings, "mappings": object{"_meta": m.meta(), "dynamic": false, "properties": object{
		"terms": counted("freqs"), "words": counted("positions"), "title_terms": counted("freqs"), "title_words": counted("positions"),
		"id": object{"type": "keyword", "doc_values": false}, "fields": object{"type": "keyword", "ignore_above": maxValue},
		"file": keyword, "version": label, "kind": keyword, "basis": label, "names": label, "long": label,
		"seq": number("long"), "length": number("integer"), "size": number("integer"), "hash": number("integer"), "norm": number("double"),
	}}}, nil)
	if refusedAs(err, "resource_already_exists_exception") {
		return nil
	}
	return err
}

// servable refuses the settings that need a pass over the text for each question.
func (c *client) servable(s *query.Settings, m *mark) (*analysis.Analyzer, error) {
	a, err := analysis.New(s.Analysis)
	if err = cmp.Or(err, s.Weights.Validate()); err != nil {
		return nil, usagef("%w", err)
	}
	own, err := analysis.New(m.Analysis)
	if err != nil {
		return nil, err
	}
	var what string
	switch o := s.Analysis; {
	case s.GroupBy != "" || s.Merge != "" || s.TopGroups != 0:
		what = "`Settings.GroupBy`, `Settings.TopGroups` or `Settings.Merge`"
	case o.Ngram.Max > 1 || len(o.Phrases) > 0:
		what = "`Settings.Analysis.Ngram` or `Settings.Analysis.Phrases`"
	case !o.MinDF.IsZero() || !o.MaxDF.IsZero() || o.MaxTerms > 0:
		what = "`Settings.Analysis.MinDF`, `Settings.Analysis.MaxDF` or `Settings.Analysis.MaxTerms`"
	case s.Weights.TitleWeight != nil:
		what = "`Settings.Weights.TitleWeight`"
	case !a.SameTerms(own):
		what = "other word rules, stop words or stems than its index was made with"
	default:
		return a, nil
	}
	return nil, Unserved(c.address, what)
}

// Queries that are used throughout.

func term(field string, value any) object { return object{"term": object{field: value}} }

func oneOf(field string, values []string) object {
	var some []object
	for ; len(values) > maxValues; values = values[maxValues:] {
		some = append(some, oneOf(field, values[:maxValues]))
	}
	return anyOf(append(some, object{"terms": object{field: append([]string{}, values...)}})...)
}

func anyOf(queries ...object) object {
	switch len(queries) {
	case 0:
		return object{"match_none": object{}}
	case 1:
		return queries[0]
	}
	return object{"bool": object{"should": queries}}
}

func allOf(queries ...object) object {
	if len(queries) == 1 {
		return queries[0]
	}
	return object{"bool": object{"filter": queries}}
}

func not(q object) object { return object{"bool": object{"must_not": q}} }

func isDocument() object { return not(object{"exists": object{"field": "kind"}}) }
