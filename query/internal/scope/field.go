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

// A Field is a stored field, an added one, or one of the two that every document has:
// its id, as "doc", and its "title".
type Field struct {
	// Name is as the index spells it.
	Name   string
	stored bool
	added  *added
}

// Stored returns the stored field with exactly that name.
func Stored(name string) Field { return Field{Name: name, stored: true} }

// FieldNames returns the names of the stored fields, and then of those that were joined.
func (s *Scope) FieldNames() ([]string, error) {
	names, err := s.ix.Fields()
	stored := slices.Clip(names)
	names = stored
	for _, a := range s.added {
		if !slices.Contains(stored, a.name) {
			names = append(names, a.name)
		}
	}
	return names, err
}

// knownFields returns all the fields but the decade. One that was joined hides any other of its name.
func (s *Scope) knownFields() (fields []Field, err error) {
	for _, a := range s.added {
		fields = append(fields, Field{Name: a.name, added: a})
	}
	stored, err := s.ix.Fields()
	for _, name := range stored {
		fields = append(fields, Stored(name))
	}
	return append(fields, Field{Name: "doc"}, Field{Name: "title"}), err
}

// findField returns the first field with a name or, failing that, with the name in another case.
func findField(fields []Field, name string) (f Field, found bool) {
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		name = compose(strings.TrimSpace(name))
		i = slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(compose(f.Name), name) })
	}
	if i < 0 {
		return Field{}, false
	}
	return fields[i], true
}

// Field returns the field with a name, whatever its case.
func (s *Scope) Field(name string) (Field, error) {
	isAdded := slices.ContainsFunc(s.added, func(a *added) bool { return a.name == name })
	if !isAdded && s.ix.HasField(name) { // without going through what may be thousands of names
		return Stored(name), nil
	}
	fields, err := s.knownFields()
	if err != nil {
		return Field{}, err
	}
	_, hasYear := findField(fields, "year")
	_, hasDate := findField(fields, "date")
	if hasYear || hasDate {
		fields = append(fields, Field{Name: decadeName, added: s.decade})
	}
	if f, ok := findField(fields, name); ok {
		return f, nil
	}
	return Field{}, noSuchField(name, fields)
}

func noSuchField(name string, fields []Field) error {
	var all []string
	advice := "; `corpus.Options.NamePattern` takes more from file names, and `corpus.Options.Meta` from a table"
	for _, f := range fields {
		all = append(all, f.Name)
		if !slices.Contains([]string{"file", "folder", "doc", "title"}, f.Name) {
			advice = ""
		}
	}
	all = wording.Distinct(all)
	hint := spelling.DidYouMean(name, all)
	if strings.EqualFold(name, decadeName) {
		hint = ", which comes from a field named year or date"
	}
	return misuse.Errorf("no field %q%s; the fields are %s%s", name, hint, strings.Join(all, ", "), advice)
}

// compose returns a name or value as it is compared. An é can be stored as one
// character, or as an e and an accent, as macOS does in file names. The two look the
// same, and so must be the same.
func compose(s string) string { return norm.NFC.String(s) }

// IsID reports whether the field is the id.
func (f Field) IsID() bool { return f == Field{Name: "doc"} }

// valueOf returns a field's value for a document of the index. It may point into the index.
func (s *Scope) valueOf(f Field, doc int) string {
	if f.added != nil {
		c := f.added.column()
		return c.values[c.codes[doc]]
	}
	return f.Of(s.Locate(doc))
}

// Of returns the value for a document of a segment, of a field that is not added. It
// points into the index.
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
	if f.added != nil {
		c := f.added.column()
		known := slices.Repeat([]int32{unknown}, len(c.values))
		for _, code := range c.codes {
			if known[code] == unknown {
				known[code] = class(c.values[code])
			}
			classes = append(classes, known[code])
		}
		return classes
	}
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
			for _, tag := range f.tagsIn(value) {
				more = more && yield(tag)
			}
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

// Tally returns the first result of Values alone. It visits only the documents
// that have the field, so listing thousands of rare fields stays quick.
func (s *Scope) Tally(f Field, docs bitset.Set) (values []Value) {
	if !f.stored {
		values, _ = s.Values(f, docs)
		return f.byTag(values)
	}
	byValue := map[string]int{}
	for i, seg := range s.ix.Segments() {
		column, base := seg.Column(f.Name), s.ix.Base(i)
		byCode := map[int]int{}
		for doc, code := range column.All() {
			if docs != nil && !docs.Has(uint32(base+doc)) {
				continue
			}
			n, ok := byCode[code]
			if !ok {
				value := compose(column.Value(code))
				n, ok = byValue[value]
				if !ok {
					n = len(values)
					values = append(values, Value{Value: strings.Clone(value)})
					byValue[values[n].Value] = n
				}
				byCode[code] = n
			}
			values[n].Docs++
		}
	}
	return values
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
