package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// sampleArticles is how many articles are written in every format.
const sampleArticles = 1000

// fileWriters write one document as a file.
var fileWriters = map[string]func(io.Writer, string) error{
	"txt": writeText,
	"md":  func(w io.Writer, text string) error { return writeText(w, "# Article\n\n"+text) },
	"html": func(w io.Writer, text string) error {
		return writeText(w, "<!doctype html><meta charset=utf-8><title>Article</title><body>"+tagged(text, "<p>", "</p>")+"</body>")
	},
	"xml": func(w io.Writer, text string) error {
		return writeText(w, xml.Header+`<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>`+tagged(text, "<p>", "</p>")+"</body></text></TEI>")
	},
	"gz": func(w io.Writer, text string) error {
		z := gzip.NewWriter(w)
		return errors.Join(writeText(z, text), z.Close())
	},
	"docx": writeDocx,
	"pdf":  writePDF,
	"odt":  writeODT,
	"pptx": writePptx,
	"epub": writeEPUB,
	"rtf":  writeRTF,
	"srt":  writeSubtitles,
	"alto": writeALTO,
	"page": writePAGE,
	"hocr": writeHOCR,
	"eml":  writeMail,
	"doc":  func(w io.Writer, text string) error { return convert(w, "docx", "doc", text, writeDocx) },
	"png":  writeScan,
}

// tableWriters write many documents as one file.
var tableWriters = map[string]func(io.Writer, []document) error{
	"jsonl":   writeJSONL,
	"csv":     writeCSV,
	"json":    func(w io.Writer, docs []document) error { return json.NewEncoder(w).Encode(docs) },
	"xlsx":    writeXlsx,
	"ods":     writeODS,
	"parquet": writeParquet,
	"xls":     func(w io.Writer, docs []document) error { return convert(w, "xlsx", "xls", docs, writeXlsx) },
	"mbox":    writeMbox,
	"tar":     writeTar,
	"tgz":     packedTar("gzip"),
	"tbz2":    packedTar("bzip2"),
	"txz":     packedTar("xz"),
	"tzst":    packedTar("zstd"),
	"zip": func(w io.Writer, docs []document) error {
		var files []document
		for _, d := range docs {
			files = append(files, document{d.ID + ".txt", d.Text})
		}
		return writeZip(w, files)
	},
}

// containers are the tableWriters whose files hold texts, not rows.
var containers = []string{".zip", ".mbox", ".tar", ".tgz", ".tbz2", ".txz", ".tzst"}

// formatSizes times each format at two sizes: ten times this many articles, and this many.
// The formats that another program reads get fewer.
var formatSizes = []struct {
	articles int
	formats  string // "-" starts a folder of such files, and "." one file
}{
	{500, "-txt -md -html -xml -gz -docx -odt -pptx -epub -rtf -srt -eml .mbox .zip .tar .tgz .tbz2 .txz .tzst"},
	{500, ".csv .jsonl .json .xlsx .ods .parquet"},
	{50, "-alto -page -hocr -pdf .xls"},
	{2, "-doc"},
	{1, "-png"},
}

// format times a format beside plain files and beside a tenth of itself, and gives its peak memory.
func (b *bench) format(suffix string, articles int) []row {
	small, large := fmt.Sprint("first", articles, suffix), fmt.Sprint("first", 10*articles, suffix)
	rows := b.reading(large, fmt.Sprint("first", 10*articles), goal{kind: within})
	ix := b.index(salient, large, 3*quickTime)
	growth := newRow("The same, beside a tenth of it", seconds, goal{within, 12})
	growth.figures[salient], growth.figures["a tenth"] = ix.time, b.index(salient, small, 3*quickTime).time
	memory := newRow("Its memory", megabytes, goal{under, 512e6})
	memory.figures[salient] = ix.memory
	return append(rows, growth, memory)
}

func escape(text string) string {
	var s strings.Builder
	_ = xml.EscapeText(&s, []byte(text)) // a Builder never fails
	return strings.NewReplacer("&#xA;", "\n", "&#34;", `"`, "&#39;", "'").Replace(s.String())
}

func tagged(text, open, end string) string {
	return open + strings.ReplaceAll(escape(text), "\n\n", end+"\n"+open) + end
}

func writeZip(w io.Writer, files []document) error {
	z := zip.NewWriter(w)
	for _, f := range files {
		member, err := z.Create(f.ID)
		if err != nil {
			return err
		}
		if err := writeText(member, f.Text); err != nil {
			return err
		}
	}
	return z.Close()
}

const (
	schemas     = "http://schemas.openxmlformats.org/"
	officeRels  = schemas + "officeDocument/2006/relationships"
	officeTypes = "application/vnd.openxmlformats-officedocument."
)

// relationships lists pairs of a type and a target.
func relationships(pairs ...string) string {
	s := `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	for i := 0; i < len(pairs); i += 2 {
		s += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, i/2+1, officeRels, pairs[i], pairs[i+1])
	}
	return s + "</Relationships>"
}

// writeOffice writes an Office package whose main part comes first. types names each part's content.
func writeOffice(w io.Writer, types []string, parts ...document) error {
	list := `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`
	for i, t := range types {
		list += fmt.Sprintf(`<Override PartName="/%s" ContentType="%s%s+xml"/>`, parts[i].ID, officeTypes, t)
	}
	return writeZip(w, append([]document{{"[Content_Types].xml", list + "</Types>"}, {"_rels/.rels", relationships("officeDocument", parts[0].ID)}}, parts...))
}

func writeDocx(w io.Writer, text string) error {
	body := tagged(text, `<w:p><w:r><w:t xml:space="preserve">`, "</w:t></w:r></w:p>")
	return writeOffice(w, []string{"wordprocessingml.document.main"}, document{"word/document.xml",
		`<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + body + "</w:body></w:document>"})
}

// writeXlsx keeps the cells' text in a table of shared strings, as spreadsheets do.
func writeXlsx(w io.Writer, docs []document) error {
	var rows, shared strings.Builder
	for i, d := range append([]document{{"id", "text"}}, docs...) {
		fmt.Fprintf(&rows, `<row r="%d"><c r="A%[1]d" t="s"><v>%d</v></c><c r="B%[1]d" t="s"><v>%[3]d</v></c></row>`, i+1, 2*i, 2*i+1)
		fmt.Fprintf(&shared, `<si><t>%s</t></si><si><t xml:space="preserve">%s</t></si>`, d.ID, escape(d.Text))
	}
	const ns = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
	return writeOffice(w, []string{"spreadsheetml.sheet.main", "spreadsheetml.worksheet", "spreadsheetml.sharedStrings"},
		document{"xl/workbook.xml", "<workbook" + ns + ` xmlns:r="` + officeRels + `"><sheets><sheet name="Articles" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		document{"xl/worksheets/sheet1.xml", "<worksheet" + ns + "><sheetData>" + rows.String() + "</sheetData></worksheet>"},
		document{"xl/sharedStrings.xml", "<sst" + ns + ">" + shared.String() + "</sst>"},
		document{"xl/_rels/workbook.xml.rels", relationships("worksheet", "worksheets/sheet1.xml", "sharedStrings", "sharedStrings.xml")})
}

func writeODS(w io.Writer, docs []document) error {
	const ns = "urn:oasis:names:tc:opendocument:xmlns:"
	var rows strings.Builder
	for _, d := range append([]document{{"id", "text"}}, docs...) {
		rows.WriteString("<table:table-row>")
		for _, cell := range []string{d.ID, d.Text} {
			paragraphs := strings.ReplaceAll(escape(cell), "\n", "</text:p><text:p>")
			fmt.Fprintf(&rows, `<table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>`, paragraphs)
		}
		rows.WriteString("</table:table-row>")
	}
	return writeZip(w, []document{
		{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"},
		{"content.xml", `<office:document-content xmlns:office="` + ns + `office:1.0" xmlns:table="` + ns + `table:1.0" ` +
			`xmlns:text="` + ns + `text:1.0"><office:body><office:spreadsheet><table:table table:name="Articles">` +
			rows.String() + "</table:table></office:spreadsheet></office:body></office:document-content>"},
	})
}

// writeParquet compresses with Snappy, as pyarrow and Spark do.
func writeParquet(w io.Writer, docs []document) error {
	type row struct {
		ID   string `parquet:"id"`
		Text string `parquet:"text"`
	}
	rows := make([]row, len(docs))
	for i, d := range docs {
		rows[i] = row(d)
	}
	return parquet.Write(w, rows, parquet.Compression(&parquet.Snappy))
}

// writePDF sets the text on one tall page in a standard font, which has only Windows-1252's letters.
func writePDF(w io.Writer, text string) error {
	text, err := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)
	if err != nil {
		return err
	}
	const wordsPerLine, leading = 12, 12
	words := strings.Fields(text)
	height := (len(words)/wordsPerLine + 4) * leading
	page := fmt.Appendf(nil, "BT /F 9 Tf %d TL 20 %d Td\n", leading, height-leading)
	for i := 0; i < len(words); i += wordsPerLine {
		page = fmt.Appendf(page, "<%x> '\n", strings.Join(words[i:min(len(words), i+wordsPerLine)], " "))
	}
	page = append(page, "ET"...)
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 %d]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>", height),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(page), page),
	}
	pdf, offsets := bytes.NewBufferString("%PDF-1.4\n"), ""
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", pdf.Len())
		fmt.Fprintf(pdf, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(pdf, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, offsets, pdf.Len())
	_, err = pdf.WriteTo(w)
	return err
}
