package scope

import (
	"iter"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/spelling"
)

// A Field is a stored field, or one of the two that every document has: its id,
// as "doc", and its "title".
type Field struct {
	// Name is as the index spells it.
	Name   string
	stored bool
}

// Stored returns the stored field with exactly that name.
func Stored(name string) Field { return Field{Name: name, stored: true} }

// Field returns the field with a name, whatever its case.
func (s *Scope) Field(name string) (Field, error) {
	stored, err := s.ix.Fields()
	if err != nil {
		return Field{}, err
	}
	all := append(slices.Clip(stored), "doc", "title")
	i := slices.Index(all, name)
	if i < 0 {
		i = slices.IndexFunc(all, func(n string) bool { return strings.EqualFold(compose(n), compose(strings.TrimSpace(name))) })
	}
	if i >= 0 {
		return Field{Name: all[i], stored: i < len(stored)}, nil
	}
	var advice string
	if !slices.ContainsFunc(stored, func(n string) bool { return n != "file" && n != "folder" }) {
		advice = "; `corpus.Options.NamePattern` takes more from file names, and `corpus.Options.Meta` from a table"
	}
	hint := spelling.DidYouMean(name, all)
	return Field{}, misuse.Errorf("no field %q%s; the fields are %s%s", name, hint, strings.Join(all, ", "), advice)
}

// compose returns a name or value as it is compared. An é can be stored as one
// character, or as an e and an accent, as macOS does in file names. The two look the
// same, and so must be the same.
func compose(s string) string { return norm.NFC.String(s) }

// IsID reports whether the field is the id.
func (f Field) IsID() bool { return f == Field{Name: "doc"} }

// Of returns the field's value for a document of a segment. It points into the index.
func (f Field) Of(seg *segment.Segment, doc int) string {
	switch {
	case f.stored:
		column := seg.Column(f.Name)
		return column.Value(column.Code(doc))
	case f.IsID():
		return seg.ID(doc)
	}
	return seg.Title(doc)
}

// classify returns, for each document of the index, the number that class gives
// to its value of a field. class is seldom called twice for one value, and must
// copy any value that it keeps.
func (s *Scope) classify(f Field, class func(value string) int32) []int32 {
	const unknown = math.MinInt32
	classes := make([]int32, 0, s.ix.Len())
	for _, seg := range s.ix.Segments() {
		if !f.stored {
			for doc := range seg.Docs() {
				classes = append(classes, class(f.Of(seg, doc)))
			}
			continue
		}
		column := seg.Column(f.Name)
		known := slices.Repeat([]int32{unknown}, column.Codes())
		for doc := range seg.Docs() {
			code := column.Code(doc)
			if known[code] == unknown {
				known[code] = class(column.Value(code))
			}
			classes = append(classes, known[code])
		}
	}
	return classes
}

// eachValue yields a field's values in the whole index, some more than once, and
// "" among them if a document has none.
func (s *Scope) eachValue(f Field) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := true
		s.classify(f, func(value string) int32 {
			more = more && yield(value)
			return 0
		})
	}
}

// A Value is a value of a field, and how many documents have it.
type Value struct {
	Value string
	Docs  int
}

// Values returns a field's values among some documents of the index, or among all
// if docs is nil, in the order in which they are met. It also returns the number
// of each document's value in that list, or -1 if it has none or is not in docs.
func (s *Scope) Values(f Field, docs bitset.Set) (values []Value, valueOf []int32) {
	var everywhere []string
	numbers := map[string]int32{"": -1}
	valueOf = s.classify(f, func(value string) int32 {
		value = compose(value)
		n, ok := numbers[value]
		if !ok {
			n = int32(len(everywhere))
			everywhere = append(everywhere, strings.Clone(value))
			numbers[everywhere[n]] = n
		}
		return n
	})
	renumbered := slices.Repeat([]int32{-1}, len(everywhere))
	for doc, n := range valueOf {
		if n < 0 || docs != nil && !docs.Has(uint32(doc)) {
			valueOf[doc] = -1
			continue
		}
		if renumbered[n] < 0 {
			renumbered[n] = int32(len(values))
			values = append(values, Value{Value: everywhere[n]})
		}
		valueOf[doc] = renumbered[n]
		values[renumbered[n]].Docs++
	}
	return values, valueOf
}

// noteMissing returns a note if some of the scope's documents have none of a field's values.
func (s *Scope) noteMissing(f Field, values []Value) []string {
	missing := s.docCount()
	for _, v := range values {
		missing -= v.Docs
	}
	if missing == 0 {
		return nil
	}
	return []string{"left out " + wording.Plural(missing, "document") + " with no " + f.Name}
}
