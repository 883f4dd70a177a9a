package extract

import (
	"context"
	"encoding/xml"
	"html"
	"strings"

	"github.com/salient-search/salient/corpus/internal/office"
)

// readProse returns the text between the tags of XML that has no reader of its
// own. It knows the elements of TEI, and the like in JATS and DocBook: the
// header gives only the title, one of an editor's alternatives is kept, and
// notes come after the text. In a feed, text may be escaped HTML.
func readProse(ctx context.Context, d *xml.Decoder, feed bool) (Text, error) {
	x := &proseFile{ctx: ctx, feed: feed}
	x.open = []element{{to: &x.body}}
	err := eachToken(d, func(token xml.Token) error {
		if t, ok := token.(xml.CharData); ok {
			x.pending = append(x.pending, t...)
			return nil
		}
		x.writePending()
		switch t := token.(type) {
		case xml.StartElement:
			x.start(t)
		case xml.EndElement:
			x.end()
		}
		return nil
	})
	x.writePending()
	x.body.block(x.notes.String())
	return Text{Title: x.title.String(), Body: x.body.String()}, err
}

type proseFile struct {
	ctx  context.Context
	feed bool

	title, body, notes writer
	open               []element
	pending            []byte // text since the last tag, which CDATA may cut in pieces
	adjacent           bool   // nothing has come since an end tag
	joined             bool   // a word goes on after a line break
}

type element struct {
	name   string
	to     *writer  // nil if its text is left out
	around gap      // owed before and after it
	start  position // of its text in to
	prose  bool     // it is, or is inside, running text
	raised bool
	linked bool // it refers to a note, or holds only such a reference
	best   rank // of the alternative that it has taken so far
}

// A rank says how much one of an editor's alternatives is to be preferred.
type rank uint8

const (
	noAlternative rank = iota
	originalReading
	otherReading
	editedReading
)

func rankOf(name string) rank {
	switch name {
	case "sic", "orig", "abbr", "am":
		return originalReading
	case "lem", "corr", "reg", "expan", "ex":
		return editedReading
	case "note", "wit", "witDetail":
		return noAlternative
	}
	return otherReading
}

// holdsAlternatives reports whether only one of the element's children is read.
func (e *element) holdsAlternatives() bool {
	return e.name == "choice" || e.prose && (e.name == "app" || e.name == "rdgGrp")
}

// take reports whether an alternative is the best so far, and if so takes back
// the text of the one before it.
func (e *element) take(r rank) bool {
	if r <= e.best {
		return false
	}
	if e.best != noAlternative && e.to != nil {
		e.to.rewind(e.start)
	}
	e.best = r
	return true
}

func (x *proseFile) start(t xml.StartElement) {
	parent := &x.open[len(x.open)-1]
	e := element{name: t.Name.Local, to: parent.to, prose: parent.prose}
	x.lay(&e, t)
	x.route(&e, parent)
	if e.to != nil {
		e.to.part(e.around)
		e.start = e.to.position()
	}
	x.open = append(x.open, e)
}

// lay says how an element parts its text from the text around it.
func (x *proseFile) lay(e *element, t xml.StartElement) {
	switch e.name {
	case "p", "head", "ab", "para", "item", "speaker":
		e.around, e.prose = paragraphGap, true
	case "div", "div1", "div2", "sp", "lg", "list", "table", "row", "text", "front", "body", "back", "section", "chapter":
		e.around = paragraphGap
	case "l":
		e.around, e.prose = lineGap, true
	case "cell", "td", "th":
		e.around, e.prose = cellGap, true
	case "lb", "pb", "cb", "br":
		x.layBreak(e, t)
	case "stage", "gap":
		e.around = wordGap
	case "sup", "superscript":
		e.raised = true
	case "hi":
		e.raised = strings.Contains(office.Attr(t, "rend")+office.Attr(t, "rendition")+office.Attr(t, "style"), "sup")
	case "ref", "xref":
		e.linked = strings.HasPrefix(office.Attr(t, "target"), "#") || office.Attr(t, "rid") != ""
		x.layOther(e)
	case "emph", "c", "g", "i", "b", "em", "sub", "subscript", "pc", "ruby", "rb",
		"choice", "sic", "corr", "orig", "reg", "abbr", "expan", "am", "ex",
		"subst", "add", "del", "supplied", "unclear", "lem", "rdg", "rdgGrp":
		// These may hold a part of a word.
	default:
		x.layOther(e)
	}
	if x.feed {
		e.prose = false // there an item is a record
	}
}

func (x *proseFile) layBreak(e *element, t xml.StartElement) {
	switch {
	case e.to == nil:
	case office.Attr(t, "break") == "no":
		x.joined = true
		e.to.rejoin()
	case !x.joined: // a word that is broken over a page meets both <pb> and <lb>
		e.around = lineGap
	}
}

func (x *proseFile) layOther(e *element) {
	switch {
	case !e.prose: // a field of a record
		e.around = paragraphGap
	case x.adjacent && !x.joined && e.to != nil: // as in <w>two</w><w>words</w>
		e.to.part(markGap)
	}
}

// route says where an element's text goes, if anywhere.
func (x *proseFile) route(e, parent *element) {
	switch {
	case e.name == "title" && parent.name == "titleStmt" && len(x.title.buf) == 0:
		e.to = &x.title
	case e.to == nil:
	case isEditorial(e, parent), x.feed && isFeedPlumbing(e.name):
		e.to = nil
	case e.name == "footnote" || (e.name == "note" || e.name == "fn") && parent.prose:
		e.to.part(markGap)
		e.to, e.around = &x.notes, paragraphGap
	case parent.holdsAlternatives() && !parent.take(rankOf(e.name)):
		e.to = nil
	}
}

// isEditorial reports whether an element is about the text, and no part of it.
func isEditorial(e, parent *element) bool {
	switch e.name {
	case "teiHeader", "fw", "binaryObject", "figDesc", "witDetail", "listWit", "facsimile", "standOff", "rt", "indexterm":
		return true
	case "del":
		return parent.name != "restore"
	case "desc", "index", "interp", "certainty", "metamark", "wit": // records use these names too
		return parent.prose || parent.name == "figure" || parent.name == "graphic"
	}
	return parent.name == "gap"
}

// isFeedPlumbing reports whether an element of RSS or Atom is only for programs.
func isFeedPlumbing(name string) bool {
	switch name {
	case "link", "guid", "id", "url", "uri", "icon", "logo", "comments", "commentRss", "docs", "generator", "language",
		"pubDate", "lastBuildDate", "published", "updated", "date", "ttl", "updatePeriod", "updateFrequency",
		"width", "height", "script", "style":
		return true
	}
	return false
}

func (x *proseFile) end() {
	last := len(x.open) - 1
	e := x.open[last]
	x.open = x.open[:last]
	x.adjacent = true
	if e.to == nil {
		return
	}
	if e.raised {
		e.to.raise(e.start, e.linked)
	} else if e.linked {
		e.to.link(e.start)
		parent := &x.open[last-1]
		parent.linked = parent.linked || parent.raised
	}
	e.to.part(e.around)
}

// writePending writes the text that has come since the last tag.
func (x *proseFile) writePending() {
	text := string(x.pending)
	x.pending = x.pending[:0]
	e := &x.open[len(x.open)-1]
	if x.joined || e.holdsAlternatives() || e.name == "subst" { // the white space there only lays out the file
		text = strings.TrimLeft(text, " \t\n")
	}
	if text == "" || e.to == nil {
		return
	}
	wholeElement := len(e.to.buf) == e.start.length && !e.prose
	x.adjacent, x.joined = false, false
	e.prose = e.prose || strings.TrimSpace(text) != ""
	if wholeElement && isEscapedHTML(text, x.feed) {
		var page htmlPage
		if page.read(x.ctx, text) == nil {
			e.to.block(page.body.String())
			return
		}
	}
	if x.feed {
		text = html.UnescapeString(text)
	}
	e.to.flow(text)
}

// isEscapedHTML tells HTML that is kept as text from text that has a < in it.
func isEscapedHTML(text string, feed bool) bool {
	if !strings.Contains(text, "<") {
		return false
	}
	lower := strings.ToLower(text)
	for tag := range strings.FieldsSeq("<p> </p> <br <img </a> </div> </span> </b> </i> </li> </em> </strong>") {
		if strings.Contains(lower, tag) {
			return true
		}
	}
	return feed && strings.Contains(text, "</")
}
