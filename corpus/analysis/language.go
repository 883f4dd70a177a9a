package analysis

import (
	"slices"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/el"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/ga"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/tamil"
	turkishstem "github.com/blevesearch/snowballstem/turkish"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/swedish"
)

// A language is all that differs from one language to the next.
type language struct {
	name      string
	codes     string // ISO 639 codes and the language's own name for itself
	stemmer   stemmer
	stop      stopList // the default
	elisions  []string // dropped from the front of a word, with their apostrophe
	spellings []string // pairs of a spelling and the one that replaces it
}

// The languages that the code treats apart.
const (
	english    = "english"
	german     = "german"
	greek      = "greek"
	korean     = "korean"
	turkish    = "turkish"
	vietnamese = "vietnamese"
)

// What the statement of method gives as the source of a stemmer or a list. A
// test checks the libraries' versions against go.mod. Raise salient's own when
// one of its lists or stemmers changes.
const (
	bleveVersion        = "blevesearch/bleve/v2 v2.6.3"
	snowballstemVersion = "blevesearch/snowballstem v0.9.0"
	kljensenVersion     = "kljensen/snowball v0.10.0"
	ownVersion          = "version 1"
)

// A stemmer is a language's own. The zero value is none.
type stemmer struct {
	stem    func(word string) string
	name    string // with %s for the language
	version string
	quick   bool // it takes no longer than finding a word among a million, about 200 ns
}

const snowballStemmer = "the %s Snowball stemmer"

func compiled(stem func(*snowballstem.Env) bool) stemmer {
	return stemmer{
		stem: func(word string) string { return run(stem, word) },
		name: snowballStemmer, version: snowballstemVersion,
	}
}

func quick(s stemmer) stemmer {
	s.quick = true
	return s
}

func kljensen(stem func(word string, stemStopWords bool) string) stemmer {
	return stemmer{
		stem: func(word string) string { return stem(word, true) },
		name: snowballStemmer, version: kljensenVersion,
	}
}

var languages = [...]language{
	{
		name: "arabic", codes: "ar ara العربية",
		stemmer: compiled(arabic.Stem), stop: stopList{author: savoy, file: ar.ArabicStopWords},
		spellings: []string{"أ", "ا", "إ", "ا", "آ", "ا"}, // writers often leave these marks off
	},
	{name: "chinese", codes: "zh zho chi 中文"},
	{
		name: "danish", codes: "da dan dansk",
		stemmer: quick(compiled(danish.Stem)), stop: snowballList(da.DanishStopWords),
	},
	{name: "dutch", codes: "nl nld dut nederlands", stemmer: compiled(dutch.Stem), stop: snowballList(nl.DutchStopWords)},
	{
		name: english, codes: "en eng",
		stemmer: stemmer{stem: stemEnglish, name: snowballStemmer, version: kljensenVersion}, stop: ownList(englishStop),
	},
	{name: "finnish", codes: "fi fin suomi", stemmer: compiled(finnish.Stem), stop: snowballList(fi.FinnishStopWords)},
	{
		name: "french", codes: "fr fra fre français francais",
		stemmer: compiled(french.Stem), stop: snowballList(fr.FrenchStopWords),
		elisions:  []string{"l", "d", "j", "m", "n", "s", "t", "c", "ç", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"},
		spellings: []string{"œ", "oe", "Œ", "Oe", "æ", "ae", "Æ", "Ae"},
	},
	{
		name: german, codes: "de deu ger deutsch",
		stemmer:   stemmer{stem: stemGerman, name: "the %s2 Snowball stemmer", version: snowballstemVersion},
		stop:      snowballList(de.GermanStopWords),
		spellings: []string{"ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue"},
	},
	{
		name: greek, codes: "el ell gre ελληνικά",
		stemmer: stemmer{stem: stemGreek, name: snowballStemmer, version: "the algorithm of Snowball 2.2"},
		stop:    stopList{author: lucene, file: el.GreekStopWords},
	},
	{name: "hebrew", codes: "he iw heb עברית", stop: ownList(hebrewStop)},
	{
		name: "hindi", codes: "hi hin हिन्दी हिंदी",
		stemmer: stemmer{stem: stemHindi, name: "Ramanathan and Rao's %s stemmer", version: bleveVersion},
		stop:    stopList{author: savoy, file: hi.HindiStopWords},
	},
	{
		name: "hungarian", codes: "hu hun magyar",
		stemmer: quick(compiled(hungarian.Stem)), stop: snowballList(hu.HungarianStopWords),
	},
	{
		name: "irish", codes: "ga gle gaeilge",
		stemmer: quick(compiled(irish.Stem)), stop: snowballList(ga.IrishStopWords),
	},
	{
		name: "italian", codes: "it ita italiano",
		stemmer: compiled(italian.Stem), stop: snowballList(it.ItalianStopWords),
		elisions: []string{
			"l", "d", "c", "m", "n", "s", "t", "v", "ch", "gl", "un", "all", "agl", "coll", "dall", "dagl",
			"dell", "degl", "nell", "negl", "sull", "sugl", "quell", "quest", "anch", "com", "cos", "dov",
			"quand", "senz", "tutt", "nessun", "ciascun", "qualcun",
		},
	},
	{name: "japanese", codes: "ja jpn 日本語"},
	{
		name: korean, codes: "ko kor 한국어",
		stemmer: stemmer{stem: stemKorean, name: "salient's rules for %s endings", version: ownVersion},
		stop:    ownList(koreanStop),
	},
	{
		name: "norwegian", codes: "no nb nn nor nob nno norsk",
		stemmer: kljensen(norwegian.Stem), stop: snowballList(no.NorwegianStopWords),
	},
	{
		name: "persian", codes: "fa fas per farsi فارسی",
		stemmer:   stemmer{stem: stemPersian, name: "salient's rules for %s endings", version: ownVersion},
		stop:      stopList{author: savoy, file: fa.PersianStopWords},
		spellings: []string{"أ", "ا", "إ", "ا", "آ", "ا", "ى", "ي", "ۀ", "ه", "ة", "ه"},
	},
	{
		name: "portuguese", codes: "pt por português",
		stemmer: compiled(portuguese.Stem), stop: snowballList(pt.PortugueseStopWords),
	},
	{
		name: "romanian", codes: "ro ron rum română",
		stemmer: compiled(romanian.Stem), stop: stopList{author: savoy, file: ro.RomanianStopWords},
		// The stemmer knows only the older letters with a cedilla.
		spellings: []string{"ș", "ş", "ț", "ţ", "Ș", "Ş", "Ț", "Ţ"},
	},
	{
		name: "russian", codes: "ru rus русский",
		stemmer: quick(compiled(russian.Stem)), stop: snowballList(ru.RussianStopWords),
		spellings: []string{"ё", "е", "Ё", "Е", "\u0301", ""}, // the last marks stress
	},
	{
		name: "spanish", codes: "es spa español espanol",
		stemmer: compiled(spanish.Stem), stop: snowballList(es.SpanishStopWords),
	},
	{name: "swedish", codes: "sv swe svenska", stemmer: kljensen(swedish.Stem), stop: snowballList(sv.SwedishStopWords)},
	{name: "tamil", codes: "ta tam தமிழ்", stemmer: compiled(tamil.Stem), stop: ownList(tamilStop)},
	{name: "thai", codes: "th tha ไทย"},
	{
		name: turkish, codes: "tr tur türkçe",
		stemmer: compiled(turkishstem.Stem), stop: stopList{author: lucene, file: tr.TurkishStopWords},
	},
	{
		name: vietnamese, codes: "vi vie", stop: ownList(vietnameseStop),
		// The tone of oa, oe and uy is written on either vowel.
		spellings: strings.Fields(`òa oà óa oá ỏa oả õa oã ọa oạ òe oè óe oé ỏe oẻ õe oẽ ọe oẹ
			ùy uỳ úy uý ủy uỷ ũy uỹ ụy uỵ ÒA OÀ ÓA OÁ ỎA OẢ ÕA OÃ ỌA OẠ ÒE OÈ ÓE OÉ ỎE OẺ ÕE OẼ ỌE OẸ
			ÙY UỲ ÚY UÝ ỦY UỶ ŨY UỸ ỤY UỴ Ủy Uỷ Úy Uý`),
	},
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

// findLanguage returns nil for an unknown name. It ignores a region, as in pt-BR or en_GB.
func findLanguage(name string) *language {
	key := strings.ToLower(strings.TrimSpace(name))
	if region := strings.IndexAny(key, "-_"); region >= 0 {
		key = key[:region]
	}
	i := slices.IndexFunc(languages[:], func(l language) bool { return l.name == key })
	if i < 0 {
		i = slices.IndexFunc(languages[:], func(l language) bool { return slices.Contains(strings.Fields(l.codes), key) })
	}
	if i < 0 {
		return nil
	}
	return &languages[i]
}
