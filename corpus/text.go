package corpus

import (
	"archive/zip"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
)

// readText adds a text file as one document, or as its parts.
func (r *reader) readText(in input, f *format) error {
	d := Document{ID: in.name, Fields: r.fileFields(in.name), Place: Place{Line: 1}}
	stream := f == plainText && r.split != nil && (in.size == 0 || in.size > chunkSize)
	if !stream {
		text, err := f.text(r, in)
		if err != nil {
			return err
		}
		if len(text.Body) > decode.MaxText {
			return decode.ErrTooLong
		}
		d.Title, d.Text, d.Place.Page = text.Title, text.Body, text.Page
	}
	c := cutter{reader: r, rest: d.Place}
	c.shareTitle = r.titleFromField(&d)
	switch {
	case r.split == nil:
		r.addWhole(&d)
		return nil
	case stream:
		if err := c.cutStream(&d, in); err != nil {
			return err
		}
	default:
		c.cut(&d, true)
	}
	if r.split.heading != nil && c.number == 0 {
		r.note(in.name, "no line matches `Options.Split`, so it was left whole")
	}
	return nil
}

// plain reads a file that is text as it stands.
func (r *reader) plain(in input) (extract.Text, error) {
	b, err := in.all()
	if err != nil {
		return extract.Text{}, err
	}
	body, err := r.decode(in.name, b, r.encoding)
	return extract.Text{Body: body}, err
}

// markup makes the reader of a format that may declare its encoding.
func markup(parse func(string) (extract.Text, error)) func(*reader, input) (extract.Text, error) {
	return func(r *reader, in input) (extract.Text, error) {
		b, err := in.all()
		if err != nil {
			return extract.Text{}, err
		}
		enc := r.encoding
		if enc == nil && !utf8.Valid(b) {
			enc, _ = decode.Lookup(extract.Charset(b)) // an unknown name is as good as none
		}
		file, err := r.decode(in.name, b, enc)
		if err != nil {
			return extract.Text{}, err
		}
		return parse(file)
	}
}

// zipped makes the reader of a format that is a zip file inside.
func zipped(parse func(*zip.Reader) (extract.Text, error)) func(*reader, input) (extract.Text, error) {
	return func(r *reader, in input) (extract.Text, error) {
		z, err := r.openZip(in)
		if err != nil {
			return extract.Text{}, err
		}
		return parse(z)
	}
}

// decode turns a file's bytes into text, and notes any that make no sense.
func (r *reader) decode(name string, b []byte, enc encoding.Encoding) (string, error) {
	text, err := decode.String(b, enc)
	if enc != nil && strings.Contains(text, "\uFFFD") && !utf8.Valid(b) {
		r.note(name, "bytes that mean nothing in its encoding were read as \uFFFD; check `Options.Encoding`")
	}
	return text, err
}

func (r *reader) pdf(in input) (extract.Text, error) {
	b, err := in.all()
	if err != nil {
		return extract.Text{}, err
	}
	body, err := extract.PDF(r.ctx, b)
	r.noteBlankPages(in.name, body)
	return extract.Text{Body: body, Page: 1}, err
}

func (r *reader) noteBlankPages(name, text string) {
	pages, blank := 0, 0
	for page := range strings.SplitSeq(text, "\f") {
		pages++
		if strings.TrimSpace(page) == "" {
			blank++
		}
	}
	if 0 < blank && blank < pages {
		r.note(name, "no text on %d of its %d pages; if they are scans, run OCR on it first", blank, pages)
	}
}

// titleFromField makes the field that Options.Title names the title, if there is one.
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
	rest := "" // the last part so far, which may go on in the next chunk
	for len(rest) <= decode.MaxText {
		b := make([]byte, 0, min(2*len(rest), decode.MaxText)+chunkSize)
		b, err = fill(text, append(b, rest...))
		final := errors.Is(err, io.EOF)
		if err != nil && !final {
			return err
		}
		chunk := unsafe.String(unsafe.SliceData(b), len(b))
		if final {
			d.Text = chunk
			c.cut(d, true)
			return nil
		}
		d.Text = chunk[:strings.LastIndexAny(chunk, "\r\n")+1] // half a line might pass for a heading
		rest = chunk[c.cut(d, false):]
	}
	return decode.ErrTooLong
}
