package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The jobs in this file race topics beside MALLET and tomotopy, on the same terms.

const (
	mallet   = "mallet"
	tomotopy = "tomotopy"
)

var topicGoals = map[string]float64{tomotopy: 3, mallet: 10}

func (b *bench) topicPeer(args ...string) []string {
	return append([]string{filepath.Join(b.peers, "topics/bin/python"), "-X", "utf8", "peers/topics.py"}, args...)
}

// A topicSet is a corpus whose documents have labels.
type topicSet struct {
	name   string
	source []string // salient's arguments for reading it
	label  string   // the field
}

func (b *bench) topicSet(name string) topicSet {
	words := []string{"--lang", b.lang, "--min-df", "5", "--max-df", "50%", "--numbers", "drop"}
	if name == "articles" {
		return topicSet{name, append(words, b.workload(name)), "folder"}
	}
	path, err := b.cached("topics-"+name+".csv", b.labelled, func(path string) error {
		return create(path, func(w io.Writer) error { return copyLabelled(w, b.labelled, name == "sentences") })
	})
	if err != nil {
		log.Fatal(err)
	}
	return topicSet{name, append(words, path, "--text", "text"), "label"}
}

// copyLabelled copies a table of labels and texts, whole or with a row for each sentence.
func copyLabelled(w io.Writer, path string, sentences bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.FieldsPerRecord = 2
	rows, err := table.ReadAll()
	if err != nil || len(rows) < 2 {
		return errors.Join(fmt.Errorf("%s: give -labelled a CSV file with a header, and two columns: label and text", path), err)
	}
	stop := regexp.MustCompile(`[.?!]\s+`) // the texts may have no capitals to go by
	out := [][]string{{"label", "text"}}
	for _, row := range rows[1:] {
		texts := row[1:]
		if sentences {
			texts = slices.DeleteFunc(stop.Split(row[1], -1), func(text string) bool { return len(strings.Fields(text)) < 3 })
		}
		for _, text := range texts {
			out = append(out, []string{row[0], text})
		}
	}
	return csv.NewWriter(w).WriteAll(out)
}

// topics gives each engine's best time, and its mean NPMI and NMI over the seeds.
func (b *bench) topics(name string, k int) (rows []row) {
	set := b.topicSet(name)
	matrix := filepath.Join(b.work, "topics.mtx")
	counts := []string{"matrix", "--tf", "count", "--idf", "none", "--norm", "none", "--fields", set.label, "-o", matrix}
	if _, err := output("", b.salient(append(counts, set.source...)...)...); err != nil {
		log.Fatal(err)
	}
	title := fmt.Sprintf("%s, %d topics: ", name, k)
	npmi, nmi := newRow(title+"NPMI", number, goal{kind: noLess}), newRow(title+"NMI", number, goal{kind: noLess})
	times := map[string]figure{}
	for _, engine := range b.using(salient, tomotopy, mallet) {
		times[engine], npmi.figures[engine], nmi.figures[engine] = b.topicFigures(engine, set, matrix, k)
	}
	for _, peer := range b.using(tomotopy, mallet) {
		took := newRow(title+"time, beside "+peer, seconds, goal{faster, topicGoals[peer]})
		took.figures, took.against = times, peer
		rows = append(rows, took)
	}
	if rows == nil {
		rows = append(rows, row{name: title + "time", unit: seconds, figures: times})
	}
	for _, r := range []row{npmi, nmi} {
		r.against = tomotopy
		if !b.uses(tomotopy) || r.value(mallet) > r.value(tomotopy) {
			r.against = mallet
		}
		rows = append(rows, r)
	}
	return rows
}

func (b *bench) topicFigures(engine string, set topicSet, matrix string, k int) (took, npmi, nmi figure) {
	out := filepath.Join(b.work, "topics-"+engine)
	took.value = math.Inf(1)
	for seed := 1; seed <= b.topicSeeds; seed++ {
		seconds, err := b.fitTopics(engine, set, matrix, k, seed, out)
		var scores string
		if err == nil {
			scores, err = output("", b.topicPeer("score", matrix, out)...)
		}
		var coherence, agreement float64
		if err == nil {
			_, err = fmt.Sscan(scores, &coherence, &agreement)
		}
		if err != nil {
			return figure{err: err}, figure{err: err}, figure{err: err}
		}
		took.value = min(took.value, seconds)
		npmi.value += coherence / float64(b.topicSeeds)
		nmi.value += agreement / float64(b.topicSeeds)
	}
	return took, npmi, nmi
}

// fitTopics writes the two tables that peers/topics.py scores, and returns the seconds of one fit.
func (b *bench) fitTopics(engine string, set topicSet, matrix string, k, seed int, out string) (float64, error) {
	if engine == salient {
		args := b.salient(append([]string{"topics", "-k", strconv.Itoa(k), "--seed", strconv.Itoa(seed)}, set.source...)...)
		if _, err := output("", append(args, "--documents", "-o", out+".docs.csv")...); err != nil {
			return 0, err
		}
		return timed(command(append(args, "-o", out+".terms.csv")...))
	}
	threads := []int{runtime.NumCPU(), 1}[seed%2] // in turn, since either may be the quicker
	seconds, err := output("", b.topicPeer(engine, matrix, strconv.Itoa(k), strconv.Itoa(seed), strconv.Itoa(threads), out)...)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(seconds, 64)
}

// largeTopics measures 50 topics of the large workload.
func (b *bench) largeTopics() []row {
	ix := b.warmIndex(salient, "large")
	took, peak, err := timedWithMemory(command(b.salient("topics", "-k", "50", "-i", ix.path)...))
	err = errors.Join(ix.time.err, err)
	return []row{
		{name: "large, 50 topics: time", unit: seconds, figures: map[string]figure{salient: {value: took, err: err}}},
		{name: "large, 50 topics: peak memory", unit: megabytes, goal: goal{under, 1e9}, figures: map[string]figure{salient: {value: peak, err: err}}},
	}
}
