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

// A metaTable holds fields for files.
type metaTable struct {
	columns []string // less the key
	key     string   // the column of file names
	rows    []metaRow
	byName  map[string]int // index into rows
	folded  map[string]int // the same by folded name, or -1 if two fold alike
	sum     uint64
}

type metaRow struct {
	line   int
	fields []Field
}

// readMeta reads the --meta table and joins it to the files.
func readMeta(ctx context.Context, of *rules, files []File) (m *metaTable, notes []string, err error) {
	m = new(metaTable)
	if notes, err = m.load(ctx, of); err != nil {
		return nil, nil, err
	}
	if len(m.rows) == 0 || len(m.columns) < 2 {
		return nil, nil, errors.New("holds no fields; it needs a header, then a row for each file that starts with the file's name")
	}
	key := m.keyColumn(files)
	m.key = m.columns[key]
	if key > 0 && !strings.HasPrefix(strings.ToLower(m.key), "file") {
		notes = append(notes, fmt.Sprintf("%s: joined on the column %q, which names the files", of.Meta, m.key))
	}
	if err := m.index(m.key); err != nil {
		return nil, nil, err
	}
	m.columns = slices.Delete(m.columns, key, key+1)
	for i, row := range m.rows {
		m.rows[i].fields = slices.DeleteFunc(row.fields, func(f Field) bool { return f.Name == m.key })
	}
	return m, notes, nil
}

func (m *metaTable) load(ctx context.Context, of *rules) (notes []string, err error) {
	b, err := os.ReadFile(of.Meta)
	if err != nil {
		return nil, err
	}
	m.sum = xxhash.Sum64(b)
	in, f := input{Reader: bytes.NewReader(b), size: int64(len(b))}, formatOf(of.Meta)
	r := reader{ctx: ctx, source: &source{rules: &rules{encoding: of.encoding}}, in: meter{read: in.size}}
	if f.gzipped {
		if in, err = r.gunzip(in); err != nil {
			return nil, err
		}
	}
	t, err := r.openTable(in, f.kind, []string{"file"})
	if err != nil {
		return nil, err
	}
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
			entry.fields = append(entry.fields, Field{names.list[c.Column], string(bytes.TrimSpace(c.Value))})
		}
		m.rows = append(m.rows, entry)
	}
	for _, note := range t.Notes {
		notes = append(notes, of.Meta+": "+strings.TrimSuffix(note, "; --sheet names another"))
	}
	if m.columns = names.list; len(m.rows) > 0 {
		m.key = m.columns[max(0, columnIndex(t.Columns, "file"))]
	}
	return notes, nil
}

// keyColumn returns the column "file", or else the first. If another names more
// of the files, as beside a column of row numbers, it returns that one.
func (m *metaTable) keyColumn(files []File) int {
	given := slices.Index(m.columns, m.key)
	if given > 0 {
		return given
	}
	names := map[string]bool{}
	for _, f := range files {
		base := fold(path.Base(f.Name()))
		names[base], names[stem(base)] = true, false
	}
	hits := map[string]int{}
	for _, row := range m.rows {
		for _, f := range row.fields {
			// Only the first column may leave off the extension: a title can be a file's stem too.
			if whole, ok := names[fold(path.Base(cleanName(f.Value)))]; whole || ok && f.Name == m.key {
				hits[f.Name]++
			}
		}
	}
	best := given
	for i, name := range m.columns {
		if hits[name] > hits[m.columns[best]] {
			best = i
		}
	}
	return best
}

func cleanName(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (m *metaTable) index(key string) error {
	m.byName, m.folded = map[string]int{}, map[string]int{}
	for i, row := range m.rows {
		at := fieldIndex(row.fields, key)
		if at < 0 {
			continue
		}
		name := cleanName(row.fields[at].Value)
		if j, ok := m.byName[name]; ok {
			if slices.Equal(m.rows[j].fields, row.fields) {
				continue
			}
			return fmt.Errorf("lines %d and %d both describe %s; keep one, or put the file's folder before its name", m.rows[j].line, row.line, name)
		}
		m.byName[name] = i
		if _, taken := m.folded[fold(name)]; taken {
			i = -1
		}
		m.folded[fold(name)] = i
	}
	return nil
}

// row finds a file's fields by the longest end of its name that has a row,
// with or without its extension.
func (m *metaTable) row(name string) ([]Field, bool) {
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		for _, key := range [...]string{name, stem(name)} {
			if i, ok := m.byName[key]; ok {
				return m.rows[i].fields, true
			}
			if i, ok := m.folded[fold(key)]; ok && i >= 0 {
				return m.rows[i].fields, true
			}
		}
	}
	return nil, false
}
