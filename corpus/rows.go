package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient-search/salient/corpus/internal/table"
	"github.com/salient-search/salient/corpus/wording"
)

// readTable adds a document for each row, unless Options.Tables says otherwise.
func (r *reader) readTable(in input, k kind) error {
	if r.Tables == asWhole {
		return r.readWholeTable(in, k)
	}
	wanted := r.Text
	if len(wanted) == 0 {
		wanted = []string{"text"}
	}
	if r.ID != "" {
		wanted = append(slices.Clip(wanted), r.ID)
	}
	t, err := r.openTable(in, k, wanted)
	if err != nil {
		return err
	}
	defer func() {
		for _, note := range t.Notes {
			r.note(in.name, "%s", note)
		}
	}()
	if len(t.Sample) == 0 {
		r.note(in.name, "has no rows")
		return nil
	}
	l := layout{name: in.name, fileFields: r.fileFields(in.name)}
	if err := r.plan(&l, t, k); err != nil {
		return err
	}
	r.rememberLayout(&l, t)
	for n := 0; ; n++ {
		if n%1024 == 0 && r.ctx.Err() != nil { // repeated rows may come with no read of the file, which would notice
			return r.ctx.Err()
		}
		row, err := t.Next()
		if errors.Is(err, io.EOF) {
			if l.empty > 0 {
				r.note(in.name, "rows with no text, kept as empty documents: %d, the first on line %d", l.empty, l.firstEmpty)
			}
			return nil
		} else if err != nil {
			return err
		}
		l.names.extend(t.Columns)
		if err := r.addRow(&l, row); err != nil {
			return err
		}
	}
}

// A layout says what the columns of a table are for.
type layout struct {
	name       string
	fileFields []Field
	names      columnNames
	text       []int
	id, title  int // or -1

	empty, firstEmpty int // rows with no text, and the line of the first
}

func (r *reader) plan(l *layout, t *table.Table, k kind) error {
	l.names.extend(t.Columns)
	var missing error
	find := func(option, name string) int {
		if name == "" {
			return -1
		}
		i := columnIndex(t.Columns, name)
		if i < 0 {
			i = columnIndex(l.names.list, name)
		}
		// A title may also be the first line, or a field of the file.
		elsewhere := option == "`Options.Title`" && (name == firstLine || columnIndex(r.fileColumns(), name) >= 0)
		if i < 0 && missing == nil && !elsewhere {
			missing = fmt.Errorf("has no column %q; give %s one of %s", name, option, l.names.String())
		}
		return i
	}
	l.id, l.title = find("`Options.ID`", r.ID), find("`Options.Title`", r.Title)
	for _, name := range r.Text {
		if i := find("`Options.Text`", name); !slices.Contains(l.text, i) {
			l.text = append(l.text, i)
		}
	}
	if missing != nil {
		return missing
	}
	if len(l.text) == 0 {
		i := columnIndex(t.Columns, "text")
		if i < 0 && k == jsonTable && len(t.Sample) == 1 && !t.Listed {
			return fmt.Errorf("holds one object, not an array of them; "+
				"save the array alone or, if it is one document, give `Options.Tables` whole, or `Options.Text` one of %s", l.names.String())
		}
		if i < 0 {
			i = l.wordiest(t.Sample, r.guess(l.name).NotText)
			r.note(l.name, "took the column %q as the text; `Options.Text` names another", l.names.list[i])
		}
		l.text = []int{i}
	}
	for i, name := range t.Columns {
		name = table.Clean(name)
		if name != "" && name != l.names.list[i] && l.isField(i) {
			r.note(l.name, "the column %q is the field %q, as its name was taken", name, l.names.list[i])
		}
	}
	return nil
}

func (l *layout) isField(column int) bool {
	return column != l.id && column != l.title && !slices.Contains(l.text, column)
}

// wordiest returns the column with most words, if possible one with no other job.
func (l *layout) wordiest(rows []table.Row, notText []string) int {
	words := make([]int, len(l.names.list))
	for _, row := range rows {
		for _, c := range row.Cells {
			if l.isField(c.Column) && c.Column < len(words) {
				words[c.Column] += countWords(c.Value)
			}
		}
	}
	for _, name := range notText {
		if i := slices.Index(l.names.list, name); i >= 0 {
			words[i] = -1
		}
	}
	return slices.Index(words, slices.Max(words))
}

// countWords counts runs of letters, and each letter of a script without spaces.
func countWords(text []byte) int {
	n := 0
	for chunk := range bytes.FieldsSeq(text) {
		inWord := false
		for _, r := range string(chunk) {
			if unicode.IsLetter(r) && (!inWord || r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai)) {
				n, inWord = n+1, true
			}
		}
	}
	return n
}

func (r *reader) addRow(l *layout, row *table.Row) error {
	d := Document{Place: Place{Line: row.Line, Row: true}, Fields: l.fileFields}
	if l.id < 0 {
		d.ID = r.ids.numbered(l.name, row.Number)
	} else {
		d.ID = r.ids.copy(bytes.TrimSpace(row.Value(l.id)))
	}
	if d.ID == "" {
		return fmt.Errorf("line %d has nothing in the column %q; give that row an id, or leave out `Options.ID`",
			row.Line, r.ID)
	}
	d.Text = r.rowText(l, row)
	if d.Text == "" {
		l.empty++
		l.firstEmpty = cmp.Or(l.firstEmpty, row.Line)
	}
	shared := true // d.Fields is still the file's own slice
	for _, c := range row.Cells {
		if !l.isField(c.Column) {
			continue
		}
		if shared {
			d.Fields = append(r.newFields(len(l.fileFields)+len(row.Cells)-1), l.fileFields...)
			shared = false
		}
		f := Field{l.names.list[c.Column], r.texts.copy(bytes.TrimSpace(c.Value))}
		if i := fieldIndex(l.fileFields, f.Name); i >= 0 { // the row overrules its file
			d.Fields[i] = f
		} else {
			d.Fields = append(d.Fields, f)
		}
	}
	if l.title >= 0 {
		d.Title = r.texts.copy(bytes.TrimSpace(row.Value(l.title)))
	} else if r.Title != "" {
		r.titleFromField(&d)
	}
	if r.split == nil {
		r.addWhole(&d)
	} else {
		r.cutRow(d)
	}
	return nil
}

// cutRow takes a copy, so that a row that is not cut stays off the heap.
func (r *reader) cutRow(d Document) {
	c := cutter{reader: r, rest: d.Place, shareTitle: d.Title != ""}
	c.cut(&d, true)
}

// rowText joins the text columns as paragraphs.
func (r *reader) rowText(l *layout, row *table.Row) string {
	const gap = "\n\n"
	size := 0
	for _, column := range l.text {
		size += len(row.Value(column)) + len(gap)
	}
	start := r.texts.begin(size)
	for _, column := range l.text {
		value := row.Value(column)
		if len(value) > 0 && r.texts.Len() > start {
			r.texts.WriteString(gap)
		}
		r.texts.Write(value)
	}
	return r.texts.String()[start:]
}

// columnIndex prefers an exact match to one that differs in case or spacing.
func columnIndex(columns []string, name string) int {
	if i := slices.Index(columns, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(columns, func(c string) bool { return table.SameName(c, name) })
}

// columnNames makes distinct names for fields from a table's header.
type columnNames struct {
	list []string
	uses map[string]int
}

func (c *columnNames) extend(header []string) {
	for _, name := range header[len(c.list):] {
		if c.uses == nil {
			c.uses = map[string]int{"file": 1, "folder": 1}
		}
		name = table.Clean(name)
		if name == "" {
			name = "column_" + strconv.Itoa(len(c.list)+1)
		}
		for {
			key := strings.ToLower(name)
			c.uses[key]++
			if c.uses[key] == 1 {
				break
			}
			name += "_" + strconv.Itoa(c.uses[key])
		}
		c.list = append(c.list, name)
	}
}

// String lists the names for a message.
func (c *columnNames) String() string {
	var quoted []string
	for _, name := range c.list {
		if len(quoted) == 30 {
			return wording.AndMore(quoted, len(c.list)-len(quoted))
		}
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	return strings.Join(quoted, ", ")
}
