package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A growthCase is an odd input on which time or memory could run away. It is run at
// one size and at ten times that.
type growthCase struct {
	id, name string
	size     int // the smaller
	// write makes the input in dir, and returns its paths and the bytes of its largest document.
	write func(dir string, size int) (paths []string, largest int, err error)
	// command runs on an index of the input. If it is nil, indexing itself is measured.
	command []string
}

var growthCases = []growthCase{
	{"sources", "A refresh of 2,000 sources", 2000, writeSources, []string{"index"}},
	{"fields", "`info` on 10,000 rows, each with its own field", 10_000, writeSparseRows, []string{"info"}},
	{"words", "Indexing a file of 466,000 distinct words", 466_000, writeDistinctWords, nil},
	{"letter", "Indexing a gzip of one letter, 39 MB unpacked", 39_000_000, writeOneLetter, nil},
	{"near", "The most words that may be near each other, in 2,000 rows", 2000, writeRows(anyText),
		[]string{"search", `"` + strings.Repeat("the ", 32) + `"~100000`}},
	{"patterns", "A phrase of the most broad wildcards, in 2,000 rows", 2000, writeRows(anyText),
		[]string{"search", `"` + strings.Repeat("*e* ", 32) + `"`}},
	{"copies", "`similar -n 1` on 20,000 identical rows", 20_000, writeRows(shortLetter),
		[]string{"similar", "-n", "1", "--format", "tsv"}},
	{"near-copies", "`duplicates` on 5,000 near copies", 5000, writeRows(editedLetter),
		[]string{"duplicates", "--format", "tsv"}},
}

// growth compares a case's times at the two sizes, and its memory with what
// docs/updates.md promises.
func (b *bench) growth(c growthCase) []row {
	const tenth, promised = "a tenth of the size", "promised"
	took := newRow(c.name+", × 10", seconds, goal{within, 12})
	memory := newRow("Its memory", megabytes, goal{within, 1})
	took.figures[tenth], _, _ = b.runGrowth(c, c.size)
	var largest int
	took.figures[salient], memory.figures[salient], largest = b.runGrowth(c, 10*c.size)
	memory.figures[promised] = figure{value: 512e6 + 3*float64(largest)}
	return []row{took, memory}
}

func (b *bench) runGrowth(c growthCase, size int) (took, memory figure, largest int) {
	dir, err := os.MkdirTemp("", "growth")
	if err != nil {
		return figure{err: err}, figure{err: err}, 0
	}
	defer os.RemoveAll(dir)
	paths, largest, err := c.write(dir, size)
	run := func(args ...string) (seconds, peak float64, err error) {
		cmd := command(b.salient(args...)...)
		cmd.Dir = dir
		return timedWithMemory(cmd)
	}
	build := append([]string{"index"}, paths...)
	if err == nil && c.command != nil {
		_, _, err = run(build...)
	}
	if err != nil {
		return figure{err: err}, figure{err: err}, 0
	}
	took = best(raceTime, func() (float64, error) {
		args := c.command
		if args == nil {
			args = build
			defer os.Remove(filepath.Join(dir, "salient.db"))
		}
		seconds, peak, err := run(args...)
		memory = figure{value: max(memory.value, peak), err: err}
		return seconds, err
	})
	return took, memory, largest
}

func writeSources(dir string, n int) (paths []string, largest int, err error) {
	for i := range n {
		name := fmt.Sprint(i, ".txt")
		paths = append(paths, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), fmt.Append(nil, "letter ", i), 0o644))
	}
	return paths, 0, err
}

func writeSparseRows(dir string, n int) (paths []string, largest int, err error) {
	const perFile = 10_000 // a table may have only so many columns
	for first := 0; first < n; first += perFile {
		var rows []byte
		for i := first; i < first+perFile; i++ {
			rows = fmt.Appendf(rows, `{"text": "row %d", "key%[1]d": "value"}`+"\n", i)
		}
		name := fmt.Sprint(first, ".jsonl")
		paths = append(paths, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), rows, 0o644))
	}
	return paths, 0, err
}

func writeDistinctWords(dir string, n int) (paths []string, largest int, err error) {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, "w%07d ", i)
	}
	return []string{"words.txt"}, len(text), os.WriteFile(filepath.Join(dir, "words.txt"), text, 0o644)
}

func writeOneLetter(dir string, n int) (paths []string, largest int, err error) {
	// Padding in the headers of its members keeps the file within the limit on expansion.
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	const members = 30
	for range members {
		z.Extra = make([]byte, 60_000)
		_, errWrite := z.Write(bytes.Repeat([]byte("a"), n/members))
		err = errors.Join(err, errWrite, z.Close())
		z.Reset(&packed)
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "letter.txt.gz"), packed.Bytes(), 0o644))
	return []string{"letter.txt.gz"}, n, err
}

// writeRows returns a writer of a table, each of whose rows has the words that row draws.
func writeRows(row func(*rand.Rand) []string) func(dir string, n int) ([]string, int, error) {
	return func(dir string, n int) ([]string, int, error) {
		r := rand.New(rand.NewPCG(1, 1))
		table := []byte("text\n")
		for range n {
			table = fmt.Appendln(table, strings.Join(row(r), " "))
		}
		return []string{"rows.csv"}, 0, os.WriteFile(filepath.Join(dir, "rows.csv"), table, 0o644)
	}
}

func anyText(r *rand.Rand) (words []string) {
	for range 100 {
		words = append(words, "the", fmt.Sprint("e", r.IntN(50_000)))
	}
	return words
}

func formLetter(*rand.Rand) (words []string) {
	for i := range 150 {
		words = append(words, fmt.Sprint("w", i))
	}
	return words
}

func shortLetter(r *rand.Rand) []string { return formLetter(r)[:20] }

// editedLetter is the form letter with three of its words changed.
func editedLetter(r *rand.Rand) []string {
	words := formLetter(r)
	for range 3 {
		words[r.IntN(len(words))] = fmt.Sprint("x", r.IntN(5000))
	}
	return words
}
