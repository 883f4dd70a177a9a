package corpus

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// passages returns about 8 MB of paragraphs, with commas, quotes and line ends.
func passages() []string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(strings.Repeat("the of and to she was harbour, morning letter remembered sailed. Mrs. Walton could not ", 4) + `"Yes," café`)
	all := make([]string, 45000)
	for i := range all {
		var b strings.Builder
		for n := range 1 + random.IntN(64) {
			if n > 0 && n%12 == 0 {
				b.WriteByte('\n')
			} else if n > 0 {
				b.WriteByte(' ')
			}
			b.WriteString(words[random.IntN(len(words))])
		}
		all[i] = b.String()
	}
	return all
}

// BenchmarkRead lists and reads the same text in every format. Its MB/s are of
// the text, not of the files.
func BenchmarkRead(b *testing.B) {
	texts := passages()
	each := func(format string, escape func(string) string) string {
		var s strings.Builder
		for i, text := range texts {
			fmt.Fprintf(&s, format, i, escape(text))
		}
		return s.String()
	}
	doubled := func(s string) string { return strings.ReplaceAll(s, `"`, `""`) }
	quoted := func(s string) string { q, _ := json.Marshal(s); return string(q) }
	book, articles := strings.Join(texts, "\n\n"), files{}
	for i := 0; i < len(texts); i += 50 {
		articles[fmt.Sprintf("d/%d.txt", i)] = strings.Join(texts[i:i+50], "\n\n")
	}
	one := func(name, content string) files { return files{"d/" + name: content} }
	for _, c := range []struct {
		name    string
		files   files
		options Options
	}{
		{"txt", articles, Options{}},
		{"csv", one("a.csv", "n,text\n"+each("%d,\"%s\"\n", doubled)), Options{}},
		{"tsv", one("a.tsv", "n\ttext\n"+each("%d\t%s\n", strings.NewReplacer("\n", " ").Replace)), Options{}},
		{"jsonl", one("a.jsonl", each("{\"id\":\"p%d\",\"text\":%s}\n", quoted)), Options{ID: "id"}},
		{"json", one("a.json", "["+each(`{"n":%d,"text":%s},`, quoted)+"{}]"), Options{}},
		{"xlsx", one("a.xlsx", xlsx("", "<row>"+inline("n", "text")+"</row>"+each("<row><c><v>%d</v></c>"+inline("%s")+"</row>", html.EscapeString))), Options{}},
		{"html", one("a.html", each(`<p id="%d">%s</p>`, html.EscapeString)), Options{}},
		{"xml", one("a.xml", "<text>"+each(`<p n="%d">%s</p>`, html.EscapeString)+"</text>"), Options{}},
		{"docx", one("a.docx", docx(each(`<w:p w:id="%d"><w:r><w:t>%s</w:t></w:r></w:p>`, html.EscapeString), "")), Options{}},
		{"gz", one("a.txt.gz", gzipped(book)), Options{}},
		{"zip", one("a.zip", articles.zipped()), Options{}},
		{"utf-16", one("a.txt", inUTF16("\uFEFF"+book, false)), Options{}},
		{"paragraphs", one("a.txt", book), Options{Split: "paragraph"}},
		{"sentences", one("a.txt", book), Options{Split: "sentence"}},
		{"headings", one("a.txt", book), Options{Split: `^Walton could`}},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.files.write(b)
			b.SetBytes(int64(len(book)))
			benchmark(b, Source{Path: "d", Options: c.options})
		})
	}
	b.Run("pdf", func(b *testing.B) {
		need(b, "pdftotext")
		pdf, err := os.ReadFile("testdata/saved.pdf")
		must(b, err)
		benchmark(b, files{"a.pdf": string(pdf)}.source(Options{}))
	})
}

func benchmark(b *testing.B, s Source) {
	b.ReportAllocs()
	for b.Loop() {
		l, err := s.List(b.Context())
		must(b, err)
		for batch := range Read(b.Context(), l.Files) {
			must(b, batch.Err)
		}
	}
}
