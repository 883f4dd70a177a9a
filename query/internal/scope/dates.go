package scope

import (
	"cmp"
	"math"
	"slices"
)

// A Date is when a document was written.
type Date struct {
	year float64
	rest string // of an ISO date, such as "-08-04"
}

// Undated comes after every other Date.
var Undated = Date{year: math.Inf(1)}

// Compare puts dates in order of time.
func (d Date) Compare(e Date) int {
	return cmp.Or(cmp.Compare(d.year, e.year), cmp.Compare(d.rest, e.rest))
}

// Dates returns, for each document of the index, its field "date" or else its "year".
func (s *Scope) Dates() (dates []Date, notes []string) { return s.datesBy("year", "date") }

// datesBy returns each document's date, by the last of the named fields that gives one.
func (s *Scope) datesBy(names ...string) (dates []Date, notes []string) {
	dates = slices.Repeat([]Date{Undated}, s.Index().Len())
	for _, name := range names {
		f, err := s.Field(name)
		if err != nil {
			continue
		}
		values, valueOf := s.Values(f, nil)
		written := notationOf(slices.Collect(s.eachValue(f)))
		read := make([]Date, len(values))
		for i, v := range values {
			read[i] = dateOf(written.standard(v.Value))
			if _, err := written.explain(f.Name, v.Value); err != nil {
				read[i].rest = ""
				notes = []string{"went by years alone, since " + err.Error()}
			}
		}
		for doc, i := range valueOf {
			if i >= 0 && read[i] != Undated {
				dates[doc] = read[i]
			}
		}
	}
	return dates, notes
}

// dateOf reads a plain number or an ISO date.
func dateOf(value string) Date {
	rest := ""
	if isDate(value) {
		value, rest = value[:yearLength], value[yearLength:]
	}
	year, ok := number(value)
	if !ok {
		return Undated
	}
	return Date{year, rest}
}
