package corpus

import (
	"path"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
	"github.com/salient-search/salient/corpus/internal/program"
)

// A format is a type of file that has a reader. One of text, table, mail and
// container is set.
type format struct {
	extensions string // in lower case, with spaces between them

	text      textReader                 // the file is one text
	table     kind                       // it has a document in each row
	mail      func(*reader, input) error // it holds messages, which may hold other files
	container func(*reader, input) error // it holds other files

	convert  *program.Conversion // LibreOffice must first make it into the format that is read
	program  bool                // another program reads it, which is slow
	loose    bool                // its extension is put on files of other formats too
	fields   bool                // a text may give fields of its own
	zipped   bool                // it grows when it is read
	streamed bool                // only a part of it is in memory at once
}

type textReader func(*reader, input) (extract.Text, error)

// formats lists every format, by extension. To add one, write its reader and
// add a line to init.
var formats = map[string]*format{}

// The formats that other code asks for by name.
var plainText, imageFormat *format

// The list is filled here, and not where it is declared, since a container's
// reader looks up its members in it.
func init() {
	for _, f := range []*format{
		{extensions: "txt text", text: (*reader).plain},
		{extensions: "md markdown", text: decoded(decode.String, extract.Markdown), fields: true},
		{extensions: "srt vtt", text: decoded(decode.String, extract.Subtitles)},
		{extensions: "html htm xhtml hocr", text: decoded(decode.Markup, extract.HTML)},
		{extensions: "xml tei alto rss atom", text: decoded(decode.Markup, extract.XML)},
		{extensions: "rtf", text: (*reader).rtf, loose: true},
		{extensions: "docx docm", text: zipped(extract.DOCX), zipped: true},
		{extensions: "pptx pptm ppsx", text: zipped(extract.PPTX), zipped: true},
		{extensions: "odt odp", text: zipped(extract.ODT), zipped: true},
		{extensions: "epub", text: zipped(extract.EPUB), zipped: true, fields: true},
		{extensions: "doc", text: zipped(extract.DOCX), convert: &program.Word, program: true, loose: true},
		{extensions: "ppt", text: zipped(extract.PPTX), convert: &program.PowerPoint, program: true, loose: true},
		{extensions: "pdf", text: (*reader).pdf, program: true},
		{extensions: "png jpg jpeg tif tiff gif bmp webp jp2", text: (*reader).image, program: true},
		{extensions: "eml mht mhtml", mail: (*reader).readMail, fields: true},
		{extensions: "mbox mbx", mail: (*reader).readMbox, fields: true, streamed: true},
		{extensions: "csv", table: csvTable, streamed: true},
		{extensions: "tsv tab", table: tsvTable, streamed: true},
		{extensions: "xlsx xlsm", table: xlsxTable, zipped: true, streamed: true},
		{extensions: "xls", table: xlsxTable, convert: &program.Excel, program: true, loose: true},
		{extensions: "ods", table: odsTable, zipped: true, streamed: true},
		{extensions: "parquet", table: parquetTable, zipped: true, streamed: true},
		{extensions: "jsonl ndjson", table: jsonLines, streamed: true},
		{extensions: "json", table: jsonTable, streamed: true},
		{extensions: "zip", container: (*reader).readZip, zipped: true},
		{extensions: "tar", container: (*reader).readTar},
	} {
		for extension := range strings.FieldsSeq(f.extensions) {
			formats[extension] = f
		}
	}
	plainText, imageFormat = formats["txt"], formats["png"]
}

// knownTypes lists the chief extensions, for messages.
const knownTypes = "txt, md, html, xml, docx, doc, odt, rtf, pptx, epub, pdf, eml, mbox, srt, vtt, " +
	"csv, tsv, xlsx, xls, ods, parquet, jsonl, json, zip, tar, gz"

func (f *format) isText() bool     { return f != nil && (f.text != nil || f.mail != nil) }
func (f *format) isTable() bool    { return f != nil && f.table != notTable }
func (f *format) isArchive() bool  { return f != nil && f.container != nil }
func (f *format) holdsFiles() bool { return f != nil && (f.container != nil || f.mail != nil) }

// A fileType is a format, perhaps compressed.
type fileType struct {
	*format                  // nil if it is unknown
	compression *compression // or nil
	unsure      bool         // the content may show another format
}

// typeOf goes by a file's name: mostly by its extensions.
func typeOf(name string) fileType {
	if isMaildirName(name) {
		return fileType{format: formats["eml"], unsure: true}
	}
	extension := extensionOf(name)
	t := fileType{compression: compressionOf(extension)}
	switch {
	case t.compression != nil && extension != t.compression.extension:
		extension = "tar" // as in .tgz
	case t.compression != nil:
		extension = extensionOf(strings.TrimSuffix(name, path.Ext(name)))
	case extension == "" && path.Base(name) == "mbox": // as Apple Mail saves it
		extension = "mbox"
	}
	t.format = formats[extension]
	t.unsure = t.format != nil && t.loose
	return t
}

// orText makes a type that is unknown into text, unless the content shows otherwise.
func (t fileType) orText() fileType {
	if t.format == nil {
		t.format, t.unsure = plainText, true
	}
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
// its extension, unless it is an archive.
func (r *rules) typeOf(name string) fileType {
	t := typeOf(name)
	if t.compression == nil {
		t.compression = r.forced.compression
	}
	if r.forced.format != nil && !t.isArchive() {
		t.format, t.unsure = r.forced.format, r.forced.unsure
	}
	return t.orText()
}
