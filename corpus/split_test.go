package corpus

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll("Préface\n \nChapter 1\nOne. Two\n\n\n  Chapter 2\nsee Chapter 1\n", "\n", end)
		for how, want := range map[string][]string{
			"line":          {"Préface part=1", "Chapter 1 part=2", "One. Two part=3", "  Chapter 2 part=4", "see Chapter 1 part=5"},
			"paragraph":     {"Préface part=1", "Chapter 1\nOne. Two part=2", "  Chapter 2\nsee Chapter 1 part=3"},
			"sentence":      {"Préface part=1", "Chapter 1\nOne. part=2", "Two part=3", "Chapter 2\nsee Chapter 1 part=4"},
			`^Chapter \d+$`: {"Préface part=0", "Chapter 1|Chapter 1\nOne. Two part=1", "Chapter 2|  Chapter 2\nsee Chapter 1 part=2"},
		} {
			for i := range want {
				want[i] = strings.ReplaceAll(want[i], "\n", end)
			}
			r := readOne(t, "a.txt", text, Options{Split: how})
			r.want(t, want...)
			checkPlaces(t, text, r.docs)
			equal(t, "id", r.docs[1].ID, "a.txt:"+r.docs[1].Field("part"))
		}
	}
	readOne(t, "a.txt", "", Options{Split: "line"}).want(t, " part=1")
	mentions(t, readOne(t, "a.txt", "x", Options{Split: "^Book"}).notes, "no line matches")
	readOne(t, "a.html", "<title>T</title><p>a<p>b", Options{Split: "paragraph"}).want(t, "T|a part=1", "b part=2")
	r := readOne(t, "a.csv", "who,text\nAnn,\"One.\nTwo.\"", Options{Split: "sentence", Title: "who"})
	r.want(t, "Ann|One. part=1", "Ann|Two. part=2")
	equal(t, "id", r.docs[1].ID, "a.csv:2:2")
	equal(t, "place", r.docs[1].Place, Place{Line: 2, Offset: 5, Row: true})
}

// checkPlaces finds each part again by counting characters and lines.
func checkPlaces(t *testing.T, text string, docs []Document) {
	t.Helper()
	offset, line := 0, 1
	for _, d := range docs {
		for ; offset < d.Place.Offset; offset++ {
			if text[0] == '\n' || text[0] == '\r' && !strings.HasPrefix(text, "\r\n") {
				line++
			}
			_, n := utf8.DecodeRuneInString(text)
			text = text[n:]
		}
		if !strings.HasPrefix(text, d.Text) || line != d.Place.Line {
			t.Fatalf("%s is not at %+v", d.ID, d.Place)
		}
	}
}

func TestStreamedSplitEqualsWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"Mrs. ", "Thé ", "end. ", "a long run of plain words ", "more words and more words ", "\r\n", "\r\n\r\n", "\r\nChapter 1\r\n"}
	var b strings.Builder
	for b.Len() < 2*chunkSize+1000 {
		b.WriteString(pieces[random.IntN(len(pieces))])
	}
	text := b.String()
	for _, how := range []string{"line", "paragraph", "sentence", `^Chapter \d$`} {
		s, err := newSplitter(how)
		must(t, err)
		var want []string
		for start, end := range s.parts(text) {
			want = append(want, text[start:end])
		}
		r := readOne(t, "a.txt", text, Options{Split: how})
		equal(t, how, r.each(func(d Document) string { return d.Text }), want)
		checkPlaces(t, text, r.docs)
	}
}

func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"Mrs. Bennet met Dr. J. R. Smith at St. Mark's.|They talked.",
		"“Go!” she cried.|“Why?”|He went.",
		"It cost $3.50, e.g. Tea.|See No. 5 and p. 12.|No.|Never.",
		"So said I.|Then I. M. Pei and John I. Smith came.",
		"He left the U.S.|The U.S. Army stayed till 5 p.m. on Jan. 3.",
		"Wait . . . what?|I don't.|Plan B.|It failed...|Badly.",
		"1. First item.|(An aside.)|It was 1922.|Done",
		"« Oui. »|Il partit.|„Ja.“|Er ging.",
		"Am 3. Mai kam er, z. B. mit dem Zug.|Es war sein 70. Geburtstag, d. h. Grund genug.|Er las Seite 3.|Dann schlief er.",
		"Vom 1. bis 15. März las sie u. a. Goethe, Kant usw.|Das war im XIX. Jahrhundert.|Bd. 2 fehlt.",
		"Here I am 30.|The rest are 40.|Years pass.",
		"今日は雨。|「はい！」|終わり",
		"यह है।|वह है।",
	} {
		text := strings.ReplaceAll(marked, "|", " ")
		var got []string
		for start, end := range Sentences(text) {
			got = append(got, text[start:end])
		}
		equal(t, "sentences", strings.Join(got, "|"), marked)
	}
}

// FuzzSplit checks that parts are in order and lose only white space.
func FuzzSplit(f *testing.F) {
	f.Add("Mr. A. went.” Then… « x. »\r\n\f\nChapter 1\r雨。I. I.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, how := range []string{"line", "paragraph", "sentence", "^C", "2"} {
			s, _ := newSplitter(how)
			last := 0
			for start, end := range s.parts(text) {
				if strings.TrimSpace(text[last:start]) != "" || strings.TrimSpace(text[start:end]) == "" {
					t.Fatalf("%s: part %d-%d after %d", how, start, end, last)
				}
				last = end
			}
			equal(t, how, strings.TrimSpace(text[last:]), "")
		}
	})
}
