package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	articleBytes = 8000
	// Text that runs longer than this with no blank line has a paragraph on each line.
	paragraphBytes = 24000
	// Heaps' law: the vocabulary grows as the number of words to this power.
	heapsExponent = 0.5
	letterRows    = 200_000
	letterGroups  = 50
	letterCopies  = 20
)

type document struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// texts is the corpus that every workload is cut from.
type texts struct {
	books    [][]string // the paragraphs of each file
	passages []string
	counts   map[string]int // of runs of letters, as written
}

func readTexts(folder string) (*texts, error) {
	t := &texts{counts: map[string]int{}}
	blank := regexp.MustCompile(`\n\s*\n`)
	err := filepath.WalkDir(folder, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || filepath.Ext(path) != ".txt" {
			return err
		}
		data, err := os.ReadFile(path)
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x00", "").Replace(strings.ToValidUTF8(string(data), " "))
		var book []string
		for _, block := range blank.Split(text, -1) {
			parts := []string{block}
			if len(block) > paragraphBytes {
				parts = strings.Split(block, "\n")
			}
			for _, p := range parts {
				if p = strings.TrimSpace(p); p != "" {
					book = append(book, p)
				}
			}
		}
		for _, word := range letterRuns(text) {
			t.counts[word]++
		}
		t.books, t.passages = append(t.books, book), append(t.passages, book...)
		return err
	})
	if err == nil && len(t.passages) == 0 {
		err = fmt.Errorf("%s: no text in any .txt file; give -corpus a folder of long texts", folder)
	}
	return t, err
}

// letterRuns yields each run of letters in valid UTF-8, with the offset of its end.
func letterRuns(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i, r := range text {
			if unicode.IsLetter(r) || unicode.IsMark(r) {
				continue
			}
			if i > start && !yield(i, text[start:i]) {
				return
			}
			start = i + utf8.RuneLen(r)
		}
		if start < len(text) {
			yield(len(text), text[start:])
		}
	}
}

// cut joins each book's paragraphs into articles, with ids of the form BOOK/NUMBER.
func cut(books [][]string, firstBook, firstArticle int) []document {
	var docs []document
	for b, book := range books {
		start, size := 0, 0
		for i, p := range book {
			if size += len(p) + 2; size >= articleBytes || i == len(book)-1 {
				id := fmt.Sprintf("%04d/%06d", firstBook+b, firstArticle+len(docs))
				docs = append(docs, document{id, strings.Join(book[start:i+1], "\n\n") + "\n"})
				start, size = i+1, 0
			}
		}
	}
	return docs
}

func (t *texts) articles() []document { return cut(t.books, 0, 0) }

func numbered(texts []string) []document {
	docs := make([]document, len(texts))
	for i, text := range texts {
		docs[i] = document{strconv.Itoa(i + 1), text}
	}
	return docs
}

// writeLarge writes the articles, then variations on them. Each variation shuffles every book's
// paragraphs, and gives a new ending to as many rare words as Heaps' law expects new ones.
func (t *texts) writeLarge(folder string, times int) error {
	type rareWord struct {
		end  int
		hash uint32
	}
	const rareCount = 5
	rareTypes := 0
	for _, n := range t.counts {
		if n <= rareCount {
			rareTypes++
		}
	}
	rare := make([][]rareWord, len(t.passages))
	for i, p := range t.passages {
		for end, word := range letterRuns(p) {
			if t.counts[word] <= rareCount {
				rare[i] = append(rare[i], rareWord{end, crc32.ChecksumIEEE([]byte(word))})
			}
		}
	}
	docs := t.articles()
	err, written := writeFiles(folder, docs, "txt", writeText), len(docs)
	for c := 1; c < times && err == nil; c++ {
		random := rand.New(rand.NewPCG(uint64(c), 0))
		growth := math.Pow(float64(c+1), heapsExponent) - math.Pow(float64(c), heapsExponent)
		share, turn := growth*float64(len(t.counts))/float64(rareTypes), random.Uint32()
		ending := string([]rune{'a' + rune(c/26%26), 'a' + rune(c%26), 'k'})
		passages := slices.Clone(t.passages)
		for i, words := range rare {
			for _, w := range slices.Backward(words) {
				if float64(w.hash+turn) < share*math.MaxUint32 {
					passages[i] = passages[i][:w.end] + ending + passages[i][w.end:]
				}
			}
		}
		var books [][]string
		for _, original := range t.books {
			book := passages[:len(original)]
			random.Shuffle(len(book), func(i, j int) { book[i], book[j] = book[j], book[i] })
			books, passages = append(books, book), passages[len(book):]
		}
		docs = cut(books, c*len(books), written)
		err, written = writeFiles(folder, docs, "txt", writeText), written+len(docs)
	}
	return err
}

// letters is a table of passages in which form letters are planted, each with its own signature.
// Their ids start with "planted".
func (t *texts) letters() []document {
	random := rand.New(rand.NewPCG(1, 0))
	docs := numbered(t.passages)
	random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	docs = docs[:min(len(docs), letterRows-letterGroups*letterCopies)]
	for g := range letterGroups {
		body := ""
		for len(strings.Fields(body)) < 80 {
			body += t.passages[random.IntN(len(t.passages))] + " "
		}
		for c := range letterCopies {
			docs = append(docs, document{fmt.Sprintf("planted-%d-%d", g, c), fmt.Sprintf("%sSigned, Name%d of Town%d", body, random.Uint32(), random.Uint32())})
		}
	}
	random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	return docs
}

func create(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 16<<10)
	return errors.Join(write(w), w.Flush(), f.Close())
}

func writeFiles(folder string, docs []document, ext string, write func(io.Writer, string) error) error {
	for _, d := range docs {
		if err := create(filepath.Join(folder, d.ID+"."+ext), func(w io.Writer) error { return write(w, d.Text) }); err != nil {
			return err
		}
	}
	return nil
}

func writeText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func writeJSONL(w io.Writer, docs []document) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, d := range docs {
		if err := out.Encode(d); err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(w io.Writer, docs []document) error {
	rows := [][]string{{"id", "text"}}
	for _, d := range docs {
		rows = append(rows, []string{d.ID, d.Text})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// generate writes the named workload: a table if the name has a table's extension, else a folder.
func (b *bench) generate(name, path string) error {
	t, err := b.texts()
	if err != nil {
		return err
	}
	base, ext, _ := strings.Cut(name, ".")
	var docs []document
	switch base {
	case "queries":
		return t.writeQueries(path, b.seed, b.lang)
	case "large":
		return t.writeLarge(path, b.large)
	case "passages":
		docs = numbered(t.passages)
	case "letters":
		docs = t.letters()
	case "articles":
		docs = t.articles()
	default: // sample or first500, perhaps with -EXT
		count := sampleArticles
		_, _ = fmt.Sscanf(base, "first%d", &count) // which leaves a sample's count as it is
		docs = t.articles()
		docs = docs[:min(len(docs), count)]
	}
	if ext != "" {
		return create(path, func(w io.Writer) error { return tableWriters[ext](w, docs) })
	}
	if _, ext, _ = strings.Cut(base, "-"); ext == "" {
		ext = "txt"
	}
	write := fileWriters[ext]
	switch ext {
	case "gz":
		ext = "txt.gz"
	case "page":
		ext = "xml"
	}
	return writeFiles(path, docs, ext, write)
}

// workload returns the path of a workload, which it generates unless the work folder has it.
func (b *bench) workload(name string) string {
	recipe := b.corpus
	switch name {
	case "small":
		return b.small
	case "corpus":
		return b.corpus
	case "passages":
		name += ".jsonl"
	case "queries":
		recipe += fmt.Sprint(" ", b.seed, " ", b.lang)
	case "large":
		recipe += fmt.Sprint(" ", b.large)
	}
	path, err := b.cached(name, recipe, func(path string) error { return b.generate(name, path) })
	if err != nil {
		log.Fatal(err)
	}
	return path
}

// cached builds a file or folder in the work folder, unless it was last built by the same recipe.
func (b *bench) cached(name, recipe string, build func(path string) error) (string, error) {
	path, stamp := filepath.Join(b.work, name), filepath.Join(b.work, "recipes", name)
	last, unknown := os.ReadFile(stamp)
	if _, err := os.Stat(path); err == nil && unknown != nil {
		return "", fmt.Errorf("%s: not made by the benchmark; choose another -work folder", path)
	} else if err == nil && string(last) == recipe {
		return path, nil
	}
	log.Println("making", name)
	if err := errors.Join(create(stamp, func(io.Writer) error { return nil }), os.RemoveAll(path)); err != nil {
		return "", err
	}
	if err := build(path); err != nil {
		return "", err
	}
	flushDisks()
	return path, os.WriteFile(stamp, []byte(recipe), 0o644)
}
