package scope

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
)

// MaxBins is the most bins that a default step gives.
const MaxBins = 250

// Bins are the slices of a corpus along a field, such as its decades.
type Bins struct {
	// Step is as it was given or chosen, or "" if each value has a bin of its own.
	Step string
	// Categories says that the values are neither numbers nor dates.
	Categories bool
	// Labels has, in order, each bin's category, or its lowest number or first date.
	Labels []string
	// Of has the bin of each document of the index, or -1.
	Of    []int32
	Notes []string

	rule binning
}

// Bin puts the scope's documents into bins by a field. A group's members go by
// their own values. step is "day", "month", "year", "decade" or a number. If it is
// empty, it is the finest that gives at most MaxBins.
func (s *Scope) Bin(f Field, step string) (*Bins, error) {
	values, valueOf := s.valuesToBin(f)
	bins := &Bins{Notes: s.noteMissing(f, values)}
	labels, order, err := bins.label(f.Name, values, step)
	if err != nil {
		return nil, err
	}
	bins.fill(f, values, valueOf, labels, order)
	return bins, nil
}

// Categories is Bin with a bin for each value, even if they are numbers or dates.
func (s *Scope) Categories(f Field) *Bins {
	values, valueOf := s.valuesToBin(f)
	bins := &Bins{Categories: true, Notes: s.noteMissing(f, values)}
	labels := make([]string, len(values))
	for i, v := range values {
		labels[i] = v.Value
	}
	bins.fill(f, values, valueOf, labels, compareText)
	return bins
}

// fill makes the bins, given the label of each value, and the value of each document.
func (bins *Bins) fill(f Field, values []Value, valueOf []int32, labels []string, order func(a, b string) int) {
	binOf := map[string]int32{}
	var unfit []string
	unfitDocs := 0
	for i, label := range labels {
		if label == "" {
			unfit = append(unfit, values[i].Value)
			unfitDocs += values[i].Docs
		} else {
			binOf[label] = 0
		}
	}
	if unfitDocs > 0 {
		bins.Notes = append(bins.Notes, fmt.Sprintf("left out %s whose %s fits no slice: %s",
			wording.Plural(unfitDocs, "document"), f.Name, wording.Some(unfit, 5)))
	}
	bins.Labels = slices.SortedFunc(maps.Keys(binOf), order)
	for bin, label := range bins.Labels {
		binOf[label] = int32(bin)
	}
	binOf[""] = -1
	binOfValue := make([]int32, len(values))
	for i, label := range labels {
		binOfValue[i] = binOf[label]
	}
	bins.Of = valueOf // overwritten, to save memory
	for doc, value := range valueOf {
		if value >= 0 {
			bins.Of[doc] = binOfValue[value]
		}
	}
}

// valuesToBin is Values for the scope's documents, except that the id of a
// group's member is the group's.
func (s *Scope) valuesToBin(f Field) ([]Value, []int32) {
	if !f.IsID() || !s.Grouped() {
		return s.Values(f, s.Documents())
	}
	values := make([]Value, s.Len())
	for unit := range values {
		values[unit] = Value{s.ID(unit), s.MemberCount(unit)}
	}
	return values, slices.Clone(s.unitOf())
}

// label chooses the step. It returns the label of each value's bin, or "" if it
// fits none, and the order of labels.
func (bins *Bins) label(
	field string, values []Value, step string,
) (labels []string, order func(a, b string) int, err error) {
	standard, notes, doubt := standardize(field, values)
	kinds := surveyOf(standard)
	var b binning
	switch {
	case step != "":
		var example string
		if len(values) > 0 {
			example = values[0].Value
		}
		b, err = kinds.given(step, field, example)
	case 10*kinds.usable() >= 9*kinds.all: // a few values such as "undated" do not make categories of the rest
		b = kinds.finest(standard)
		if b.width > 0 || b.length == monthLength && kinds.days > 0 {
			bins.Notes = append(bins.Notes, fmt.Sprintf("sliced with `TrendOptions.Step` %s", b.step()))
		}
	default:
		bins.Categories = true
		for _, v := range values {
			labels = append(labels, v.Value)
		}
		return labels, compareText, nil
	}
	bins.Step, bins.rule = b.step(), b
	bins.Notes = append(bins.Notes, notes...)
	for _, v := range standard {
		labels = append(labels, b.label(v.Value))
	}
	order = compareNumbers
	if b.length > 0 {
		order = compareText
	}
	return labels, order, cmp.Or(err, doubt)
}

func compareText(a, b string) int { return cmp.Or(corpus.Compare(a, b), strings.Compare(a, b)) }

func compareNumbers(a, b string) int {
	x, _ := number(a)
	y, _ := number(b)
	return cmp.Compare(x, y)
}

// standardize returns a field's values as plain numbers and ISO dates, where
// they are such, and explains the first that has two readings.
func standardize(field string, values []Value) (standard []Value, notes []string, doubt error) {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Value
	}
	n := notationOf(texts)
	for _, v := range values {
		standard = append(standard, Value{n.standard(v.Value), v.Docs})
	}
	if i := slices.IndexFunc(texts, isAmbiguous); i >= 0 {
		notes, doubt = n.explain(field, texts[i])
	}
	return standard, notes, doubt
}
