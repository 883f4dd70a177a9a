package chart

import (
	"fmt"
	"math"
)

// palette is the colour-blind-safe set of Okabe and Ito, less its yellow,
// which is lost on white, and with Paul Tol's wine for its black, which is lost
// on a dark page.
var palette = [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255"}

// other is the series of all that found no colour of its own.
const other = len(palette)

// series returns the attributes that make currentColor that of series i.
func series(i int) string {
	if i >= other {
		return `class="series-other" color="#808792"`
	}
	return fmt.Sprintf(`class="series-%d" color="%s"`, i, palette[i])
}

func seriesFill(i int) string { return series(i) + ` fill="currentColor"` }

// A key gives each document a colour, in order of appearance. Colours are never
// reused, as two documents would then pass for one: the rest are grey.
type key struct {
	docs  []string
	names []string // as shown
	index map[string]int
}

func newKey(terms []Term) key {
	k := key{index: map[string]int{}}
	for _, t := range terms {
		if _, seen := k.index[t.Doc]; !seen {
			k.index[t.Doc] = len(k.docs)
			k.docs = append(k.docs, t.Doc)
		}
	}
	k.names = shortNames(k.docs)
	return k
}

// draw adds the key's legend, unless there is only one document.
func (k key) draw(c *canvas) {
	names := k.names
	if len(names) < 2 {
		return
	}
	if len(names) > other+1 {
		names = append(names[:other:other], fmt.Sprintf("%d others", len(names)-other))
	}
	c.legend(names, 12, func(i int, x, y float64) { c.rect(x, y-6, 12, 12, seriesFill(i)) })
}

// legend sets the names in rows, each after a sample that is so wide.
func (c *canvas) legend(names []string, wide float64, sample func(i int, x, y float64)) {
	const rowHeight = 20
	x := margin
	for i, name := range names {
		name = labelFont.fit(name, min(280, c.width-2*margin-wide-6))
		width := wide + 6 + labelFont.measure(name)
		if x+width > c.width-margin {
			x, c.y = margin, c.y+rowHeight
		}
		sample(i, x, c.y+6)
		c.text(x+wide+6, c.y+6, name, labelFont, start)
		x += width + 18
	}
	c.y += rowHeight + 6
}

// shade returns the colour for a share from 0 to 1. It darkens steadily, from
// cream through teal to navy, so it reads in grey and to colour-blind eyes.
func shade(share float64) string {
	stops := [...][3]float64{{252, 250, 222}, {182, 225, 184}, {84, 184, 192}, {36, 108, 172}, {18, 34, 96}}
	at := min(max(share, 0), 1) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	var rgb [3]byte
	for j := range rgb {
		rgb[j] = byte(math.Round(stops[i][j] + (stops[i+1][j]-stops[i][j])*(at-float64(i))))
	}
	return fmt.Sprintf("#%x", rgb)
}
