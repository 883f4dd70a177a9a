package table

import (
	_ "embed"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
)

//go:embed html.css
var pageStyle string

// MaxPageRows is the most rows of a web page. A browser labours under more.
const MaxPageRows = 50_000

// A Page has what the [HTML] format shows around a table.
type Page struct {
	Title string
	// Subtitle says which documents the answer is about.
	Subtitle string
	// Chart is an SVG document of package chart's, or nil.
	Chart []byte
	// Passages are examples of what the table counts, and PassagesNote says how they were chosen.
	Passages     []Passage
	PassagesNote string
	// Sparse names the columns that are left out if no row has a value in them.
	Sparse []string
}

// A Passage is a match with the words around it, and its place to cite.
type Passage struct{ Place, Before, Match, After string }

// webPage encodes HTML. It holds every row back, since it rounds a column's
// numbers alike and scales its bars to the largest.
type webPage struct {
	columns []Column
	options Options
	rows    [][]Cell

	// These are set at the end.
	shown  []int
	scales []scale
	out    []byte
}

func (*webPage) begin(buf []byte) []byte { return buf }

func (p *webPage) row(buf []byte, cells []Cell) ([]byte, error) {
	if len(p.rows) == MaxPageRows {
		return buf, fmt.Errorf("a web page holds at most %s rows; ask for fewer, or save the table as CSV",
			wording.Thousands(MaxPageRows))
	}
	row := slices.Clone(cells)
	for i := range row {
		row[i].text, row[i].marks = strings.Clone(row[i].text), slices.Clone(row[i].marks)
	}
	p.rows = append(p.rows, row)
	return buf, nil
}

// The policy would stop a script or a request even if one got into the page.
const pageHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
`

func (p *webPage) end(buf []byte, notes []string) []byte {
	p.out = buf
	p.measure()
	page := &p.options.Page
	p.markup(pageHead)
	p.element("title", "", page.Title)
	p.markup("<style>\n" + pageStyle + "</style>\n</head>\n<body>\n<main>\n")
	p.element("h1", ` dir="auto"`, page.Title)
	p.element("p", ` class="subtitle"`, page.Subtitle)
	if page.Chart != nil {
		p.markup(`<figure class="scroll" tabindex="0">` + string(page.Chart) + "</figure>\n")
	}
	p.markup("<h2>Results</h2>\n")
	p.element("p", ` class="aside"`, p.options.Caption)
	switch {
	case len(p.rows) == 0:
		p.markup("<p>There are none.</p>\n")
	case slices.ContainsFunc(p.shown, p.isProse):
		p.writeEntries()
	default:
		p.writeTable()
	}
	for _, note := range notes {
		p.element("p", ` class="aside note"`, note)
	}
	p.writePassages()
	p.markup("<h2>Method</h2>\n<dl>\n")
	for _, line := range p.options.About {
		p.element("dt", "", line[0])
		p.element("dd", "", line[1])
	}
	p.markup("</dl>\n</main>\n</body>\n</html>\n")
	return p.out
}

// measure chooses the columns to show, and sets their scales.
func (p *webPage) measure() {
	p.scales = make([]scale, len(p.columns))
	for i, column := range p.columns {
		var values []float64
		filled := false
		for _, row := range p.rows {
			filled = filled || !row[i].isBlank()
			if row[i].typ == intCell || row[i].typ == floatCell {
				values = append(values, row[i].value())
			}
		}
		p.scales[i] = newScale(values)
		if !column.Quiet && (filled || !slices.Contains(p.options.Page.Sparse, column.Name)) {
			p.shown = append(p.shown, i)
		}
	}
}

func (c *Cell) isBlank() bool { return c.typ == missing || c.typ == textCell && c.text == "" }

func (p *webPage) isProse(column int) bool { return p.columns[column].Kind == ProseColumn }

func (p *webPage) writeTable() {
	p.markup(`<div class="scroll" tabindex="0" role="region" aria-label="Results"><table>` + "\n<thead><tr>\n")
	for _, i := range p.shown {
		p.element("th", ` scope="col" class="`+p.columns[i].Kind.String()+`"`, p.label(i))
	}
	p.markup("</tr></thead>\n<tbody>\n")
	for _, row := range p.rows {
		p.markup("<tr>")
		for _, i := range p.shown {
			column := p.columns[i]
			p.markup(`<td class="` + column.Kind.String() + `">`)
			if column.Bar && !row[i].isBlank() {
				p.writeBar(i, row[i].value())
			}
			p.writeCell(i, &row[i])
			p.markup("</td>")
		}
		p.markup("</tr>\n")
	}
	p.markup("</tbody>\n</table></div>\n")
}

func (p *webPage) label(column int) string {
	return strings.ReplaceAll(p.columns[column].Name, "_", " ")
}

func (p *webPage) writeBar(column int, x float64) {
	if x == 0 {
		return
	}
	class := "bar"
	if x < 0 {
		class = "bar negative"
	}
	share := math.Abs(x) / max(p.scales[column].high, -p.scales[column].low)
	p.markup(fmt.Sprintf(`<span class="%s" style="--share:%.3f"></span>`, class, share))
}

// writeEntries sets each row as a line of facts above its passages, which a table would squeeze.
func (p *webPage) writeEntries() {
	quoted := p.shown[slices.IndexFunc(p.shown, p.isProse)] // the first passage needs no label
	for _, row := range p.rows {
		filled := slices.DeleteFunc(slices.Clone(p.shown), func(i int) bool { return row[i].isBlank() })
		p.markup(`<article><p class="facts">`)
		for _, i := range filled {
			if !p.isProse(i) {
				p.writeLabelled("span", i, &row[i])
			}
		}
		p.markup("</p>\n")
		for _, i := range filled {
			if i == quoted {
				p.markup(`<blockquote dir="auto">`)
				p.writeCell(i, &row[i])
				p.markup("</blockquote>\n")
			} else if p.isProse(i) {
				p.writeLabelled("p", i, &row[i])
			}
		}
		p.markup("</article>\n")
	}
}

func (p *webPage) writeLabelled(tag string, column int, c *Cell) {
	p.markup("<" + tag + ` class="` + p.columns[column].Kind.String() + `"><i>`)
	p.text(p.label(column))
	p.markup("</i> <bdi>")
	p.writeCell(column, c)
	p.markup("</bdi></" + tag + ">\n")
}

func (p *webPage) writeCell(column int, c *Cell) {
	switch c.typ {
	case floatCell:
		p.out = p.scales[column].appendRounded(p.out, c.value())
	case textCell:
		for piece, marked := range c.pieces() {
			if marked || p.columns[column].Kind == MatchColumn {
				p.markup("<mark>" + escape(piece) + "</mark>")
			} else {
				p.text(piece)
			}
		}
	default:
		p.out = c.appendNumber(p.out)
	}
}

func (p *webPage) writePassages() {
	page := &p.options.Page
	if len(page.Passages) == 0 {
		return
	}
	p.markup("<h2>Passages</h2>\n")
	p.element("p", ` class="aside"`, page.PassagesNote)
	for _, passage := range page.Passages {
		p.markup("<article>")
		p.element("p", ` class="facts"`, passage.Place)
		p.markup(`<blockquote dir="auto">` + escape(passage.Before) + "<mark>" + escape(passage.Match) + "</mark>" +
			escape(passage.After) + "</blockquote></article>\n")
	}
}

// element writes an element that holds only text, unless that is empty.
func (p *webPage) element(tag, attributes, text string) {
	if text != "" {
		p.markup("<" + tag + attributes + ">" + escape(text) + "</" + tag + ">\n")
	}
}

func (p *webPage) markup(s string) { p.out = append(p.out, s...) }
func (p *webPage) text(s string)   { p.markup(escape(s)) }

func escape(s string) string { return html.EscapeString(SafeLines(s)) }
