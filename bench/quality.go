package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// judgments holds the grade of each relevant document, by query.
type judgments map[string]map[string]float64

// readJudgments takes a collection's qrels.tsv, or else qrels/test.tsv.
func readJudgments(folder string) (judgments, error) {
	data, err := os.ReadFile(filepath.Join(folder, "qrels.tsv"))
	if os.IsNotExist(err) {
		data, err = os.ReadFile(filepath.Join(folder, "qrels", "test.tsv"))
	}
	j := judgments{}
	for line := range strings.Lines(string(data)) {
		var query, doc string
		var grade float64
		if _, err := fmt.Sscan(line, &query, &doc, &grade); err != nil || grade <= 0 {
			continue // the header, or a document judged irrelevant
		}
		if j[query] == nil {
			j[query] = map[string]float64{}
		}
		j[query][doc] = grade
	}
	return j, err
}

// evaluate returns a TREC run's nDCG@10, with grades as gains, and its mean average precision.
// A judged query that the run lacks scores 0.
func (j judgments) evaluate(run string) (ndcg, meanPrecision float64) {
	ranked := map[string][]string{}
	for line := range strings.Lines(run) {
		if f := strings.Fields(line); len(f) == 6 {
			ranked[f[0]] = append(ranked[f[0]], f[2])
		}
	}
	for query, grades := range j {
		var gains []float64
		found := 0.0
		for i, doc := range ranked[query] {
			if gains = append(gains, grades[doc]); grades[doc] > 0 {
				found++
				meanPrecision += found / float64(i+1) / float64(len(grades))
			}
		}
		ideal := slices.Sorted(maps.Values(grades))
		slices.Reverse(ideal)
		ndcg += dcg10(gains) / dcg10(ideal)
	}
	return ndcg / float64(len(j)), meanPrecision / float64(len(j))
}

func dcg10(gains []float64) (sum float64) {
	for i, gain := range gains[:min(len(gains), 10)] {
		sum += gain / math.Log2(float64(i+2))
	}
	return sum
}

// quality scores each collection in the judged folder. A name such as xquad-de gives the language;
// the rest are English, and are held to their goals as a mean.
func (b *bench) quality() (rows []row) {
	corpora, _ := filepath.Glob(filepath.Join(b.judged, "*", "corpus.jsonl")) // the pattern is well formed
	if len(corpora) == 0 {
		log.Fatalf("%s: no folder in it holds a corpus.jsonl; give -judged a folder of collections", b.judged)
	}
	var english [][]row
	var byMeaning []row
	for _, corpus := range corpora {
		folder, lang := filepath.Dir(corpus), "en"
		name := filepath.Base(folder)
		if i := strings.LastIndex(name, "-"); i >= 0 && len(name)-i == 3 {
			lang = name[i+1:]
		}
		measures := b.judge(folder, lang)
		if lang == "en" {
			english = append(english, measures)
			if b.model != "" && b.uses(salient) {
				byMeaning = append(byMeaning, b.judgeMeaning(folder))
			}
		} else {
			measures[0].goal = goal{near, 0.005}
		}
		rows = append(rows, measures...)
	}
	if len(english) == 0 {
		return rows
	}
	for i, g := range []goal{{near, 0.005}, {kind: atLeast}, {kind: atLeast}, {atLeast, 1.04}} {
		mean := newRow("English, mean: "+qualityMeasures[i], number, g)
		for _, engine := range b.using(salient, lucene) {
			sum := 0.0
			for _, measures := range english {
				sum += measures[i].value(engine)
			}
			mean.figures[engine] = figure{value: sum / float64(len(english))}
		}
		rows = append(rows, mean)
	}
	if byMeaning == nil {
		return rows
	}
	mean, sum := newRow("English, mean: "+meaningMeasure, number, goal{}), 0.0
	for _, r := range byMeaning {
		sum += r.value(salient)
	}
	mean.figures[salient] = figure{value: sum / float64(len(byMeaning))}
	return slices.Concat(rows, byMeaning, []row{mean})
}

const meaningMeasure = "nDCG@10 with `--rank meaning`"

// judgeMeaning scores search by meaning. Its index is kept, since vectors take long to make.
func (b *bench) judgeMeaning(folder string) row {
	name := filepath.Base(folder)
	r := newRow(name+": "+meaningMeasure, number, goal{})
	judged, unread := readJudgments(folder)
	index := filepath.Join(b.work, name+"."+url.QueryEscape(b.model)+".salient")
	_, unindexed := output("", b.salient("index", filepath.Join(folder, "corpus.jsonl"), "-i", index,
		"--id", "_id", "--title", "title", "--text", "text", "--model", b.model)...)
	run, err := output("", b.salient("search", "--queries", filepath.Join(folder, "queries.jsonl"), "-i", index,
		"--rank", "meaning", "--plain", "--format", "trec")...)
	ndcg, _ := judged.evaluate(run)
	r.figures[salient] = figure{value: ndcg, err: errors.Join(unread, cmp.Or(unindexed, err))}
	return r
}

var qualityMeasures = []string{"nDCG@10", "MAP", "nDCG@10 with `--expand`", "MAP with `--expand`"}

// judge returns a row for each of qualityMeasures. Lucene does not expand queries.
func (b *bench) judge(folder, lang string) (rows []row) {
	for _, measure := range qualityMeasures {
		rows = append(rows, newRow(filepath.Base(folder)+": "+measure, number, goal{kind: atLeast}))
	}
	judged, unread := readJudgments(folder)
	corpus, queries := filepath.Join(folder, "corpus.jsonl"), filepath.Join(folder, "queries.jsonl")
	score := func(engine string, rows []row, args []string) {
		run, err := output("", args...)
		ndcg, precision := judged.evaluate(run)
		for i := range rows {
			rows[i].figures[engine] = figure{value: []float64{ndcg, precision}[i%2], err: errors.Join(unread, err)}
		}
	}
	if b.uses(lucene) {
		score(lucene, rows, b.lucene("judge", filepath.Join(b.work, "judged.lucene"), lang, corpus, queries))
	}
	if b.uses(salient) {
		search := b.salient("search", "--queries", queries, corpus, "--id", "_id", "--title", "title", "--text", "text",
			"--lang", lang, "--plain", "--format", "trec", "-n", "1000")
		score(salient, rows[:2], search)
		score(salient, rows[2:], append(search, "--expand"))
	}
	return rows
}
