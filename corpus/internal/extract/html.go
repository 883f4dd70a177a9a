package extract

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)
})

// Charset returns the encoding that an HTML or XML file declares, or "".
func Charset(file []byte) string {
	if match := declaration().FindSubmatch(file[:min(len(file), 4096)]); match != nil {
		return string(match[1])
	}
	return ""
}

// HTML returns a page's title and visible text.
func HTML(page string) (Text, error) {
	if strings.Contains(page, "/>") {
		page = emptyRawTag().ReplaceAllString(page, "")
	}
	root, err := html.ParseWithOptions(strings.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return Text{}, fmt.Errorf("%w; save the page as text from a browser", err)
	}
	var p htmlPage
	p.visit(root, false)
	return Text{Title: p.title.String(), Body: p.body.String()}, nil
}

// XHTML closes these as <script/>, which HTML takes as never closed.
var emptyRawTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:script|title|style|iframe|textarea)(?:\s[^<>]*)?/>`)
})

type htmlPage struct{ title, body writer }

func (p *htmlPage) visit(n *html.Node, pre bool) {
	around := noGap
	switch {
	case n.Type == html.TextNode && pre:
		p.body.exact(n.Data)
	case n.Type == html.TextNode:
		p.body.flow(n.Data)
	case n.Type != html.ElementNode:
	case invisible(n):
		return
	case n.Data == "title":
		if n.Namespace == "" && n.FirstChild != nil && p.title.Len() == 0 {
			p.title.flow(n.FirstChild.Data)
		}
		return
	case n.Data == "br":
		p.body.lineBreak()
	default:
		around = htmlGap(n.Data)
		pre = pre || n.Data == "pre" || n.Data == "xmp" || n.Data == "plaintext"
	}
	p.body.part(around)
	for child := range n.ChildNodes() {
		p.visit(child, pre)
	}
	p.body.part(around)
}

func invisible(n *html.Node) bool {
	switch n.Data {
	case "script", "style", "template", "iframe", "noembed", "noframes", "noscript", "desc", "metadata", "annotation", "rp", "datalist":
		return true
	case "html", "body": // hidden only until a script has run
		return false
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && a.Val != "until-found" ||
			a.Key == "style" && strings.Contains(strings.ToLower(strings.ReplaceAll(a.Val, " ", "")), "display:none") {
			return true
		}
	}
	return false
}

func htmlGap(element string) gap {
	switch element {
	case "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "table", "ul", "ol", "dl", "hr", "center", "address",
		"article", "section", "header", "footer", "main", "nav", "aside", "figure", "form", "fieldset", "details", "dialog", "menu":
		return paragraphGap
	case "li", "dt", "dd", "tr", "caption", "figcaption", "summary", "legend", "option":
		return lineGap
	case "td", "th":
		return cellGap
	case "button", "select", "textarea", "input", "label", "img", "rt", "text", "q":
		return wordGap
	}
	return noGap
}
