package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus/internal/table"
)

// A metaTable holds fields for files. It never changes once it is read.
type metaTable struct {
	origin  metaOrigin
	columns []string // less the one that names the files
	notes   []string
	rows    []metaRow
	// These map a name to its row, or to -1 where two rows fit it: the name as it
	// is written, folded, and folded without its leading folders.
	exact, folded, byTail map[string]int
}

type metaOrigin struct {
	path, encoding string
	sum            uint64
}

type metaRow struct {
	line   int
	fields []Field
}

// lastMeta spares reading the table again for each source. A shell turns
// texts/*.txt into thousands of sources.
var lastMeta atomic.Pointer[metaReading]

// A metaReading is a table, and what its file was like when it was read.
type metaReading struct {
	table weak.Pointer[metaTable]
	file  fs.FileInfo
	// settled says that the file was too old for an edit to leave its times the same.
	settled bool
}

// unchanged reports whether the file is surely as it was, without reading it.
func (m *metaReading) unchanged(file fs.FileInfo) bool {
	return m.settled && os.SameFile(m.file, file) && m.file.Size() == file.Size() &&
		m.file.ModTime().Equal(file.ModTime()) && changeTime(m.file) == changeTime(file)
}

// readMeta returns the table that Options.Meta names.
func readMeta(ctx context.Context, of *rules) (*metaTable, error) {
	const longestTick = 3 * time.Second // of any file system's clock
	file, err := os.Stat(of.Meta)
	if err != nil {
		return nil, err
	}
	var m *metaTable
	last := lastMeta.Load()
	if last != nil {
		m = last.table.Value()
	}
	if m != nil && m.origin.path == of.Meta && m.origin.encoding == of.Encoding && last.unchanged(file) {
		return m, nil
	}
	changed := time.Unix(0, max(file.ModTime().UnixNano(), changeTime(file)))
	settled := file.Mode().IsRegular() && time.Since(changed) > longestTick
	m, err = parseMeta(ctx, of, m)
	if err == nil {
		lastMeta.Store(&metaReading{weak.Make(m), file, settled})
	}
	return m, err
}

// parseMeta reads the table, or returns last if that came from the same bytes.
func parseMeta(ctx context.Context, of *rules, last *metaTable) (*metaTable, error) {
	b, err := os.ReadFile(of.Meta)
	if err != nil {
		return nil, err
	}
	origin := metaOrigin{of.Meta, of.Encoding, xxhash.Sum64(b)}
	if last != nil && last.origin == origin {
		return last, nil
	}
	typ := typeOf(of.Meta)
	k := csvTable
	if typ.isTable() {
		k = typ.table
	}
	size := int64(len(b))
	r := reader{ctx: ctx, source: &source{rules: &rules{encoding: of.encoding}}, in: meter{read: size}}
	in, err := r.decompress(input{Reader: bytes.NewReader(b), size: size}, typ.compression)
	if err != nil {
		return nil, err
	}
	t, err := r.openTable(in, k, []string{"file"})
	if err != nil {
		return nil, err
	}
	m := &metaTable{origin: origin, exact: map[string]int{}, folded: map[string]int{}, byTail: map[string]int{}}
	if err := m.load(t); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *metaTable) load(t *table.Table) error {
	key := keyColumn(t)
	var names columnNames
	for {
		row, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		names.extend(t.Columns)
		entry := metaRow{line: row.Line}
		for _, c := range row.Cells {
			if c.Column != key {
				entry.fields = append(entry.fields, Field{names.list[c.Column], string(bytes.TrimSpace(c.Value))})
			}
		}
		name := string(bytes.TrimSpace(row.Value(key)))
		if name == "" {
			continue
		}
		if err := m.add(path.Clean(strings.ReplaceAll(name, `\`, "/")), entry); err != nil {
			return err
		}
	}
	if len(m.rows) == 0 || len(names.list) < 2 {
		return errors.New("holds no fields; it needs a header, then a row for each file that starts with the file's name")
	}
	m.columns = slices.Delete(names.list, key, key+1)
	for _, note := range t.Notes {
		note, _, _ = strings.Cut(note, "; `Options.Sheet`") // that flag is for the source
		m.notes = append(m.notes, m.origin.path+": "+note)
	}
	return nil
}

// keyColumn returns the column "file", or else the first, unless that only
// numbers the rows and another is plainly the files' names.
func keyColumn(t *table.Table) int {
	names := []string{"file"}
	notNumbered := func(row table.Row) bool { return len(bytes.TrimLeft(row.Value(0), "0123456789")) > 0 }
	if !slices.ContainsFunc(t.Sample, notNumbered) {
		names = append(names, "path", "filename", "file_name", "file name")
	}
	for _, name := range names {
		i := columnIndex(t.Columns, name)
		if i >= 0 {
			return i
		}
	}
	return 0
}

func (m *metaTable) add(name string, row metaRow) error {
	if i, ok := m.exact[name]; ok {
		if slices.Equal(m.rows[i].fields, row.fields) {
			return nil
		}
		return fmt.Errorf("lines %d and %d both describe %s; keep one, or put the file's folder before its name",
			m.rows[i].line, row.line, name)
	}
	enter := func(index map[string]int, key string) {
		if _, taken := index[key]; taken {
			index[key] = -1
		} else {
			index[key] = len(m.rows)
		}
	}
	enter(m.exact, name)
	enter(m.folded, fold(name))
	for _, tail := range tails(fold(name))[1:] {
		enter(m.byTail, tail)
	}
	m.rows = append(m.rows, row)
	return nil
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

// metaFields finds a file's row: one whose path ends with the file's whole name,
// or else the longest end of that name, with or without its extension.
func (s *source) metaFields(name string) (fields []Field, found bool) {
	if !strings.Contains(name, "/") {
		name = path.Join(s.folder, name)
	}
	m := s.meta
	try := func(index map[string]int, key string) bool {
		i, ok := index[key]
		if !ok || i < 0 {
			return false
		}
		fields = m.rows[i].fields
		return true
	}
	for _, tail := range tails(name) {
		found = try(m.exact, tail) || try(m.folded, fold(tail)) ||
			try(m.exact, stem(tail)) || try(m.folded, fold(stem(tail))) ||
			tail == name && try(m.byTail, fold(name))
		if found {
			break
		}
	}
	return fields, found
}
