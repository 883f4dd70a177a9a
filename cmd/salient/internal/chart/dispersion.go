package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxStrips is the most documents in a Dispersion.
const MaxStrips = 400

// A Strip is one document of a dispersion plot.
type Strip struct {
	Doc   string
	Words int64
	// Positions has, for each term, how many words come before each of its occurrences, in order.
	Positions [][]int
}

func (s Strip) count() (n int) {
	for _, positions := range s.Positions {
		n += len(positions)
	}
	return n
}

// Dispersion draws each document as a strip of the same width, with a tick where a term
// occurs. Each term has a colour and a lane of its own, so that none hides another. Once
// the colours have run out, the other terms share a grey lane.
func Dispersion(caption Caption, terms []string, strips []Strip) []byte {
	const gap, thinnestLane, fewStrips = 5.0, 6.0, 12
	lowestStrip := 16.0
	if len(strips) <= fewStrips {
		lowestStrip = 32
	}
	var n notes
	strips = first(&n, strips, MaxStrips, "documents")
	if len(strips) == 0 || len(terms) == 0 {
		return empty(caption, n)
	}
	docs, counts, total := make([]string, len(strips)), make([]string, len(strips)), 0
	for i, s := range strips {
		docs[i], counts[i] = s.Doc, strconv.Itoa(s.count())
		total += s.count()
	}
	names := shortNames(docs)
	c := newCanvas(caption, caption.width(800))
	key{names: terms}.draw(c)
	nameRoom := labelFont.widest(names, 0.3*c.width)
	lanes := float64(min(len(terms), other+1))
	frame := stripFrame{left: margin + nameRoom + 8, lane: max(thinnestLane, lowestStrip/lanes)}
	frame.width = c.width - margin - smallFont.widest(counts, 80) - 8 - frame.left
	height := lanes * frame.lane
	for i, s := range strips {
		c.mark(data("doc", s.Doc), fmt.Sprintf("%s: %s in %d words", s.Doc, counts[i], s.Words), func() {
			c.rect(frame.left, c.y, frame.width, height, `fill="transparent" stroke-opacity="0.45" `+axisStroke)
		})
		c.text(frame.left-8, c.y+height/2, labelFont.fit(names[i], nameRoom), labelFont, end)
		c.text(c.width-margin, c.y+height/2, counts[i], smallFont, end)
		for t, positions := range s.Positions[:min(len(s.Positions), len(terms))] {
			if len(positions) > 0 {
				attrs, tooltip := Term{Text: terms[t], Doc: s.Doc, Score: float64(len(positions))}.mark()
				c.mark(attrs, tooltip, func() { frame.drawTicks(c, min(t, other), positions, s.Words) })
			}
		}
		c.y += height + gap
	}
	percents := steppedAxis(0, 100, 25)
	for i := range percents.ticks {
		percents.ticks[i].label += "%"
	}
	c.ticks(percents, frame.left, frame.width, c.y-gap)
	c.y += tickRow - gap
	c.axisTitle(frame.left, frame.width, caption.Measure)
	return c.finish(fmt.Sprintf("Dispersion plot of %s. Occurrences shown: %d. Documents shown: %d.",
		strings.Join(terms, ", "), total, len(strips)), n)
}

// A stripFrame is where the strips lie across the chart, and how high a lane is.
type stripFrame struct{ left, width, lane float64 }

// drawTicks draws one lane of the strip at the top of the free space. Ticks that would fall
// on the same half pixel are drawn once, which bounds the size of the file.
func (f stripFrame) drawTicks(c *canvas, lane int, positions []int, words int64) {
	var path []byte
	last := math.Inf(-1)
	for _, position := range positions {
		share := min(1, (float64(position)+0.5)/float64(max(words, 1)))
		x := math.Round(2*(f.left+f.width*share)) / 2
		if x != last {
			path = fmt.Appendf(path, "M%g %.1fv%.1f", x, c.y+float64(lane)*f.lane, f.lane)
		}
		last = x
	}
	c.printf(`<path d="%s" %s fill="none" stroke="currentColor" stroke-width="1.2"/>`, path, series(lane))
}
