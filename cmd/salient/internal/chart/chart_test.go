package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An element is an XML element with its own text, and the mark it is part of.
type element struct {
	name, text string
	attrs      map[string]string
	mark       *element
}

func (e *element) number(name string) float64 {
	x, _ := strconv.ParseFloat(e.attrs[name], 64) // 0 if absent, as in SVG
	return x
}

// bounds returns where a text or rect lies.
func (e *element) bounds() box {
	x, y := e.number("x"), e.number("y")
	if e.name == "rect" {
		return box{x, y, x + e.number("width"), y + e.number("height")}
	}
	f := font{size: e.number("font-size"), bold: e.attrs["font-weight"] != ""}
	width := f.measure(e.text)
	if e.attrs["textLength"] != "" {
		width = e.number("textLength")
	}
	before := map[string]float64{"middle": width / 2, "end": width}[e.attrs["text-anchor"]]
	if e.attrs["transform"] != "" {
		y -= 0.35 * f.size
		return box{x - f.size/2, y + before - width, x + f.size/2, y + before}
	}
	above, below := 0.55, 0.0
	if strings.ContainsFunc(e.text, func(r rune) bool { return r > '~' || strings.ContainsRune("bdfhikl", r) }) {
		above = 0.78
	}
	if strings.ContainsAny(e.text, "gjpqy") {
		below = 0.22
	}
	return box{x - before, y - above*f.size, x - before + width, y + below*f.size}
}

func parse(t *testing.T, svg []byte) (all []*element) {
	t.Helper()
	var open []*element
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, attrs: map[string]string{}}
			for _, a := range token.Attr {
				if _, twice := e.attrs[a.Name.Local]; twice {
					t.Fatalf("<%s> has %s twice", e.name, a.Name.Local)
				}
				e.attrs[a.Name.Local] = a.Value
			}
			if len(open) > 1 {
				e.mark = open[1]
			}
			all, open = append(all, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) > 0 {
				open[len(open)-1].text += string(token)
			}
		}
	}
}

func named(all []*element, name string) []*element {
	return slices.DeleteFunc(slices.Clone(all), func(e *element) bool { return e.name != name })
}

// marks returns the elements of this name that are part of a mark.
func marks(t *testing.T, svg []byte, name string) []*element {
	return slices.DeleteFunc(named(parse(t, svg), name), func(e *element) bool { return e.mark == nil })
}

// check tests what holds for every chart.
func check(t *testing.T, svg []byte) {
	t.Helper()
	all := parse(t, svg)
	if all[1].name != "title" || all[1].text == "" || all[2].name != "desc" || all[2].text == "" {
		t.Error("no title and description")
	}
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) || bytes.Contains(svg, []byte("%!")) {
		t.Error("a number is malformed")
	}
	for _, e := range all {
		if !slices.Contains(strings.Fields("svg title desc g rect line path circle text"), e.name) {
			t.Errorf("unexpected <%s>", e.name)
		}
		for name := range e.attrs {
			if name == "style" || name == "id" || strings.HasPrefix(name, "on") {
				t.Errorf("<%s> has %s", e.name, name)
			}
		}
	}
	texts := named(all, "text")
	var boxes []box
	for i, e := range append(texts, named(all, "rect")...) {
		b := e.bounds()
		if b.left < 0 || b.top < 0 || b.right > all[0].number("width") || b.bottom > all[0].number("height") || b.right < b.left {
			t.Errorf("<%s> %q at %v leaves the frame", e.name, e.text, b)
		}
		if i < len(texts) {
			if j := slices.IndexFunc(boxes, b.overlaps); j >= 0 {
				t.Errorf("%q overlaps %q", e.text, texts[j].text)
			}
			boxes = append(boxes, b)
		}
	}
}

var awkward = []string{
	"tea", "rum", "jig", "Quay", "bank of england", "東京", "हिन्दी", "достопримечательность", "e\u0301", "👍🏽", "",
	`<script>alert("x")</script>`, `" onload="x`, "a&b", "\x1b[31m\x00", "\xff\uffff", "\u202eevil", "two\nlines", "%s",
	strings.Repeat("W", 200), strings.Repeat("語", 90), "texts/a.txt",
}

func TestAnyDataMakesASoundChart(t *testing.T) {
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := func() string { return awkward[r.IntN(len(awkward))] }
		texts := func(most int) (s []string) {
			for i := range r.IntN(most) {
				s = append(s, text()+strconv.Itoa(i))
			}
			return s
		}
		size, shift := math.Pow10(r.IntN(30)-15), float64(r.IntN(3))/2
		score := func() float64 {
			if r.IntN(10) == 0 {
				return []float64{0, math.NaN(), math.Inf(1), size, 5e-324}[r.IntN(5)]
			}
			return (r.Float64() - shift) * size
		}
		caption := Caption{Title: text() + " title", Measure: text(), Method: text() + " " + text(), About: texts(4)}
		caption.Width = []int{0, 340, 500}[seed%3]
		docs := append(texts(24), "")
		terms := make([]Term, r.IntN([]int{3, 120}[seed%2]))
		for i := range terms {
			terms[i] = Term{Text: text(), Doc: docs[r.IntN(len(docs))], Score: score()}
		}
		steps := texts([]int{4, 60}[r.IntN(2)])
		for i := range steps {
			steps[i] = []string{steps[i], strconv.Itoa(1790 + 3*i), fmt.Sprintf("%d-%02d", 1900+i/12, i%12+1), fmt.Sprint(score())}[seed%4]
			steps[i] = strings.NewReplacer("NaN", "0", "Inf", "1").Replace(steps[i])
		}
		lines := make([]Line, r.IntN(12))
		for i := range lines {
			lines[i].Name = text()
			for range r.IntN(2 + len(steps)) {
				lines[i].Values = append(lines[i].Values, score())
			}
		}
		for name, svg := range map[string][]byte{
			"bars": Bars(caption, terms), "panels": Panels(caption, terms), "cloud": Cloud(caption, terms[:min(len(terms), 40)], true),
			"two-sided": TwoSided(caption, text(), text(), terms), "trend": Trend(caption, text(), steps, lines),
			"trends":   Trends(caption, text(), steps, panelsOf(lines)),
			"heat map": HeatMap(caption, docs, texts(30), func(int, int) float64 { return score() }),
		} {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				check(t, svg)
				if width := parse(t, svg)[0].number("width"); caption.Width == 340 && name != "heat map" && width > 341 {
					t.Errorf("it is %g wide", width)
				}
			})
		}
	}
}

// zipf returns n terms whose scores fall as real ones do.
func zipf(n int) []Term {
	terms := make([]Term, n)
	for i := range terms {
		terms[i] = Term{Text: awkward[i%8], Doc: fmt.Sprint("texts/", i%20, ".txt"), Score: 1 / float64(i+1)}
	}
	return terms
}

func TestCloudIsWholeAndRepeatable(t *testing.T) {
	svg := Cloud(Caption{}, zipf(150), true)
	check(t, svg)
	if !bytes.Equal(svg, Cloud(Caption{}, zipf(150), true)) {
		t.Error("two clouds of the same terms differ")
	}
	words := marks(t, svg, "text")
	if len(words) != 150 || math.Abs(words[0].number("font-size")-2*words[3].number("font-size")) > 0.2 {
		t.Errorf("%d words; a quarter of the score has size %g of %g", len(words), words[3].number("font-size"), words[0].number("font-size"))
	}
	if !bytes.Contains(svg, []byte(">13 others<")) {
		t.Error("the legend does not count the documents with no colour")
	}
}

func TestBarsAreToScale(t *testing.T) {
	terms := []Term{{`a"<&`, "d\t1", 4, ""}, {"b", "d\t1", 1, ""}, {"c", "d\t1", -2, ""}}
	for _, svg := range [][]byte{Bars(Caption{}, terms), Panels(Caption{}, terms), TwoSided(Caption{}, "l", "r", terms)} {
		bars := marks(t, svg, "rect")
		zero := bars[0].bounds().left
		unit := bars[0].number("width") / 4
		for i, bar := range bars {
			b, want := bar.bounds(), terms[i]
			if math.Abs(b.left-zero-unit*min(want.Score, 0)) > 0.2 || math.Abs(b.right-zero-unit*max(want.Score, 0)) > 0.2 {
				t.Errorf("%v is drawn at %v", want, b)
			}
			if bar.mark.attrs["data-term"] != want.Text || bar.mark.attrs["data-doc"] != want.Doc {
				t.Errorf("%v has the attributes %v", want, bar.mark.attrs)
			}
		}
	}
}

func TestTrendSpacesSteps(t *testing.T) {
	for steps, want := range map[string]float64{
		"1900 1910 1940": 0.25, "2020-01-01 2020-01-02 2020-01-11": 0.1, "1969-12 1970-01 1970-02": 0.5, "1 b 9": 0.5,
	} {
		dots := marks(t, Trend(Caption{}, "x", strings.Fields(steps), []Line{{Name: "tea", Values: []float64{1, 2, 3}}}), "circle")
		from := dots[0].number("cx")
		if got := (dots[1].number("cx") - from) / (dots[2].number("cx") - from); math.Abs(got-want) > 0.001 {
			t.Errorf("%s: the second is %g along, want %g", steps, got, want)
		}
	}
	path := marks(t, Trend(Caption{}, "x", strings.Fields("1 2 3 4"), []Line{{Name: "tea", Values: []float64{1, 2, math.NaN(), 3}}}), "path")[0]
	if d := path.attrs["d"]; strings.Count(d, "M") != 2 || strings.Count(d, "L") != 1 {
		t.Errorf("a missing value leaves no gap in %s", d)
	}
}

func TestHeatMapScaleLeavesOutTheDiagonal(t *testing.T) {
	docs, values := []string{"a", "b"}, [][]float64{{1, 0.1}, {0, 1}}
	var fills []string
	for _, cell := range marks(t, HeatMap(Caption{}, docs, docs, func(i, j int) float64 { return values[i][j] }), "rect") {
		fills = append(fills, cell.attrs["fill"])
	}
	if want := []string{"#eceef1", shade(1), shade(0), "#eceef1"}; !slices.Equal(fills, want) {
		t.Errorf("got %v, want %v", fills, want)
	}
}

func TestChartsSayWhatTheyLack(t *testing.T) {
	for want, svg := range map[string][]byte{
		"Only the first 200 of 201 terms": Bars(Caption{}, zipf(201)),
		"Only the first 200 of 300 terms": Panels(Caption{}, make([]Term, 300)),
		"no positive score":               Cloud(Caption{}, []Term{{Text: "tea"}}, false),
		"nothing to draw":                 Trend(Caption{}, "year", nil, nil),
	} {
		if !bytes.Contains(svg, []byte(want)) {
			t.Errorf("no chart says %q", want)
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	dates := func(from, to string) axis {
		_, a, _ := positions([]string{from, to})
		return a
	}
	for want, a := range map[string]axis{
		"0|0.002|0.004|0.006|0.008": linearAxis(0, 0.00931, 5),
		"−0.2|0|0.2|0.4|0.6":        roundAxis(-0.1, 0.6, 5),
		"0|0.5|1.0":                 roundAxis(0, 0, 2),
		"1914|1915":                 dates("1914", "1915"),
		"1920|1925|1930|1935":       dates("1918-11-11", "1939-09-01"),
		"Apr 2020|Jul 2020|Oct 2020|Jan 2021|Apr 2021|Jul 2021": dates("2020-02", "2021-08"),
		"28 Feb 2020|29 Feb 2020|1 Mar 2020":                    dates("2020-02-28", "2020-03-01"),
	} {
		if got := strings.Join(a.labels(), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A viewer with no Helvetica sets these in DejaVu Sans, at these widths.
func TestTextHasRoomInTheFallbackFont(t *testing.T) {
	for text, width := range map[string]float64{
		"Dunning's G² for party=d (90 documents, 773,108 terms)": 317.7,
		"1790_george_washington_none":                            174.1,
		"count/length × ln(N/df)":                                127.4,
	} {
		if got := smallFont.measure(text); got < width {
			t.Errorf("%s has room for %g pixels, and needs %g", text, got, width)
		}
	}
}

func TestShortNames(t *testing.T) {
	for docs, want := range map[string]string{
		"t/a1.txt t/a2.txt": "a1 a2", "t/a.txt t/a.md": "a.txt a.md", "a/1.txt b/1.txt": "a/1 b/1", "1/2/2020 1/3/2020": "1/2/2020 1/3/2020",
	} {
		if got := strings.Join(shortNames(strings.Fields(docs)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkCloud(b *testing.B) {
	for _, n := range []int{100, MaxWords} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for terms := zipf(n); b.Loop(); {
				Cloud(Caption{}, terms, true)
			}
		})
	}
}
