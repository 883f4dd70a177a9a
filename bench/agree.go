package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"
)

// agreement is a command whose every value should equal a peer's.
type agreement struct {
	id, arguments    string
	peer, job, setup string // for scikit.py: its job, and TfidfVectorizer's options
}

var agreements = []agreement{
	{"sklearn", "matrix --like sklearn", sklearn, "weights", `{}`},
	{"sklearn-ngrams", "matrix --like sklearn --ngram 1-2 --min-df 5", sklearn, "weights", `{"ngram_range": [1, 2], "min_df": 5}`},
	{"sklearn-stop", "matrix --like sklearn --exclude the,of,and --max-df 65% --tf log", sklearn, "weights",
		`{"stop_words": ["the", "of", "and"], "max_df": 0.65, "sublinear_tf": true}`},
	{"sklearn-similar", "similar --like sklearn -n 0", sklearn, "cosines", `{}`},
	{"tidytext", "matrix --like tidytext", tidy, "", ""},
}

// agree finds the greatest difference between the two tables. A cell that one lacks is 0 there.
func (b *bench) agree(a agreement) []row {
	if !b.uses(salient) || !b.uses(a.peer) {
		return nil
	}
	peer := []string{"Rscript", "peers/tidytext.R", b.small}
	if a.peer == sklearn {
		peer = b.sklearn(a.job, b.small, a.setup)
	}
	return b.differenceRow(a.arguments, b.small, peer)
}

// differenceRow compares a command's values for a folder with those that a peer prints.
func (b *bench) differenceRow(arguments, folder string, peer []string) []row {
	theirs, err := output("", peer...)
	ours, failure := output("", b.salient(append(strings.Fields(arguments), folder, "--format", "jsonl")...)...)
	f := figure{err: errors.Join(err, failure)}
	if f.err == nil {
		f.value, f.err = greatestDifference(ours, theirs)
	}
	r := newRow("`"+arguments+"`", number, goal{under, 1e-9})
	r.figures[salient] = f
	return []row{r}
}

// greatestDifference compares salient's JSON Lines with a peer's lines of document, column and value.
func greatestDifference(ours, theirs string) (greatest float64, err error) {
	cells := map[string]float64{}
	for line := range strings.Lines(theirs) {
		tab := strings.LastIndexByte(line, '\t')
		if cells[line[:max(tab, 0)]], err = strconv.ParseFloat(strings.TrimSpace(line[tab+1:]), 64); err != nil {
			return 0, fmt.Errorf("the peer's output: %w", err)
		}
	}
	if len(cells) == 0 {
		return 0, errors.New("the peer printed no values")
	}
	for rows := json.NewDecoder(strings.NewReader(ours)); rows.More(); {
		var c struct {
			Doc, Term, Other        string
			Weight, Score, Distance float64
		}
		if err := rows.Decode(&c); err != nil {
			return 0, fmt.Errorf("salient's output: %w", err)
		}
		if c.Other != "" {
			c.Term, c.Weight = path.Base(c.Other), c.Score+c.Distance // it has only one of them
		}
		cells[path.Base(c.Doc)+"\t"+c.Term] -= c.Weight
	}
	for _, difference := range cells {
		greatest = max(greatest, math.Abs(difference))
	}
	return greatest, nil
}
