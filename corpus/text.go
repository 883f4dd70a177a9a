package corpus

import (
	"archive/zip"
	"cmp"
	"context"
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
	if f == plainText && r.split.streams() && (in.size == 0 || in.size > chunkSize) {
		head, err := in.peek(longestPreamble)
		if err != nil {
			return err
		}
		if !mayBeGutenberg(head) { // the end of such a book is found from the file's end
			return r.streamText(in)
		}
	}
	text, err := f.text(r, in)
	if err != nil {
		return err
	}
	return r.addText(in.name, in.name, text)
}

// addText adds a text that lies in the named file, whole or in parts.
func (r *reader) addText(file, id string, text extract.Text) error {
	if len(text.Body) > decode.MaxText {
		return decode.ErrTooLong
	}
	d := Document{
		ID: id, Title: text.Title, Text: text.Body, Cues: packCues(text.Cues),
		Fields: r.fileFields(file, text.Fields...), Place: Place{Line: 1, Page: text.Page},
	}
	start := bookStart(d.Text)
	if start > 0 {
		d.Place.advance(d.Text[:start])
		d.Text = d.Text[start:]
		d.Text = d.Text[:bookEnd(d.Text)]
		r.note(cmp.Or(r.name, id), gutenbergNote) // once for a whole source
	}
	shareTitle := r.titleFromField(&d)
	if r.split == nil {
		r.addWhole(&d)
		return nil
	}
	c := cutter{reader: r, rest: d.Place, shareTitle: shareTitle}
	c.cut(&d, true)
	if r.envelope == nil && id == file { // it would be said of every message
		c.noteIfUncut(id)
	}
	return nil
}

// streamText adds the parts of a plain text of any length.
func (r *reader) streamText(in input) error {
	d := Document{ID: in.name, Fields: r.fileFields(in.name), Place: Place{Line: 1}}
	c := cutter{reader: r, rest: d.Place}
	c.shareTitle = r.titleFromField(&d)
	if err := c.cutStream(&d, in); err != nil {
		return err
	}
	c.noteIfUncut(in.name)
	return nil
}

func (c *cutter) noteIfUncut(name string) {
	if c.split.heading != nil && c.number == 0 {
		c.note(name, "no line matches `Options.Split`, so it was left whole")
	}
}

// A decoder turns a file's bytes into text, given the encoding that the user named.
type decoder func([]byte, encoding.Encoding) (string, error)

// decodeAll reads an input as text, and notes any bytes that make no sense.
func (r *reader) decodeAll(in input, decode decoder) (string, error) {
	b, err := in.all()
	if err != nil {
		return "", err
	}
	text, err := decode(b, r.encoding)
	unchanged := unsafe.StringData(text) == unsafe.SliceData(b) // which spares UTF-8 another pass
	if !unchanged && strings.Contains(text, "\uFFFD") && !utf8.Valid(b) {
		r.note(in.name, "bytes that mean nothing in its encoding were read as \uFFFD; check `Options.Encoding`")
	}
	return text, err
}

// plain reads a file that is text as it stands.
func (r *reader) plain(in input) (extract.Text, error) {
	body, err := r.decodeAll(in, decode.String)
	return extract.Text{Body: body}, err
}

// decoded makes the reader of a format that is written as text.
func decoded(decode decoder, parse func(context.Context, string) (extract.Text, error)) textReader {
	return func(r *reader, in input) (extract.Text, error) {
		file, err := r.decodeAll(in, decode)
		if err != nil {
			return extract.Text{}, err
		}
		return parse(r.ctx, file)
	}
}

// zipped makes the reader of a format that is a zip file inside.
func zipped(parse func(context.Context, *zip.Reader) (extract.Text, error)) textReader {
	return func(r *reader, in input) (extract.Text, error) {
		z, err := r.openZip(in)
		if err != nil {
			return extract.Text{}, err
		}
		return parse(r.ctx, z)
	}
}

// rtf reads Rich Text, which names its own encodings.
func (r *reader) rtf(in input) (extract.Text, error) {
	in.Reader = withoutBOM(in.Reader)
	b, err := in.all()
	if err != nil {
		return extract.Text{}, err
	}
	return extract.RTF(r.ctx, b)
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
