package extract

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The readers are tested through package corpus, as files. These tests reach what that cannot.

// FuzzPDFLayout checks that the text does not depend on how poppler's output is cut up.
func FuzzPDFLayout(f *testing.F) {
	f.Add(`<page width="9" height="9">
<block >
<line >
<word xMin="1" yMin="1" xMax="5" yMax="9">caf&#233;</word>
<word xMin="5" yMin="1" xMax="6" yMax="4">1</word>
<page width="9" height="9">
`, uint8(7))
	f.Fuzz(func(t *testing.T, layout string, cut uint8) {
		var whole, pieces PDFLayout
		_, _ = whole.Write([]byte(layout))
		for rest := layout; rest != ""; {
			n := min(len(rest), int(cut)+1)
			_, _ = pieces.Write([]byte(rest[:n]))
			rest = rest[n:]
		}
		text := whole.String()
		if text != pieces.String() || !utf8.ValidString(text) || strings.Count(text, "\f") != max(len(whole.Sizes)-1, 0) {
			t.Fatalf("%q, and in pieces %q, of %d pages", text, pieces.String(), len(whole.Sizes))
		}
	})
}

// FuzzMarkdown checks that every line keeps its length.
func FuzzMarkdown(f *testing.F) {
	f.Add("---\na: b\n---\n[a](b\n\"c\") H<sub>é</sub>O <!-- x\n--> `y` [^1]\\[\n")
	f.Fuzz(func(t *testing.T, file string) {
		file = strings.ToValidUTF8(file, "?") + "\n"
		text, err := Markdown(t.Context(), file)
		if err != nil {
			t.Fatal(err)
		}
		lengths := func(s string) (all []int) {
			for line := range strings.Lines(s) {
				all = append(all, utf8.RuneCountInString(line))
			}
			return all
		}
		if !slices.Equal(lengths(text.Body), lengths(file)) {
			t.Fatalf("%q became %q", file, text.Body)
		}
	})
}
