package corpus

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
	"github.com/salient-search/salient/corpus/internal/office"
)

// sniff finds a file's format from its content, where its name is no sure guide:
// it has no known extension, or one that programs put on all sorts of files. Many
// a .doc is really RTF or HTML, and many an .xls is text with tabs.
func (r *reader) sniff(in input, named *format) (input, *format, error) {
	head, err := in.peek(sniffSize)
	if c := compressionOf(decode.Sniff(head)); c != nil && err == nil {
		in, err = r.decompress(in, c)
		if err == nil {
			head, err = in.peek(sniffSize)
		}
	}
	if err != nil {
		return in, nil, err
	}
	kind := decode.Sniff(head)
	switch {
	case kind == "zip":
		return r.sniffZip(in)
	case kind == "image":
		return in, imageFormat, nil
	case kind == "ole" && named.convert != nil:
		return in, named, nil
	case kind == "ole" && named == formats["rtf"]:
		return in, formats["doc"], nil
	case kind != "":
		return in, cmp.Or(formats[kind], plainText), nil // as text, it is refused for what it is
	}
	return in, sniffText(head, named), nil
}

const sniffSize = 4096

// sniffText tells apart the formats that are written as text.
func sniffText(head []byte, named *format) *format {
	isOldestExcel := len(head) > 4 && head[0] == 9 && head[1] <= 8 && head[3] == 0 // before version 5
	head, _ = io.ReadAll(withoutBOM(bytes.NewReader(head)))                        // memory cannot fail to be read
	head = bytes.TrimLeft(head, " \t\r\n")
	line, rest, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case startsMessage(line, rest):
		return formats["mbox"]
	case extract.IsMail(head):
		return formats["eml"]
	case named == plainText || named == formats["eml"]:
		return named
	case bytes.HasPrefix(head, []byte(`{\rtf`)):
		return formats["rtf"]
	case bytes.HasPrefix(head, []byte("<?xml")):
		return formats["xml"]
	case bytes.HasPrefix(head, []byte("<")):
		return formats["html"]
	case named.isTable() && isOldestExcel:
		return named
	case named.isTable():
		return formats["csv"]
	}
	return plainText
}

// sniffZip tells apart the formats that are zip files inside.
func (r *reader) sniffZip(in input) (input, *format, error) {
	in, err := r.seekable(in)
	if err != nil {
		return in, nil, err
	}
	expanded := r.expanded
	z, err := r.openZip(in)
	if err != nil {
		return in, nil, err
	}
	r.expanded = expanded // its reader will count it
	files := office.NewFiles(z)
	mediaType, _ := files.Read("mimetype")
	kind := "zip"
	switch {
	case files.Has("word/document.xml"):
		kind = "docx"
	case files.Has("xl/workbook.xml"):
		kind = "xlsx"
	case files.Has("ppt/presentation.xml"):
		kind = "pptx"
	case files.Has("META-INF/container.xml"):
		kind = "epub"
	case bytes.Contains(mediaType, []byte("opendocument.spreadsheet")):
		kind = "ods"
	case bytes.Contains(mediaType, []byte("opendocument")):
		kind = "odt"
	}
	return in, formats[kind], nil
}

// isMaildirName reports whether a path is that of a message in a Maildir. Its
// name starts with the time of delivery, and gains flags once it has been seen:
// cur/1700000000.M1P2.host:2,S.
func isMaildirName(name string) bool {
	dir, base := path.Split(name)
	comma := strings.LastIndexByte(base, ',')
	flagged := comma >= 2 && base[comma-1] == '2' && strings.ContainsRune(":;!", rune(base[comma-2])) &&
		!strings.Contains(base[comma:], ".")
	if flagged {
		return true
	}
	inMaildir := digits(base) >= 9 && (path.Base(dir) == "cur" || path.Base(dir) == "new")
	return inMaildir && formats[extensionOf(base)] == nil
}
