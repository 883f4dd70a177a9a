package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/program"
	"github.com/salient-search/salient/corpus/internal/table"
	"github.com/salient-search/salient/corpus/wording"
)

// A FieldTable gives documents more fields. It must not change once it is in use.
type FieldTable struct {
	// Name is what messages call the table, less any folders, which a server should not show.
	Name string
	// Key names the column that the rows' ids were read from, if they were.
	Key string
	// Columns are the names of the fields.
	Columns []string
	Rows    []FieldRow
	// Tags says that a document may have any number of rows. It then has all their
	// values, and meets a condition if one of them does.
	Tags bool
	// Notes say what was left out in reading the table.
	Notes []string
}

// A FieldRow has some fields of one document, or of all those of one file.
type FieldRow struct {
	// ID is a document's id, or a file's name as in Options.Meta.
	ID string
	// Fields need not have the columns that are blank.
	Fields []Field
	// Line is where the row is in its file, or 0.
	Line int
}

// ReadFieldTable reads a table in any format that Options.Meta takes. Its ids are in the
// column "doc", as in a saved answer, or in "file", or else in the first column.
// encoding is as in Options.
func ReadFieldTable(ctx context.Context, path, encoding string) (*FieldTable, error) {
	enc, err := decode.Lookup(encoding)
	if err != nil {
		return nil, fmt.Errorf("`Options.Encoding`: %w", err)
	}
	var t *FieldTable
	content, err := os.ReadFile(path)
	if err == nil {
		t, err = parseFieldTable(ctx, path, content, &rules{encoding: enc}, "doc", "file")
	}
	if err != nil {
		return nil, fmt.Errorf("`Options.Meta` %s: %w", path, explain(err))
	}
	return t, nil
}

// parseFieldTable reads a file's content. keys are as in keyColumn.
func parseFieldTable(ctx context.Context, path string, content []byte, of *rules, keys ...string) (*FieldTable, error) {
	size := int64(len(content))
	r := reader{ctx: ctx, source: &source{rules: &rules{encoding: of.encoding}}, in: meter{read: size}}
	r.office = new(program.Office)
	defer r.office.Close()
	defer r.cleanUp(0)
	in, f, err := r.unwrap(input{Reader: bytes.NewReader(content), size: size}, typeOf(path).orText())
	if err != nil {
		return nil, err
	}
	k := csvTable
	if f.isTable() {
		k = f.table
	}
	rows, err := r.openTable(in, k, keys)
	if err != nil {
		return nil, err
	}
	t := &FieldTable{Name: path}
	return t, t.load(ctx, rows, keyColumn(rows, keys))
}

func (t *FieldTable) load(ctx context.Context, rows *table.Table, key int) error {
	var names columnNames
	for ctx.Err() == nil {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		names.extend(rows.Columns)
		entry := FieldRow{ID: string(bytes.TrimSpace(row.Value(key))), Line: row.Line}
		for _, c := range row.Cells {
			if c.Column != key {
				value := unguard(string(bytes.TrimSpace(c.Value)))
				entry.Fields = append(entry.Fields, Field{names.list[c.Column], value})
			}
		}
		if entry.ID != "" {
			t.Rows = append(t.Rows, entry)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(t.Rows) == 0 || len(names.list) < 2 {
		return errors.New("holds no fields; it needs a header, then a row for each file that starts with the file's name")
	}
	t.Key, t.Columns = table.Clean(rows.Columns[key]), slices.Delete(names.list, key, key+1)
	for _, note := range rows.Notes {
		note, _, _ = strings.Cut(note, "; `Options.Sheet`")                       // that flag is for the source
		if !strings.HasSuffix(note, fmt.Sprintf(` of %q, "About"`, rows.Sheet)) { // the record that a saved workbook ends with
			t.Notes = append(t.Notes, filepath.Base(t.Name)+": "+note)
		}
	}
	return nil
}

// keyColumn returns the first column that has one of the names in keys. Failing that it is
// the first of all, unless that only numbers the rows and another is plainly the files' names.
func keyColumn(t *table.Table, keys []string) int {
	for i, column := range t.Columns {
		if columnIndex(keys, column) >= 0 {
			return i
		}
	}
	notNumbered := func(row table.Row) bool { return len(bytes.TrimLeft(row.Value(0), "0123456789")) > 0 }
	if slices.ContainsFunc(t.Sample, notNumbered) {
		return 0
	}
	for _, name := range []string{"path", "filename", "file_name", "file name"} {
		i := columnIndex(t.Columns, name)
		if i >= 0 {
			return i
		}
	}
	return 0
}

// unguard takes off the apostrophe that a saved table puts before whatever a
// spreadsheet would run as a formula.
func unguard(cell string) string {
	rest, guarded := strings.CutPrefix(cell, "'")
	if guarded && wording.StartsFormula(strings.TrimSpace(rest)) {
		return rest
	}
	return cell
}
