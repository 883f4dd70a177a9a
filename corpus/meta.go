package corpus

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"github.com/cespare/xxhash/v2"
)

// A metaTable holds fields for files. It never changes once it is read.
type metaTable struct {
	*FieldTable
	origin metaOrigin
	files  fileNames
}

type metaOrigin struct {
	path, encoding string
	sum            uint64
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
	t, err := parseFieldTable(ctx, of.Meta, b, of, "file")
	if err != nil {
		return nil, err
	}
	m := &metaTable{FieldTable: t, origin: origin, files: newFileNames()}
	for i, row := range t.Rows {
		earlier := m.files.exact.find(cleanPath(row.ID))
		if earlier < 0 {
			m.files.add(row.ID, i)
		} else if !slices.Equal(t.Rows[earlier].Fields, row.Fields) {
			return nil, fmt.Errorf("%s both describe %s; keep one, or put the file's folder before its name",
				t.both(earlier, i), cleanPath(row.ID))
		}
	}
	return m, nil
}

// metaFields returns the fields in a file's row.
func (s *source) metaFields(name string) (fields []Field, found bool) {
	if !strings.Contains(name, "/") {
		name = path.Join(s.folder, name)
	}
	row := s.meta.files.find(name)
	if row < 0 {
		return nil, false
	}
	return s.meta.Rows[row].Fields, true
}
