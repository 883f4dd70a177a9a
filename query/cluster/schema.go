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
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// ErrNoIndex means that the cluster has no index of that name.
var ErrNoIndex = errors.New("there is no index")

func usagef(format string, args ...any) error { return query.Usagef(format, args...) }

// Unserved returns the error for what only a local index can do. It matches
// query.ErrUsage.
func Unserved(address, what string) error {
	return usagef("a cluster cannot serve %s; copy the documents that you need into a file, and ask that:\n"+
		"  salient index %s --matching QUERY --where COND -i slice.db", what, address)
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
	Cues    []byte   `json:"cues,omitempty"`

	// The rest is worked out from the text, by the rules of this Format.
	Format int `json:"format,omitempty"`
	Length int `json:"length"`
	Size   int `json:"size"` // in words
	Hash   int `json:"hash"` // of its terms and their counts
	norms
	Basis string `json:"basis,omitempty"` // the state of the corpus that the norms hold for

	record
}

// norms are the lengths of a document's vector of weights, under each of cosineSchemes.
type norms struct {
	SearchNorm  float64 `json:"norm"`
	SimilarNorm float64 `json:"similar_norm"`
}

// A normUse is a position in cosineSchemes.
type normUse int

const (
	forSearch normUse = iota
	forSimilar
)

func (n norms) norm(use normUse) float64 { return [...]float64{n.SearchNorm, n.SimilarNorm}[use] }

// cosineSchemes returns the weights of a search by cosine, and those of Similar.
func cosineSchemes(o weight.Options) [2]weight.Scheme {
	return [2]weight.Scheme{o.Scheme(weight.Cosine), o.Comparing()}
}

const (
	fieldMark = "\x1f"
	// maxValue is the most bytes of a field that a condition can test. Lucene
	// refuses a term of over 32,766.
	maxValue = 8000
	// maxText keeps a document, with its terms and words, under the 100 MB
	// that a request may have.
	maxText = 24 << 20
	// maxValues is under the 65,536 that a terms query may have.
	maxValues = 50_000
)

func newStored(d *corpus.Document) stored {
	s := stored{ID: d.ID, Title: d.Title, Text: d.Text, Heading: d.Heading, Cues: []byte(d.Cues)}
	s.Place = [...]int{d.Place.Line, d.Place.Offset, d.Place.Page, 0}
	if d.Place.Row {
		s.Place[3] = 1
	}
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
		*d = corpus.Document{ID: s.ID, Title: s.Title, Text: s.Text, Heading: s.Heading, Cues: string(s.Cues)}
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
	return object{"query": q, "sort": append(first, "file", "seq", "version"),
		"_source": object{"excludes": []string{"*terms", "*words", "*broken"}}}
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
			if after == rest {
				key, rest = append(key, rest[0]), rest[1:]
				continue
			}
			// A number sorts by how many digits it has, and then by those.
			digits := strings.TrimLeft(rest[:len(rest)-len(after)], "0")
			key = binary.BigEndian.AppendUint16(append(key, '0'), uint16(len(digits)))
			key, rest = append(key, digits...), after
		}
		key = append(append(append(key, 0), name...), 0)
	}
	return base32.HexEncoding.WithPadding(base32.NoPadding).EncodeToString(key)
}
