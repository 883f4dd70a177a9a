package analysis

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var rules = []Rule{Unicode, UAX29, Simple, Hyphens}

func mustNew(t testing.TB, o Options) *Analyzer {
	t.Helper()
	a, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestForms(t *testing.T) {
	for _, c := range []struct {
		rule       Rule
		text, want string
	}{
		{Unicode, "we’ll we'll weʼll 'tis dogs' '''", "we’ll|we'll|weʼll|tis|dogs"},
		{Unicode, "1,000 3.14 co2 1. 2 a,1 H₂O war¹", "1,000|3.14|co2|1|2|a|1|H₂O|war"},
		{Unicode, "par\u00adish end\u00ad  a\u200d\u200cb", "par\u00adish|end|a\u200d\u200cb"},
		{Unicode, "chol-\nera chol¬ \r\n  era chol\u00ad\rera", "chol-\nera|chol¬ \r\n  era|chol\u00ad\rera"},
		{Unicode, "Lloyd-\nGeorge so--\nthen one-\n\ntwo 19-\nth", "Lloyd|George|so|then|one|two|19|th"},
		{Unicode, "well-known snake_case", "well|known|snake|case"},
		{Unicode, "U.S.A. U.S, J.R.Tolkien A. Smith e.g., end.Next É.U.", "U.S.A.|U.S|J.R.|Tolkien|A|Smith|e.g.|end|Next|É.U."},
		{Unicode, "C++, C#. C C++11 a+b no#1 Malcolm X", "C++|C#|C|C++|11|a|b|no|#1|Malcolm|X"},
		{Unicode, "go👍🏽now ❤️you 🇫🇷🇩🇪 👩‍🔬 © ★ ♪", "go|👍🏽|now|❤️|you|🇫🇷|🇩🇪|👩‍🔬"},
		{Unicode, "chol⸗\nera chol=\r\nera chol‑\u2028era Haus⸗ und x=y", "chol⸗\nera|chol=\r\nera|chol‑\u2028era|Haus|und|x|y"},
		{Unicode, "par\u00ad liament PAR¬\nLIAMENT par¬ lia end\u00ad Next", "par\u00ad liament|PAR¬\nLIAMENT|par¬ lia|end|Next"},
		{Unicode, "col·lecció COL·LEGI ami·e·s Home·About a · b", "col·lecció|COL·LEGI|ami·e·s|Home|About|a|b"},
		{Unicode, "don´t don`t Hawai‘i ‘tis hy‧phen", "don´t|don`t|Hawai‘i|tis|hy‧phen"},
		{Unicode, `צה"ל צה״ל ג׳ורג ה"בית" a"b`, `צה"ל|צה״ל|ג׳ורג|ה|בית|a|b`},
		{Unicode, "1914,1915 1,2,3 12,15,18. 1.5,2.5 May 5,1914 1066,1067", "1914|1915|1|2|3|12|15|18|1.5|2.5|May|5|1914|1066|1067"},
		{Unicode, "1,000, 3,5 0,1875 1,234,567.89 1.234,56 10,00,000 1914,5 ١٬٠٠٠", "1,000|3,5|0,1875|1,234,567.89|1.234,56|10,00,000|1914,5|١٬٠٠٠"},
		{Unicode, "see https://t.co/Ab3. (http://a.org/b_(c)?d=1&e#f), <ftp://a.b/>", "see|https://t.co/Ab3|http://a.org/b_(c)?d=1&e#f|ftp://a.b/"},
		{Unicode, "www.example.org, bit.ly/x7 example.org and/or 1.5/2 note://", "www.example.org|bit.ly/x7|example|org|and|or|1.5|2|note"},
		{Unicode, "mailto:a.b-c_d+e@mail.example.org. josé@a.es ann@home https://a.cn/b这", "mailto|a.b-c_d+e@mail.example.org|josé@a.es|ann|home|https://a.cn/b|这"},
		{Unicode, "#flood#rain @ann_lee's $3.50 US$5 50% 9€ §2 # 1 #東京", "#flood|#rain|@ann_lee's|$3.50|US|$5|50%|9€|§2|1|#東|京"},
		{Unicode, "हिन्दी cafe\u0301 한국어", "हिन्दी|cafe\u0301|한국어"},
		{Unicode, "東京、大阪 iPhoneを ｶﾞｽ ที่นี่๒๕", "東|京|大|阪|iPhone|を|ｶﾞ|ｽ|ที่|นี่|๒๕"},
		{Unicode, "a\xffb\x00c\xd0", "a|b|c"},
		{UAX29, "can't _very_ 3.5 a-b — end.Next", "can't|_very_|3.5|a|b|end.Next"},
		{Simple, "can't snake_case 3.5 x² 東京", "can|t|snake_case|3|5|x²|東京"},
		{Hyphens, "well-known can't a_b cafe\u0301", "well-known|can|t|a|b|cafe\u0301"},
	} {
		if got := strings.Join(mustNew(t, Options{Words: c.rule}).formsOf(c.text), "|"); got != c.want {
			t.Errorf("%s of %q:\n got %q\nwant %q", c.rule, c.text, got, c.want)
		}
	}
}

// plainSplit is Split without its fast path.
func plainSplit(rule Rule, text string) []Span {
	var spans []Span
	for start, end := rule.next(text, 0); start < end; start, end = rule.next(text, end) {
		spans = append(spans, Span{uint32(start), uint32(end)})
	}
	return spans
}

func checkSplit(t *testing.T, a *Analyzer, text string, room int) {
	t.Helper()
	var got []Span
	const guard = 0xdead
	buf := make([]Span, room+1)
	buf[room].Start = guard
	for from := 0; from < len(text); {
		spans, next := a.Split(buf[:0:room], text, from)
		if next <= from || next > len(text) || buf[room].Start != guard {
			t.Fatalf("%s of %q: went from %d to %d, and left %v past the capacity", a.opts.Words, text, from, next, buf[room])
		}
		got, from = append(got, spans...), next
	}
	if want := plainSplit(a.opts.Words, text); !slices.Equal(got, want) {
		t.Fatalf("%s of %q:\n got %v\nwant %v", a.opts.Words, text, got, want)
	}
}

// randomText mixes plain words with every kind of oddity, in varying measure.
func randomText(r *rand.Rand) string {
	plain := []string{" ", " ", " ", ", ", "a", "I", "the", "Word", "7", "42", "\n", "a-", "pneumonoultramicroscopic"}
	if r.IntN(2) == 0 {
		plain = append(plain, "я", "Слово", "ѿ", "für", "Łódź", "ɿ", "ø")
	}
	odd := strings.Split("'|’|ʼ|.|,|:|;|-|--|-\n|¬\r\n|+|++|#|_|\"|\t|\u00ad|\u200d|\u0301|é|я|Ж|İ|ß|Σ|ﬁ|東|ー|ﾞ|ที่|हि|א|👍|“|\xff|\xd0|\x00|U.S|C|٣|@|$|%|/|://|www.|.org|=\n|`|·|×|÷|«|\xc3|\x97|ґ|҂", "|")
	var b strings.Builder
	rate := r.Float64() * r.Float64()
	for range r.IntN(200) {
		switch x := r.Float64(); {
		case x < rate/10:
			b.WriteByte(byte(r.Uint32()))
		case x < rate:
			b.WriteString(odd[r.IntN(len(odd))])
		default:
			b.WriteString(plain[r.IntN(len(plain))])
		}
	}
	return b.String()
}

func TestSplitEqualsPlainSplit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, rule := range rules {
		a := mustNew(t, Options{Words: rule})
		for range 3000 {
			checkSplit(t, a, randomText(r), 1+r.IntN(100))
		}
		checkSplit(t, a, strings.Repeat("a ", 500), 64)
		for words := range 80 {
			checkSplit(t, a, strings.Repeat("a-", words)+"b@example.org", 1+r.IntN(70))
			checkSplit(t, a, strings.Repeat("a ", words)+"mary-ann-lee@example.org my-own.site/a", 64)
		}
		checkSplit(t, a, strings.Repeat("x", 70000)+" tea", 64)
	}
}

func TestVectorEqualsBlocks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, rule := range rules {
		table := &mustNew(t, Options{Words: rule}).bytes
		for range 3000 {
			text := randomText(r)
			got, gotNext := table.splitPlain(make([]Span, 0, 256), text, 0)
			want, next := make([]Span, 0, 256), 0
			for more := true; more && next < len(text); {
				want, next, more = table.splitBlock(want, text, next)
			}
			if !slices.Equal(got, want) || gotNext != min(next, len(text)) {
				t.Fatalf("%s of %q:\n got %v, %d\nwant %v, %d", rule, text, got, gotNext, want, next)
			}
		}
	}
}

func TestSimpleIsARegexp(t *testing.T) {
	word := regexp.MustCompile(`[\pL\pN_]+`)
	a, r := mustNew(t, Options{Words: Simple}), rand.New(rand.NewPCG(5, 6))
	for range 500 {
		text := randomText(r)
		if got, want := a.formsOf(text), word.FindAllString(text, -1); !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestShortcutsAgreeWithUnicode(t *testing.T) {
	for r := range rune(0x20000) {
		s, c := string(r), lookUpClass(r)
		if !utf8.ValidRune(r) {
			continue
		}
		var block [blockSize]byte
		copy(block[:], s)
		if twoByteLetters(&block) != 0 && (c != letter || !unicode.IsLetter(r)) {
			t.Errorf("%U is taken for a letter", r)
		}
		if classOf(r) != c || skipCommonLetters(s, 0) > 0 && c != letter || (skipMarks(s, 0) > 0) != (c == mark) {
			t.Errorf("%U (letter: %v) is not treated as class %d", r, unicode.IsLetter(r), c)
		}
	}
}

func FuzzAnalyzer(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 30 {
		f.Add(randomText(r), r.Uint32())
	}
	f.Fuzz(func(t *testing.T, text string, choices uint32) {
		pick := func(n int) int {
			i := int(choices) % n
			choices /= uint32(n)
			return i
		}
		o := Options{
			Words:   rules[pick(4)],
			Case:    []Folding{Fold, Keep}[pick(2)],
			Accents: []Folding{Fold, Keep}[pick(2)],
			Numbers: []Numbers{KeepNumbers, DropNumbers, SpellNumbers}[pick(3)],
			Literal: pick(2) == 1,
			Stem:    []Stemmer{Snowball, Porter, Lemma}[pick(3)],
		}
		if o.Stem != Lemma {
			o.Lang = languages[pick(len(languages))].name
		}
		a := mustNew(t, o)
		checkSplit(t, a, text, 64)
		for _, form := range a.formsOf(text) {
			checkForm(t, a, form)
		}
	})
}

func checkForm(t *testing.T, a *Analyzer, form string) {
	word := a.Normalize(form)
	words := []string{word}
	if a.Kind(word) == Compound {
		words = a.Parts(word)
	}
	if len(words) == 0 || a.Display(form) == "" {
		t.Fatalf("%q came to nothing under %+v", form, a.opts)
	}
	for _, w := range words {
		if k := a.Kind(w); w == "" || w[0] < ' ' || k == Compound || a.Stem(w) == "" {
			t.Fatalf("%q gave the word %q, of kind %d, under %+v", form, w, k, a.opts)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	for name, sentence := range map[string]string{
		"english": "The harbour master, who hadn't slept since Tuesday, counted the ships again and found that one of them was missing. ",
		"french":  "Le capitaine du port, qui n’avait pas dormi depuis mardi, recompta les navires et vit qu’il en manquait déjà un. ",
		"russian": "Начальник порта, не спавший со вторника, снова пересчитал корабли и увидел, что одного нет. ",
		"chinese": "港务长从星期二起就没有睡觉，他又数了一遍船，发现少了一艘。",
	} {
		b.Run(name, func(b *testing.B) {
			a, text, spans := mustNew(b, Options{}), strings.Repeat(sentence, 500), make([]Span, 0, 256)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for from := 0; from < len(text); {
					spans, from = a.Split(spans[:0], text, from)
				}
			}
		})
	}
}
