package extract

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// HTML returns a page's title and visible text. It also reads XHTML and hOCR.
func HTML(ctx context.Context, page string) (Text, error) {
	var p htmlPage
	err := p.read(ctx, page)
	if p.firstPage > 0 { // hOCR's title names an image or a program
		return Text{Body: p.body.String(), Page: p.firstPage}, err
	}
	return Text{Title: p.title.String(), Body: p.body.String()}, err
}

type htmlPage struct {
	title, body writer
	firstPage   int                   // of hOCR, or 0
	omit        func(*html.Node) bool // more elements to leave out, or nil
}

// read adds a page's text to what p has.
func (p *htmlPage) read(ctx context.Context, page string) error {
	source := cancellable{ctx, strings.NewReader(fromXHTML(page))}
	root, err := html.ParseWithOptions(source, html.ParseOptionEnableScripting(false))
	if err != nil {
		return fmt.Errorf("%w; save the page as text from a browser", err)
	}
	p.visitChildren(root, htmlContext{hocr: strings.Contains(page, "ocr_page")})
	return nil
}

// An htmlContext is what a node takes over from the elements around it.
type htmlContext struct {
	pre    bool // white space is kept
	linked bool // within a link to another place in the work
	hocr   bool
	word   bool // within a word of hOCR, whose letters may be on lines of their own
}

func (p *htmlPage) visitChildren(n *html.Node, in htmlContext) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.ElementNode:
			p.visitElement(child, in)
		case child.Type != html.TextNode:
		case in.pre:
			p.body.exact(child.Data)
		case in.word:
			p.body.exact(squeeze(child.Data))
		default:
			p.body.flow(child.Data)
		}
	}
}

func (p *htmlPage) visitElement(n *html.Node, in htmlContext) {
	if invisible(n) || p.omit != nil && p.omit(n) {
		return
	}
	switch n.Data {
	case "title":
		if n.Namespace == "" && n.FirstChild != nil && len(p.title.buf) == 0 {
			p.title.flow(n.FirstChild.Data)
		}
		return
	case "br":
		p.body.lineBreak()
	case "pre", "xmp", "plaintext":
		in.pre = true
	}
	isLink := linksWithin(n)
	in.linked = in.linked || isLink
	around := htmlGap(n.Data)
	if in.hocr {
		around = p.hocrGap(n, around)
		in.word = in.word || hasClass(n, "ocrx_word")
	}

	p.body.part(around)
	start := p.body.position()
	p.visitChildren(n, in)
	switch {
	case isRaised(n):
		p.body.raise(start, in.linked || linksWithin(n.FirstChild))
	case isLink && strings.Contains(attr(n, "role")+attr(n, "epub:type"), "noteref"):
		p.body.raise(start, true)
	case isLink:
		p.body.link(start)
	}
	p.body.part(around)
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	for name := range strings.FieldsSeq(attr(n, "class")) {
		if name == class {
			return true
		}
	}
	return false
}

// hasStyle looks in an element's own style for a rule, given with no spaces.
func hasStyle(n *html.Node, rule string) bool {
	style := attr(n, "style")
	return style != "" && strings.Contains(strings.ToLower(strings.ReplaceAll(style, " ", "")), rule)
}

func linksWithin(n *html.Node) bool {
	return n != nil && n.Data == "a" && strings.Contains(attr(n, "href"), "#")
}

func isRaised(n *html.Node) bool { return n.Data == "sup" || hasStyle(n, "vertical-align:super") }

func invisible(n *html.Node) bool {
	switch n.Data {
	case "script", "style", "template", "iframe", "noembed", "noframes", "noscript", "datalist",
		"desc", "metadata", "annotation", // of SVG and MathML
		"rt", "rtc", "rp": // a reading above the text, which would cut its words
		return true
	case "html", "body": // hidden only until a script has run
		return false
	}
	for _, a := range n.Attr {
		isArrow := a.Val == "doc-backlink" || a.Val == "footnote-back" // that leads back from a note
		if isArrow || a.Key == "hidden" && a.Val != "until-found" {
			return true
		}
	}
	return hasStyle(n, "display:none") || hasStyle(n, "visibility:hidden")
}

func htmlGap(element string) gap {
	switch element {
	case "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "hr", "center", "address",
		"table", "tr", "caption", "ul", "ol", "li", "dl", "dt", "dd", "figure", "figcaption",
		"article", "section", "header", "footer", "main", "nav", "aside",
		"form", "fieldset", "legend", "option", "details", "summary", "dialog", "menu":
		return paragraphGap
	case "td", "th":
		return cellGap
	case "button", "select", "textarea", "input", "label", "img", "text", "q":
		return wordGap
	}
	return noGap
}

// fromXHTML rewrites the two things that XHTML means otherwise than HTML. To
// HTML, <span/> is a start tag that is never closed, and CDATA is a comment.
func fromXHTML(page string) string {
	if !strings.Contains(page, "/>") && !strings.Contains(page, "<![CDATA[") {
		return page
	}
	var out strings.Builder
	out.Grow(len(page) + len(page)/16)
	tokens := html.NewTokenizer(strings.NewReader(page))
	tokens.AllowCDATA(true)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := string(tokens.Raw())
		if kind == html.TextToken && strings.HasPrefix(raw, "<![CDATA[") {
			content := strings.TrimSuffix(strings.TrimPrefix(raw, "<![CDATA["), "]]>")
			raw = html.EscapeString(content)
		}
		out.WriteString(raw)
		if kind != html.SelfClosingTagToken {
			continue
		}
		tokens.NextIsNotRawText() // after <script/>
		name, _ := tokens.TagName()
		if string(name) != "br" { // </br> would be a second line break
			out.WriteString("</" + string(name) + ">")
		}
	}
	return out.String()
}
