package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"
)

// Sizes, in pixels.
const (
	margin    = 24.0
	pageWidth = 720.0 // of a chart whose data ask for no other
)

// Strokes.
const (
	axisStroke = `class="axis" stroke="#6b7280"`
	gridStroke = `class="grid" stroke="#e5e7eb"`
)

// A font is a size and the attributes that go with it.
type font struct {
	size float64
	bold bool
	fill string
}

const (
	inkFill   = ` class="ink" fill="#1f2937"`
	mutedFill = ` class="muted" fill="#565e6c"`
)

var (
	titleFont   = font{18, true, inkFill}
	headingFont = font{13, true, inkFill}
	labelFont   = font{12, false, inkFill}
	smallFont   = font{11, false, mutedFill}
)

// An anchor says which point of a text is at its x.
type anchor string

const (
	start  anchor = "start"
	middle anchor = "middle"
	end    anchor = "end"
)

// A canvas is a chart in the making. It fills from the top down, and its
// height is wherever it ends.
type canvas struct {
	caption Caption
	width   float64
	y       float64 // the top of the free space
	body    bytes.Buffer
}

// newCanvas starts a chart with its title.
func newCanvas(caption Caption, width float64) *canvas {
	c := &canvas{caption: caption, width: math.Ceil(width), y: margin}
	if caption.Title != "" {
		c.paragraph(caption.Title, titleFont)
		c.y += 12
	}
	return c
}

// empty returns the chart for no data.
func empty(caption Caption, n notes) []byte {
	const message = "There is nothing to draw."
	c := newCanvas(caption, caption.width(pageWidth))
	c.text(c.width/2, c.y+40, message, labelFont, middle)
	c.y += 80
	return c.finish(message, n)
}

// finish adds the method and notes, and returns the document.
func (c *canvas) finish(description string, n notes) []byte {
	c.y += 12
	c.paragraph(c.caption.Method, smallFont)
	c.paragraph(strings.Join(n, " "), smallFont)
	for _, line := range c.caption.About {
		c.paragraph(line, smallFont)
	}
	for _, note := range n {
		if c.caption.Omitted != nil && strings.HasPrefix(note, omission) {
			c.caption.Omitted(note)
		}
	}
	name := c.caption.Title
	if name == "" {
		name = "Chart"
	}
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" `+
		`width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif">
<title>%[3]s</title>
<desc>%[4]s</desc>
<rect class="background" width="%[1]g" height="%[2]g" fill="#fff"/>
`, c.width, math.Ceil(c.y+margin-6), escape(name), escape(strings.TrimSpace(description+" "+c.caption.Method)))
	return append(append(svg, c.body.Bytes()...), "</svg>\n"...)
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

// paragraph sets s across the chart, in as many lines as it takes.
func (c *canvas) paragraph(s string, f font) {
	for _, line := range f.wrap(s, c.width-2*margin) {
		c.text(margin, c.y+f.size/2, line, f, start)
		c.y += f.size * 1.35
	}
}

// text sets one line, with y half way up its letters.
func (c *canvas) text(x, y float64, s string, f font, a anchor) { c.turnedText(x, y, s, f, a, 0) }

// turnedText is text turned about its anchor, by degrees clockwise.
func (c *canvas) turnedText(x, y float64, s string, f font, a anchor, degrees int) {
	if s == "" {
		return
	}
	// The baseline is worked out here, as many programs ignore dominant-baseline.
	c.printf(`<text x="%.1f" y="%.1f" font-size="%g"%s`, x, y+0.35*f.size, f.size, f.fill)
	if f.bold {
		c.printf(` font-weight="bold"`)
	}
	if a != start {
		c.printf(` text-anchor="%s"`, a)
	}
	if degrees != 0 {
		c.printf(` transform="rotate(%d %.1f %.1f)"`, degrees, x, y)
	}
	c.printf(">%s</text>\n", escape(tidy(s)))
}

func (c *canvas) line(x1, y1, x2, y2 float64, attrs string) {
	c.printf(`<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" %s/>`+"\n", x1, y1, x2, y2, attrs)
}

func (c *canvas) rect(x, y, width, height float64, attrs string) {
	c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" %s/>`+"\n", x, y, width, height, attrs)
}

// mark groups what draw draws as one datum.
func (c *canvas) mark(attrs, tooltip string, draw func()) {
	c.printf(`<g class="mark"%s><title>%s</title>`, attrs, escape(tidy(tooltip)))
	draw()
	c.printf("</g>\n")
}

// data returns a data attribute, or nothing for an empty value.
func data(name, value string) string {
	if value == "" {
		return ""
	}
	return ` data-` + name + `="` + escape(value) + `"`
}

// escape makes s fit for XML text or a quoted attribute. It drops what XML
// forbids, and what would drive a terminal or reverse the text around it.
func escape(s string) string {
	s = html.EscapeString(strings.Map(func(r rune) rune {
		if unwanted(r) && r != '\t' && r != '\n' {
			return -1
		}
		return r
	}, s))
	// A parser would turn these into spaces in an attribute.
	return strings.ReplaceAll(strings.ReplaceAll(s, "\t", "&#9;"), "\n", "&#10;")
}

func unwanted(r rune) bool {
	return r < ' ' || 0x7f <= r && r < 0xa0 || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 ||
		r == 0xfffe || r == 0xffff
}
