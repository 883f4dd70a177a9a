package extract

import (
	"archive/zip"
	"encoding/xml"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// DOCX returns a Word file's body, then its footnotes and endnotes, with
// tracked changes accepted. Page headers, footers and comments are left out.
func DOCX(z *zip.Reader) (Text, error) {
	body, links, err := office.Main(z, "word")
	if err != nil {
		return Text{}, err
	}
	parts := []string{body}
	for _, kind := range []string{"footnotes", "endnotes"} {
		for _, l := range links {
			if l.Type == kind {
				parts = append(parts, l.Target)
				break
			}
		}
	}
	var w writer
	for _, part := range parts {
		if err := office.Walk(z, part, w.wordToken); err != nil {
			return Text{}, err
		}
	}
	return Text{Body: w.String()}, nil
}

func (w *writer) wordToken(p *office.Part, token xml.Token) error {
	if w.Len() > decode.MaxText {
		return decode.ErrTooLong
	}
	switch t := token.(type) {
	case xml.EndElement:
		if t.Name.Local == "p" {
			w.part(paragraphGap)
		}
	case xml.StartElement:
		switch t.Name.Local {
		case "t":
			text, err := p.AppendText(nil)
			w.exact(string(text))
			return err
		case "p": // a text box puts one inside another
			w.part(paragraphGap)
		case "tab", "ptab":
			w.part(cellGap)
		case "br", "cr":
			w.lineBreak()
		case "noBreakHyphen":
			w.exact("-")
		case "pPr", "del", "moveFrom", "rt", "Fallback": // a Fallback repeats its Choice
			return p.Skip()
		}
	}
	return nil
}
