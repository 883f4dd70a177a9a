package wording

import "testing"

func TestWording(t *testing.T) {
	abc := []string{"a", "b", "c"}
	for _, c := range [][2]string{
		{Plural(0, "file"), "0 files"},
		{Plural(1, "file"), "1 file"},
		{Plural(1234567, "file"), "1,234,567 files"},
		{Thousands(-123456), "-123,456"},
		{Series(nil), ""},
		{Series(abc[:1]), "a"},
		{Series(abc), "a, b and c"},
		{Some(abc, 5), "a, b, c"},
		{Some(abc, 1), "a and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
