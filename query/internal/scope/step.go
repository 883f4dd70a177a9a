package scope

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/salient-search/salient/query/internal/misuse"
)

// A binning is a rule that puts numbers or dates into bins.
type binning struct {
	dates  bool
	length int     // how much of a date counts, or 0 to go by numbers
	width  float64 // of a bin of numbers or years, or 0 for each its own
}

// label returns the name of a standard value's bin, or "" if it belongs in none.
func (b binning) label(value string) string {
	if b.dates {
		if !isDate(value) || len(value) < b.length {
			return ""
		}
		if b.length > 0 {
			return value[:b.length]
		}
		value = value[:yearLength]
	}
	x, ok := number(value)
	if !ok {
		return ""
	}
	if b.width > 0 {
		// In floating point, 0.3/0.1 falls just short of 3, and 3 × 0.1 just past 0.3.
		x = math.Floor(x/b.width+1e-9) * b.width
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64) // the sum makes −0 into 0
}

// fits reports whether values come to at most MaxBins.
func (b binning) fits(values []Value) bool {
	labels := map[string]bool{}
	for _, v := range values {
		if label := b.label(v.Value); label != "" {
			labels[label] = true
		}
		if len(labels) > MaxBins {
			return false
		}
	}
	return true
}

// step returns the binning as a user would give it.
func (b binning) step() string {
	switch {
	case b.length == dayLength:
		return "day"
	case b.length == monthLength:
		return "month"
	case b.dates && b.width == 1:
		return "year"
	case b.dates && b.width == 10:
		return "decade"
	case b.width == 0:
		return ""
	}
	return strconv.FormatFloat(b.width, 'f', -1, 64)
}

// A survey counts the documents with each kind of value.
type survey struct {
	all, numbers        int
	years, months, days int     // each kind of date includes the finer ones
	low, high           float64 // of the numbers
}

func surveyOf(values []Value) survey {
	s := survey{low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range values {
		s.all += v.Docs
		if x, ok := number(v.Value); ok {
			s.numbers += v.Docs
			s.low, s.high = min(s.low, x), max(s.high, x)
		}
		if !isDate(v.Value) {
			continue
		}
		s.years += v.Docs
		if len(v.Value) >= monthLength {
			s.months += v.Docs
		}
		if len(v.Value) >= dayLength {
			s.days += v.Docs
		}
	}
	return s
}

func (s survey) dates() bool { return s.months > 0 && s.years >= s.numbers }

// usable returns how many documents have a number or a date, whichever the field holds.
func (s survey) usable() int { return max(s.numbers, s.years) }

// finest returns the finest binning that takes every date or number, and fits.
func (s survey) finest(values []Value) binning {
	b := binning{dates: s.dates()}
	byDay := binning{dates: true, length: dayLength}
	byMonth := binning{dates: true, length: monthLength}
	switch {
	case b.dates && s.days == s.years && byDay.fits(values):
		return byDay
	case b.dates && s.months == s.years && byMonth.fits(values):
		return byMonth
	case !b.dates && b.fits(values):
		return b
	}
	// Try widths of 1, 2, 5, 10, 20 and so on, from the first power of ten that might fit.
	power := 0
	if !b.dates {
		power = int(math.Floor(math.Log10(s.high/MaxBins - s.low/MaxBins)))
	}
	for ; ; power++ {
		for _, digit := range []float64{1, 2, 5} {
			b.width, _ = strconv.ParseFloat(fmt.Sprint(digit, "e", power), 64)
			if b.fits(values) {
				return b
			}
		}
	}
}

// given returns the binning for a step that the user gave.
func (s survey) given(step, field, example string) (binning, error) {
	b := binning{dates: s.dates()}
	switch strings.ToLower(step) {
	case "day":
		b.length = dayLength
	case "month":
		b.length = monthLength
	case "year":
		b.width = 1
	case "decade":
		b.width = 10
	default:
		b.width, _ = number(step)
		if b.width < 1e-9 || b.width > 1e15 {
			return b, misuse.Errorf("unknown step %q; use one of day, month, year, decade, or a number above 0", step)
		}
	}
	switch {
	case s.all == 0:
		return b, nil
	case s.usable() == 0:
		return b, misuse.Errorf("the values of %s, such as %q, are neither numbers nor dates like 1914-08-04; "+
			"leave out `TrendOptions.Step`", field, example)
	case b.length == dayLength && s.days == 0, b.length == monthLength && s.months == 0:
		return b, misuse.Errorf("the values of %s, such as %q, name no %s; give a wider `TrendOptions.Step`",
			field, example, step)
	case b.dates && b.width != math.Trunc(b.width):
		return b, misuse.Errorf("a step of %s is not a whole number of years; use day, month or a whole number", step)
	}
	return b, nil
}
