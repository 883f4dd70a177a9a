package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	ru "github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	tr "github.com/blevesearch/snowballstem/turkish"
	en "github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/french"
	"github.com/kljensen/snowball/hungarian"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/russian"
	"github.com/kljensen/snowball/spanish"
	"github.com/kljensen/snowball/swedish"
)

// A language is all that differs from one language to the next.
type language struct {
	name  string
	codes string // ISO 639 codes and the language's own name for itself
	// stem has the signature of kljensen/snowball's stemmers.
	stem      func(word string, stemStopWords bool) string
	stop      string   // function words
	clipped   string   // what is left of contractions by a rule that cuts at apostrophes
	elisions  []string // dropped from the front of a word, with their apostrophe
	spellings []string // pairs of a spelling and the one that replaces it
}

const (
	english = "english"
	turkish = "turkish"
)

// languages is constant data, so that it costs nothing at start-up.
var languages = [...]language{
	{
		name: "arabic", codes: "ar ara العربية", stop: arabicStop,
		stem: func(w string, _ bool) string { return run(arabic.Stem, w) },
		// Short vowels are optional, and the tatweel only stretches a word.
		spellings: []string{"\u064b", "", "\u064c", "", "\u064d", "", "\u064e", "", "\u064f", "", "\u0650", "", "\u0651", "", "\u0652", "", "\u0640", ""},
	},
	{name: "chinese", codes: "zh zho chi 中文"},
	{name: "danish", codes: "da dan dansk", stop: danishStop, stem: func(w string, _ bool) string { return run(danish.Stem, w) }},
	{name: "dutch", codes: "nl nld dut nederlands", stop: dutchStop, stem: func(w string, _ bool) string { return run(dutch.Stem, w) }},
	{name: english, codes: "en eng", stop: englishStop, clipped: englishClipped, stem: stemEnglish},
	{name: "finnish", codes: "fi fin suomi", stop: finnishStop, stem: func(w string, _ bool) string { return run(finnish.Stem, w) }},
	{
		name: "french", codes: "fr fra fre français francais", stop: frenchStop, stem: french.Stem,
		elisions:  []string{"l", "d", "j", "m", "n", "s", "t", "c", "ç", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"},
		spellings: []string{"œ", "oe", "Œ", "Oe", "æ", "ae", "Æ", "Ae"},
	},
	{name: "german", codes: "de deu ger deutsch", stop: germanStop, stem: func(w string, _ bool) string { return run(german.Stem, w) }},
	{name: "hungarian", codes: "hu hun magyar", stop: hungarianStop, stem: hungarian.Stem},
	{name: "irish", codes: "ga gle gaeilge", stop: irishStop, stem: func(w string, _ bool) string { return run(irish.Stem, w) }},
	{
		name: "italian", codes: "it ita italiano", stop: italianStop,
		stem: func(w string, _ bool) string { return run(italian.Stem, w) },
		elisions: []string{
			"l", "d", "c", "m", "n", "s", "t", "v", "ch", "gl", "un", "all", "agl", "coll", "dall", "dagl", "dell", "degl", "nell", "negl",
			"sull", "sugl", "quell", "quest", "anch", "com", "cos", "dov", "quand", "senz", "tutt", "nessun", "ciascun", "qualcun",
		},
	},
	{name: "japanese", codes: "ja jpn 日本語"},
	{name: "norwegian", codes: "no nb nn nor nob nno norsk", stop: norwegianStop, stem: norwegian.Stem},
	{name: "portuguese", codes: "pt por português", stop: portugueseStop, stem: func(w string, _ bool) string { return run(portuguese.Stem, w) }},
	{
		name: "romanian", codes: "ro ron rum română", stop: romanianStop,
		stem: func(w string, _ bool) string { return run(romanian.Stem, w) },
		// The stemmer knows only the older letters with a cedilla.
		spellings: []string{"ș", "ş", "ț", "ţ", "Ș", "Ş", "Ț", "Ţ"},
	},
	{
		name: "russian", codes: "ru rus русский", stop: russianStop, stem: stemRussian,
		spellings: []string{"ё", "е", "Ё", "Е", "\u0301", ""}, // the last marks stress
	},
	{name: "spanish", codes: "es spa español espanol", stop: spanishStop, stem: spanish.Stem},
	{name: "swedish", codes: "sv swe svenska", stop: swedishStop, stem: swedish.Stem},
	{name: "tamil", codes: "ta tam தமிழ்", stop: tamilStop, stem: func(w string, _ bool) string { return run(tamil.Stem, w) }},
	{name: "thai", codes: "th tha ไทย"},
	{name: turkish, codes: "tr tur türkçe", stop: turkishStop, stem: stemTurkish},
	{name: None},
}

// Languages returns the names that [Options.Lang] takes, besides "none".
func Languages() []string {
	var names []string
	for i := range len(languages) - 1 {
		names = append(names, languages[i].name)
	}
	return names
}

// findLanguage ignores a region, as in pt-BR or en_GB.
func findLanguage(what, name string) (*language, error) {
	key := strings.ToLower(strings.TrimSpace(name))
	if region := strings.IndexAny(key, "-_"); region >= 0 {
		key = key[:region]
	}
	i := slices.IndexFunc(languages[:], func(l language) bool { return l.name == key })
	if i < 0 {
		i = slices.IndexFunc(languages[:], func(l language) bool { return hasField(l.codes, key) })
	}
	if i < 0 {
		return nil, unknown(what, name, append(Languages(), None))
	}
	return &languages[i], nil
}

func (l *language) isStopWord(word string) bool { return hasField(l.stop, word) }

func hasField(list, word string) bool {
	for field := range strings.FieldsSeq(list) {
		if field == word {
			return true
		}
	}
	return false
}

// stemEnglish returns at once a word whose last letters end no English suffix.
// The stemmer would try its suffixes one by one, which is slow.
func stemEnglish(word string, _ bool) string {
	if plain, _ := scanASCII(word); plain && len(word) > 2 {
		switch end := word[len(word)-2:]; end {
		case "ed", "ng", "al", "ul", "ll", "er", "or", "on", "sm", "ic", "nt":
		default:
			if !strings.Contains("seyi", end[1:]) {
				return word
			}
		}
	}
	return en.Stem(word, true)
}

// stemRussian uses a stemmer that is six times as fast wherever the two agree.
func stemRussian(word string, _ bool) string {
	if utf8.RuneCountInString(word) > 2 && strings.ContainsAny(word, "аеиоуыэюя") && !strings.Contains(word, "ейш") {
		return run(ru.Stem, word)
	}
	return russian.Stem(word, true)
}

// stemTurkish first drops the endings that an apostrophe parts from a name.
func stemTurkish(word string, _ bool) string {
	name, _, _ := strings.Cut(word, "'")
	return run(tr.Stem, name)
}
