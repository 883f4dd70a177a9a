// Package office finds and walks the XML parts of Word and Excel files.
package office

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// A Link leads from one part to another.
type Link struct {
	ID     string
	Type   string // the last word of its URI, such as "styles"
	Target string // the part's name in the archive
}

// Links returns the links from a part, or from the file itself if part is "".
func Links(z *zip.Reader, part string) ([]Link, error) {
	dir, name := path.Split(part)
	rels := dir + "_rels/" + name + ".rels"
	if find(z, rels) == nil {
		return nil, nil
	}
	var links []Link
	err := Walk(z, rels, func(_ *Part, token xml.Token) error {
		if t, ok := token.(xml.StartElement); ok && t.Name.Local == "Relationship" {
			target := Attr(t, "Target")
			if !path.IsAbs(target) {
				target = path.Join("/", dir, target)
			}
			links = append(links, Link{Attr(t, "Id"), path.Base(Attr(t, "Type")), target[1:]})
		}
		return nil
	})
	return links, err
}

// Main returns the name of the document or workbook part, and its links. The
// part may be anywhere but in the usual folder of another type of file.
func Main(z *zip.Reader, folder string) (string, []Link, error) {
	links, err := Links(z, "")
	if err != nil {
		return "", nil, err
	}
	for _, l := range links {
		top, _, _ := strings.Cut(l.Target, "/")
		otherType := top != folder && (top == "word" || top == "xl" || top == "ppt")
		if l.Type == "officeDocument" && !otherType {
			links, err = Links(z, l.Target)
			return l.Target, links, err
		}
	}
	return "", nil, errors.New("not of the type that its extension says; open it and save it as .docx or .xlsx")
}

func find(z *zip.Reader, name string) *zip.File {
	for _, f := range z.File {
		if strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), name) {
			return f
		}
	}
	return nil
}

// A Part is a stream of XML tokens. It holds nothing that must be closed.
type Part struct {
	name    string
	decoder *xml.Decoder
	depth   int
}

// Open opens the named part.
func Open(z *zip.Reader, name string) (*Part, error) {
	r, err := OpenBytes(z, name)
	if err != nil {
		return nil, err
	}
	return &Part{name: name, decoder: xml.NewDecoder(r)}, nil
}

// OpenBytes opens the named part without parsing it.
func OpenBytes(z *zip.Reader, name string) (io.Reader, error) {
	p := Part{name: name}
	f := find(z, name)
	if f == nil {
		return nil, p.Damaged(errors.New("it is missing"))
	}
	r, err := f.Open()
	if err != nil {
		return nil, p.Damaged(err)
	}
	return r, nil
}

// Damaged describes a fault in the part.
func (p *Part) Damaged(err error) error {
	return fmt.Errorf("damaged in %s (%w); open the file and save it again", p.name, err)
}

// Next returns the next token, or io.EOF. It does not resolve name spaces,
// which only costs time here.
func (p *Part) Next() (xml.Token, error) {
	token, err := p.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		p.depth++
	case xml.EndElement:
		p.depth--
	}
	if errors.Is(err, io.EOF) && p.depth > 0 {
		err = errors.New("it ends too early")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = p.Damaged(err)
	}
	return token, err
}

// Within visits the tokens inside the element that has just started.
func (p *Part) Within(visit func(xml.Token) error) error {
	for depth := p.depth; ; {
		token, err := p.Next()
		if err != nil || p.depth < depth {
			return err
		}
		if err := visit(token); err != nil {
			return err
		}
	}
}

// Skip passes the rest of the element that has just started.
func (p *Part) Skip() error { return p.Within(func(xml.Token) error { return nil }) }

// AppendText appends the text of the element that has just started.
func (p *Part) AppendText(b []byte) ([]byte, error) {
	err := p.Within(func(token xml.Token) error {
		if text, ok := token.(xml.CharData); ok {
			b = append(b, text...)
		}
		return nil
	})
	return b, err
}

// Walk visits all of a part's tokens.
func Walk(z *zip.Reader, name string, visit func(*Part, xml.Token) error) error {
	p, err := Open(z, name)
	for err == nil {
		var token xml.Token
		token, err = p.Next()
		if err == nil {
			err = visit(p, token)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Attr returns the value of an attribute in any name space, or "".
func Attr(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
