package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus"
)

// A Ref names a document or group in a row of results.
type Ref struct {
	ID string

	view *view
	unit int
}

// Refs lists up to limit of the documents or groups, in order, after the first
// skip. Unlike Documents it reads no text.
func (c *Corpus) Refs(skip, limit int) (refs []Ref, err error) {
	err = c.ix.Guard(func() error {
		for unit := max(skip, 0); unit < c.Len() && len(refs) < limit; unit++ {
			refs = append(refs, c.kept.ref(unit))
		}
		return nil
	})
	return refs, err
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
	var units []int
	if err := c.ix.Guard(func() (err error) {
		units, err = c.kept.pick(names)
		return err
	}); err != nil {
		return nil, err
	}
	return &Rows[Document]{All: func(yield func(Document, error) bool) {
		for _, unit := range units {
			var d Document
			err := c.ix.Guard(func() error {
				d = c.kept.document(unit)
				return ctx.Err()
			})
			if !yield(d, err) || err != nil {
				return
			}
		}
	}}, nil
}

func (v *view) document(unit int) Document {
	s, local := v.locate(v.first(unit))
	if !v.isGroup(unit) {
		d := s.Document(local)
		return Document{Ref: v.ref(unit), Title: d.Title, Text: d.Text, Heading: d.Heading, Fields: d.Fields, Place: d.Place}
	}
	agreed := slices.DeleteFunc(s.Fields(local), func(f corpus.Field) bool { return v.value(unit, field{f.Name, true}) == "" })
	return Document{Ref: v.ref(unit), Text: v.text(unit), Fields: agreed, Members: v.units.starts[unit+1] - v.units.starts[unit]}
}
