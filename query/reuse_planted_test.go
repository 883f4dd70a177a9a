package query

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

func readNovels(t *testing.T) (novels []corpus.Document) {
	file := must(os.Open(corpora(t, "novels.tar.gz")))
	defer file.Close()
	for archive := tar.NewReader(must(gzip.NewReader(file))); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return novels
		}
		if name := path.Base(must(header, err).Name); path.Ext(name) == ".txt" {
			text := strings.ToValidUTF8(string(must(io.ReadAll(archive))), " ")
			novels = append(novels, corpus.Document{ID: name, Text: text})
		}
	}
}

// The novels are read once, since that is most of these tests' time.
func TestNovels(t *testing.T) {
	novels := readNovels(t)
	t.Run("authors", func(t *testing.T) {
		c := corpusOf(t, Settings{}, novels...)
		author := func(novel Ref) string { return strings.Split(novel.ID, "_")[0] }
		for delta, want := range map[Delta]int{CosineDelta: 94, BurrowsDelta: 89} {
			same := 0
			for _, d := range must(must(c.Style(t.Context(), StyleOptions{Delta: delta, Limit: 1})).Collect()) {
				if author(d.Ref) == author(d.Nearest[0].Other) {
					same++
				}
			}
			if same != want {
				t.Errorf("%s: the nearest novel has the same author for %d, want %d", delta, same, want)
			}
		}
	})
	t.Run("planted passages", func(t *testing.T) {
		var texts []string
		for _, novel := range novels {
			texts = append(texts, novel.Text)
		}
		recall, precision := plant(t, texts, texts, func(r *rand.Rand, words []string) []string {
			var changed []string
			for i, word := range words {
				switch r.IntN(30) {
				case 0: // dropped
				case 1:
					changed = append(changed, words[(i+7)%len(words)])
				case 2:
					changed = append(changed, word, words[r.IntN(len(words))])
				default:
					changed = append(changed, word)
				}
			}
			return changed
		})
		if recall < 0.95 || precision < 0.95 {
			t.Fail()
		}
	})
}

func textsOf(t *testing.T, ix *index.Index) (texts []string) {
	for _, d := range must(must(must(New(t.Context(), ix, Settings{})).Documents(t.Context(), nil)).Collect()) {
		texts = append(texts, d.Text)
	}
	return texts
}

// plant copies 300 passages of 50 to 300 words from some sources, changes them, and
// puts them among the words of some hosts. Of their characters it returns the share
// that Reuse finds, and of the characters that it finds the share that are theirs.
// The sources are the hosts, or else are added to the corpus before them.
func plant(t *testing.T, sources, hosts []string, change func(*rand.Rand, []string) []string) (recall, precision float64) {
	r := rand.New(rand.NewPCG(1, 0))
	var docs []corpus.Document
	same := &sources[0] == &hosts[0]
	for i := 0; i < len(sources) && !same; i++ {
		docs = append(docs, corpus.Document{ID: fmt.Sprint("source ", i), Text: sources[i]})
	}
	planted, total := map[string][]Span{}, 0
	for i, host := range hosts {
		id := fmt.Sprint("host ", i)
		// A host borrows only from those before it, so that it is the later of a pair.
		earlier := sources
		if same {
			earlier = sources[:i]
		}
		var text strings.Builder
		copies, done := min(300/len(hosts), 300*len(earlier)), 0
		for n := range copies {
			cut := (n + 1) * len(host) / (copies + 1)
			cut += strings.IndexByte(host[cut:], ' ') + 1
			text.WriteString(host[done:cut])
			done = cut
			source := earlier[r.IntN(len(earlier))]
			words := strings.Fields(source[r.IntN(len(source)-4000):][:4000])[1:][:50+r.IntN(251)]
			passage := strings.Join(change(r, words), " ")
			start, length := utf8.RuneCountInString(text.String()), utf8.RuneCountInString(passage)
			planted[id] = append(planted[id], Span{Start: start, End: start + length})
			total += length
			text.WriteString(passage + " ")
		}
		docs = append(docs, corpus.Document{ID: id, Text: text.String() + host[done:]})
	}
	right, found, rows := 0, 0, 0
	for _, p := range passages(t, corpusOf(t, Settings{}, docs...), ReuseOptions{}) {
		if !same && (planted[p.Later.ID] == nil || planted[p.Earlier.ID] != nil) {
			continue // what the sources, or the hosts, share among themselves
		}
		rows++
		found += p.Later.End - p.Later.Place.Offset
		for _, span := range planted[p.Later.ID] {
			right += max(0, min(span.End, p.Later.End)-max(span.Start, p.Later.Place.Offset))
		}
	}
	recall, precision = float64(right)/float64(total), float64(right)/float64(found)
	t.Logf("recall %.3f and precision %.3f, in %d rows", recall, precision, rows)
	return recall, precision
}

// misreadings are some that the scans of Madison's writings have.
var misreadings = strings.NewReplacer(
	"un", "tm", "um", "tun", "u", "ti", "y", "}^", "ff", "flF", "en", "cn", "de", "uic", "m", "rn")

// garble makes words look scanned: so many in 100 are misread, lines end in
// hyphens, and the heads of pages come between.
func garble(percent int) func(*rand.Rand, []string) []string {
	return func(r *rand.Rand, words []string) (garbled []string) {
		for _, word := range words {
			switch {
			case r.IntN(100) < percent && misreadings.Replace(word) != word:
				word = misreadings.Replace(word) + "^"
			case r.IntN(100) < percent/2:
				word += "i"
			case len(word) > 6 && r.IntN(12) == 0 && utf8.RuneStart(word[3]):
				word = word[:3] + "- \n" + word[3:]
			case r.IntN(300) == 0:
				word += fmt.Sprintf("\n\n%d THE WRITINGS OF [i8o4\n\n", r.IntN(400))
			}
			garbled = append(garbled, word)
		}
		return garbled
	}
}

func TestScannedPassages(t *testing.T) {
	papers := textsOf(t, readCorpus(t, "federalist.csv", corpus.Options{Text: []string{"text"}}))
	scans := textsOf(t, readCorpus(t, "ocr", corpus.Options{}))
	for _, percent := range []int{5, 25} {
		if recall, precision := plant(t, papers, scans, garble(percent)); recall < 0.95 || precision < 0.95 {
			t.Errorf("with %d%% misread", percent)
		}
	}
}
