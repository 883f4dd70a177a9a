package extract

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/internal/office"
)

// XML returns the text between a file's tags. It knows TEI: the header gives
// only the title, and of an editor's alternatives only the reading is kept.
func XML(file string) (Text, error) {
	// encoding/xml refuses version 1.1, which differs in nothing that matters here.
	d := xml.NewDecoder(strings.NewReader(strings.Replace(file, `<?xml version="1.1"`, `<?xml version="1.0"`, 1)))
	d.Strict = false // real files have bare ampersands
	d.Entity = entities(file)
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is decoded already
	x := xmlFile{open: []element{{}}}
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return Text{Title: x.title.String(), Body: x.body.String()}, nil
		} else if err != nil {
			return Text{}, fmt.Errorf("%w; correct it, or read the file with `Options.Type` txt", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			x.start(t)
		case xml.EndElement:
			x.end()
		case xml.CharData:
			x.text(string(t))
		}
	}
}

var entity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"]{0,200})"|'([^']{0,200})')`)
})

// entities returns HTML's, and the short ones that the file declares. None is
// expanded within another or fetched, so none can multiply the text by much.
func entities(file string) map[string]string {
	if !strings.Contains(file, "<!ENTITY") {
		return xml.HTMLEntity
	}
	all := maps.Clone(xml.HTMLEntity)
	for _, match := range entity().FindAllStringSubmatch(file, -1) {
		all[match[1]] = html.UnescapeString(match[2] + match[3])
	}
	return all
}

type xmlFile struct {
	title, body writer
	open        []element
	adjacent    bool // nothing has come since an end tag
	joined      bool // a word goes on after a line break
}

type element struct {
	name   string
	around gap
	to     *writer // nil if its text is left out
	prose  bool    // it is, or is inside, running text
}

func (x *xmlFile) start(t xml.StartElement) {
	parent := x.open[len(x.open)-1]
	e := element{name: t.Name.Local, to: parent.to, prose: parent.prose}
	if len(x.open) == 1 {
		e.to = &x.body
	}
	switch e.name {
	case "teiHeader", "fw", "rdg", "binaryObject":
		e.to = nil
	case "sic", "orig", "abbr", "del":
		if parent.name == "choice" || parent.name == "subst" {
			e.to = nil
		}
	case "p", "head", "ab", "para":
		e.around, e.prose = paragraphGap, true
	case "div", "div1", "div2", "sp", "lg", "list", "table", "text", "front", "body", "back", "section", "chapter":
		e.around = paragraphGap
	case "l", "item", "speaker":
		e.around, e.prose = lineGap, true
	case "lb", "pb", "cb", "br":
		x.joined = office.Attr(t, "break") == "no"
		if x.joined {
			x.body.gap = noGap
		} else {
			e.around = lineGap
		}
	case "note", "stage", "cell":
		e.around = wordGap
	case "hi", "emph", "c", "g", "i", "b", "em", "choice", "corr", "reg", "expan", "ex", "subst", "add", "supplied", "unclear", "pc":
	default:
		if e.name == "title" && parent.name == "titleStmt" && x.title.Len() == 0 {
			e.to = &x.title
		} else if !e.prose {
			e.around = lineGap
		} else if x.adjacent { // as in <w>two</w><w>words</w>
			x.body.part(wordGap)
		}
	}
	x.body.part(e.around)
	x.open = append(x.open, e)
}

func (x *xmlFile) end() {
	last := len(x.open) - 1
	x.body.part(x.open[last].around)
	x.open, x.adjacent = x.open[:last], true
}

func (x *xmlFile) text(text string) {
	e := &x.open[len(x.open)-1]
	if x.joined || e.name == "choice" || e.name == "subst" {
		text = strings.TrimLeft(text, " \t\n")
	}
	if text == "" {
		return
	}
	x.adjacent, x.joined = false, false
	e.prose = e.prose || strings.TrimSpace(text) != ""
	if len(x.open) == 1 {
		x.body.flow(text)
	} else if e.to != nil {
		e.to.flow(text)
	}
}
