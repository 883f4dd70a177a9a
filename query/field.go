package query

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/segment"
)

// A field is a stored field, or one of the two that every document has: its
// id, as "doc", and its "title".
type field struct {
	name   string
	stored bool
}

// field returns the field with a name, whatever its case.
func (c *Corpus) field(name string) (field, error) {
	names, err := c.ix.Fields()
	if err != nil {
		return field{}, err
	}
	all := append(slices.Clip(names), "doc", "title")
	i := slices.Index(all, name)
	if i < 0 {
		i = slices.IndexFunc(all, func(n string) bool { return strings.EqualFold(n, strings.TrimSpace(name)) })
	}
	if i < 0 {
		var more string
		if !slices.ContainsFunc(names, func(n string) bool { return n != "file" && n != "folder" }) {
			more = "; `corpus.Options.NamePattern` takes more from file names, and `corpus.Options.Meta` from a table"
		}
		return field{}, Usagef("no field %q%s; the fields are %s%s", name, didYouMean(name, all), strings.Join(all, ", "), more)
	}
	return field{all[i], i < len(names)}, nil
}

func (f field) value(s *segment.Segment, doc int) string {
	switch {
	case f.stored:
		column := s.Column(f.name)
		return column.Value(column.Code(doc))
	case f.name == "doc":
		return s.ID(doc)
	}
	return s.Title(doc)
}

// classify returns, for each document of the index, the number that class
// gives to its value of a field. class is seldom called twice for one value,
// and must copy a value that it keeps.
func (c *Corpus) classify(f field, class func(value string) int32) []int32 {
	const unknown = -1 << 31
	classes := make([]int32, 0, c.ix.Len())
	for _, s := range c.ix.Segments() {
		if !f.stored {
			for doc := range s.Docs() {
				classes = append(classes, class(f.value(s, doc)))
			}
			continue
		}
		column := s.Column(f.name)
		known := slices.Repeat([]int32{unknown}, column.Codes())
		for doc := range s.Docs() {
			code := column.Code(doc)
			if known[code] == unknown {
				known[code] = class(column.Value(code))
			}
			classes = append(classes, known[code])
		}
	}
	return classes
}

// eachValue yields a field's values as classify meets them, "" among them if a
// document has none.
func (c *Corpus) eachValue(f field) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := true
		c.classify(f, func(value string) int32 {
			more = more && yield(value)
			return 0
		})
	}
}

func (c *Corpus) hasTitles() bool {
	for doc := range c.ix.Len() {
		if s, local := c.locate(doc); s.Title(local) != "" {
			return true
		}
	}
	return false
}

// A Value is a value of a field, and how many documents have it.
type Value struct {
	Value string
	Docs  int
}

// values returns a field's values among the documents in keep, or in all if
// that is nil, in the order that they are met. It also returns the place of
// each document's value among them, or -1 if it has none or is not kept.
func (c *Corpus) values(f field, keep bitset) ([]Value, []int32) {
	var all []string
	numbers := map[string]int32{"": -1}
	places := c.classify(f, func(value string) int32 {
		n, ok := numbers[value]
		if !ok {
			n, all = int32(len(all)), append(all, strings.Clone(value))
			numbers[all[n]] = n
		}
		return n
	})
	var values []Value
	renumbered := make([]int32, len(all)) // from 1
	for doc, n := range places {
		if places[doc] = -1; n < 0 || keep != nil && !keep.has(uint32(doc)) {
			continue
		}
		if renumbered[n] == 0 {
			values = append(values, Value{Value: all[n]})
			renumbered[n] = int32(len(values))
		}
		places[doc] = renumbered[n] - 1
		values[places[doc]].Docs++
	}
	return values, places
}

// lacking returns a note if some of docs documents have none of the values.
func (f field) lacking(docs int, values []Value) []string {
	for _, v := range values {
		docs -= v.Docs
	}
	if docs == 0 {
		return nil
	}
	return []string{"left out " + wording.Plural(docs, "document") + " with no " + f.name}
}

// Values returns a field's values among the kept documents, commonest first.
func (c *Corpus) Values(name string) (values []Value, err error) {
	err = c.ix.Guard(func() error {
		f, err := c.field(name)
		if err == nil {
			values, _ = c.values(f, c.filter)
		}
		return err
	})
	slices.SortFunc(values, func(a, b Value) int { return cmp.Or(b.Docs-a.Docs, corpus.Compare(a.Value, b.Value)) })
	return values, err
}

// Fields returns a function that gives the named fields of a result. Besides
// the stored fields there are "doc", "title" and "text". A group has a value
// only where its members agree.
func (c *Corpus) Fields(names []string) (func(Ref) ([]string, error), error) {
	fields := make([]field, len(names))
	for i, name := range names {
		var err error
		if fields[i], err = c.field(name); err != nil && !strings.EqualFold(name, "text") {
			return nil, err
		}
	}
	return func(ref Ref) (values []string, err error) {
		err = c.ix.Guard(func() error {
			for _, f := range fields {
				if f.name == "" {
					values = append(values, ref.view.text(ref.unit))
				} else {
					values = append(values, ref.view.value(ref.unit, f))
				}
			}
			return nil
		})
		return values, err
	}, nil
}

// FieldNames returns the names of the stored fields that any document has.
func (c *Corpus) FieldNames() ([]string, error) { return c.ix.Fields() }
