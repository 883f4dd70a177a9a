package extract

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/salient-search/salient/corpus/internal/office"
)

// This file reads the formats in which OCR programs save the layout of a page:
// ALTO, PAGE and hOCR.

// pageNumber reads the number that a file gives its first page.
func pageNumber(value string) int {
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil || n < 1 || n > 1e6 {
		return 1
	}
	return n
}

// readALTO reads ALTO, which keeps each word in an attribute.
func readALTO(d *xml.Decoder) (Text, error) {
	var (
		w         writer
		firstPage int
		joined    bool // the last word was written whole, though a line's end cut it
	)
	err := eachToken(d, func(token xml.Token) error {
		t, _ := token.(xml.StartElement)
		switch t.Name.Local {
		case "Page":
			if firstPage == 0 {
				firstPage = pageNumber(office.Attr(t, "PHYSICAL_IMG_NR"))
			} else {
				w.newPage()
			}
		case "TextBlock":
			w.part(paragraphGap)
		case "TextLine":
			w.part(lineGap)
		case "HYP":
			if !joined && !w.endsInHyphen() {
				w.exact("-")
			}
		case "String":
			word := office.Attr(t, "CONTENT")
			half, whole := office.Attr(t, "SUBS_TYPE"), office.Attr(t, "SUBS_CONTENT")
			if joined && half == "HypPart2" {
				word = ""
			}
			joined = half == "HypPart1" && whole != ""
			if joined {
				word = whole
			}
			w.part(wordGap)
			w.resume(word)
			w.flow(word)
		}
		return nil
	})
	return Text{Body: w.String(), Page: max(firstPage, 1)}, err
}

// A pageNode is an element of PAGE XML. A region, its lines, their words and
// their glyphs may each give the same text again.
type pageNode struct {
	XMLName  xml.Name
	ID       string     `xml:"id,attr"`
	Index    string     `xml:"index,attr"`
	Region   string     `xml:"regionRef,attr"`
	Page     string     `xml:"pageNr,attr"`
	Unicode  string     `xml:"Unicode"`
	Children []pageNode `xml:",any"`
}

// readPAGE reads PAGE XML, which holds one page.
func readPAGE(d *xml.Decoder) (Text, error) {
	var root pageNode
	if err := d.Decode(&root); err != nil {
		return Text{}, err
	}
	page := 1
	order := map[string]int{} // of the regions, by id
	var regions []*pageNode
	root.walk(func(n *pageNode) {
		switch {
		case n.Region != "" && strings.HasPrefix(n.XMLName.Local, "RegionRef"):
			order[n.Region] = len(order)
		case n.Page != "": // as Transkribus records it
			page = pageNumber(n.Page)
		case n.XMLName.Local == "TextRegion" || n.XMLName.Local == "TableCell":
			regions = append(regions, n)
		}
	})
	turn := func(region *pageNode) int {
		if i, ok := order[region.ID]; ok {
			return i
		}
		return len(order)
	}
	slices.SortStableFunc(regions, func(a, b *pageNode) int { return cmp.Compare(turn(a), turn(b)) })
	var w writer
	for _, region := range regions {
		text := region.regionText()
		w.part(paragraphGap)
		w.resume(text)
		w.exact(text)
	}
	return Text{Body: w.String(), Page: page}, nil
}

// walk visits a node and all below it, having sorted children by their index.
func (n *pageNode) walk(visit func(*pageNode)) {
	slices.SortStableFunc(n.Children, func(a, b pageNode) int {
		i, _ := strconv.Atoi(a.Index)
		j, _ := strconv.Atoi(b.Index)
		return cmp.Compare(i, j)
	})
	visit(n)
	for i := range n.Children {
		n.Children[i].walk(visit)
	}
}

// regionText prefers the text of the lines, which is what people correct.
func (n *pageNode) regionText() string {
	holdsRegions := slices.ContainsFunc(n.Children, func(c pageNode) bool { return c.XMLName.Local == "TextRegion" })
	lines := n.join("TextLine", "\n", func(line *pageNode) string {
		return cmp.Or(line.ownText(), line.join("Word", " ", (*pageNode).ownText))
	})
	if lines != "" || holdsRegions {
		return lines
	}
	return n.ownText()
}

// ownText returns the first of a node's readings.
func (n *pageNode) ownText() string {
	for _, child := range n.Children {
		if child.XMLName.Local == "TextEquiv" {
			return strings.TrimSpace(child.Unicode)
		}
	}
	return ""
}

// join joins the texts of the children that have a name.
func (n *pageNode) join(name, separator string, textOf func(*pageNode) string) string {
	var texts []string
	for i := range n.Children {
		if n.Children[i].XMLName.Local == name {
			texts = append(texts, textOf(&n.Children[i]))
		}
	}
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), separator)
}

// hocrGap returns the gap around an element of hOCR, and counts the pages.
func (p *htmlPage) hocrGap(n *html.Node, usual gap) gap {
	switch {
	case hasClass(n, "ocr_page") && p.firstPage > 0:
		p.body.newPage()
	case hasClass(n, "ocr_page"):
		_, number, _ := strings.Cut(attr(n, "title"), "ppageno")
		number, _, _ = strings.Cut(number, ";")
		p.firstPage = 1
		if strings.Trim(number, " 0") != "" { // it counts from 0
			p.firstPage += pageNumber(number)
		}
	case hasClass(n, "ocrx_word"):
		return wordGap
	case hasClass(n, "ocr_line"), hasClass(n, "ocrx_line"), hasClass(n, "ocr_header"),
		hasClass(n, "ocr_caption"), hasClass(n, "ocr_textfloat"):
		return lineGap
	}
	return usual
}
