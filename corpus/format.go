package corpus

import (
	"path"
	"strings"
)

// A kind is a type of file that has a reader.
type kind uint8

const (
	unknown kind = iota
	plainText
	htmlText
	xmlText
	docxText
	pdfText
	csvTable
	tsvTable
	xlsxTable
	jsonTable
	jsonLines
	zipArchive
)

const knownTypes = "txt, md, html, xml, docx, pdf, csv, tsv, xlsx, jsonl, json, zip, gz"

func (k kind) isText() bool  { return plainText <= k && k <= pdfText }
func (k kind) isTable() bool { return csvTable <= k && k <= jsonLines }

// A format is a kind of file, perhaps compressed.
type format struct {
	kind    kind
	gzipped bool
}

// formatOf goes by the extensions of a file's name.
func formatOf(name string) (f format) {
	if f.gzipped = strings.EqualFold(path.Ext(name), ".gz"); f.gzipped {
		name = name[:len(name)-len(".gz")]
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".txt", ".text", ".md", ".markdown":
		f.kind = plainText
	case ".html", ".htm", ".xhtml":
		f.kind = htmlText
	case ".xml", ".tei":
		f.kind = xmlText
	case ".docx":
		f.kind = docxText
	case ".pdf":
		f.kind = pdfText
	case ".csv":
		f.kind = csvTable
	case ".tsv", ".tab":
		f.kind = tsvTable
	case ".xlsx", ".xlsm":
		f.kind = xlsxTable
	case ".json":
		f.kind = jsonTable
	case ".jsonl", ".ndjson":
		f.kind = jsonLines
	case ".zip":
		f.kind = zipArchive
	}
	return f
}

// IsPlainText reports whether a file of this name is read just as it stands.
func IsPlainText(name string) bool {
	f := formatOf(name)
	return f.kind <= plainText && !f.gzipped
}

// stem returns a file's name less its extension, and less .gz.
func stem(name string) string {
	if formatOf(name).gzipped {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// formatOf says how to read a file that has been chosen: --type overrules its
// extension, though not its packing, and an unknown type is text.
func (r *rules) formatOf(name string) format {
	f := formatOf(name)
	f.gzipped = f.gzipped || r.format.gzipped
	if r.format.kind != unknown && f.kind != zipArchive {
		f.kind = r.format.kind
	}
	f.kind = max(f.kind, plainText)
	return f
}
