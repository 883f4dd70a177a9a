package web

import (
	"fmt"
	"strings"

	"github.com/salient-search/salient/corpus"
)

// The browser tests' corpora. Their texts are model-written.

// speeches are twelve, by two parties. One speaker has a comma in his name.
func speeches() (docs []corpus.Document) {
	speakers := []string{"Adams, John", "Adams", "John"}
	themes := map[string]string{
		"r": "Freedom is our cause. The tariff guards the farm, and the tariff guards the mill.\n",
		"d": "The terrorists fled, and one terrorist stayed. We sent 10,000 men in 10 ships. Freedom has a price.\n",
	}
	for i := range 12 {
		party, year := "rd"[i%2:][:1], fmt.Sprint(1900+5*i)
		text := strings.Repeat("It was a year of work and of rest.\n", 120) + strings.Repeat(themes[party], 1+i%3)
		if party == "r" {
			text += strings.Repeat("Freedom again!\n", 9)
		}
		if i == 4 {
			text += "“Zebras graze where quaggas grazed,” said the keeper. We join no League of Nations, yet seek peace.\n" +
				strings.Repeat("So it went.\n", 80) + "Peace at last.\n"
		}
		fields := []corpus.Field{{Name: "year", Value: year}, {Name: "party", Value: party}, {Name: "who", Value: speakers[i%3]}}
		docs = append(docs, corpus.Document{ID: "s" + year, Text: text, Fields: fields, Place: corpus.Place{Line: 1}})
	}
	return docs
}

// novel has 40 chapters, in about as many parts.
func novel() corpus.Document {
	var text strings.Builder
	for chapter := 1; chapter <= 40; chapter++ {
		fmt.Fprintf(&text, "Chapter %d\n\nA zebra came.\n%s\n", chapter, strings.Repeat("It was a long day.\n", 1000))
	}
	return corpus.Document{ID: "novel", Text: text.String()}
}

// letters are 70 pairs that differ in one word.
func letters() (docs []corpus.Document) {
	for i := range 140 {
		var text strings.Builder
		for word := range 20 {
			fmt.Fprintf(&text, "w%dx%d ", i/2, word)
		}
		docs = append(docs, corpus.Document{ID: fmt.Sprintf("l%03d", i), Text: text.String() + []string{"Ann", "Bob"}[i%2]})
	}
	return docs
}

const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`

func withMarkup() []corpus.Document {
	field := func(value string) []corpus.Field { return []corpus.Field{{Name: "<b>", Value: value}} }
	return append(fruit(),
		corpus.Document{ID: markup, Title: markup, Text: "Markup " + markup + " banana.", Fields: field(markup)},
		corpus.Document{ID: "other", Text: "date", Fields: field("<i>")})
}
