package table

import (
	"math"
	"slices"
	"strconv"
)

// A scale shows a column's numbers alike. It is set from the first rows.
type scale struct {
	decimals  int
	low, high float64 // the ends of the bars' axis, which includes 0
}

// newScale gives the middling value three significant digits, and all but
// large ones two decimals at least. It overwrites values.
func newScale(values []float64) scale {
	s := scale{decimals: 2}
	sizes := values[:0]
	for _, x := range values {
		s.low, s.high = min(s.low, x), max(s.high, x)
		if x != 0 {
			sizes = append(sizes, math.Abs(x))
		}
	}
	if len(sizes) > 0 {
		slices.Sort(sizes)
		if median := sizes[len(sizes)/2]; median >= 100 {
			s.decimals = 1
		} else {
			s.decimals = min(max(2-int(math.Floor(math.Log10(median))), 2), 7)
		}
	}
	return s
}

// appendRounded appends x, with an exponent if it is huge or would pass for 0.
func (s scale) appendRounded(buf []byte, x float64) []byte {
	if size := math.Abs(x); size >= 1e15 || size != 0 && size <= 0.5*math.Pow10(-s.decimals) {
		return strconv.AppendFloat(buf, x, 'e', 1, 64)
	}
	return strconv.AppendFloat(buf, x, 'f', s.decimals, 64)
}

// partBlocks fill from none to seven eighths of a cell.
var partBlocks = [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// appendBar appends x's bar, barWidth cells wide with its padding. If the
// column has negative values, these run left from an axis in the middle. A bar
// that runs off the scale ends in an arrow.
func (s scale) appendBar(buf []byte, x float64) []byte {
	left, right := 0, barWidth
	if s.low < 0 {
		left, right = barWidth/2-1, barWidth/2-1
	}
	// steps measures x in parts of a cell. Anything above 0 shows.
	steps := func(most int) int {
		if x == 0 {
			return 0
		}
		return max(1, int(math.Round(min(math.Abs(x)/max(s.high, -s.low), 1)*float64(most))))
	}
	beyond := math.Abs(x) > max(s.high, -s.low)
	used := 0
	if left > 0 {
		halves := 0 // Unicode has only a half block that is aligned right
		if x < 0 {
			halves = steps(2 * left)
		}
		buf = appendRepeated(buf, " ", left-(halves+1)/2)
		if x < 0 && beyond {
			buf = append(buf, "◂"...)
			halves -= 2
		}
		buf = appendRepeated(buf, "▐", halves%2)
		buf = appendRepeated(buf, "█", halves/2)
		buf = append(buf, "│"...)
		used = left + 1
	}
	if x > 0 {
		eighths := steps(8 * right)
		used += (eighths + 7) / 8
		if beyond {
			buf = append(appendRepeated(buf, "█", right-1), "▸"...)
		} else {
			buf = append(appendRepeated(buf, "█", eighths/8), partBlocks[eighths%8]...)
		}
	}
	return appendRepeated(buf, " ", barWidth-used)
}
