package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
)

// A wordUse is a question about how a word is used. peers/word_use.py has a job of the same
// name, and so may peers/quanteda.R.
type wordUse struct {
	job        string
	arguments  []string
	inQuanteda bool
}

var wordUses = []wordUse{
	{"tally", []string{"kwic", `"* of the"`, "--tally", "-n", "0"}, true},
	{"window", strings.Fields("collocates we --window 1,3 --min-count 1 -n 0"), true},
	{"versus", strings.Fields("collocates we --against they --window 0,3 -n 0"), true},
	{"dp", strings.Fields("vocab --dispersion -n 0"), false},
	{"compare", strings.Fields("compare --target side=a --against side=b --dispersion -n 0"), false},
	{"trend", strings.Fields("trend war --by decade --lines side --smooth 3"), true},
}

// agreeOnWordUse sets every figure of an answer beside a plain script's, and beside quanteda's.
func (b *bench) agreeOnWordUse(u wordUse) (rows []row) {
	if !b.uses(salient) {
		return nil
	}
	fields := filepath.Join(b.work, "small-fields.csv")
	err := writeFields(fields, b.small)
	ours, failure := output("", b.salient(append(u.arguments, b.small, "--meta", fields, "--like", "textbook", "--format", "jsonl")...)...)
	beside := func(name string, peer ...string) {
		theirs, peerFailure := output("", append(peer, u.job, b.small, fields)...)
		f := figure{err: errors.Join(err, failure, peerFailure)}
		if f.err == nil {
			f.value, f.err = greatestRowDifference(ours, theirs)
		}
		// The script's plain logarithms lose digits of G² where a count is nearly as expected.
		r := newRow("`"+strings.Join(u.arguments, " ")+"`, beside "+name, number, goal{under, 1e-8})
		r.figures[salient] = f
		rows = append(rows, r)
	}
	if b.uses(numpy) {
		beside("a script", filepath.Join(b.peers, "python/bin/python"), "-X", "utf8", "peers/word_use.py")
	}
	if b.uses(quanteda) && u.inQuanteda {
		beside(quanteda, b.quantedaR(), "peers/quanteda.R")
	}
	return rows
}

func (b *bench) quantedaR() string { return filepath.Join(b.peers, "quanteda/bin/Rscript") }

// writeFields makes up a year and a side for each file of a folder, as a table for --meta.
func writeFields(path, folder string) error {
	rows := [][]string{{"doc", "year", "side"}}
	err := walk(folder, func(file string, _ int64) {
		n := len(rows)
		name, _ := filepath.Rel(folder, file) // it is inside the folder
		rows = append(rows, []string{filepath.ToSlash(name), fmt.Sprint(1800 + n%230), []string{"a", "b", "c"}[n/8%3]})
	})
	return errors.Join(err, create(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }))
}

// greatestRowDifference compares two tables in JSON Lines, in each figure that the peer gives.
// Both must have the same rows.
func greatestRowDifference(ours, theirs string) (greatest float64, err error) {
	ourRows, err := rowsByKey(ours)
	theirRows, failure := rowsByKey(theirs)
	if err := errors.Join(err, failure); err != nil {
		return 0, err
	}
	if len(ourRows) != len(theirRows) || len(ourRows) == 0 {
		return 0, fmt.Errorf("salient has %d rows, and the peer %d", len(ourRows), len(theirRows))
	}
	for key, row := range theirRows {
		for column, value := range row {
			want, isFigure := value.(float64)
			got, found := ourRows[key][column].(float64)
			if isFigure && !found {
				return 0, fmt.Errorf("salient has no %s for %s", column, key)
			}
			greatest = max(greatest, math.Abs(got-want))
		}
	}
	return greatest, nil
}

func rowsByKey(lines string) (map[string]map[string]any, error) {
	rows := map[string]map[string]any{}
	for line := range strings.Lines(lines) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			return nil, err
		}
		rows[fmt.Sprint(row["match"], row["term"], row["value"], row["line"])] = row
	}
	return rows, nil
}
