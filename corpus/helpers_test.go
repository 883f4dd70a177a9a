package corpus

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
)

// files maps names to contents.
type files map[string]string

// write makes the files in a new working folder.
func (f files) write(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func (f files) source(o Options) Source {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Source{FS: fsys, Path: ".", Options: o}
}

func (f files) zipped() string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for name, content := range f {
		w, _ := z.Create(name)
		_, _ = io.WriteString(w, content)
	}
	z.Close()
	return b.String()
}

func gzipped(s string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = io.WriteString(z, s)
	z.Close()
	return b.String()
}

func inUTF16(s string, bigEndian bool) string {
	var b []byte
	for _, u := range utf16.Encode([]rune(s)) {
		if bigEndian {
			u = u<<8 | u>>8
		}
		b = append(b, byte(u), byte(u>>8))
	}
	return string(b)
}

func links(pairs ...string) string {
	s := "<Relationships>"
	for i := 0; i < len(pairs); i += 2 {
		s += fmt.Sprintf(`<Relationship Id="%s" Type="x/%[1]s" Target="%s"/>`, pairs[i], pairs[i+1])
	}
	return s + "</Relationships>"
}

func docx(body, footnotes string) string {
	return files{
		"_rels/.rels":                  links("officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels": links("footnotes", "footnotes.xml"),
		"word/document.xml":            "<w:document><w:body>" + body + "</w:body></w:document>",
		"word/footnotes.xml":           "<w:footnotes>" + footnotes + "</w:footnotes>",
	}.zipped()
}

// xlsx has the sheets Cover and Data, and the styles general, date, date and
// time, five digits, and a number of "days".
func xlsx(shared, rows string) string {
	return files{
		"_rels/.rels":                links("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": links("sharedStrings", "strings.xml", "styles", "/xl/styles.xml", "a", "a.xml", "b", "b.xml"),
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Cover" r:id="a"/><sheet name="Data" r:id="b"/></sheets></workbook>`,
		"xl/strings.xml":             "<sst>" + shared + "</sst>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/><numFmt numFmtId="165" formatCode="00000"/>` +
			`<numFmt numFmtId="166" formatCode="[Red]0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
		"xl/a.xml": "<worksheet><row>" + inline("about") + "</row><row>" + inline("a cover") + "</row></worksheet>",
		"xl/b.xml": "<worksheet>" + rows + "</worksheet>",
	}.zipped()
}

func inline(cells ...string) string {
	return `<c t="inlineStr"><is><t>` + strings.Join(cells, `</t></is></c><c t="inlineStr"><is><t>`) + "</t></is></c>"
}

// A result is all that came of reading a source.
type result struct {
	docs                   []Document
	errors, notes, skipped []string
}

// read reads a source, and checks what Read promises of its batches.
func read(t testing.TB, s Source) (r result) {
	t.Helper()
	l, err := s.List(t.Context())
	if err != nil {
		return result{errors: []string{err.Error()}}
	}
	account := func(notes []string, skipped []Skipped, failed []*FileError) {
		r.notes = append(r.notes, notes...)
		for _, s := range skipped {
			r.skipped = append(r.skipped, fmt.Sprintf("%d %s: %s", s.Count, s.Reason, s.Example))
		}
		for _, e := range failed {
			r.errors = append(r.errors, e.Error())
		}
	}
	account(l.Notes, l.Skipped, l.Failed)
	next, consumed := 0, int64(0)
	for b := range Read(t.Context(), l.Files) {
		equal(t, "file of the batch", b.File, next)
		account(b.Notes, b.Skipped, b.Failed)
		r.docs, consumed = append(r.docs, b.Docs...), consumed+b.Bytes
		size := 0
		for _, d := range b.Docs {
			size += len(d.Text)
		}
		if len(b.Docs) > 1 && size > batchSize {
			t.Errorf("a batch of %d bytes", size)
		}
		if f := l.Files[next]; b.Err != nil {
			r.errors = append(r.errors, b.Err.Error())
			equal(t, "an error is last and alone", b.Last && len(b.Docs) == 0, true)
		} else if b.Last && !f.source.stream {
			sum, err := f.Sum()
			must(t, err)
			equal(t, "sum", b.Sum, sum)
			equal(t, "bytes", consumed, f.Size)
		}
		if b.Last {
			next, consumed = next+1, 0
		}
	}
	equal(t, "files ended", next, len(l.Files))
	return r
}

func readOne(t testing.TB, name, content string, o Options) result {
	t.Helper()
	return read(t, files{name: content}.source(o))
}

func (r result) each(show func(Document) string) (all []string) {
	for _, d := range r.docs {
		all = append(all, show(d))
	}
	return all
}

func (r result) ids() []string { return r.each(func(d Document) string { return d.ID }) }

// contents shows each document as "title|text name=value...", less file and folder.
func (r result) contents() []string {
	return r.each(func(d Document) string {
		s := d.Text
		if d.Title != "" {
			s = d.Title + "|" + s
		}
		for _, f := range d.Fields[2:] {
			s += " " + f.Name + "=" + f.Value
		}
		return s
	})
}

func (r result) want(t testing.TB, contents ...string) {
	t.Helper()
	equal(t, "errors", r.errors, nil)
	equal(t, "documents", r.contents(), contents)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func mentions(t testing.TB, messages []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(messages, "\n"), part) {
			t.Errorf("%q does not mention %q", messages, part)
		}
	}
}
