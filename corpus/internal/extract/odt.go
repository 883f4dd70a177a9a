package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// ODT returns the text of an OpenDocument text or presentation, by the rules of
// DOCX and PPTX.
func ODT(_ context.Context, z *zip.Reader) (Text, error) {
	files := office.NewFiles(z)
	if !files.Has("content.xml") {
		return Text{}, errors.New("not of the type that its extension says; open it and save it again")
	}
	manifest, _ := files.Read("META-INF/manifest.xml") // a file can be read without it
	if bytes.Contains(manifest, []byte("encryption-data")) {
		return Text{}, errors.New("locked with a password; open it and save a copy with none")
	}
	o := &openDocument{styles: map[string]wordStyle{}}
	o.open = []odfElement{{}}
	if files.Has("styles.xml") {
		if err := files.Walk("styles.xml", o.styleToken); err != nil {
			return Text{}, err
		}
	}
	err := files.Walk("content.xml", o.token)
	o.body.block(o.notes.String())
	return Text{Body: o.body.String(), Page: min(o.slides, 1)}, err
}

type openDocument struct {
	styles map[string]wordStyle
	style  string // the one that is being defined

	body, notes writer
	boxes       writer // of the paragraph that is open, to be written after it
	open        []odfElement
	slides      int
}

type odfElement struct {
	to          *writer // nil outside the document's body
	inParagraph bool
	isParagraph bool
	style       wordStyle
	start       position
}

// styleToken notes the styles that hide or raise text.
func (o *openDocument) styleToken(_ *office.Part, token xml.Token) error {
	t, _ := token.(xml.StartElement)
	switch t.Name.Local {
	case "style":
		o.style = office.Attr(t, "name")
		o.styles[o.style] = o.styles[office.Attr(t, "parent-style-name")]
	case "default-style", "list-style", "outline-style":
		o.style = ""
	case "text-properties":
		if o.style == "" {
			return nil
		}
		style := o.styles[o.style]
		display, height := office.Attr(t, "display"), office.Attr(t, "text-position")
		if display != "" {
			style.hidden = display == "none"
		}
		if height != "" { // such as "super 58%" or "33% 58%"
			style.raised = strings.HasPrefix(height, "super") || '1' <= height[0] && height[0] <= '9'
		}
		o.styles[o.style] = style
	}
	return nil
}

func (o *openDocument) token(p *office.Part, token xml.Token) error {
	if len(o.body.buf)+len(o.notes.buf) > decode.MaxText {
		return decode.ErrTooLong
	}
	parent := o.open[len(o.open)-1]
	switch t := token.(type) {
	case xml.StartElement:
		if isODFAside(t) {
			return p.Skip()
		}
		o.open = append(o.open, o.start(t, parent))
		if parent.to == nil {
			return o.styleToken(p, token)
		}
	case xml.EndElement:
		if len(o.open) > 1 {
			o.open = o.open[:len(o.open)-1]
			o.end(parent)
		}
	case xml.CharData:
		if parent.inParagraph {
			parent.to.flow(string(t))
		}
	}
	return nil
}

// isODFAside reports whether an element holds text that is not the document's own.
func isODFAside(t xml.StartElement) bool {
	switch t.Name.Local {
	case "annotation", "tracked-changes", "note-citation", "ruby-text", "binary-data", "page-number", "forms",
		"table-of-content-source", "alphabetical-index-source":
		return true
	case "title", "desc": // of a picture
		return t.Name.Space == "svg"
	case "section":
		return office.Attr(t, "display") == "none"
	}
	return false
}

func (o *openDocument) start(t xml.StartElement, parent odfElement) odfElement {
	e := odfElement{to: parent.to, inParagraph: parent.inParagraph}
	if parent.to == nil {
		if t.Name.Local == "body" {
			e.to = &o.body
		}
		return e
	}
	switch t.Name.Local {
	case "p", "h":
		e.inParagraph, e.isParagraph = true, true
		e.to.part(paragraphGap)
		e.style.hidden = o.styles[office.Attr(t, "style-name")].hidden
	case "span":
		e.style = o.styles[office.Attr(t, "style-name")]
	case "s":
		e.to.part(wordGap)
	case "tab":
		e.to.part(cellGap)
	case "line-break":
		e.to.lineBreak()
	case "note":
		e.to.part(markGap)
		e.to, e.inParagraph = &o.notes, false
	case "frame", "custom-shape":
		if e.inParagraph && e.to == &o.body {
			e.to = &o.boxes
		}
		e.inParagraph = false
	case "page":
		if o.slides > 0 {
			e.to.newPage()
		}
		o.slides++
	}
	e.start = e.to.position()
	return e
}

func (o *openDocument) end(e odfElement) {
	if e.style.hidden {
		e.to.rewind(e.start)
	} else if e.style.raised {
		e.to.raise(e.start, false)
	}
	if !e.isParagraph {
		return
	}
	e.to.part(paragraphGap)
	if e.to == &o.body {
		o.body.block(o.boxes.String())
		o.boxes = writer{}
	}
}
