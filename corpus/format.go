package corpus

import (
	"path"
	"strings"

	"github.com/salient-search/salient/corpus/internal/extract"
)

// A format is a type of file that has a reader. One of text, table and
// container is set.
type format struct {
	extensions string // in lower case, with spaces between them

	text      func(*reader, input) (extract.Text, error) // the file is one text
	table     kind                                       // it has a document in each row
	container func(*reader, input) error                 // it holds other files

	zipped   bool // it grows when it is read
	streamed bool // only a part of it is in memory at once
}

// formats lists every format, by extension. To add one, write its reader and
// add a line to init.
var formats = map[string]*format{}

// plainText is also the format of a chosen file whose type is unknown.
var plainText *format

// The list is filled here, and not where it is declared, since a container's
// reader looks up its members in it.
func init() {
	for _, f := range []*format{
		{extensions: "txt text md markdown", text: (*reader).plain},
		{extensions: "html htm xhtml", text: markup(extract.HTML)},
		{extensions: "xml tei", text: markup(extract.XML)},
		{extensions: "docx", text: zipped(extract.DOCX), zipped: true},
		{extensions: "pdf", text: (*reader).pdf, streamed: true},
		{extensions: "csv", table: csvTable, streamed: true},
		{extensions: "tsv tab", table: tsvTable, streamed: true},
		{extensions: "xlsx xlsm", table: xlsxTable, zipped: true, streamed: true},
		{extensions: "ods", table: odsTable, zipped: true, streamed: true},
		{extensions: "parquet", table: parquetTable, zipped: true, streamed: true},
		{extensions: "jsonl ndjson", table: jsonLines, streamed: true},
		{extensions: "json", table: jsonTable, streamed: true},
		{extensions: "zip", container: (*reader).readZip, zipped: true},
	} {
		for extension := range strings.FieldsSeq(f.extensions) {
			formats[extension] = f
		}
	}
	plainText = formats["txt"]
}

const knownTypes = "txt, md, html, xml, docx, pdf, csv, tsv, xlsx, ods, parquet, jsonl, json, zip, gz"

func (f *format) isText() bool    { return f != nil && f.text != nil }
func (f *format) isTable() bool   { return f != nil && f.table != notTable }
func (f *format) isArchive() bool { return f != nil && f.container != nil }

// A fileType is a format, perhaps compressed.
type fileType struct {
	*format                  // nil if it is unknown
	compression *compression // or nil
}

// typeOf goes by the extensions of a file's name.
func typeOf(name string) fileType {
	t := fileType{compression: compressionOf(extensionOf(name))}
	if t.compression != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	t.format = formats[extensionOf(name)]
	return t
}

// extensionOf returns a name's last extension, in lower case and with no point.
func extensionOf(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
}

// IsPlainText reports whether a file of this name is read just as it stands.
// It is not for users: the command calls it.
func IsPlainText(name string) bool {
	t := typeOf(name)
	return (t.format == nil || t.format == plainText) && t.compression == nil
}

// stem returns a file's name less its extension, and less that of its compression.
func stem(name string) string {
	if compressionOf(extensionOf(name)) != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// typeOf says how to read a file that has been chosen. Options.Type overrules
// its extension, unless it is an archive, and an unknown type is text.
func (r *rules) typeOf(name string) fileType {
	t := typeOf(name)
	if t.compression == nil {
		t.compression = r.forced.compression
	}
	if r.forced.format != nil && !t.isArchive() {
		t.format = r.forced.format
	}
	if t.format == nil {
		t.format = plainText
	}
	return t
}
