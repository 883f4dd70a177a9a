package chart

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A tick is a labelled value on an axis.
type tick struct {
	value float64
	label string
}

// An axis is a range of values, with ticks inside it.
type axis struct {
	low, high float64
	ticks     []tick
}

// share returns how far along the axis x lies, from 0 to 1.
func (a axis) share(x float64) float64 {
	if a.high == a.low {
		return 0.5
	}
	return (x - a.low) / (a.high - a.low)
}

func (a axis) labels() []string {
	labels := make([]string, len(a.ticks))
	for i, t := range a.ticks {
		labels[i] = t.label
	}
	return labels
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at
// least x.
func roundStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= x*(1-1e-9) {
			return m * power
		}
	}
	return 10 * power
}

// flat reports whether low and high are too close to put ticks between.
func flat(low, high float64) bool { return high-low <= 1e-9*math.Abs(high)+1e-100 }

// linearAxis returns the axis from low to high, cut into at most parts steps
// by round ticks.
func linearAxis(low, high, parts float64) axis {
	if flat(low, high) {
		low, high = min(low, 0), max(high, 0)
		if flat(low, high) {
			high = 1
		}
	}
	return steppedAxis(low, high, roundStep((high-low)/parts))
}

// roundAxis is linearAxis widened so that it starts and ends on a tick.
func roundAxis(low, high, parts float64) axis {
	a := linearAxis(low, high, parts)
	step := roundStep((a.high - a.low) / parts)
	return steppedAxis(min(a.low, math.Floor(a.low/step+1e-9)*step), max(a.high, math.Ceil(a.high/step-1e-9)*step), step)
}

func steppedAxis(low, high, step float64) axis {
	a := axis{low: low, high: high}
	for n := math.Ceil(low/step - 1e-6); n <= high/step+1e-6; n++ {
		x := n*step + 0 // -0 + 0 is 0
		label := strconv.FormatFloat(x, 'f', max(0, -int(math.Floor(math.Log10(step)+1e-9))), 64)
		switch {
		case x == 0:
			label = "0"
		case step < 1e-6 || step >= 1e9:
			label = strconv.FormatFloat(x, 'g', 12, 64)
		}
		a.ticks = append(a.ticks, tick{x, typeset(label)})
	}
	return a
}

// figure returns x to three significant digits, or to the nearest whole number
// if that is finer.
func figure(x float64) string {
	size := math.Abs(x)
	switch {
	case x == 0:
		return "0"
	case size < 1e-5 || size >= 1e12:
		return typeset(strconv.FormatFloat(x, 'g', 3, 64))
	case x == math.Trunc(x):
		return typeset(strconv.FormatFloat(x, 'f', 0, 64))
	}
	return typeset(strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(size)))), 64))
}

func typeset(number string) string { return strings.ReplaceAll(number, "-", "−") }

const secondsPerDay = 24 * 60 * 60

// dateAxis returns an axis of Unix times, cut into about parts steps by ticks
// on round years, months or days.
func dateAxis(low, high, parts float64) axis {
	a := axis{low: low, high: high}
	from := time.Unix(int64(low), 0).UTC()
	days := (high - low) / secondsPerDay / parts
	year, month, day, layout := from.Year(), from.Month(), from.Day(), "2 Jan 2006"
	var years, months, stride int
	switch {
	case days > 183:
		years = int(roundStep(max(1, days/365.25)))
		year, month, day, layout = year/years*years, time.January, 1, "2006"
	case days > 14:
		months = [...]int{1, 1, 2, 3, 6, 6, 6}[int(math.Ceil(days/30.5))]
		month, day, layout = time.January, 1, "Jan 2006"
	case days > 2:
		stride = 7 * int(math.Ceil(days/7))
	default:
		stride = max(1, int(math.Ceil(days)))
	}
	origin := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	for t := origin; float64(t.Unix()) <= high; t = t.AddDate(years, months, stride) {
		if x := float64(t.Unix()); x >= low {
			a.ticks = append(a.ticks, tick{x, t.Format(layout)})
		}
	}
	return a
}

// tickRow is the height of the labels under an axis.
const tickRow = 22.0

// ticks marks a level axis that starts at x, at the height y. It skips a label
// that would touch the one before.
func (c *canvas) ticks(a axis, x, width, y float64) {
	free := math.Inf(-1)
	for _, t := range a.ticks {
		at, half := x+width*a.share(t.value), smallFont.measure(t.label)/2
		if at-half >= free {
			c.tickLabel(at, y, t.label)
			free = at + half + 8
		}
	}
}

// tickLabel marks x on a level axis at the height y.
func (c *canvas) tickLabel(x, y float64, label string) {
	c.line(x, y, x, y+4, axisStroke)
	half := smallFont.measure(label)/2 + 2
	c.text(min(max(x, half), c.width-half), y+13, label, smallFont, middle)
}

// axisTitle names the level axis that starts at x, under all that is drawn.
func (c *canvas) axisTitle(x, width float64, title string) {
	c.text(x+width/2, c.y+8, labelFont.fit(title, width), labelFont, middle)
	c.y += 20
}
