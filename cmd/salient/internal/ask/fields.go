package ask

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// fields is the value of --fields, which adds columns to an answer.
type fields struct {
	names []string
	// cites says that rows have a place, so line, offset, page and time are fields too.
	cites bool

	added  []string // the names that the answer lacked
	stored func(query.Ref) ([]string, error)
	// storedTime says that the corpus has a field named time, as many tables do.
	// It is shown for the rows that are not in subtitles.
	storedTime bool
	typed      bool // the format tells numbers from text

	// A document's rows come together, so its values are kept for the next.
	ref    query.Ref
	values []string
	row    []table.Cell
}

// fields declares --fields.
func (f *Flags) fields() *fields {
	x := new(fields)
	f.StringSliceVar(&x.names, "fields", nil, "add the fields `A,B` as columns; title and text are fields too")
	return x
}

// citingFields declares --fields for rows that have a place in a file.
func (f *Flags) citingFields() *fields {
	x := &fields{cites: true}
	f.StringSliceVar(&x.names, "fields", nil, "add the fields `A,B` as columns; "+
		"text, line, offset, page and time are fields too")
	return x
}

// fielded is any corpus that has its documents' fields.
type fielded interface {
	Fields(names []string) (func(query.Ref) ([]string, error), error)
}

// addTo appends the fields' columns to an answer's own. Call it before emit.
func (x *fields) addTo(a *Answer, c fielded, r Request) (err error) {
	x.typed = r.forSheets()
	x.added = nil // a page's chart and table are two answers
	if x.cites && r.Format == table.HTML {
		places := []string{"line", "page", "time"} // whoever is handed the page will want to cite it
		a.Page.Sparse = append(a.Page.Sparse, places...)
		x.names = wording.Distinct(slices.Concat(x.names, places))
	}
	if x.cites && slices.ContainsFunc(x.names, func(name string) bool { return strings.TrimSpace(name) == "time" }) {
		_, missing := c.Fields([]string{"time"})
		x.storedTime = missing == nil
	}
	var stored []string
	for _, name := range x.names {
		name = strings.TrimSpace(name)
		if i := slices.IndexFunc(a.Columns, func(c table.Column) bool { return c.Name == name }); i >= 0 {
			a.Columns[i].Quiet = false
			if name == "doc" || name == "title" || x.isPlace(name) || slices.Contains(x.added, name) {
				continue
			}
			// A stored field named like one of the answer's own columns.
			a.Columns = append(a.Columns, table.Column{Name: "field_" + name, Field: name})
		} else {
			a.Columns = append(a.Columns, table.Column{Name: name, Kind: x.kind(name), Field: name})
		}
		x.added = append(x.added, name)
		if x.isStored(name) {
			stored = append(stored, name)
		}
	}
	if stored != nil {
		x.stored, err = c.Fields(stored)
	}
	return err
}

// namesPlace reports whether a line, offset, page or time was asked for.
func (x *fields) namesPlace() bool {
	return slices.ContainsFunc(x.names, func(name string) bool { return x.isPlace(strings.TrimSpace(name)) })
}

func (x *fields) isPlace(name string) bool {
	return x.cites && (name == "line" || name == "offset" || name == "page" || name == "time")
}

func (x *fields) isStored(name string) bool {
	return !x.isPlace(name) || name == "time" && x.storedTime
}

func (x *fields) kind(name string) table.Kind {
	switch {
	case x.isPlace(name) && name != "time":
		return table.IntColumn
	case name == "text":
		return table.ProseColumn
	}
	return table.TextColumn
}

// emit emits a row about a document, with its fields after the given cells.
func (x *fields) emit(emit Emit, ref query.Ref, cells ...table.Cell) error {
	return x.emitAt(emit, ref, corpus.Place{}, cells...)
}

// emitAt is emit for a row that has a place.
func (x *fields) emitAt(emit Emit, ref query.Ref, at corpus.Place, cells ...table.Cell) (err error) {
	if x.stored != nil && ref != x.ref {
		x.values, err = x.stored(ref)
		if err != nil {
			return err
		}
		x.ref = ref
	}
	x.row = append(x.row[:0], cells...)
	values := x.values
	for _, name := range x.added {
		var cell table.Cell
		if x.isStored(name) {
			cell = valueCell(values[0], x.typed && name != "text" && name != "title")
			values = values[1:]
		}
		if !x.isStored(name) || name == "time" && at.Timed {
			cell = placeCell(at, name)
		}
		x.row = append(x.row, cell)
	}
	return emit(x.row...)
}

// sourceColumn names the member of a group that a row's place is in, so that the page can open it there.
var sourceColumn = table.Column{Name: "source", Kind: table.IDColumn, Quiet: true}

// placeCell returns the line, offset, page or time of a place, if it has one.
func placeCell(at corpus.Place, name string) table.Cell {
	switch {
	case name == "offset":
		return table.Int(at.Offset)
	case name == "line" && at.Line > 0:
		return table.Int(at.Line)
	case name == "page" && at.Page > 0:
		return table.Int(at.Page)
	case name == "time" && at.Timed:
		return table.Text(timeOf(at))
	}
	return table.Cell{}
}

func timeOf(at corpus.Place) string {
	ms := at.Time.Milliseconds()
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3600000, ms/60000%60, ms/1000%60, ms%1000)
}

// valueCell returns a field's value. If typed, it is a number where that
// changes no digit: 1900, but not 007.
func valueCell(value string, typed bool) table.Cell {
	const exactDigits = 15
	if value == "" {
		return table.Cell{}
	}
	if !typed || len(value) > exactDigits {
		return table.Text(value)
	}
	whole, err := strconv.ParseInt(value, 10, 64)
	if err == nil && strconv.FormatInt(whole, 10) == value {
		return table.Int(whole)
	}
	x, err := strconv.ParseFloat(value, 64)
	if err == nil && strings.Contains(value, ".") && strconv.FormatFloat(x, 'f', -1, 64) == value {
		return table.Float(x)
	}
	return table.Text(value)
}
