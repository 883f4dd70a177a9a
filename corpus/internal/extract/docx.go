package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// DOCX returns what Word shows of a file: its body, then its footnotes and
// endnotes, with tracked changes accepted. Page headers, footers, comments and
// hidden text are left out.
func DOCX(ctx context.Context, z *zip.Reader) (Text, error) {
	d := wordFile{ctx: ctx}
	err := d.read(z)
	return Text{Body: d.body.String()}, err
}

type wordFile struct {
	ctx    context.Context
	files  *office.Files
	links  map[string]string // the parts that the body refers to, by id
	styles map[string]wordStyle
	nested bool // it is itself embedded in a Word file

	body      writer
	boxes     []string  // of the paragraph that is open, to be written after it
	depth     int       // of text boxes within text boxes
	paragraph wordStyle // what the open paragraph's runs start from
	run       wordStyle
	runStart  position
}

// A wordStyle holds the properties of text that matter to its words.
type wordStyle struct{ hidden, raised bool }

// set takes in one property.
func (s *wordStyle) set(t xml.StartElement) {
	value := office.Attr(t, "val")
	switch t.Name.Local {
	case "vanish":
		s.hidden = value != "0" && value != "false" && value != "off"
	case "vertAlign":
		s.raised = value == "superscript"
	}
}

func (d *wordFile) read(z *zip.Reader) error {
	body, links, err := office.Main(z, "word")
	if err != nil {
		return err
	}
	d.files = office.NewFiles(z)
	d.links = map[string]string{}
	byType := map[string]string{}
	for _, l := range links {
		d.links[l.ID], byType[l.Type] = l.Target, l.Target
	}
	if err := d.readStyles(byType["styles"]); err != nil {
		return err
	}
	for _, part := range []string{body, byType["footnotes"], byType["endnotes"]} {
		if part == "" {
			continue
		}
		if err := d.files.Walk(part, d.token); err != nil {
			return err
		}
	}
	return nil
}

// readStyles finds the named styles that hide or raise text.
func (d *wordFile) readStyles(part string) error {
	if !d.files.Has(part) {
		return nil
	}
	// Word's list of styles is longer than many a document, and seldom has any such.
	content, err := d.files.Read(part)
	if err != nil || !bytes.Contains(content, []byte("vanish")) && !bytes.Contains(content, []byte("superscript")) {
		return err
	}
	d.styles = map[string]wordStyle{}
	id := ""
	return d.files.Walk(part, func(_ *office.Part, token xml.Token) error {
		t, _ := token.(xml.StartElement)
		switch t.Name.Local {
		case "style":
			id = office.Attr(t, "styleId")
		case "basedOn":
			d.styles[id] = d.styles[office.Attr(t, "val")]
		case "vanish", "vertAlign":
			style := d.styles[id]
			style.set(t)
			d.styles[id] = style
		}
		return nil
	})
}

func (d *wordFile) token(p *office.Part, token xml.Token) error {
	if len(d.body.buf) > decode.MaxText {
		return decode.ErrTooLong
	}
	switch t := token.(type) {
	case xml.StartElement:
		return d.start(p, t)
	case xml.EndElement:
		d.end(t.Name.Local)
	}
	return nil
}

func (d *wordFile) start(p *office.Part, t xml.StartElement) error {
	switch t.Name.Local {
	case "p":
		d.body.part(paragraphGap)
		d.paragraph = wordStyle{}
	case "pStyle":
		d.paragraph = d.styles[office.Attr(t, "val")]
	case "r":
		d.run, d.runStart = d.paragraph, d.body.position()
	case "rStyle":
		style := d.styles[office.Attr(t, "val")]
		d.run = wordStyle{hidden: d.run.hidden || style.hidden, raised: style.raised}
	case "vanish", "vertAlign":
		d.run.set(t)
	case "t":
		text, err := p.AppendText(nil)
		if d.body.gap == paragraphGap { // as after the number of a note
			text = bytes.TrimLeft(text, " ")
		}
		d.body.exact(string(text))
		return err
	case "sym", "symEx":
		d.body.exact(wordSymbol(t))
	case "tab", "ptab":
		d.body.part(cellGap)
	case "br", "cr":
		d.body.lineBreak()
	case "noBreakHyphen":
		d.body.exact("-")
	case "footnoteReference", "endnoteReference":
		d.body.part(markGap)
	case "txbxContent":
		return d.readBox(func(box *wordFile) error {
			return p.Within(func(token xml.Token) error { return box.token(p, token) })
		})
	case "relIds": // SmartArt, whose text is in a part of its own
		return d.readDiagram(office.Attr(t, "dm"))
	case "altChunk":
		return d.readChunk(office.Attr(t, "id"))
	case "tabs", "rPrChange", "pPrChange", "del", "moveFrom", "rt", "Fallback": // a Fallback repeats its Choice
		return p.Skip()
	}
	return nil
}

func (d *wordFile) end(name string) {
	switch name {
	case "r":
		if d.run.hidden {
			d.body.rewind(d.runStart)
		} else if d.run.raised {
			d.body.raise(d.runStart, false)
		}
		d.run = wordStyle{}
	case "p":
		d.body.part(paragraphGap)
		for _, box := range d.boxes {
			d.body.block(box)
		}
		d.boxes = nil
	}
}

// readBox reads a text that floats beside a paragraph, and would cut its sentence.
func (d *wordFile) readBox(read func(*wordFile) error) error {
	const deepest = 20
	if d.depth == deepest {
		return fmt.Errorf("has text boxes within one another more than %d deep; save it as text", deepest)
	}
	box := wordFile{ctx: d.ctx, files: d.files, links: d.links, styles: d.styles, nested: d.nested, depth: d.depth + 1}
	err := read(&box)
	d.boxes = append(d.boxes, box.body.String())
	return err
}

// takeLink returns the part that an id refers to, but only once, so that a
// small file cannot repeat a part without end.
func (d *wordFile) takeLink(id string) (string, bool) {
	part := d.links[id]
	return part, d.files.Has(part) && d.files.FirstUse(part)
}

func (d *wordFile) readDiagram(id string) error {
	part, ok := d.takeLink(id)
	if !ok {
		return nil
	}
	return d.readBox(func(box *wordFile) error { return d.files.Walk(part, drawingReader(&box.body)) })
}

// readChunk reads a file of another format that a program has put into the
// document, and that Word converts on opening it.
func (d *wordFile) readChunk(id string) error {
	part, ok := d.takeLink(id)
	if !ok {
		return nil
	}
	content, err := d.files.Read(part)
	if err != nil {
		return err
	}
	text, err := d.chunkText(content, strings.ToLower(path.Ext(part)))
	if err != nil {
		return fmt.Errorf("in its part %s: %w", part, err)
	}
	d.body.block(text.Body)
	return nil
}

func (d *wordFile) chunkText(content []byte, extension string) (Text, error) {
	kind := decode.Sniff(content)
	switch {
	case kind == "rtf":
		return RTF(d.ctx, content)
	case kind == "zip":
		return d.embeddedText(content)
	case strings.HasPrefix(extension, ".mht"):
		message, err := Mail(d.ctx, content, MailOptions{})
		return message.Text, err
	}
	text, err := decode.Markup(content, nil)
	if err != nil || extension == ".txt" {
		return Text{Body: text}, err
	}
	return HTML(d.ctx, text)
}

// embeddedText reads a Word file that lies within another.
func (d *wordFile) embeddedText(content []byte) (Text, error) {
	z, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return Text{}, err
	}
	room := 100*uint64(len(content)) + 1<<20 // no limit on the outer file has counted these bytes
	for _, f := range z.File {
		room -= min(room, f.UncompressedSize64)
	}
	if d.nested || room == 0 {
		return Text{}, errors.New("holds too much within itself; open it in Word and save it again")
	}
	inner := wordFile{ctx: d.ctx, nested: true}
	err = inner.read(z)
	return Text{Body: inner.body.String()}, err
}

// wordSymbol returns a character that is given by its code in a font.
func wordSymbol(t xml.StartElement) string {
	code, err := strconv.ParseUint(office.Attr(t, "char"), 16, 21)
	font := office.Attr(t, "font")
	switch {
	case err != nil:
		return ""
	case font == "Symbol":
		return symbolFont(byte(code))
	case code < ' ' || code>>8 == 0xF0 || strings.Contains(font, "dings"): // a picture with no character
		return " "
	}
	return string(rune(code))
}

// symbolFont returns a character of the font Symbol, which has Greek letters in
// the places of the Latin ones. Most of its other signs become spaces.
func symbolFont(code byte) string {
	switch {
	case 'A' <= code && code <= 'Z':
		return string([]rune("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")[code-'A'])
	case 'a' <= code && code <= 'z':
		return string([]rune("αβχδεφγηιϕκλμνοπθρστυϖωξψζ")[code-'a'])
	case '%' <= code && code <= '?':
		return string(rune(code))
	case 0xB0 <= code && code <= 0xB4:
		return string([]rune("°±″≥×")[code-0xB0])
	}
	return " "
}
