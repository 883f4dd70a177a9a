package analysis

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestFlagValues(t *testing.T) {
	for _, c := range []struct {
		value     pflag.Value
		good      map[string]string
		bad, hint string
	}{
		{new(Rule), map[string]string{"UAX29": "uax29"}, "words", "unicode, uax29, simple or hyphens"},
		{new(Folding), map[string]string{"keep": "keep"}, "lower", "fold or keep"},
		{new(Numbers), map[string]string{"words": "words"}, "spell", "keep, drop or words"},
		{new(Stemmer), map[string]string{"none": "none"}, "krovetz", "snowball, porter, lemma or none"},
		{new(Range), map[string]string{"2": "2", "1-3": "1-3", "1, 2": "1-2"}, "0 9 3-1 1- -1 x", "from 1 to 8"},
		{new(Bound), map[string]string{"5": "5", "65%": "65%", "0.65": "65%", "1.0": "100%", "0.7 %": "0.7%"}, "-1 1.5 101% % NaN x", "65%"},
	} {
		for in, want := range c.good {
			if err := c.value.Set(in); err != nil || c.value.String() != want {
				t.Errorf("%s %q gave %q, %v; want %q", c.value.Type(), in, c.value, err, want)
			}
		}
		for _, in := range strings.Split(c.bad+" ", " ") {
			if err := c.value.Set(in); err == nil || !strings.Contains(err.Error(), c.hint) {
				t.Errorf("%s %q gave the error %v", c.value.Type(), in, err)
			}
		}
	}
}

func TestPercentageIsExactlyItsFraction(t *testing.T) {
	for in, share := range map[string]float64{"65%": 0.65, "0.7%": 0.007, "57.7%": 0.577} {
		var b Bound
		if err := b.Set(in); err != nil || b.Of(366) != share*366 {
			t.Errorf("%s of 366 is %v, %v; want %v", in, b.Of(366), err, share*366)
		}
	}
}

func TestNewRefuses(t *testing.T) {
	for hint, o := range map[string]Options{
		`language "klingon": use arabic, `: {Lang: "klingon"},
		"no Snowball stop list":            {Lang: "ko", Stop: SnowballStop},
		`stop list "x"`:                    {Stop: "x"},
		"word rule":                        {Words: "x"},
		"n-gram":                           {Ngram: Range{0, 2}},
		"number of documents":              {MaxDF: Bound{Share: 2}},
		"no term would be left":            {MinDF: Bound{Count: 5}, MaxDF: Bound{Count: 2}},
		"`Options.MinLength`":              {MinLength: -1},
		"`Options.MaxTerms`":               {MaxTerms: -1},
		"`Options.Lemmas`":                 {Lang: "de", Stem: Lemma},
	} {
		if _, err := New(o); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%+v gave the error %v, want one with %q", o, err, hint)
		}
	}
}

func TestDefaults(t *testing.T) {
	want := Options{Lang: "portuguese", Words: Unicode, Case: Fold, Accents: Keep, Numbers: KeepNumbers, Stop: "portuguese", Stem: Snowball, Ngram: Range{1, 1}}
	for _, o := range []Options{{Lang: "pt-BR"}, {Lang: "Portuguese"}, want} {
		if got := mustNew(t, o).Options(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestOptionsSurviveJSON(t *testing.T) {
	if data, _ := json.Marshal(Options{}); string(data) != "{}" {
		t.Errorf("zero options are %s", data)
	}
	want := Options{StopWords: []string{}, Ngram: Range{1, 3}, MinDF: Bound{Count: 2}, MaxDF: Bound{Share: 0.65}}
	data, _ := json.Marshal(want)
	var got Options
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gave %+v, %v", data, got, err)
	}
}

func TestSame(t *testing.T) {
	base := mustNew(t, Options{})
	for _, c := range []struct {
		opts                Options
		split, stems, terms bool
	}{
		{Options{Lang: "en", Stem: Snowball, MinLength: 1, Ngram: Range{1, 2}, MaxTerms: 5}, true, true, true},
		{Options{Stop: None}, true, true, false},
		{Options{StopWords: []string{}}, true, true, false},
		{Options{Exclude: []string{"tea"}}, true, true, false},
		{Options{Numbers: DropNumbers}, true, true, false},
		{Options{Accents: Keep}, true, false, false},
		{Options{Stem: Porter}, true, false, false},
		{Options{Words: Simple}, false, true, false},
	} {
		a := mustNew(t, c.opts)
		if got := [...]bool{a.SameSplit(base), a.SameStems(base), a.SameTerms(base)}; got != [...]bool{c.split, c.stems, c.terms} {
			t.Errorf("%+v: same split, stems and terms: %v", c.opts, got)
		}
	}
}

func TestDescribe(t *testing.T) {
	got := mustNew(t, Options{
		Words: Simple, Literal: true, StopWords: []string{"a", "the"}, MinLength: 2, Stem: Porter,
		Ngram: Range{1, 2}, MinDF: Bound{Count: 2}, MaxDF: Bound{Share: 0.65},
	}).Describe()
	const want = "Words were runs of letters, numbers and underscores. Text was put in lower case and accents were kept. " +
		"Dropped were a custom stop list of 2 words and words of fewer than 2 characters. Words were stemmed with the original Porter stemmer (" + snowballstemVersion + "). " +
		"Terms were n-grams of 1 to 2 words, running over dropped words and punctuation. " +
		"A term was kept only if it was in at least 2 documents and in at most 65% of the documents."
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParseList(t *testing.T) {
	want := []string{"tea", "c#", "new york", "don't"}
	for _, text := range []string{
		"tea\nc#\nnew york\ndon't",
		"\ufeff# my list\r\ntea  | a drink\r\n\r\n c# # a language\rnew\u00a0 york \r\ndon't\r\n",
		"tea, c#; new york\tdon't,",
		`["tea", 'c#', “new york”, "don't"]`,
	} {
		if got := ParseList(text); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := ParseList("10,000,tea, 1914,1915"); !slices.Equal(got, []string{"10,000", "tea", "1914", "1915"}) {
		t.Errorf("numbers gave %q", got)
	}
	if ParseList("") == nil {
		t.Error("an empty file must give an empty list, not the default one")
	}
}

func TestParseLemmas(t *testing.T) {
	want := map[string]string{"went": "go", "gone": "go", "mice": "mouse"}
	for _, text := range []string{
		"went go\ngone\tgo\nmice,mouse\n",
		"go\twent\ngo\tgone\nmouse\tmice",
		"# verbs\r\ngo -> went, gone\r\n\r\nmouse->mice",
		"went, gone => go\nmice => mouse",
		"\ufeff\"Lemma\",\"Form\"\ngo,went,gone\nmouse,mice,",
	} {
		if got, err := ParseLemmas(text); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	if _, err := ParseLemmas("went go\n\nmice\n"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("a lone word gave the error %v", err)
	}
}

func FuzzLists(f *testing.F) {
	f.Add("go -> went, gone # verbs\r\n'mice',mouse", "the mice went")
	f.Fuzz(func(t *testing.T, file, text string) {
		list := ParseList(file)
		lemmas, _ := ParseLemmas(file)
		if slices.Contains(list, "") || lemmas[""] != "" {
			t.Fatalf("%q has an empty entry", file)
		}
		a := mustNew(t, Options{StopWords: list, Exclude: list, Lemmas: lemmas})
		for _, form := range a.formsOf(text) {
			checkForm(t, a, form)
		}
	})
}
