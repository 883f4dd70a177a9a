package main

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
)

// writeEachDocument writes a table for each document into dir.
func writeEachDocument(files *fileSet, dir string, a *ask.Answer, format table.Format) error {
	if err := files.guard.allowNew(filepath.Join(dir, "document"+format.Extension())); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cannotWrite(dir, err)
	}
	files.placeAllowed = true // all the files are of one type, in one folder
	names := fileNames{}
	return a.EachDocument(func(id string, rows ask.Rows) error {
		return files.write(filepath.Join(dir, names.of(id)+format.Extension()), func(f *os.File) error {
			return render(f, &ask.Answer{Columns: a.Columns, Caption: a.Caption, About: a.About, Rows: rows}, format)
		})
	})
}

// fileNames makes names that are valid and distinct on any system, also one
// that ignores case or composes accents. It counts the uses of each.
type fileNames map[string]int

// of returns a name for the document with this id, with no extension.
func (used fileNames) of(id string) string {
	const maxBytes = 160
	if strings.EqualFold(path.Ext(id), ".txt") {
		id = id[:len(id)-len(".txt")]
	}
	name := strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return r
		}
		return '_'
	}, norm.NFC.String(id))
	name = strings.ToValidUTF8(name[max(0, len(name)-maxBytes):], "") // ids differ at their ends
	name = cmp.Or(strings.Trim(name, ".-"), "_")
	if isDevice(name) {
		name = "_" + name
	}
	for distinct := name; ; {
		key := strings.ToLower(strings.ToUpper(distinct))
		used[key]++
		if used[key] == 1 {
			return distinct
		}
		distinct = fmt.Sprintf("%s~%d", name, used[key])
	}
}

// isDevice reports whether Windows keeps a file name for a device.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"},
		strings.TrimRightFunc(stem, unicode.IsNumber))
}
