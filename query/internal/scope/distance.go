package scope

import (
	"math"
	"time"
)

// Places returns how many steps along the field each bin is, so that a step with no
// document still keeps its neighbours apart. Numbers with no step are measured in the
// greatest whole number that divides their distances: a field of decades goes by tens.
// Categories, and fractions with no step, are each one step from the next.
func (bins *Bins) Places() []int64 {
	places := make([]int64, len(bins.Labels))
	measured := !bins.Categories
	for i := 0; i < len(places) && measured; i++ {
		places[i], measured = bins.place(bins.Labels[i])
	}
	var unit int64
	for i := 1; i < len(places); i++ {
		unit = gcd(unit, places[i]-places[i-1])
	}
	for i := range places {
		switch {
		case !measured:
			places[i] = int64(i)
		case bins.Step == "" && unit > 0:
			places[i] = int64(math.Floor(float64(places[i]) / float64(unit)))
		}
	}
	return places
}

// place returns the number of days, months or steps up to a bin, if it is a whole one.
func (bins *Bins) place(label string) (int64, bool) {
	const secondsPerDay = 24 * 60 * 60
	switch bins.rule.length {
	case dayLength:
		day, err := time.Parse(time.DateOnly, label)
		return day.Unix() / secondsPerDay, err == nil
	case monthLength:
		month, err := time.Parse("2006-01", label)
		return int64(12*month.Year() + int(month.Month())), err == nil
	}
	x, _ := number(label)
	if bins.rule.width > 0 {
		x = math.Round(x / bins.rule.width)
	}
	return int64(x), x == math.Trunc(x) && math.Abs(x) < 1<<53
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
