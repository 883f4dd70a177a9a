package extract

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// PPTX returns the text of a presentation. Each slide is a page, which ends
// with the speaker's notes.
func PPTX(_ context.Context, z *zip.Reader) (Text, error) {
	presentation, links, err := office.Main(z, "ppt")
	if err != nil {
		return Text{}, err
	}
	targets := map[string]string{}
	for _, l := range links {
		targets[l.ID] = l.Target
	}
	files := office.NewFiles(z)
	var w writer
	slides := 0
	err = files.Walk(presentation, func(_ *office.Part, token xml.Token) error {
		t, _ := token.(xml.StartElement)
		if t.Name.Local != "sldId" {
			return nil
		}
		for _, a := range t.Attr {
			if a.Name.Local != "id" || a.Name.Space == "" { // the plain id is not the link's
				continue
			}
			if slides > 0 {
				w.newPage()
			}
			slides++
			return readSlide(&w, files, targets[a.Value])
		}
		return nil
	})
	return Text{Body: w.String(), Page: 1}, err
}

func readSlide(w *writer, files *office.Files, slide string) error {
	if !files.FirstUse(slide) {
		return nil
	}
	links, err := files.Links(slide)
	if err != nil {
		return err
	}
	parts := []string{slide}
	for _, kind := range []string{"diagramData", "notesSlide"} {
		for _, l := range links {
			if l.Type == kind && files.FirstUse(l.Target) {
				parts = append(parts, l.Target)
			}
		}
	}
	for _, part := range parts {
		if err := files.Walk(part, drawingReader(w)); err != nil {
			return err
		}
	}
	return nil
}

// drawingReader returns a visitor that writes the text of DrawingML, in which
// slides, their notes and SmartArt are written.
func drawingReader(w *writer) func(*office.Part, xml.Token) error {
	raised := false
	repeated := false // the shape is a header, footer, date or slide number
	return func(p *office.Part, token xml.Token) error {
		t, _ := token.(xml.StartElement)
		switch t.Name.Local {
		case "sp", "graphicFrame":
			repeated = false
		case "ph":
			kind := office.Attr(t, "type")
			repeated = kind == "hdr" || kind == "ftr" || kind == "dt" || kind == "sldNum"
		case "p":
			w.part(paragraphGap)
		case "br":
			w.lineBreak()
		case "r", "fld":
			raised = false
			if office.Attr(t, "type") == "slidenum" {
				return p.Skip()
			}
		case "rPr":
			baseline := office.Attr(t, "baseline")
			raised = baseline != "" && baseline != "0" && !strings.HasPrefix(baseline, "-")
		case "t":
			if t.Name.Space == "dgm" { // holds paragraphs, not text
				return nil
			}
			text, err := p.AppendText(nil)
			if err != nil || repeated {
				return err
			}
			start := w.position()
			w.exact(string(text))
			if raised {
				w.raise(start, false)
			}
		case "Fallback":
			return p.Skip()
		}
		if len(w.buf) > decode.MaxText {
			return decode.ErrTooLong
		}
		return nil
	}
}
