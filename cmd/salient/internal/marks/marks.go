// Package marks keeps a reader's tags and notes, in a CSV file beside the index.
//
// The file is the user's, who may edit it in a spreadsheet (sheet.go). A row names its
// document and quotes its passage, but ids and offsets change when the sources do. So
// it also has a fingerprint of its document (fingerprint.go), by which the document is
// found again (follow.go), and then the passage in it (passage.go).
package marks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// Field is the name under which a document's tags are a field.
const Field = "tag"

// The limits, in characters. A spreadsheet's cell holds 32,767.
const (
	maxTag     = 200
	maxNote    = 10_000
	maxPassage = 10_000
)

// ErrConflict means that a change was refused so as not to undo another. Nothing was written.
var ErrConflict = errors.New("the marks were not changed")

// PathFor returns the path of an index's marks: letters.marks.csv for letters.db.
func PathFor(indexPath string) string { return strings.TrimSuffix(indexPath, ".db") + ".marks.csv" }

// Exist reports whether an index has a file of marks.
func Exist(indexPath string) bool {
	_, err := os.Stat(PathFor(indexPath))
	return err == nil
}

// Named reports whether any of a question's arguments may name the field. Finding
// the marks means reading their documents, which other questions can do without.
func Named(arguments ...string) bool {
	return slices.ContainsFunc(arguments, func(s string) bool { return strings.Contains(strings.ToLower(s), Field) })
}

// A Mark is a tag, a note or both, on a document or on a passage of it.
type Mark struct {
	// Key names the mark for Change and Remove. It changes with the mark.
	Key string
	// Tags has no blanks. In the file there is a semicolon between them.
	Tags []string
	Note string
	// Doc is the document's id as it is now or, if the mark is lost, as it was.
	Doc string
	// Passage has single spaces between its words. It is "" if the whole document
	// is marked, and Opening then has the document's first words.
	Passage, Opening string
	// Lost says that the text is no longer in the index.
	Lost bool
	// Place is where the passage starts, and Length its characters in the text.
	Place  corpus.Place
	Length int
}

// A Book has the marks of one open index. It sees changes to their file, and is safe for concurrent use.
type Book struct {
	path string

	turn     chan struct{} // held for all that follows
	follower *follower
	read     os.FileInfo // the file as it was when marks were read
	marks    []Mark
	tags     *corpus.FieldTable
}

// Open returns the marks of the index that is at indexPath. It reads nothing yet.
func Open(indexPath string, ix *index.Index) *Book {
	return &Book{path: PathFor(indexPath), turn: make(chan struct{}, 1), follower: newFollower(ix)}
}

func (b *Book) inTurn(ctx context.Context, work func() error) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Marks returns every mark, in the file's order. The caller must not change them.
func (b *Book) Marks(ctx context.Context) (marks []Mark, err error) {
	err = b.inTurn(ctx, func() error {
		err := b.load(ctx)
		marks = b.marks
		return err
	})
	return marks, err
}

// Tags returns the tables to add to query.Settings.Meta: none if nothing is tagged.
// It is the same table for as long as the tags stay the same.
func (b *Book) Tags(ctx context.Context) (tables []*corpus.FieldTable, err error) {
	err = b.inTurn(ctx, func() error {
		if err := b.load(ctx); err != nil {
			return err
		}
		if len(b.tags.Rows) > 0 {
			tables = append(tables, b.tags)
		}
		return nil
	})
	return tables, err
}

// load brings the marks and the tags up to date with the file.
func (b *Book) load(ctx context.Context) error {
	now, _ := os.Stat(b.path) // any trouble but absence comes up again below
	if b.read != nil && now != nil &&
		os.SameFile(now, b.read) && now.ModTime().Equal(b.read.ModTime()) && now.Size() == b.read.Size() {
		return nil
	}
	s, err := readSheet(b.path)
	if err != nil {
		return err
	}
	places, err := b.follower.find(ctx, s.anchors())
	if err != nil {
		return err
	}
	marks := make([]Mark, len(s.rows))
	for i, row := range s.rows {
		marks[i] = markOf(row, places[i])
	}
	b.read, b.marks = now, marks
	tags := tagsOf(marks)
	same := func(a, b corpus.FieldRow) bool { return a.ID == b.ID && slices.Equal(a.Fields, b.Fields) }
	if b.tags == nil || !slices.EqualFunc(tags.Rows, b.tags.Rows, same) {
		b.tags = tags
	}
	return nil
}

func markOf(r row, p place) Mark {
	m := Mark{
		Key: r.key(), Tags: splitTags(r.tag), Note: r.note,
		Doc: p.doc, Passage: p.passage, Lost: p.lost, Place: p.at, Length: p.length,
	}
	if m.Passage == "" {
		m.Opening = p.after
	}
	return m
}

func splitTags(cell string) (tags []string) {
	for tag := range strings.SplitSeq(cell, ";") {
		tags = append(tags, squeeze(tag))
	}
	return wording.Distinct(slices.DeleteFunc(tags, func(tag string) bool { return tag == "" }))
}

func tagsOf(marks []Mark) *corpus.FieldTable {
	t := &corpus.FieldTable{Name: "the marks", Columns: []string{Field}, Tags: true}
	for _, m := range marks {
		for _, tag := range m.Tags {
			if !m.Lost {
				t.Rows = append(t.Rows, corpus.FieldRow{ID: m.Doc, Fields: []corpus.Field{{Name: Field, Value: tag}}})
			}
		}
	}
	return t
}

// A Comment is what a reader says of a text.
type Comment struct {
	// Tag may hold several, with semicolons between them.
	Tag  string `json:"tag"`
	Note string `json:"note"`
}

func (c Comment) tidy() (Comment, error) {
	c.Tag = strings.Join(splitTags(c.Tag), "; ")
	c.Note = strings.TrimSpace(strings.ReplaceAll(c.Note, "\r\n", "\n"))
	if c.Tag == "" && c.Note == "" {
		return c, query.Usagef("a mark needs a tag or a note")
	}
	return c, errors.Join(within("tag", c.Tag, maxTag), within("note", c.Note, maxNote))
}

func within(what, text string, most int) error {
	if utf8.RuneCountInString(text) > most {
		return query.Usagef("a %s has at most %s characters; shorten it", what, wording.Thousands(most))
	}
	return nil
}

// A Target is the text that a new mark is for.
type Target struct {
	Doc string `json:"doc"`
	// Passage is some words of the document. Of their occurrences, the one nearest to Offset is meant.
	Passage string `json:"passage"`
	Offset  int    `json:"offset"`
	// Whole says to mark the document. A Passage then only shows that it is the one
	// the reader saw, since an update may have given its id to another.
	Whole bool `json:"whole"`
}

// Add adds a mark, unless the very same is there.
func (b *Book) Add(ctx context.Context, t Target, c Comment) error {
	c, err := c.tidy()
	if err != nil {
		return err
	}
	a := anchor{doc: t.Doc, passage: squeeze(t.Passage), offset: t.Offset}
	if a.passage == "" && !t.Whole {
		return query.Usagef("there is no passage to mark; select some words first")
	}
	if err := within("passage", a.passage, maxPassage); err != nil {
		return err
	}
	return b.edit(ctx, func(s *sheet) error {
		whole := anchor{doc: t.Doc}
		places, err := b.follower.find(ctx, []anchor{a, whole})
		if err != nil {
			return err
		}
		if places[0].lost {
			return query.Usagef("those words are not in %s; check them, or reload the page if the corpus has changed", t.Doc)
		}
		added := row{anchor: places[0].anchor, tag: c.Tag, note: c.Note}
		if t.Whole {
			added.anchor = places[1].anchor
		}
		if s.find(added.key()) < 0 {
			s.rows = append(s.rows, added)
		}
		return nil
	})
}

// Change gives a mark another tag and note.
func (b *Book) Change(ctx context.Context, key string, c Comment) error {
	c, err := c.tidy()
	if err != nil {
		return err
	}
	return b.editRow(ctx, key, func(s *sheet, i int) { s.rows[i].tag, s.rows[i].note = c.Tag, c.Note })
}

// Remove deletes a mark.
func (b *Book) Remove(ctx context.Context, key string) error {
	return b.editRow(ctx, key, func(s *sheet, i int) { s.rows = slices.Delete(s.rows, i, i+1) })
}

func (b *Book) editRow(ctx context.Context, key string, change func(s *sheet, i int)) error {
	return b.edit(ctx, func(s *sheet) error {
		i := s.find(key)
		if i < 0 {
			return fmt.Errorf("%w: this mark has been edited or removed elsewhere; reload the page to see how", ErrConflict)
		}
		change(s, i)
		return nil
	})
}

// writing keeps apart the writers of one program, whose Books may be for different versions of an index.
var writing sync.Mutex

// edit applies a change to the file as it is now, and so undoes no other's.
// It also writes down where each mark has moved to.
func (b *Book) edit(ctx context.Context, change func(*sheet) error) error {
	return b.inTurn(ctx, func() error {
		writing.Lock()
		defer writing.Unlock()
		s, err := readSheet(b.path)
		if err != nil {
			return err
		}
		before := slices.Clone(s.rows)
		if err := change(s); err != nil {
			return err
		}
		places, err := b.follower.find(ctx, s.anchors())
		if err != nil {
			return err
		}
		for i, p := range places {
			s.rows[i].anchor = p.anchor
		}
		if slices.EqualFunc(before, s.rows, func(a, b row) bool { return a.key() == b.key() }) {
			return nil
		}
		b.read = nil
		return s.save()
	})
}

// Update is index.Update, which then writes down where the marks have moved to. A text
// that is renamed and later edited is so followed one step at a time.
func Update(ctx context.Context, indexPath string, change index.Change) (*index.Report, error) {
	s, err := readSheet(PathFor(indexPath))
	if err == nil && slices.ContainsFunc(s.rows, func(r row) bool { return r.fingerprint == "" }) {
		refresh(ctx, indexPath) // a row that was typed in has only an id, which the update may give to another
	}
	report, err := index.Update(ctx, indexPath, change)
	if err == nil && report.Written {
		refresh(ctx, indexPath)
	}
	return report, err
}

// refresh may fail, as when a spreadsheet has the file open. The marks are then
// followed each time that they are read.
func refresh(ctx context.Context, indexPath string) {
	if !Exist(indexPath) {
		return
	}
	ix, err := index.Open(indexPath)
	if err != nil {
		return
	}
	defer ix.Close()
	_ = Open(indexPath, ix).edit(ctx, func(*sheet) error { return nil })
}
