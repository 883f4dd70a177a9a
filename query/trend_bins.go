package query

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/kernel"
)

// MaxPoints is the most slices that a trend's default step gives.
const MaxPoints = 250

// A binning puts the values of a field into slices.
type binning struct {
	dates  bool
	length int     // how much of a date counts, or 0 to go by numbers
	width  float64 // of a slice of numbers or years, or 0 for each its own
}

// label returns the name of a standard value's slice, or "" if it belongs in none.
func (b binning) label(value string) string {
	if b.dates {
		if !isDate(value) || len(value) < b.length {
			return ""
		} else if b.length > 0 {
			return value[:b.length]
		}
		value = value[:yearLength]
	}
	x, ok := number(value)
	if !ok {
		return ""
	}
	if b.width > 0 { // 0.3/0.1 falls just short of 3, and 3 × 0.1 just past 0.3
		x = math.Floor(x/b.width+1e-9) * b.width
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64)
}

// fits reports whether values come to at most MaxPoints slices.
func (b binning) fits(values []Value) bool {
	labels := map[string]bool{}
	for _, v := range values {
		if label := b.label(v.Value); label != "" {
			if labels[label] = true; len(labels) > MaxPoints {
				return false
			}
		}
	}
	return true
}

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
	all, numbers, years, months, days int // each kind of date includes the finer ones
	low, high                         float64
}

func surveyOf(values []Value) survey {
	s := survey{low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range values {
		value := v.Value
		if x, ok := number(value); ok {
			s.numbers, s.low, s.high = s.numbers+v.Docs, min(s.low, x), max(s.high, x)
		}
		if s.all += v.Docs; isDate(value) {
			s.years += v.Docs
			s.months += v.Docs * int(kernel.One(len(value) >= monthLength))
			s.days += v.Docs * int(kernel.One(len(value) >= dayLength))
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
	if b.dates && s.days == s.years && (binning{true, dayLength, 0}).fits(values) {
		return binning{true, dayLength, 0}
	} else if b.dates && s.months == s.years && (binning{true, monthLength, 0}).fits(values) {
		return binning{true, monthLength, 0}
	} else if !b.dates && b.fits(values) {
		return b
	}
	power := 0
	if !b.dates {
		power = int(math.Floor(math.Log10(s.high/MaxPoints - s.low/MaxPoints)))
	}
	for ; ; power++ {
		for _, digit := range []float64{1, 2, 5} {
			if b.width, _ = strconv.ParseFloat(fmt.Sprint(digit, "e", power), 64); b.fits(values) {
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
		if b.width, _ = number(step); !(b.width >= 1e-9 && b.width <= 1e15) {
			return b, Usagef("unknown step %q; use one of day, month, year, decade, or a number above 0", step)
		}
	}
	switch {
	case s.all == 0:
	case s.usable() == 0:
		return b, Usagef("the values of %s, such as %q, are neither numbers nor dates like 1914-08-04; leave out `TrendOptions.Step`", field, example)
	case b.length == dayLength && s.days == 0 || b.length == monthLength && s.months == 0:
		return b, Usagef("the values of %s, such as %q, name no %s; give a wider `TrendOptions.Step`", field, example, step)
	case b.dates && b.width != math.Trunc(b.width):
		return b, Usagef("a step of %s is not a whole number of years; use day, month or a whole number", step)
	}
	return b, nil
}

// standardize returns a field's values as plain numbers and ISO dates, where
// they are such, and explains the first that has two readings.
func standardize(field string, values []Value) (read []Value, notes []string, doubt error) {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Value
	}
	n := notationOf(slices.Values(texts))
	for _, v := range values {
		read = append(read, Value{n.standard(v.Value), v.Docs})
	}
	if i := slices.IndexFunc(texts, isAmbiguous); i >= 0 {
		notes, doubt = n.explain(field, texts[i])
	}
	return read, notes, doubt
}

// bin returns the slices' labels in order, and each value's slice or -1.
func (t *Trend) bin(values []Value, step string) (labels []string, binOf []int32, err error) {
	read, notes, doubt := standardize(t.Field, values)
	s, example := surveyOf(read), ""
	if len(values) > 0 {
		example = values[0].Value
	}
	var b binning
	switch {
	case step != "":
		if b, err = s.given(step, t.Field, example); err != nil {
			return nil, nil, err
		}
	case 10*s.usable() >= 9*s.all: // a few values such as "undated" do not make categories of the rest
		if b = s.finest(read); b.width > 0 || b.length == monthLength && s.days > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("sliced with `TrendOptions.Step` %s", b.step()))
		}
	default:
		t.Categories = true
	}
	if t.Step = b.step(); !t.Categories {
		if t.Notes = append(t.Notes, notes...); doubt != nil {
			return nil, nil, doubt
		}
	}
	var odd []string
	own, places, left := make([]string, len(values)), map[string]int32{}, 0
	for i, v := range values {
		if own[i] = v.Value; !t.Categories {
			own[i] = b.label(read[i].Value)
		}
		if places[own[i]] = -1; own[i] == "" {
			odd, left = append(odd, v.Value), left+v.Docs
		}
	}
	if left > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("left out %s whose %s fits no slice: %s", wording.Plural(left, "document"), t.Field, wording.Some(odd, 5)))
	}
	labels = slices.DeleteFunc(slices.Collect(maps.Keys(places)), func(label string) bool { return label == "" })
	slices.SortFunc(labels, func(p, q string) int {
		if t.Categories || b.length > 0 {
			return cmp.Or(corpus.Compare(p, q), strings.Compare(p, q))
		}
		x, _ := number(p)
		y, _ := number(q)
		return cmp.Compare(x, y)
	})
	for i, label := range labels {
		places[label] = int32(i)
	}
	for _, label := range own {
		binOf = append(binOf, places[label])
	}
	return labels, binOf, nil
}
