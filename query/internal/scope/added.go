package scope

import (
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/misuse"
)

// This file has the fields that the index does not store: those of tables that are
// joined to it for a question, and the decade.

// An added field has its values worked out when they are first needed.
type added struct {
	name string
	// tags says that a value may be a list, with tagSeparator between its items.
	tags   bool
	column func() column
}

const tagSeparator = "; "

// A column has a field's value for each document of the index.
type column struct {
	values []string // distinct, and "" first
	codes  []int32  // by document
}

func newAdded(name string, docs int, prepare func() (valueOf func(doc int) string)) *added {
	return &added{name: name, column: sync.OnceValue(func() column {
		valueOf := prepare()
		c := column{values: []string{""}, codes: make([]int32, docs)}
		codes := map[string]int32{"": 0}
		for doc := range docs {
			value := valueOf(doc)
			code, known := codes[value]
			if !known {
				code = int32(len(c.values))
				c.values = append(c.values, strings.Clone(value))
				codes[c.values[code]] = code
			}
			c.codes[doc] = code
		}
		return c
	})}
}

// Join returns the scope with a table's columns as fields, and notes on how well its rows
// fit. Where a field of that name is there already, it fills in what the table leaves blank.
func (s *Scope) Join(t *corpus.FieldTable) (joined *Scope, notes []string, err error) {
	j, err := t.Join(s.ix.Len(), All(s.ix).ids(), s.fileOf)
	if err != nil {
		return nil, nil, misuse.Errorf("%s: %w", filepath.Base(t.Name), err)
	}
	notes, err = s.review(t, j)
	if err != nil {
		return nil, nil, err
	}
	known, err := s.knownFields()
	if err != nil {
		return nil, nil, err
	}
	fields := slices.Clone(s.added)
	for _, name := range t.Columns {
		under, exists := findField(known, name)
		if under.IsID() {
			continue
		}
		valueOf := func(doc int) string {
			value := joinedValue(t, j, doc, name)
			if value == "" && exists {
				return s.valueOf(under, doc)
			}
			if t.Tags && exists { // a tag adds to what the document came with
				items := strings.Split(s.valueOf(under, doc)+tagSeparator+value, tagSeparator)
				return joinValues(slices.DeleteFunc(items, func(item string) bool { return item == "" }))
			}
			return value
		}
		field := newAdded(name, s.ix.Len(), func() func(int) string { return valueOf })
		field.tags = t.Tags
		if exists {
			field.name = under.Name
			fields = slices.DeleteFunc(fields, func(a *added) bool { return a == under.added })
		}
		fields = append(fields, field)
	}
	other := *s
	other.added, other.decade = fields, nil
	other.decade = other.newDecade()
	return &other, slices.Concat(t.Notes, notes), nil
}

// fileOf returns the path of a document's file, as far as the index knows it.
func (s *Scope) fileOf(doc int) string {
	seg, local := s.Locate(doc)
	return path.Join(Stored("folder").Of(seg, local), Stored("file").Of(seg, local))
}

// joinedValue returns what a document's rows have in a column.
func joinedValue(t *corpus.FieldTable, j *corpus.Join, doc int, name string) string {
	var values []string
	for row := j.RowOf[doc]; row >= 0; row = j.Next[row] {
		for _, f := range t.Rows[row].Fields {
			if f.Name == name && f.Value != "" {
				values = append(values, f.Value)
			}
		}
	}
	return joinValues(values)
}

func joinValues(values []string) string {
	slices.Sort(values)
	return strings.Join(slices.Compact(values), tagSeparator)
}

// review tells of rows with no document, and of documents with no row.
func (s *Scope) review(t *corpus.FieldTable, j *corpus.Join) (notes []string, err error) {
	if t.Tags || s.ix.Len() == 0 {
		return nil, nil
	}
	all := All(s.ix)
	missing := 0
	for _, row := range j.RowOf {
		if row < 0 {
			missing++
		}
	}
	if missing == s.ix.Len() && len(j.Unused) > 0 {
		return nil, misuse.Errorf("no row of %s names a document: the first has %q, and ids look like %q; "+
			"put the ids in a column named doc", filepath.Base(t.Name), j.Unused[0], all.ID(0))
	}
	if len(j.Unused) > 0 {
		notes = append(notes, fmt.Sprintf("left out %s of %s that no document fits: %s",
			wording.Plural(len(j.Unused), "row"), filepath.Base(t.Name), wording.Some(j.Unused, 3)))
	}
	if missing > 0 {
		notes = append(notes, fmt.Sprintf("%s has no row for %s, such as %s",
			filepath.Base(t.Name), wording.Plural(missing, "document"), all.ID(slices.Index(j.RowOf, -1))))
	}
	return notes, nil
}

const decadeName = "decade"

// newDecade returns the field that has the first year of each document's decade, by its
// field "year" or else its "date".
func (s *Scope) newDecade() *added {
	return newAdded(decadeName, s.ix.Len(), func() func(int) string {
		dates, _ := s.datesBy("date", "year")
		names := map[float64]string{math.Inf(1): ""}
		return func(doc int) string {
			decade := math.Floor(dates[doc].year/10) * 10
			name, known := names[decade]
			if !known {
				name = strconv.FormatFloat(decade, 'f', 0, 64)
				names[decade] = name
			}
			return name
		}
	})
}

// tagsIn returns the items of a value that is a list of several tags, and otherwise nil.
func (f Field) tagsIn(value string) []string {
	if f.added == nil || !f.added.tags || !strings.Contains(value, tagSeparator) {
		return nil
	}
	return strings.Split(value, tagSeparator)
}

// byTag counts the documents of a list of tags under each of its items.
func (f Field) byTag(values []Value) (tags []Value) {
	if f.added == nil || !f.added.tags {
		return values
	}
	numbers := map[string]int{}
	for _, v := range values {
		for tag := range strings.SplitSeq(v.Value, tagSeparator) {
			if _, known := numbers[tag]; !known {
				numbers[tag] = len(tags)
				tags = append(tags, Value{Value: tag})
			}
			tags[numbers[tag]].Docs += v.Docs
		}
	}
	return tags
}

// noteCombinations tells of groups that are named for several tags.
func (f Field) noteCombinations(groups []string) []string {
	i := slices.IndexFunc(groups, func(name string) bool { return f.tagsIn(name) != nil })
	if i < 0 {
		return nil
	}
	return []string{fmt.Sprintf("a document is in one group only, so those with several tags are grouped apart, as in %q", groups[i])}
}
