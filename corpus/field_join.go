package corpus

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/internal/table"
)

// A Join says which of a FieldTable's rows describe which documents. It is plumbing, not for users.
type Join struct {
	// RowOf has the first row of each document, or -1. Next has, for each row, the
	// next one with the same id, or -1.
	RowOf, Next []int32
	// Unused has the ids that name no document.
	Unused []string
}

// Join finds the rows of n documents. ids yields each with its id, which need not
// outlast the step, and fileOf returns the path of its file, or "".
//
// A row that has a document's very id describes that document alone. Any other row may
// have an id that a spreadsheet has changed, or name a file, and so all its parts.
//
// It is plumbing, not for users.
func (t *FieldTable) Join(n int, ids iter.Seq2[int, string], fileOf func(doc int) string) (*Join, error) {
	j := &Join{RowOf: slices.Repeat([]int32{-1}, n)}
	firsts, err := j.chain(t)
	if err != nil {
		return nil, err
	}
	used := make([]bool, len(t.Rows))
	for doc, id := range ids {
		if row, ok := firsts[id]; ok {
			j.RowOf[doc], used[row] = row, true
		}
	}
	var left []int
	for row, r := range t.Rows {
		if !used[row] && firsts[r.ID] == int32(row) {
			left = append(left, row)
		}
	}
	if left != nil && !t.Tags { // tags are written by a program, and must never move to another text
		j.matchLoosely(t, left, ids, fileOf, used)
	}
	for _, row := range left {
		if !used[row] {
			j.Unused = append(j.Unused, t.Rows[row].ID)
		}
	}
	return j, nil
}

// chain sets Next, and returns the first row of each id.
func (j *Join) chain(t *FieldTable) (firsts map[string]int32, err error) {
	j.Next = slices.Repeat([]int32{-1}, len(t.Rows))
	firsts = make(map[string]int32, len(t.Rows))
	for row, r := range slices.Backward(t.Rows) {
		later, repeated := firsts[r.ID]
		if repeated && t.Tags {
			j.Next[row] = later
		} else if repeated && !slices.Equal(r.Fields, t.Rows[later].Fields) {
			err = fmt.Errorf("%s both describe %s; the table needs one row for each document", t.both(row, int(later)), r.ID)
		}
		firsts[r.ID] = int32(row)
	}
	return firsts, err
}

// both names two rows.
func (t *FieldTable) both(a, b int) string {
	if t.Rows[a].Line == t.Rows[b].Line {
		return fmt.Sprintf("rows %d and %d", a+1, b+1)
	}
	return fmt.Sprintf("lines %d and %d", t.Rows[a].Line, t.Rows[b].Line)
}

// matchLoosely gives the rows that are left to the documents that have none.
func (j *Join) matchLoosely(t *FieldTable, left []int, ids iter.Seq2[int, string], fileOf func(int) string, used []bool) {
	byID, byFile := uniqueRows{}, newFileNames()
	namesParts := false
	for _, row := range left {
		namesParts = namesParts || strings.Contains(t.Rows[row].ID, ":")
		byID.add(looseID(t.Rows[row].ID), row)
		byFile.add(t.Rows[row].ID, row)
	}
	docOf := map[int]int{} // of each row that was found by its id, or -1 if it fits several
	lastFile, fileRow := "", -1
	for doc, id := range ids {
		if j.RowOf[doc] >= 0 {
			continue
		}
		file := fileOf(doc)
		if file != lastFile {
			lastFile, fileRow = file, byFile.find(file)
		}
		j.RowOf[doc] = int32(fileRow)
		if namesParts && strings.Contains(id, path.Base(file)+":") { // a row may have other leading folders
			if partRow := byFile.find(id); partRow >= 0 {
				j.RowOf[doc] = int32(partRow)
			}
		}
		row := byID.find(looseID(id))
		if row < 0 {
			continue
		}
		if _, taken := docOf[row]; taken {
			docOf[row] = -1
		} else {
			docOf[row] = doc
		}
	}
	for row, doc := range docOf {
		if doc >= 0 {
			j.RowOf[doc] = int32(row)
		}
	}
	for _, row := range j.RowOf {
		if row >= 0 {
			used[row] = true
		}
	}
}

// looseID returns what is left of an id once it has been through a spreadsheet, which may
// add an apostrophe, change spaces and capitals, and turn 007 into 7.
func looseID(id string) string {
	id = fold(table.Clean(unguard(id)))
	if id != "" && digits(id) == len(id) {
		return cmp.Or(strings.TrimLeft(id, "0"), "0")
	}
	return id
}

// uniqueRows maps a name to its row, or to -1 where two rows fit it.
type uniqueRows map[string]int

func (u uniqueRows) add(name string, row int) {
	if _, taken := u[name]; taken {
		row = -1
	}
	u[name] = row
}

// find returns the one row that fits a name, or -1.
func (u uniqueRows) find(name string) int {
	if row, ok := u[name]; ok {
		return row
	}
	return -1
}

// fileNames finds rows by the files that they name: as they are written, folded, and
// folded without their leading folders.
type fileNames struct{ exact, folded, byTail uniqueRows }

func newFileNames() fileNames { return fileNames{uniqueRows{}, uniqueRows{}, uniqueRows{}} }

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(unguard(name), `\`, "/")) }

func (f fileNames) add(name string, row int) {
	name = cleanPath(name)
	f.exact.add(name, row)
	f.folded.add(looseID(name), row)
	for _, tail := range tails(fold(name))[1:] {
		f.byTail.add(tail, row)
	}
}

// find returns a file's row, or -1: one whose path ends with the file's whole name, or else
// the longest end of that name, with or without its extension.
func (f fileNames) find(name string) int {
	for _, tail := range tails(name) {
		rows := []int{
			f.exact.find(tail), f.folded.find(looseID(tail)),
			f.exact.find(stem(tail)), f.folded.find(looseID(stem(tail))),
		}
		if tail == name {
			rows = append(rows, f.byTail.find(fold(name)))
		}
		for _, row := range rows {
			if row >= 0 {
				return row
			}
		}
	}
	return -1
}

// tails returns a path, and then the same with one leading folder fewer each time.
func tails(name string) []string {
	all := []string{name}
	for i := range len(name) {
		if name[i] == '/' {
			all = append(all, name[i+1:])
		}
	}
	return all
}
