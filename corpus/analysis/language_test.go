package analysis

import (
	"cmp"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// In each case, the words between two bars must meet, and no two groups may.
func TestWordsThatMeet(t *testing.T) {
	check := func(what, lang, groups string, key func(*Analyzer, string) string) {
		a, seen := mustNew(t, Options{Lang: lang}), map[string]string{}
		for group := range strings.SplitSeq(groups, "|") {
			forms := strings.Fields(group)
			want := key(a, forms[0])
			for _, form := range forms {
				if got := key(a, form); got != want || len(a.formsOf(form)) != 1 {
					t.Errorf("%s: the %s of %s is %q, but that of %s is %q", lang, what, form, got, forms[0], want)
				}
			}
			if other, ok := seen[want]; ok {
				t.Errorf("%s: %s and %s have the same %s", lang, other, forms[0], what)
			}
			seen[want] = forms[0]
		}
	}
	const scripts = "שָׁלוֹם שלום | צה\"ל צה״ל | علی علي عَلِيّ | کتاب كتاب كـتـاب | ١٩٤٨ ۱۹۴۸ १९४८ 1948 | ٣٫٥ 3.5"
	for _, c := range [][2]string{
		{"he", scripts}, {"fa", scripts}, {"ar", scripts}, {"en", scripts}, {None, scripts},
		{"ar", "أحمد احمد | على | علي"},
		{"fa", "کتاب\u200cها کتابها | خانهٔ خانۀ خانه"},
		{"el", "Αθήνα ΑΘΗΝΑ Ἀθῆνα | προϊόν ΠΡΟΪΟΝ | οδός ΟΔΟΣ"},
		{"en", "Αθήνα ΑΘΗΝΑ | col·lecció COL·LECCIÓ coŀlecció"},
		{"vi", "hòa hoà HÒA ho\u0300a | hóa hoá | hoa | thủy thuỷ | mẹ | me"},
		{"tr", "Ankara Ankara'da ANKARA’DAN | O'Brien O'Brien'ın | O"},
		{"de", "Müller Mueller MÜLLER Mu\u0308ller | Muller | Öl Oel | Straße Strasse"},
	} {
		check("word", c[0], c[1], (*Analyzer).Normalize)
	}
	for _, c := range [][2]string{
		{"hu", "bomba | bot botok"},
		{"el", "Αθήνα ΑΘΗΝΑΣ | άνθρωπος ανθρώπων ανθρώπους | πρόβλημα προβλήματα"},
		{"hi", "लड़का लड़के लडकों | किताब किताबें किताबों | हिन्दी हिंदी"},
		{"fa", "کتاب کتاب\u200cها کتاب\u200cهای کتابی | خیابان خیابان\u200cها | بزرگ بزرگ\u200cترین"},
		{"ko", "학교 학교에 학교에서는 학교를 학교가 | 집 집으로 집이 | 서울 서울로 | 국가 국가의 | 국 | " +
			"고양이 고양이가 고양이들은 | 공부 공부했다 공부하는 | 1948년 1948년에 | NASA NASA가"},
		{"de", "Müller Mueller Müllers | Häuser Haeuser Haus | Bauer Bauern | Quelle Quellen"},
	} {
		check("term", c[0], c[1], func(a *Analyzer, form string) string { return a.Stem(a.Normalize(form)) })
	}
}

// snowballData is where Debian's package snowball-data has each stemmer's test words.
const snowballData = "/usr/share/snowball/data"

// TestStemmersGiveSnowballsOutput takes an even sample of the longest lists.
func TestStemmersGiveSnowballsOutput(t *testing.T) {
	if _, err := os.Stat(snowballData); err != nil {
		t.Skip("this needs the package snowball-data")
	}
	// The words on which a stemmer is known to differ.
	except := map[string]string{
		"finnish": "[éíñ]", // later versions of the algorithm leave three foreign names alone
		"french":  "[ëï]",  // later versions treat these letters apart
		german:    "^quae$",
		"russian": "ё", // Normalize has made it е
		// Snowball's output has η for ϊ, and keeps the accents of ancient Greek.
		greek: `[ϊΐ\x{300}-\x{36f}\x{1f00}-\x{1fff}]`,
	}
	for _, lang := range languages {
		if !strings.Contains(lang.stemmer.name, "Snowball") {
			continue
		}
		folder := cmp.Or(map[string]string{german: "german2"}[lang.name], lang.name)
		words, stems := readLines(t, folder, "voc.txt"), readLines(t, folder, "output.txt")
		step := len(words)/100_000 + 1
		// A word with a digit is never stemmed, and none starts with an apostrophe.
		skip := regexp.MustCompile(`[0-9]|^'|` + cmp.Or(except[lang.name], "^$"))
		checked, wrong := 0, 0
		for i := 0; i < len(words) && wrong < 10; i += step {
			if skip.MatchString(words[i]) || stems[i] == "" {
				continue
			}
			checked++
			if got := lang.stemmer.stem(words[i]); got != stems[i] {
				wrong++
				t.Errorf("%s: %s gave %s, want %s", lang.name, words[i], got, stems[i])
			}
		}
		t.Logf("%s: checked %d of %d words", lang.name, checked, len(words))
	}
}

func readLines(t *testing.T, folder, name string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(snowballData, folder, name+"*"))
	if len(paths) == 0 {
		t.Fatalf("%s has no %s", folder, name)
	}
	file, err := os.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(paths[0], ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func TestStatedVersionsAreTheLibraries(t *testing.T) {
	mod, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range []string{bleveVersion, snowballstemVersion, kljensenVersion} {
		if !strings.Contains(string(mod), "github.com/"+version) {
			t.Errorf("go.mod does not have %s", version)
		}
	}
	method := mustNew(t, Options{Lang: "de"}).Describe()
	for _, want := range []string{
		"Snowball's German stop list of 231 words (from " + bleveVersion + ")",
		"the German2 Snowball stemmer (" + snowballstemVersion + ")",
	} {
		if !strings.Contains(method, want) {
			t.Errorf("%q lacks %q", method, want)
		}
	}
}

func TestEndsBlock(t *testing.T) {
	for gap, want := range map[string]bool{
		" ": false, "\n": false, "\r\n  ": false, "\r": false, "\n\f": false,
		"\n\n": true, "\r\n \r\n": true, "\r\r": true, "\t": true, "\n\t": true,
	} {
		if EndsBlock(gap) != want {
			t.Errorf("EndsBlock(%q) is not %v", gap, want)
		}
	}
}
