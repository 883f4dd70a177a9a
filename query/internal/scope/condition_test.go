package scope

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salient-search/salient/query/internal/misuse"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestConditionsOnValuesAsSaved(t *testing.T) {
	for _, c := range []struct{ cond, values, kept, note string }{
		{"x>=2024-02", "31/01/2024|01/02/2024|5/6/2024", "01/02/2024|5/6/2024", `read the x "01/02/2024" as 2024-02-01, not 2024-01-02`},
		{"x<02/01/2024", "01/31/2024|02/01/2024", "01/31/2024", `"02/01/2024" as 2024-02-01`},
		{"x>31/01/2024", "2024-01-31|2024-02-01", "2024-02-01", ""},
		{"x=2024", "01/02/2024|03/04/2023", "01/02/2024", ""}, // either reading gives this
		{"x=2024-02", "01.02.2024|02.01.2024", "01.02.2024", ""},
		{"x=2024-01-31", "31-Jan-2024|January 31, 2024|2024/1/31|1/31/2024 2:05 PM|Feb 1, 2024", "31-Jan-2024|January 31, 2024|2024/1/31|1/31/2024 2:05 PM", ""},
		{"x>2024-01-31 14:00", "1/31/2024 2:05 PM|1/31/2024 9:00", "1/31/2024 2:05 PM", ""},
		{"x>1000", "1,200|900", "1,200", `read the x "1,200" as 1200, not 1.200`},
		{"x>1000", "1,200|1,5|1.200,50", "1.200,50", `read the x "1,200" as 1.200, not 1200`},
		{"x>1,5", "1.25|2.5", "2.5", ""},
		{"x>1.5", "1,25|2,5", "2,5", ""},
		{"x>3", "3.142|2.718", "3.142", ""},
		{"x>=30", "$30|12%|1 200 €|-1,234.5", "$30|1 200 €", ""},
		{"x=1200", "1,200.00|12", "1,200.00", ""},
		{"x=1,2", "1|2|1.2|3", "1|2", ""},
		{"x=1,5", "1|1,5|2", "1,5", ""},
		{"x=Smith, Ann", "Smith, Ann|Smith|Bo", "Smith, Ann", ""},
		{`x="a, b", c`, "a|b|a, b|c", "a, b|c", ""},
		{`x="say ""no""","*"`, `say "no"|*|other`, `say "no"|*`, ""},
		{`x="Ann" Lee`, `"Ann" Lee|Ann`, `"Ann" Lee`, ""},
		{"x=007", "007|7", "007", ""},
		{"x=7", "007|7|7E0", "7", ""},
		{"x=7", "07|08", "07", ""},
		{"x=1.1", "1.1|1.10", "1.1|1.10", `write x="1.1" for that spelling alone`},
		{`x="1.1"`, "1.1|1.10", "1.1", ""},
		{"x=Jos\u00e9", "Jose\u0301|Jose", "Jose\u0301", ""},
		{"x=z", "a|b", "", ""},
		{"x!=", "a|b", "a|b", ""},
		{"not x<5", "3|7|n/a|", "7|n/a|", ""},
		{"x<>a", "a|b", "b", ""},
		{"x>5", "7|n/a", "7", `cannot be compared with 5, such as "n/a"`},
		{"x>5", "7|", "7", "leaves out the documents with no x"},
		{"x>2024-06", "2024|2025", "2025", `such as "2024"`},
		{"x>2020", "1/2/24", "", `such as "1/2/24"`},
		{"x>1/2/24", "3/1/23", "3/1/23", "compares text"},
	} {
		values := strings.Split(c.values, "|")
		meets, notes, err := must(ParseCondition(c.cond)).Test(slices.Values(values))
		if err != nil {
			t.Errorf("%s of %s: %v", c.cond, c.values, err)
			continue
		}
		kept, said := strings.Join(slices.DeleteFunc(values, func(v string) bool { return !meets(v) }), "|"), strings.Join(notes, "; ")
		if kept != c.kept || !strings.Contains(said, c.note) || c.note == "" && said != "" {
			t.Errorf("%s of %s: got %q, noting %q; want %q, noting %q", c.cond, c.values, kept, said, c.kept, c.note)
		}
	}
}

func TestNoValueIsPassedOver(t *testing.T) {
	for cond, want := range map[string]string{
		"x=a,year>=1945": "more than one condition",
		"x=a,dem":        `no document has the value "dem"`,
		"x!=dem":         `no document has the value "dem"`,
		"not x=dem":      `no document has the value "dem"`,
		"x=a,b":          `write x="a,b" for the one`,
	} {
		_, _, err := must(ParseCondition(cond)).Test(slices.Values([]string{"a", "b", "a,b"}))
		if !errors.Is(err, misuse.Err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", cond, err, want)
		}
	}
}

func FuzzQuotedValue(f *testing.F) {
	f.Add(`a, "b" and c<d*`, "a")
	f.Fuzz(func(t *testing.T, value, other string) {
		if !utf8.ValidString(value) || compose(`"`+value) != `"`+compose(value) {
			t.Skip()
		}
		meets, _, err := must(ParseCondition("x=" + quote(value))).Test(slices.Values([]string{value, other}))
		if err != nil || !meets(value) || meets(other) != (compose(other) == compose(value)) {
			t.Fatalf("%q beside %q: %v", value, other, err)
		}
		if c, err := ParseCondition(value); err == nil {
			_, _, _ = c.Test(slices.Values([]string{other})) // it must not panic
		}
	})
}

func TestDatesAreNeverGuessed(t *testing.T) {
	for cond, values := range map[string][]string{
		"x>=2024-02":    {"01/02/2024", "03/04/2024"},
		"x=2024-02":     {"01/02/2024", "31/01/2024", "01/31/2024"},
		"x>=01/02/2024": {"2024-01-15"},
	} {
		_, _, err := must(ParseCondition(cond)).Test(slices.Values(values))
		if !errors.Is(err, misuse.Err) || !strings.Contains(err.Error(), "may be 2024-01-02 or 2024-02-01") {
			t.Errorf("%s of %s: got %v", cond, values, err)
		}
	}
}

func FuzzReadings(f *testing.F) {
	for _, value := range []string{"31/01/2024 2:05 pm", "-1.200,5 €", "Jan 5, 1914", "1 2 3", ",,1"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		american, european := readings(value)
		for _, read := range []string{american, european} {
			if read != "" && (!isQuantity(read) || notation{}.standard(read) != read) {
				t.Fatalf("%q reads as %q, which is not standard", value, read)
			}
		}
	})
}
