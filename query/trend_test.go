package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
)

// trend counts by the field year, or its decade, and apart for each g if o.Lines is given.
func (tw *twin) trend(docs []corpus.Document, phrases []twinPhrase, text string, o TrendOptions) map[[2]string]Point {
	points, met := map[[2]string]Point{}, map[[3]string]bool{}
	for _, d := range docs {
		year, unit, line := d.Field("year"), tw.unitOf(&d), d.Field(o.Lines)
		if year == "" || unit == "" || o.Lines != "" && line == "" {
			continue
		}
		if o.Step != "" || o.By == "decade" {
			year = year[:3] + "0"
		}
		p := points[[2]string{year, line}]
		p.Value, p.Line, p.Query = year, line, text
		for _, words := range [][]twinWord{tw.words(d.Title), tw.words(d.Text)} {
			count := int64(len(tw.spots(words, phrases, o.AllForms)))
			p.Count += count
			p.Words += int64(len(words))
			if count > 0 && !met[[3]string{year, line, unit}] {
				met[[3]string{year, line, unit}] = true
				p.Docs++
			}
		}
		p.PerMillion = 1e6 * float64(p.Count) / float64(max(p.Words, 1))
		points[[2]string{year, line}] = p
	}
	return points
}

// twinMean returns the moving mean around a point, where a step is so many years.
func twinMean(points map[[2]string]Point, at Point, width, years int) float64 {
	var sum, weights float64
	for _, p := range points {
		steps := math.Abs(float64(must(strconv.Atoi(p.Value))-must(strconv.Atoi(at.Value)))) / float64(years)
		if p.Line == at.Line {
			weight := min(1, max(0, float64(width)/2-steps+0.5)) // how much of its step is in the window
			sum += weight * p.PerMillion
			weights += weight
		}
	}
	return sum / weights
}

func TestTrendEqualsItsTwin(t *testing.T) {
	rounds(t, 10, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		for i := range docs {
			year := anyOf(r, "", fmt.Sprint(1890+r.IntN(60)), fmt.Sprint(1890+r.IntN(9)))
			docs[i].Fields = append(docs[i].Fields, corpus.Field{Name: "year", Value: year})
		}
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 8 {
			phrases, text := drawPhrases(r)
			o := TrendOptions{
				By: anyOf(r, "Year", "Year", "decade"), Step: anyOf(r, "", "decade"), AllForms: r.IntN(3) == 0,
				Lines: anyOf(r, "", "g"), Smooth: anyOf(r, 0, 2, 3, 10),
			}
			years := 1
			if o.Step != "" || o.By == "decade" {
				years = 10
			}
			got, want := must(c.Trend(t.Context(), []string{text}, o)).Points, tw.trend(docs, phrases, text, o)
			if len(got) == 0 || len(got) != len(want) {
				t.Fatalf("%+v: got %v, want %v", o, got, want)
			}
			for i, p := range got {
				w := want[[2]string{p.Value, p.Line}]
				if o.Smooth > 0 {
					w.Smoothed = twinMean(want, w, o.Smooth, years)
				}
				if agree(p.Smoothed, w.Smoothed) {
					w.Smoothed = p.Smoothed
				}
				if p != w || i > 0 && got[i-1].Value+got[i-1].Line >= p.Value+p.Line {
					t.Fatalf("%+v: got %+v, want %+v", o, p, w)
				}
			}
		}
	})
}

func TestAMovingMeanGoesByDistance(t *testing.T) {
	// Only the first of each three documents has the word, so its rate is a million.
	for values, want := range map[string]string{
		"1900,1901,1950":                   "500000 500000 0",
		"1900,1950,1951":                   "1e+06 0 0",
		"1900,1904,1912":                   "500000 500000 0",
		"1914-12,1915-01,1915-03":          "500000 500000 0",
		"1914-02-27,1914-03-01,1914-03-02": "1e+06 0 0",
		"ch1,ch5,ch9":                      "500000 333333 0",
		"0.25,0.5,7.5":                     "500000 333333 0",
	} {
		var docs []corpus.Document
		for i, value := range strings.Split(values, ",") {
			text := []string{"tea", "rum", "rum"}[i]
			docs = append(docs, corpus.Document{ID: value, Text: text, Fields: []corpus.Field{{Name: "f", Value: value}}})
		}
		c := must(New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), Settings{}))
		var got []string
		for _, p := range must(c.Trend(t.Context(), []string{"tea"}, TrendOptions{By: "f", Smooth: 3})).Points {
			got = append(got, fmt.Sprintf("%.6g", p.Smoothed))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", values, got, want)
		}
	}
}

// trendOver returns the trend of tea in a document of that one word for each value.
func trendOver(t *testing.T, values []string, step string) (*Trend, error) {
	var docs []corpus.Document
	for i, value := range values {
		docs = append(docs, corpus.Document{ID: fmt.Sprint(i), Text: "tea", Fields: []corpus.Field{{Name: "f", Value: value}}})
	}
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs)})
	return must(New(t.Context(), must(ix, err), Settings{})).Trend(t.Context(), []string{"tea"}, TrendOptions{By: "f", Step: step})
}

func TestTrendSlices(t *testing.T) {
	for _, test := range []struct{ values, step, want string }{
		{"10,9,9.0,-2.5,", "", "-2.5=1 9=2 10=1 [left out 1 document with no f]"},
		{"10,9,-2.5,-0", "5", "-5=1 0=1 5=1 10=1 []"},
		{"0.3,0.39,0.7", "0.1", "0.3=2 0.7=1 []"},
		{"1914-08-04T10:00,1914-08-04,1913-01-01", "", "1913-01-01=1 1914-08-04=2 []"},
		{"1914-08-04,1914-08,1914-09-01", "", "1914-08=2 1914-09=1 [sliced with `TrendOptions.Step` month]"},
		{"1914-08-04,1914,1915", "", "1914=2 1915=1 [sliced with `TrendOptions.Step` year]"},
		{"1914-08-04,1914,1921-02-02", "month", "1914-08=1 1921-02=1 [left out 1 document whose f fits no slice: 1914]"},
		{"1914-08-04,1919,1921-02-02", "decade", "1910=2 1920=1 []"},
		{"1914-08-04,1919,1931-02-02", "25", "1900=2 1925=1 []"},
		{"1,1,1,1,1,1,1,1,2,undated", "", "1=8 2=1 [left out 1 document whose f fits no slice: undated]"},
		{"ch10,ch2,1,ch2", "", "1=1 ch2=2 ch10=1 []"},
		{"1900,1900", "", "1900=2 [there is only one f, so there is no trend"},
		{"red,blue", "year", `the values of f, such as "red", are neither numbers nor dates`},
		{"1900,1901", "month", `the values of f, such as "1900", name no month`},
		{"1900-01,1901-01", "0.5", "a step of 0.5 is not a whole number of years"},
		{"1900,1901", "week", `unknown step "week"; use one of day, month, year, decade`},
		{"1900,1901", "0", `unknown step "0"`},
	} {
		trend, err := trendOver(t, strings.Split(test.values, ","), test.step)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, p := range trend.Points {
				got += fmt.Sprintf("%s=%d ", p.Value, p.Count)
			}
			got += fmt.Sprint(trend.Notes)
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s by %q: got %q, want %q", test.values, test.step, got, test.want)
		}
	}
}

func TestDefaultStepIsTheFinestThatFits(t *testing.T) {
	day := func(every int) func(int) string {
		return func(i int) string { return time.Date(1500, 1, 1+every*i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	}
	for want, value := range map[string]func(int) string{
		"day": func(i int) string { return day(1)(i / 4) }, "month": day(1), "year": day(30), "2": day(100), "decade": day(800),
		"5": func(i int) string { return fmt.Sprint(i) }, "0.005": func(i int) string { return fmt.Sprint(float64(i) / 1000) },
	} {
		values := make([]string, 4*MaxPoints)
		for i := range values {
			values[i] = value(i)
		}
		if got := must(trendOver(t, values, "")); got.Step != want || len(got.Points) > MaxPoints {
			t.Errorf("got %d points by %q, want a step of %s", len(got.Points), got.Step, want)
		}
	}
}
