package corpus

import "testing"

func TestSheetIsRemembered(t *testing.T) {
	row := func(cell string) string { return "<row>" + inline(cell) + "</row>" }
	files{"a.xlsx": xlsx("", row("said")+row("green tea")+row("black tea"))}.write(t)
	listing, err := Source{Path: "a.xlsx"}.List(t.Context())
	must(t, err)
	for b := range Read(t.Context(), listing.Files) {
		listing.Guesses.Add(b.Guesses)
	}
	guesses := listing.Guesses
	equal(t, "options", guesses.Agreed(Options{}), Options{Sheet: "Data", Text: []string{"said"}})

	// The cover is now as long as the data, and comes first.
	files{"a.xlsx": xlsx("", row("said")+row("green tea"))}.write(t)
	read(t, Source{Path: "a.xlsx"}).want(t, "a cover")
	read(t, Source{Path: "a.xlsx", Guesses: guesses}).want(t, "green tea")

	typed := Options{Sheet: "Cover"}
	read(t, Source{Path: "a.xlsx", Options: typed, Guesses: guesses.After(Options{}, typed)}).want(t, "a cover")
}
