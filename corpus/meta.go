package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A metaTable holds fields for files, by name.
type metaTable struct {
	columns []string
	rows    map[string]metaRow
	folded  map[string]string // the keys of rows, by their folded forms; "" if ambiguous
	sum     uint64
}

type metaRow struct {
	line   int
	fields []Field
}

func readMeta(ctx context.Context, of *rules) (*metaTable, error) {
	b, err := os.ReadFile(of.Meta)
	if err != nil {
		return nil, err
	}
	r := reader{ctx: ctx, source: &source{rules: &rules{encoding: of.encoding}}, file: File{Size: int64(len(b))}}
	in, f := input{Reader: bytes.NewReader(b), size: int64(len(b))}, formatOf(of.Meta)
	if f.gzipped {
		if in, err = r.gunzip(in); err != nil {
			return nil, err
		}
	}
	t, err := r.openTable(in, f.kind, []string{"file"})
	if err != nil {
		return nil, err
	}
	key := max(0, columnIndex(t.Columns, "file"))
	m := &metaTable{rows: map[string]metaRow{}, folded: map[string]string{}, sum: xxhash.Sum64(b)}
	var names columnNames
	for {
		row, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		names.extend(t.Columns)
		entry := metaRow{line: row.Line}
		for _, c := range row.Cells {
			if c.Column != key {
				entry.fields = append(entry.fields, Field{names.list[c.Column], string(bytes.TrimSpace(c.Value))})
			}
		}
		if err := m.add(string(bytes.TrimSpace(row.Value(key))), entry); err != nil {
			return nil, err
		}
	}
	if len(m.rows) == 0 || len(names.list) < 2 {
		return nil, errors.New("holds no fields; it needs a header, then a row for each file that starts with the file's name")
	}
	m.columns = slices.Delete(names.list, key, key+1)
	return m, nil
}

func (m *metaTable) add(name string, row metaRow) error {
	if name == "" {
		return nil
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if old, ok := m.rows[name]; ok {
		if slices.Equal(old.fields, row.fields) {
			return nil
		}
		return fmt.Errorf("lines %d and %d both describe %s; keep one, or put the file's folder before its name", old.line, row.line, name)
	}
	m.rows[name] = row
	key := name
	if _, taken := m.folded[fold(name)]; taken {
		key = ""
	}
	m.folded[fold(name)] = key
	return nil
}

// row finds a file's fields by the longest end of its name that has a row,
// with or without its extension.
func (m *metaTable) row(name string) ([]Field, bool) {
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		for _, key := range [...]string{name, stem(name)} {
			if row, ok := m.rows[key]; ok {
				return row.fields, true
			}
			if row, ok := m.rows[m.folded[fold(key)]]; ok {
				return row.fields, true
			}
		}
	}
	return nil, false
}
