package main

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The jobs in this file race style and reuse on the corpus's own files.

const (
	numpy   = "numpy"
	simText = "sim_text"
)

func (b *bench) numpy(args ...string) []string {
	return append([]string{filepath.Join(b.peers, "python/bin/python"), "-X", "utf8", "peers/delta.py"}, args...)
}

// style times each text's nearest by cosine Delta.
func (b *bench) style() []row {
	r := newRow("`style`, from the files", seconds, goal{faster, 10})
	if b.uses(salient) {
		r.figures[salient] = b.timeSalient("corpus", "style SOURCE --lang LANG --format tsv", raceTime)
	}
	if !b.uses(numpy) {
		return []row{r}
	}
	r.figures[numpy] = best(2*raceTime, func() (float64, error) {
		out, err := output("", b.numpy("time", b.corpus)...)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(out, 64)
	})
	return []row{r}
}

// agreeOnStyle finds the greatest difference from NumPy's distances.
func (b *bench) agreeOnStyle(delta string) []row {
	if !b.uses(salient) || !b.uses(numpy) {
		return nil
	}
	arguments := "style --like textbook -n 0 --delta " + delta
	return b.differenceRow(arguments, b.corpus, b.numpy(delta, b.corpus))
}

// reuse times the search for passages of 20 words. sim_text finds only exact runs.
func (b *bench) reuse() []row {
	r := newRow("`reuse`, from an index", seconds, goal{faster, 2})
	if b.uses(salient) {
		r.figures[salient] = b.timeSalient("corpus", "reuse -n 0 --format tsv", raceTime)
	}
	if b.uses(simText) {
		args := []string{simText, "-r", "20", "-s", "-n"} // -s: not within one file
		err := walk(b.corpus, func(path string, _ int64) {
			if strings.HasSuffix(path, ".txt") {
				args = append(args, path)
			}
		})
		f := timeCommand(raceTime, args...)
		f.err = errors.Join(f.err, err)
		r.figures[simText] = f
	}
	return []row{r}
}

// largeReuse lists the passages of the large workload, in which every paragraph has many copies.
func (b *bench) largeReuse() []row {
	took := newRow("`reuse` on the large workload: time", seconds, goal{})
	memory := newRow("`reuse` on the large workload: peak memory", megabytes, goal{under, 1e9})
	ix := b.warmIndex(salient, "large")
	var peak float64
	f := best(time.Second, func() (seconds float64, err error) {
		seconds, peak, err = timedWithMemory(command(b.salient("reuse", "-i", ix.path, "-n", "0", "--format", "tsv")...))
		return seconds, errors.Join(err, ix.time.err)
	})
	took.figures[salient], memory.figures[salient] = f, figure{value: peak, err: f.err}
	return []row{took, memory}
}
