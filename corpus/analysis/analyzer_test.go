package analysis

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	en "github.com/kljensen/snowball/english"
	"golang.org/x/text/cases"
	tags "golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// terms runs every step over a text.
func terms(a *Analyzer, text string) string {
	var terms []string
	for _, form := range a.formsOf(text) {
		words := []string{a.Normalize(form)}
		if a.Kind(words[0]) == Compound {
			words = a.Parts(words[0])
		}
		for _, word := range words {
			switch a.Kind(word) {
			case Kept:
				terms = append(terms, a.Stem(word))
			case Character:
				terms = append(terms, "<"+word+">")
			}
		}
	}
	return strings.Join(terms, " ")
}

func TestTerms(t *testing.T) {
	var (
		bare     = Options{Stop: None, Stem: NoStem}
		sklearn  = Options{Words: Simple, Literal: true, MinLength: 2, Stop: None, Stem: NoStem}
		tidytext = Options{Words: UAX29, Literal: true, Stop: None, Stem: NoStem}
		sheets   = Options{Words: Hyphens, Literal: true, Accents: Fold, Stem: Porter}
		long     = strings.Repeat("x", 70000)
	)
	for _, c := range []struct {
		opts       Options
		text, want string
	}{
		{Options{}, "we’ll we'll WEʼLL very because VERY Because other's '''", ""},
		{Options{}, "fire bill interest", "fire bill interest"},
		{Options{}, "café cafe\u0301 CAFE", "cafe cafe cafe"},
		{Options{}, "ﬁre ſhip par\u00adish chol-\nera", "fire ship parish cholera"},
		{Options{}, "İzmir ẞ Straße ＴＥＡ Łódź Cæsar", "izmir ss strass tea lodz caesar"},
		{Options{}, "हिन्दी й go👍🏽now", "हिन्दी й go 👍"},
		{Options{}, "東京、ｶﾞ น้ำ", "<東> <京> <ガ> <น้> <ํา>"},
		{Options{}, "C++ C c# Malcolm X", "c++ c c# malcolm x"},
		{Options{}, "U.S.A. U.S.A USA U.S. U.S us e.g.", "usa usa usa u.s. u.s."},
		{Options{}, "Lloyd George's villages 1990s", "lloyd georg villag 1990s"},
		{Options{}, long + " tea", long + " tea"},
		{bare, "1,000 3.14 co2 CO₂ ΟΔΟΣ οδος", "1,000 3.14 co2 co2 οδοσ οδοσ"},
		{Options{Numbers: DropNumbers}, "1,000 3.14 co2 ١٢", "co2"},
		{Options{Numbers: SpellNumbers, Stem: NoStem}, "102 co2", "one hundred two co2"},
		{Options{Case: Keep}, "The Running running U.S.A. É", "Run run USA E"},
		{Options{Accents: Keep, Stem: NoStem}, "re\u0301sume\u0301 resume", "résumé resume"},
		{Options{MinLength: 3, Stem: NoStem}, "ox été 東", "ete <東>"},
		{Options{Words: Simple}, "isn't we'll won", "won"},
		{Options{Stem: Porter}, "generously Homer’s", "gener homer"},

		{Options{Exclude: []string{"HOMER", "Café", "D’oh", "Mr.", "van Houten"}}, "Homer's homer’s cafe d'oh Mr Van Houten tea", "tea"},
		{Options{Exclude: []string{"homer"}, Case: Keep}, "Homer's Bart", "Bart"},
		{Options{Exclude: []string{"eglise"}, Lang: "fr", Stem: NoStem}, "l’Église thé", "thé"},
		{Options{StopWords: []string{"Tea", "it’s", "to-day", "dr."}}, "the tea it's day Dr", "the day"},
		{Options{StopWords: []string{"te", "más"}, Lang: "es", Stem: NoStem}, "te té MÁS", "té"},
		{Options{StopWords: []string{"tambien"}, Lang: "es"}, "también", ""},
		{Options{StopWords: []string{}}, "the", "the"},
		{Options{Stop: "de", Stem: NoStem}, "the für daß", "the"},

		{Options{Lemmas: map[string]string{"Kine": "cow", "datums": "data"}}, "kine cows mice datums", "cow cow mouse data"},
		{Options{Lemmas: map[string]string{"mice": "mouse"}, Stem: Snowball}, "mice mouse", "mous mous"},
		{Options{Lemmas: map[string]string{"yeux": "œil"}, Lang: "fr"}, "yeux œil chats", "oeil oeil chats"},

		{Options{}, "mẹ ăn cơm THÉ me an", "mẹ ăn com thé"},
		{Options{}, "#Floods @Ann $100 #the 👏🏽 https://a.org/Floods ann@a.org", "flood ann 100 👏 a.org/floods ann@a.org"},
		{Options{}, "chol⸗\nera par\u00ad liament hy‧phen Hawai‘i", "cholera parliament hyphen hawai'i"},
		{Options{Stop: "Snowball", Stem: NoStem}, "the isn't upon", "upon"},
		{Options{Lang: "de", Stop: SnowballStop}, "für fuer zwar", ""},

		{Options{Lang: "fr", Stem: NoStem}, "L’église qu'il aujourd'hui cœur été", "église aujourd'hui coeur"},
		{Options{Lang: "it", Stem: NoStem}, "dell'arte c'è", "arte"},
		{Options{Lang: "de"}, "Häuser Haus", "haus haus"},
		{Options{Lang: "ru"}, "ёлки е\u0308лка елка за\u0301мок её", "елк елк елк замок"},
		{Options{Lang: "tr", Stem: NoStem}, "IŞIK İzmir", "ışık izmir"},
		{Options{Lang: "tr"}, "İzmir'de", "izmir"},
		{Options{Lang: "ar", Stem: NoStem}, "فِي كِتَاب", "كتاب"},
		{Options{Lang: None}, "the cafés", "the cafés"},

		{sklearn, "İzmir Straße ΟΔΟΣ ﬁre café cafe\u0301 a don't 東京", "zmir straße οδος ﬁre café cafe don 東京"},
		{tidytext, "It’s _Very_ a:b ² ____", "it’s _very_ a b ____"},
		{sheets, "The well-known cafés -- don't", "well-known cafe"},
	} {
		if got := terms(mustNew(t, c.opts), c.text); got != c.want {
			t.Errorf("%.80q under %+v:\n got %.80q\nwant %.80q", c.text, c.opts, got, c.want)
		}
	}
}

func TestDisplay(t *testing.T) {
	for _, c := range []struct {
		opts       Options
		form, want string
	}{
		{Options{}, "Cafe\u0301", "café"},
		{Options{}, "ﬁ\u00adre-\r\nman’s", "fireman's"},
		{Options{}, "Straße", "straße"},
		{Options{}, "ΟΔΟΣ", "οδος"},
		{Options{}, "İzmir", "izmir"},
		{Options{Lang: "fr"}, "L’Œuvre", "œuvre"},
		{Options{Lang: "de"}, "#Müller", "müller"},
		{Options{}, "https://t.co/Ab3", "https://t.co/Ab3"},
		{Options{}, "👩\u200d🔬", "👩\u200d🔬"},
		{Options{Case: Keep}, "Bly", "Bly"},
		{Options{Literal: true}, "It’s", "it’s"},
	} {
		if got := mustNew(t, c.opts).Display(c.form); got != c.want {
			t.Errorf("Display(%q) = %q, want %q", c.form, got, c.want)
		}
	}
}

func TestNormalizeLeavesAWordInPlace(t *testing.T) {
	a := mustNew(t, Options{})
	for _, word := range []string{"tea", "isn't", "3.14", "чай", "茶"} {
		if n := testing.AllocsPerRun(10, func() { a.Normalize(word) }); n > 0 {
			t.Errorf("%q took %v allocations", word, n)
		}
	}
}

func TestSimpleLettersNeedNoTidying(t *testing.T) {
	var letters []rune
	for r := range rune(0x10000) {
		if simple, _ := scanSimple(string(r)); simple && (r < '一' || r%997 == 0 || r == '鿿') {
			letters = append(letters, r)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, lang := range languages {
		for _, o := range []Options{{}, {Case: Keep, Accents: Fold}, {Accents: Fold}, {Accents: Keep}} {
			o.Lang = lang.name
			a := mustNew(t, o)
			for _, letter := range letters {
				for _, form := range []string{string(letter), string([]rune{letters[r.IntN(len(letters))], letter, 'a'})} {
					if got, want := a.Normalize(form), a.normalize(form); got != want || a.lang.tidy(form) != form {
						t.Fatalf("under %+v, %+q gave %+q, want %+q", o, form, got, want)
					}
				}
			}
		}
	}
}

func TestMayStartAgreesWithNormalize(t *testing.T) {
	pieces := []string{"l", "L", "d", "I", "i", "h", "qu", "O", "e", "é", "œ", "ß", "ﬁ", "İ", "ｈ", "\u0301", "\u00ad", "'", "’", "`", "＇", "-\n", ".", "1", "_"}
	r := rand.New(rand.NewPCG(3, 4))
	for _, lang := range languages {
		for _, o := range []Options{{}, {Case: Keep}, {Accents: Fold}, {Literal: true}} {
			o.Lang = lang.name
			a := mustNew(t, o)
			for range 2000 {
				form := ""
				for range 1 + r.IntN(4) {
					form += pieces[r.IntN(len(pieces))]
				}
				if first := a.Normalize(form)[0]; first < 0x80 && unicode.IsLetter(rune(first)) && !a.MayStart(form, first) {
					t.Fatalf("under %+v, %+q does start with %c", o, form, first)
				}
			}
			if a.MayStart("tea", 'r') {
				t.Errorf("under %+v, tea is not ruled out", o)
			}
		}
	}
}

func TestCasesAgreeWithLibrary(t *testing.T) {
	libLower, libFold, lang := cases.Lower(tags.Und), cases.Fold(), &language{}
	for r := range rune(0x20000) {
		if !isCased(r) || r == 'İ' || unicode.Is(unicode.Cherokee, r) { // Cherokee folds to capitals
			continue
		}
		s := norm.NFKC.String(string(r))
		if got, want := lang.fold(s), norm.NFC.String(libFold.String(s)); got != want {
			t.Errorf("fold(%+q) = %+q, want %+q", s, got, want)
		}
	}
	r, letters := rand.New(rand.NewPCG(1, 1)), []rune("ΣΣΟa1_İ'\u0301")
	for range 5000 {
		word := []rune{letters[r.IntN(7)]}
		for range r.IntN(6) {
			word = append(word, letters[r.IntN(len(letters))])
		}
		if got, want := lower(string(word)), libLower.String(string(word)); got != want {
			t.Fatalf("lower(%q) = %q, want %q", string(word), got, want)
		}
	}
}

func TestEnglishShortcutEqualsStemmer(t *testing.T) {
	for _, start := range []string{"", "b", "rota", "generaliz", "hopef", "contro", "nationali", "agreeme", "runni", "ski"} {
		for i := range 26 * 26 * 26 {
			word := start + string([]byte{'a' + byte(i%26), 'a' + byte(i/26%26), 'a' + byte(i/676)})[:min(3, 2+len(start)%2)]
			if len(start)%2 == 0 && i >= 26*26 {
				break
			}
			if got, want := stemEnglish(word), en.Stem(word, true); got != want {
				t.Fatalf("%q gave %q, want %q", word, got, want)
			}
		}
	}
}

// Stemmers index from the end of a word, so short ones are where they fail.
func TestShortWordsInEveryLanguage(t *testing.T) {
	for _, lang := range languages {
		a := mustNew(t, Options{Lang: lang.name})
		letters := []rune("'" + strings.Join(lang.stop.words(), ""))
		slices.Sort(letters)
		letters = slices.Compact(letters)
		var grow func(word string, room int)
		grow = func(word string, room int) {
			for _, r := range letters {
				if word := word + string(r); a.Stem(a.Normalize(word)) == "" {
					t.Fatalf("%s: %q has no term", lang.name, word)
				} else if room > 1 {
					grow(word, room-1)
				}
			}
		}
		grow("", 3)
	}
}

func TestStopListsDropTheirOwnWords(t *testing.T) {
	for _, name := range Languages() {
		a := mustNew(t, Options{Lang: name})
		list := a.StopWords()
		if a.lang.stemmer.stem != nil && len(list) < 70 {
			t.Errorf("%s has only %d stop words", name, len(list))
		}
		if got := terms(a, strings.Join(list, " ")); got != "" {
			t.Errorf("%s keeps %q", name, got)
		}
	}
}

func TestLemma(t *testing.T) {
	const pairs = `went:go mice:mouse better:good happier:happy biggest:big wolves:wolf women:woman firemen:fireman children's:child
	cities:city ties:tie movies:movie boxes:box churches:church headaches:headache houses:house buses:bus heroes:hero shoes:shoe toes:toe
	hoped:hope hopped:hop hoping:hope putting:put added:add called:call travelled:travel controlled:control carried:carry died:die dying:die
	visited:visit united:unite invited:invite opened:open offered:offer noticed:notice created:create treated:treat changed:change
	belonged:belong agreed:agree seeing:see used:use owed:owe played:play argued:argue settled:settle tasted:taste lasted:last
	required:require developed:develop determined:determine unlocked:unlock feelings:feel universities:university
	university universe generous news glass crisis king thing bring morning need speed red hundred unexpected teacher forest james`
	a := mustNew(t, Options{Stem: Lemma})
	for pair := range strings.FieldsSeq(pairs) {
		word, want, changes := strings.Cut(pair, ":")
		if !changes {
			want = word
		}
		if got := a.Stem(word); got != want {
			t.Errorf("%s gave %s, want %s", word, got, want)
		}
	}
}

func TestHeadword(t *testing.T) {
	for _, c := range []struct {
		opts        Options
		forms, want string
		ok          bool
	}{
		{Options{}, "tariffs Tariff’s runs running ran", "tariff tariff run run run", true},
		{Options{}, "internal international internment U.S.A.", "internal international internment usa", true},
		{Options{Case: Keep, Lemmas: map[string]string{"kine": "cow"}}, "Cows kine", "cow cow", true},
		{Options{Lang: "fr"}, "L’église chats", "église chats", false},
		{Options{Lang: "fr", Lemmas: map[string]string{"chats": "chat"}}, "chats", "chat", true},
	} {
		a, want := mustNew(t, c.opts), strings.Fields(c.want)
		for i, form := range strings.Fields(c.forms) {
			if got, ok := a.Headword(form); got != want[i] || ok != c.ok {
				t.Errorf("Headword(%q) = %q, %v; want %q, %v", form, got, ok, want[i], c.ok)
			}
		}
	}
}

func TestSpellNumber(t *testing.T) {
	for number, want := range map[string]string{
		"0": "zero", "15": "fifteen", "40": "forty", "007": "zero zero seven", "٤٢": "forty two",
		"1,000,021": "one million twenty one", "1900": "one thousand nine hundred",
		"3.14": "three point one four", "1,2": "one two", "9-11": "nine eleven",
		strings.Repeat("1", 19): strings.TrimSpace(strings.Repeat("one ", 19)),
	} {
		if got := strings.Join(spellNumber(nil, number), " "); got != want {
			t.Errorf("%s is %q, want %q", number, got, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	samples := map[string]string{ // model-written
		"english":    "When the old man came back to the village, he found that his house had been sold and that there was no one left who could tell him why it was so.",
		"french":     "Quand le vieil homme est revenu au village, il a vu que sa maison était vendue et que personne ne pouvait lui dire pourquoi elle ne serait plus à lui.",
		"german":     "Als der alte Mann in das Dorf zurückkam, sah er, dass sein Haus verkauft worden war und dass ihm niemand sagen konnte, warum es so gekommen ist.",
		"spanish":    "Cuando el viejo volvió al pueblo, vio que su casa había sido vendida y que no quedaba nadie en las calles para decirle por qué se la habían quitado.",
		"portuguese": "Quando o velho voltou à aldeia, viu que a sua casa tinha sido vendida e que não havia ninguém nas ruas para lhe dizer por que ele ficou sem ela.",
		"russian":    "Когда старик вернулся в деревню, он увидел, что его дом был продан и что там уже не было тех, кто мог бы сказать ему, почему это так.",
		"chinese":    "老人回到村里的时候，发现自己的房子已经被卖掉了，也没有人能告诉他原因。",
		"japanese":   "老人が村に戻ると、家はすでに売られていて、その理由を知る人はいなかった。",
		"korean":     "학교에 간다",
		"vietnamese": "mẹ ăn cơm",
		"hebrew":     "שָׁלוֹם עולם",
		"hindi":      "यह मेरा घर है",
		"persian":    "وقتی پیرمرد به روستا برگشت، دید که خانه\u200cاش را فروخته\u200cاند و در آن روستا کسی نبود که به او بگوید این کار برای چه بوده است.",
		"arabic":     "عندما عاد الرجل إلى القرية وجد أن بيته قد بيع ولم يكن في القرية من يقول له ما الذي حدث بعد أن سافر مع ابنه.",
		None:         "მოხუცი სოფელში დაბრუნდა",
		"greek":      strings.Repeat("Όταν ο γέρος γύρισε στο χωριό, το σπίτι του είχε πουληθεί. ", 2),
	}
	english := mustNew(t, Options{})
	for name, sample := range samples {
		if got := english.Suggest(sample); got != name && name != "english" {
			t.Errorf("suggested %q for %s", got, name)
		}
		if got := mustNew(t, Options{Lang: name}).Suggest(sample); got != "" {
			t.Errorf("suggested %q in place of %s", got, name)
		}
	}
	for _, sample := range []string{"", "de la", strings.Repeat("Juan de la Cruz, Rio de Janeiro, 12 ", 50), samples["english"] + samples["french"]} {
		if got := english.Suggest(sample); got != "" {
			t.Errorf("suggested %q for %q", got, sample)
		}
	}
}
