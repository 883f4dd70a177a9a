package corpus

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
)

// readText adds a text file as one document, or as its parts.
func (r *reader) readText(in input, k kind) error {
	d := Document{ID: in.name, Fields: r.fileFields(in.name), Place: Place{Line: 1}}
	if k == pdfText {
		d.Place.Page = 1
	}
	stream := k == plainText && r.split != nil && (in.size == 0 || in.size > chunkSize)
	var err error
	if !stream {
		if d.Title, d.Text, err = r.extract(in, k); err != nil {
			return err
		}
		if len(d.Text) > decode.MaxText {
			return decode.ErrTooLong
		}
	}
	c := cutter{reader: r, rest: d.Place}
	c.shareTitle = r.titleFromField(&d)
	switch {
	case r.split == nil:
		r.addWhole(&d)
		return nil
	case stream:
		err = c.cutStream(&d, in)
	default:
		c.cut(&d, true)
	}
	if r.split.heading != nil && c.number == 0 && err == nil {
		r.note(in.name, "no line matches `Options.Split`, so it was left whole")
	}
	return err
}

func (r *reader) extract(in input, k kind) (title, text string, err error) {
	if k == docxText {
		z, err := r.openZip(in)
		if err != nil {
			return "", "", err
		}
		text, err = extract.DOCX(z)
		return "", text, err
	}
	b, err := in.all()
	if err != nil {
		return "", "", err
	}
	if k == pdfText {
		text, err = extract.PDF(r.ctx, b)
		r.noteBlankPages(in.name, text)
		return "", text, err
	}
	enc := r.encoding
	if enc == nil && k != plainText && !utf8.Valid(b) {
		enc, _ = decode.Lookup(extract.Charset(b)) // an unknown name is as good as none
	}
	text, err = decode.String(b, enc)
	if enc != nil && strings.Contains(text, "\uFFFD") && !utf8.Valid(b) {
		r.note(in.name, "bytes that mean nothing in its encoding were read as \uFFFD; check `Options.Encoding`")
	}
	switch {
	case err != nil || k == plainText:
		return "", text, err
	case k == htmlText:
		return extract.HTML(text)
	}
	return extract.XML(text)
}

func (r *reader) noteBlankPages(name, text string) {
	pages, blank := 0, 0
	for page := range strings.SplitSeq(text, "\f") {
		if pages++; strings.TrimSpace(page) == "" {
			blank++
		}
	}
	if 0 < blank && blank < pages {
		r.note(name, "no text on %d of its %d pages; if they are scans, run OCR on it first", blank, pages)
	}
}

// titleFromField makes the field that --title names the title, if there is one.
func (r *reader) titleFromField(d *Document) bool {
	i := fieldIndex(d.Fields, r.Title)
	if i >= 0 {
		d.Title = d.Fields[i].Value
	}
	return i >= 0
}

// addWhole adds a document that is cut no further.
func (r *reader) addWhole(d *Document) {
	if r.Title == firstLine && d.Heading == 0 {
		start := len(d.Text) - len(strings.TrimLeftFunc(d.Text, unicode.IsSpace))
		for _, end := range lines(d.Text[start:]) {
			d.setHeading(start + end)
			break
		}
	}
	r.add(d)
}

// maxHeading keeps a file that is all one line from being all title.
const maxHeading = 500

// setHeading makes the text up to end, or its first words, the title.
func (d *Document) setHeading(end int) {
	start := end - len(strings.TrimLeftFunc(d.Text[:end], unicode.IsSpace))
	if end-start > maxHeading {
		end = start + strings.LastIndexFunc(d.Text[start:start+maxHeading], unicode.IsSpace)
	}
	if end > start {
		d.Heading, d.Title = end, strings.TrimSpace(d.Text[:end])
	}
}

const chunkSize = 1 << 20

// cutStream cuts a text of any length, holding little more than one part.
func (c *cutter) cutStream(d *Document, in input) error {
	text, err := decode.NewReader(in, c.encoding)
	if err != nil {
		return err
	}
	for rest := ""; ; {
		if len(rest) > decode.MaxText {
			return decode.ErrTooLong
		}
		b := append(make([]byte, 0, min(2*len(rest), decode.MaxText)+chunkSize), rest...)
		if b, err = fill(text, b); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		chunk := unsafe.String(unsafe.SliceData(b), len(b))
		if d.Text = chunk; err != nil {
			c.cut(d, true)
			return nil
		}
		d.Text = chunk[:strings.LastIndexAny(chunk, "\r\n")+1] // half a line might pass for a heading
		rest = chunk[c.cut(d, false):]
	}
}
