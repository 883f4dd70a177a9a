package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query/internal/scope"
)

// A Ref names a document or group in a row of results.
type Ref struct {
	ID string

	scope *scope.Scope // nil for a text from outside the corpus
	unit  int
}

func refTo(sc *scope.Scope, unit int) Ref { return Ref{ID: sc.ID(unit), scope: sc, unit: unit} }

// Field returns the value of one of the document's fields, or "" if it has none.
// Besides the stored fields there are those of Settings.Meta, "doc", "title" and "text",
// and "decade" if there is a "year" or a "date". A group has a value
// only where its members agree. A name that no document has is an error.
func (r Ref) Field(name string) (string, error) {
	if r.scope == nil {
		return "", nil
	}
	fields, err := fieldsOf(r.scope, []string{name})
	if err != nil {
		return "", err
	}
	values, err := fields(r)
	if err != nil {
		return "", err
	}
	return values[0], nil
}

// Fields returns a function that gives the named fields of a result, as Ref.Field
// does. It looks the names up just once, and so is quicker for many rows.
func (c *Corpus) Fields(names []string) (func(Ref) ([]string, error), error) {
	return fieldsOf(c.all, names)
}

func fieldsOf(sc *scope.Scope, names []string) (func(Ref) ([]string, error), error) {
	fields := make([]scope.Field, len(names)) // one that stays empty stands for the text
	for i, name := range names {
		var err error
		fields[i], err = sc.Field(name)
		if err != nil && !strings.EqualFold(name, "text") {
			return nil, err
		}
	}
	return func(r Ref) ([]string, error) {
		values := make([]string, len(fields))
		if r.scope == nil {
			return values, nil
		}
		return values, r.scope.Index().Guard(func() error {
			for i, f := range fields {
				if f.Name == "" {
					values[i] = r.scope.Text(r.unit)
				} else {
					values[i] = r.scope.Value(r.unit, f)
				}
			}
			return nil
		})
	}, nil
}

// FieldNames returns the names of the stored fields that any document has, and of those in Settings.Meta.
func (c *Corpus) FieldNames() ([]string, error) { return c.all.FieldNames() }

// A Value is a value of a field, and in Docs, how many documents have it.
type Value = scope.Value

// Values returns a field's values among the kept documents, commonest first.
func (c *Corpus) Values(name string) ([]Value, error) {
	return answer(context.Background(), c, noOptions{}, func() ([]Value, error) {
		field, err := c.all.Field(name)
		if err != nil {
			return nil, err
		}
		values := c.all.Tally(field, c.filter)
		slices.SortFunc(values, func(a, b Value) int { return cmp.Or(b.Docs-a.Docs, corpus.Compare(a.Value, b.Value)) })
		return values, nil
	})
}

// Refs lists up to limit of the documents or groups, in order, after the first
// skip. Unlike Documents it reads no text.
func (c *Corpus) Refs(skip, limit int) ([]Ref, error) {
	return answer(context.Background(), c, noOptions{}, func() (refs []Ref, _ error) {
		for unit := max(skip, 0); unit < c.Len() && len(refs) < limit; unit++ {
			refs = append(refs, refTo(c.kept, unit))
		}
		return refs, nil
	})
}

// A Document is a document or a group, with its exact text.
type Document struct {
	Ref
	Title string
	// Text is, for a group, that of its members, each starting a new line.
	Text string
	// Heading, if above 0, says that Text[:Heading] is the title.
	Heading int
	// Fields are, for a group, those on which its members agree.
	Fields []corpus.Field
	// Place is where Text starts in its file. A group has none.
	Place corpus.Place
	// Members is how many documents a group was made of, or 0 if it is none.
	Members int
}

// Documents returns the documents or groups that names stand for, or all if
// there are no names. A name is as in TermsOptions.Docs.
func (c *Corpus) Documents(ctx context.Context, names []string) (*Rows[Document], error) {
	return answer(ctx, c, noOptions{}, func() (*Rows[Document], error) {
		units, err := c.kept.Pick(names)
		all := func(yield func(Document, error) bool) {
			for unit := range units.All() {
				d, err := answer(ctx, c, noOptions{}, func() (Document, error) { return c.document(int(unit)), nil })
				if !yield(d, err) || err != nil {
					return
				}
			}
		}
		return &Rows[Document]{All: all}, err
	})
}

func (c *Corpus) document(unit int) Document {
	ref := refTo(c.kept, unit)
	if c.kept.IsGroup(unit) {
		return Document{Ref: ref, Text: c.kept.Text(unit), Fields: c.kept.Fields(unit), Members: c.kept.MemberCount(unit)}
	}
	seg, local := c.kept.Locate(c.kept.First(unit))
	d := seg.Document(local)
	return Document{Ref: ref, Title: d.Title, Text: d.Text, Heading: d.Heading, Fields: d.Fields, Place: d.Place}
}
